"""Variational EM: a normal distribution for each item and each career, and the hyperparameters.

The joint mode would not do. It shrinks the positions while the discriminations grow, sends a
variance to 0, and trusts a cut point that separates the votes exactly. Here the log density is
averaged over each normal distribution, at two points on each of its axes, and so volume counts.
The difference between the gradients at those points gives the curvature, for any link and prior.
"""

from typing import NamedTuple

import numpy as np

from idealpoint.inference.mode.careers import smooth
from idealpoint.inference.mode.prior import declared_prior
from idealpoint.models.kernel.passes import Floats, value_and_gradient
from idealpoint.models.kernel.tiles import make_buffers, tile_votes
from idealpoint.models.links import PROBIT
from idealpoint.models.specification import Specification

MOST_ITERATIONS = 3000
_ITEMS_ALONE, _CHECK_EVERY, _TOLERANCE = 4, 10, 0.02
_RATE, _LONGEST_MOVE, _NUDGE, _FLATTEST = 0.6, 3.0, 1e-3, 0.02
TRACE = None
DOWN, UP, PUSH = 0.5, 1.1, 1.0


class State(NamedTuple):
    """Means by term or dimension, then by item or record. A root times its transpose is a covariance."""

    items: Floats
    item_root: Floats
    positions: Floats
    position_root: Floats
    step_root: Floats
    hypers: Floats

    def mapped(self, matrix: Floats, shift: Floats) -> "State":
        """With positions at ``matrix @ position + shift``, and every vote as probable as before."""
        of_items, slopes = np.eye(len(self.items)), slice(1, len(shift) + 1)
        of_items[slopes, slopes] = np.linalg.inv(matrix).T
        of_items[0, slopes] = -shift @ of_items[slopes, slopes]
        return State(
            of_items @ self.items,
            of_items @ self.item_root,
            matrix @ self.positions + shift[:, None],
            matrix @ self.position_root,
            matrix @ self.step_root,
            self.hypers,
        )


class Ascent:
    """A root's first axis is its column, so that its entries are the axes of its distribution."""

    def __init__(self, specification: Specification) -> None:
        items, self.records, self.dims = specification.items, specification.records, specification.dims
        self.terms, self.prior = self.dims + 1 + items.ordered, declared_prior(specification)
        self.items = len(items)
        self.last, self.rates = None, 1.0
        self.tiles = tile_votes(
            specification.votes.matrix,
            specification.groups.of_motion,
            self.records.of,
            specification.link == PROBIT,
            False,
            ordered=items.ordered,
            item=items.of_column,
        )
        self.buffers = make_buffers(self.tiles, self.dims)
        axes = np.eye(self.terms + self.dims)
        design = np.sqrt(len(axes)) * np.vstack([axes, -axes])
        self.of_items, self.of_positions = design[:, : self.terms], design[:, self.terms :]
        self.lower = np.tril_indices(self.dims)
        self.upper = np.triu(np.ones((self.terms, self.terms)), 1).T[..., None]

    def run(self, rough: Floats) -> tuple[State, int, bool]:
        """Climb from positions by record. Also gives the iterations, and whether they settled."""
        spread = 0.1 * np.eye(self.dims)[..., None] * np.ones(len(rough))
        root = 0.3 * np.eye(self.terms)[..., None] * np.ones(self.items)
        state = State(0 * root[0], root, rough.T.copy(), spread, spread, self.prior.start)
        for _ in range(_ITEMS_ALONE):
            state = State(*self._improved(state, None, 1.0)[0][:2], *state[2:])
        ahead, checked, run = state, state, 0
        for iteration in range(1, MOST_ITERATIONS + 1):
            if iteration < 5 or iteration % _CHECK_EVERY == 0:
                inverse = self._shared_covariance(ahead)
            new, gradients = self._improved(ahead, inverse, _RATE)
            # Nesterov's momentum, which starts anew when it leads downhill.
            gain = np.vdot(gradients[0], new.items - state.items)
            gain += np.vdot(gradients[1], new.positions - state.positions)
            run = run + 1 if gain > 0 else 0
            push = PUSH * run / (run + 3)
            ahead = State(*(now + push * (now - was) for now, was in zip(new, state, strict=True)))
            state = new
            if iteration % _CHECK_EVERY == 0:
                if TRACE: TRACE(iteration, state, run, _distance(state, checked))
                if _distance(state, checked) < _TOLERANCE:
                    return state, iteration, True
                checked = state
        return state, iteration, False

    def _prior_points(self, state: State) -> tuple[Floats, Floats, Floats]:
        later, steps = self.records.later, state.positions.copy()
        steps[:, later] -= state.positions[:, later - 1]
        points = _points(steps, state.step_root, self.of_positions)
        items = _points(state.items, state.item_root, self.of_items)
        return items, points.take(self.records.start[:-1], -1), points.take(later, -1)

    def _prior_gradients(self, hypers: Floats, points: tuple[Floats, ...]) -> list[Floats]:
        """The first is in the hyperparameters and then in the map of the scale, as `_moved` takes."""
        on_hypers, *on = self.prior.gradient(hypers, *points)
        slopes, on_slopes = (each[0][:, 1 : self.dims + 1] for each in (points, on))
        on_matrix = (on[1] @ points[1].mT + on[2] @ points[2].mT - slopes @ on_slopes.mT).sum(axis=0)
        on_matrix += (len(self.records) - self.items) * np.eye(self.dims)  # the Jacobian
        on_shift = on[1].sum(axis=(0, 2)) - (on[0][:, :1] @ slopes.mT).sum(axis=(0, 1))
        return [np.concatenate([on_hypers, on_shift, on_matrix[self.lower]]), *on]

    def _moved(self, state: State, move: Floats) -> State:
        count, matrix = len(state.hypers), np.zeros((self.dims, self.dims))
        matrix[self.lower] = move[count + self.dims :]
        np.fill_diagonal(matrix, np.exp(matrix.diagonal()))
        state = state.mapped(matrix, move[count : count + self.dims])
        return state._replace(hypers=state.hypers + move[:count])

    def _shared_covariance(self, state: State) -> Floats:
        """The inverse curvature in the hyperparameters and the scale, which the votes do not see."""
        nudges = _NUDGE * np.eye(len(state.hypers) + self.dims + len(self.lower[0]))
        states = [state, *(self._moved(state, nudge) for nudge in nudges)]
        at, *near = (self._prior_gradients(s.hypers, self._prior_points(s))[0] for s in states)
        curvature = (at - np.array(near)) / _NUDGE
        unit = 1 / np.sqrt(np.abs(curvature.diagonal()) + 1)
        values, axes = np.linalg.eigh(unit * (curvature + curvature.T) / 2 * unit[:, None])
        axes *= unit[:, None]
        return np.asarray(axes / np.maximum(np.abs(values), _FLATTEST) @ axes.T)

    def _improved(self, state: State, inverse: Floats | None, rate: float):
        points = self._prior_points(state)
        on_shared, on_items, on_firsts, on_later = self._prior_gradients(state.hypers, points)
        positions = _points(state.positions, state.position_root, self.of_positions)
        of_votes, on_positions = np.zeros_like(on_items), np.zeros_like(positions)
        for at in zip(points[0], positions, of_votes, on_positions, strict=True):
            value_and_gradient(self.tiles, self.buffers, at[:2], at[2:])
        on_items += of_votes / len(positions)
        on_positions /= len(positions)

        # Items: in the coordinates in which their distributions are standard.
        root, gradient = state.item_root, on_items.sum(axis=0)
        curvature = -np.einsum("jtm,itm->jim", _points(0, on_items, self.of_items.T), root)
        own = np.einsum("iim->im", curvature).clip(0.25, None)
        change = -self.upper * (curvature / own).clip(-1, 1)
        np.einsum("iim->im", change)[:] = np.minimum(own, 4) ** -0.5 - 1
        move = (np.einsum("itm,tm->im", root, gradient) / np.maximum(own, 1)).clip(-_LONGEST_MOVE, _LONGEST_MOVE)
        both = np.concatenate([move[None], change])
        turned = np.einsum("jim,jim->m", both, self.last) < 0 if self.last is not None else False
        self.last, self.rates = both, np.minimum(self.rates * np.where(turned, DOWN, UP), 1)
        both = np.einsum("jim,itm->jtm", rate * self.rates * both, root)
        items, item_root = state.items + both[0], root + both[1:]

        on_steps, later = np.empty_like(positions), self.records.later
        on_steps[..., self.records.start[:-1]], on_steps[..., later] = on_firsts, on_later
        on_step = on_steps.sum(axis=0)
        pull = on_positions.sum(axis=0) + on_step
        pull[:, later - 1] -= on_step[:, later]
        move, *covariances = smooth(
            self.records,
            pull.T,
            self._precision(on_positions, state.position_root, 0.0),
            self._precision(on_steps, state.step_root, 1e-3),
        )
        roots = (
            was + rate * (np.linalg.cholesky(covariance).T - was)
            for was, covariance in zip(state[3:5], covariances, strict=True)
        )
        lengths = np.abs(move) / np.sqrt(np.einsum("rkk->rk", covariances[0]))
        move /= np.maximum(lengths.max(axis=1, keepdims=True) / _LONGEST_MOVE, 1)
        new = State(items, item_root, state.positions + rate * move.T, *roots, state.hypers)
        if inverse is not None:
            shared = inverse @ on_shared
            new = self._moved(new, rate * shared / max(1, 2 * np.abs(shared).max()))
        return new, (gradient, pull)

    def _precision(self, gradients: Floats, root: Floats, least: float) -> Floats:
        """By record. Where a heavy tail makes it negative, it is `least` of the whole."""
        secants, inverse = _points(0, gradients, self.of_positions.T), np.linalg.inv(root.T)
        curvature = -np.einsum("jkr,ikr->rji", secants, root)
        values, axes = np.linalg.eigh((curvature + curvature.mT) / 2)
        axes = inverse.mT @ axes
        return np.asarray(axes * np.maximum(values, least)[:, None] @ axes.mT)


def _points(mean: Floats | float, root: Floats, design: Floats) -> Floats:
    return np.asarray(mean + (design @ root.reshape(len(root), -1)).reshape(-1, *root.shape[1:]))


def _distance(state: State, other: State) -> float:
    """How far the positions moved, in their standard deviations, apart from a change of scale."""
    design = np.column_stack([np.ones(other.positions.shape[1]), other.positions.T])
    moved = state.positions - (design @ np.linalg.lstsq(design, state.positions.T)[0]).T
    return float(np.sqrt(np.mean(moved**2 / np.square(state.position_root).sum(axis=0))))
