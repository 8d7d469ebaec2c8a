"""Variational EM: a normal distribution for each item and each career, and the hyperparameters.

The joint mode would not do: it shrinks the positions while the discriminations grow, sends
variances to 0, and trusts a cut point that separates the votes exactly. Here the log density is
averaged over the normal distributions, at two points on each axis, so that their volume counts.
The difference between the gradients at the two gives the curvature, under any link and prior.
"""

import numpy as np

from idealpoint.inference.mode.careers import smooth
from idealpoint.inference.mode.prior import declared_prior
from idealpoint.inference.mode.state import State, combined
from idealpoint.models.kernel.passes import Floats, value_and_gradient
from idealpoint.models.kernel.tiles import make_buffers, tile_votes
from idealpoint.models.links import PROBIT
from idealpoint.models.specification import Specification

MOST_ITERATIONS = 2000
# The positions have settled when a round moves them by this share of their standard deviations.
_ROUND, _SETTLED = 10, 0.02
# Items and positions move at once, so each goes only a part of Newton's way.
_RATE, _LONGEST_MOVE = 0.6, 3.0
_SHORT_ROUNDS, _NUDGE, _FLATTEST, _LEAST_CURVATURE = 4, 1e-3, 0.02, 1e-3


class _Brakes:
    """Shortens the moves that keep turning back, as at the wall that a unanimous vote makes."""

    def __init__(self) -> None:
        self._last, self._rates = np.zeros(1), np.ones(1)

    def __call__(self, moves: Floats) -> Floats:
        """Each entry of the last axis has its own brake."""
        turned = (moves * self._last).reshape(-1, moves.shape[-1]).sum(axis=0) < 0
        self._last, self._rates = moves, np.clip(self._rates * np.where(turned, 0.5, 1.1), 0.01, 1)
        return _RATE * self._rates * moves


class Ascent:
    """Raises the evidence lower bound, by Newton's moves in each block and Nesterov's momentum."""

    def __init__(self, specification: Specification) -> None:
        items, self.dims = specification.items, specification.dims
        self.records, self.prior = specification.records, declared_prior(specification)
        self.terms, self.items = self.dims + 1 + items.ordered, len(items)
        layout = specification.votes.matrix, specification.groups.of_motion, self.records.of
        probit = specification.link == PROBIT
        self.tiles = tile_votes(*layout, probit, False, ordered=items.ordered, item=items.of_column)
        self.buffers = make_buffers(self.tiles, self.dims)
        axes = np.eye(self.terms + self.dims)
        points = np.sqrt(len(axes)) * np.vstack([axes, -axes])
        self.of_items, self.of_positions = np.hsplit(points, [self.terms])
        self.lower, self.brakes = np.tril_indices(self.dims), [_Brakes() for _ in range(3)]

    def run(self, rough: Floats) -> tuple[State, int, bool]:
        """Climb from positions by record. Also give the iterations, and whether they settled."""
        spread = 0.1 * np.eye(self.dims)[..., None] * np.ones(len(rough))
        root = 0.3 * np.eye(self.terms)[..., None] * np.ones(self.items)
        state = State(0 * root[0], root, rough.T.copy(), spread, spread, self.prior.start)
        for _ in range(2 * _SHORT_ROUNDS):
            state = State(*self._moved_items(state, self._gradients(state)[1]), *state[2:])
        ahead, checked, uphill = state, state, 0
        for iteration in range(1, MOST_ITERATIONS + 1):
            if iteration <= _SHORT_ROUNDS or iteration % _ROUND == 1:
                covariance = self._shared_covariance(ahead)
            on_shared, on_items, on_positions, on_steps = self._gradients(ahead)
            pull = on_positions.sum(axis=0) + on_steps.sum(axis=0)
            pull[:, self.records.later - 1] -= on_steps.sum(axis=0)[:, self.records.later]
            items = self._moved_items(ahead, on_items)
            careers = self._moved_careers(ahead, pull, on_positions, on_steps)
            shared = covariance @ on_shared
            shared = self.brakes[2](shared[:, None] / max(1, 1.2 * np.abs(shared).max()))[:, 0]
            new = self._moved_shared(State(*items, *careers, ahead.hypers), shared)

            gain = np.vdot(on_items.sum(axis=0), new.items - state.items)
            uphill = uphill + 1 if gain + np.vdot(pull, new.positions - state.positions) > 0 else 0
            pairs, momentum = zip(new, state, strict=True), uphill / (uphill + 3)
            state, ahead = new, State(*(now + momentum * (now - was) for now, was in pairs))
            if iteration % _ROUND == 0:
                if _distance(state, checked) < _SETTLED:
                    return state, iteration, True
                checked = state
        return state, MOST_ITERATIONS, False

    def _prior_gradients(self, state: State) -> tuple[Floats, Floats, Floats, Floats]:
        """The items' points; and the gradients in what is shared, and in items and steps by point.

        Shared are the hyperparameters, then a shift and a triangular stretch of the whole scale.
        """
        first, later, steps = self.records.start[:-1], self.records.later, state.positions.copy()
        steps[:, later] -= state.positions[:, later - 1]
        steps = steps + combined(self.of_positions, state.step_root)
        items, on_steps = state.items + combined(self.of_items, state.item_root), 0 * steps
        on_hypers, on_items, on_steps[..., first], on_steps[..., later] = self.prior.gradient(
            state.hypers, items, steps.take(first, axis=-1), steps.take(later, axis=-1)
        )
        slopes, on_slopes = items[:, 1 : self.dims + 1], on_items[:, 1 : self.dims + 1]
        on_shift = on_steps[..., first].sum(axis=2) - (on_items[:, :1] @ slopes.mT)[:, 0]
        on_stretch = (on_steps @ steps.mT - slopes @ on_slopes.mT).sum(axis=0)
        on_stretch += (len(self.records) - self.items) * np.eye(self.dims)  # the change of volume
        on_shared = np.concatenate([on_hypers, on_shift.sum(axis=0), on_stretch[self.lower]])
        return items, on_shared, on_items, on_steps

    def _gradients(self, state: State) -> tuple[Floats, Floats, Floats, Floats]:
        """In what is shared; and each point's part of those in items, positions and steps."""
        items, on_shared, of_prior, on_steps = self._prior_gradients(state)
        positions = state.positions + combined(self.of_positions, state.position_root)
        on_items, on_positions = np.zeros_like(items), np.zeros_like(positions)
        for at in zip(items, positions, on_items, on_positions, strict=True):
            value_and_gradient(self.tiles, self.buffers, at[:2], at[2:])
        return on_shared, of_prior + on_items / len(items), on_positions / len(items), on_steps

    def _moved_items(self, state: State, gradients: Floats) -> tuple[Floats, Floats]:
        """Along their own axes, where the curvature should be 1. A root stays triangular."""
        root = state.item_root
        curvature = -np.einsum("jtm,itm->jim", combined(self.of_items.T, gradients), root)
        own = np.einsum("iim->im", curvature).clip(0.25, None)
        of_root = -np.tri(self.terms, k=-1)[..., None] * (curvature / own).clip(-1, 1)
        np.einsum("iim->im", of_root)[:] = np.minimum(own, 4) ** -0.5 - 1
        of_mean = np.einsum("itm,tm->im", root, gradients.sum(axis=0)) / np.maximum(own, 1)
        moves = np.concatenate([of_mean.clip(-_LONGEST_MOVE, _LONGEST_MOVE)[None], of_root])
        moves = np.einsum("jim,itm->jtm", self.brakes[0](moves), root)
        return state.items + moves[0], root + moves[1:]

    def _moved_careers(
        self, state: State, pull: Floats, on_positions: Floats, on_steps: Floats
    ) -> tuple[Floats, Floats, Floats]:
        of_votes = self._precision(on_positions, state.position_root)
        of_steps = self._precision(on_steps, state.step_root)
        move, *covariances = smooth(self.records, pull.T, of_votes, of_steps)
        lengths = np.abs(move) / np.sqrt(np.einsum("rkk->rk", covariances[0]))
        move /= np.maximum(lengths.max(axis=1, keepdims=True) / _LONGEST_MOVE, 1)
        root, step_root = (np.linalg.cholesky(each).T for each in covariances)
        moves = [move.T[None], root - state.position_root, step_root - state.step_root]
        mean, root, step_root = np.split(self.brakes[1](np.concatenate(moves)), [1, 1 + self.dims])
        return state.positions + mean[0], state.position_root + root, state.step_root + step_root

    def _precision(self, gradients: Floats, root: Floats) -> Floats:
        """By record, and positive even in the heavy tail of a prior."""
        curvature = -np.einsum("jkr,ikr->rji", combined(self.of_positions.T, gradients), root)
        values, axes = np.linalg.eigh((curvature + curvature.mT) / 2)
        axes = np.linalg.solve(root.transpose(2, 0, 1), axes)
        return np.asarray(axes * np.maximum(values, _LEAST_CURVATURE)[:, None] @ axes.mT)

    def _moved_shared(self, state: State, move: Floats) -> State:
        of_hypers, shift, stretch = np.split(move, len(state.hypers) + np.array([0, self.dims]))
        matrix = np.zeros((self.dims, self.dims))
        matrix[self.lower] = stretch
        np.fill_diagonal(matrix, np.exp(matrix.diagonal()))
        return state.mapped(matrix, shift)._replace(hypers=state.hypers + of_hypers)

    def _shared_covariance(self, state: State) -> Floats:
        """The inverse of the curvature in what is shared, which no vote bears on directly."""
        at = self._prior_gradients(state)[1]
        nudged = (self._moved_shared(state, nudge) for nudge in _NUDGE * np.eye(len(at)))
        curvature = np.array([at - self._prior_gradients(each)[1] for each in nudged]) / _NUDGE
        unit = 1 / np.sqrt(np.abs(curvature.diagonal()) + 1)
        values, axes = np.linalg.eigh(unit * (curvature + curvature.T) / 2 * unit[:, None])
        axes *= unit[:, None]
        return np.asarray(axes / np.maximum(np.abs(values), _FLATTEST) @ axes.T)


def _distance(state: State, other: State) -> float:
    """How far the positions moved, in their standard deviations, apart from a change of scale."""
    design = np.column_stack([np.ones(other.positions.shape[1]), other.positions.T])
    moved = state.positions - (design @ np.linalg.lstsq(design, state.positions.T)[0]).T
    return float(np.sqrt(np.mean(moved**2 / np.square(state.position_root).sum(axis=0))))
