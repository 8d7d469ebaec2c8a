"""The break model's curvature, cell by cell, and the slow directions that it leaves."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import scipy.linalg
from numpy.typing import NDArray
from scipy.sparse import csr_array

from idealpoint.inference.compound.curvature import Curvature, bordered, spread
from idealpoint.inference.moves.breaks.sweep import vote_curvature, whitened_product
from idealpoint.inference.moves.state import Vector
from idealpoint.models.dynamics.breaks import Breaks, PathPositions
from idealpoint.models.kernel.lanes import WIDTH
from idealpoint.models.kernel.passes import Floats
from idealpoint.models.kernel.tiles import Rows

_SLOW, _SLOWEST = 0.35, 0.05  # curvature, as a share of what the metric expects
_DIRECTIONS, _MOST_DIRECTIONS, _STEPS_PER_DIRECTION = 12, 96, 6
_TYPICAL_BREAK, _LOOSEST = 0.5, 0.25
_NO_ROWS = np.zeros((0, 0, WIDTH), np.float32)


class BreakCurvature(Curvature):
    """It adds these averages:

    - ``cell``: axis by axis by cell by lane, the votes' alone.
    - ``points``, ``steady``: axis by place: the paths, and the prior's precision without a break.
    - ``broken``: by axis, that of a break. ``scales``: the rows'.
    - ``cross``: term by axis by row of votes by lane.
    - ``steepness``: axis by row of votes, the squared discrimination.
    - ``square``: row by lane, the squared multiplier.
    """

    @property
    def _dynamics(self) -> Breaks:
        dynamics = self._chain.target.specification.dynamics
        assert isinstance(dynamics, Breaks)
        return dynamics

    def _of_legislators(self, motions: Floats, from_frame: Floats) -> dict[str, NDArray[Any]]:
        chain, layout, frame = self._chain, self._dynamics.layout, self._chain.state.frame
        found = np.empty((1 + 2 * self.votes.ordered, *self.votes.votes.shape), np.float32)
        cells, weights = self._cells(0.0, found), found[0]
        points, scales = frame.inverse @ self.votes.points, self.votes.scales.copy()
        square = self.votes.multiplier**2
        centred = cells - (frame.inverse @ frame.centre).astype(np.float32)[:, None, None]
        design = np.concatenate([np.ones_like(cells[:1]), centred])[:, layout.row_cell]
        slopes = motions[chain.target.slopes, layout.row_motion, None].astype(np.float32)
        weighted, pulls = design * weights, slopes * weights
        by_row = np.einsum("arl,brl->rab", weighted, design)
        if self.votes.ordered:
            by_row = bordered(by_row, np.einsum("rl,arl->ra", found[1], design), found[2].sum(1))
        to_cells = _summing(layout.row_cell, cells.shape[1])
        cell = np.array([[to_cells @ (pull * slope) for slope in slopes] for pull in pulls])
        by_motion = _summing(layout.row_motion, motions.shape[1]) @ by_row.reshape(len(by_row), -1)

        # A scale moves every cell that it multiplies: a bill's or a legislator's only their own.
        of_hypers = np.zeros(chain.target.hypers)
        for places, whose in self._sets:
            nudge = chain.target.vector()
            nudge.hypers[places] = 0.01
            change = (self._cells(nudge.flat, _NO_ROWS) - cells) / 0.01
            by_lane = np.einsum("acl,abcl,bcl->cl", change, cell, change)
            if whose is None:
                of_hypers[places] = by_lane.sum()
            else:
                owners = np.maximum(whose[layout.cell_stance], 0).ravel()
                of_hypers[places] = np.bincount(owners, by_lane.ravel(), len(places))

        steady, broken = self._of_priors()
        first = frame.inverse @ chain.current.values.positions * self.votes.tree.is_first.ravel()
        first[:, layout.first] -= first[:, layout.first].mean(axis=1, keepdims=True)
        terms = {
            "motion": by_motion.reshape(-1, *from_frame.shape).astype(float),
            "cell": cell,
            "steepness": slopes[..., 0] ** 2,
            "square": square,
            "points": points,
            "scales": scales,
            "steady": steady,
            "broken": broken,
            "hyper": of_hypers,
            "reference": first,
            "strength": np.einsum("aacl->a", cell) / len(layout.first) / steady[:, layout.first[0]],
        }
        terms["cross"] = design[:, None] * pulls
        if self.votes.ordered:
            terms["cross"] = np.concatenate([terms["cross"], [found[1] * slopes]])
        return terms

    def _cells(self, displacement: Floats | float, weights: Rows) -> Rows:
        """Axis by cell by lane, at the current point displaced."""
        chain = self._chain
        chain.proposal.values.flat[:] = chain.current.values.flat + displacement
        chain.proposal.indicators[:] = chain.current.indicators
        vote_curvature(self.votes, chain.proposal, weights)
        cells = self.votes.cells.reshape(-1, chain.target.dims, WIDTH)
        return np.asarray(
            np.einsum("ak,ckl->acl", chain.state.frame.inverse.astype(np.float32), cells)
        )

    def _nudges(self) -> list[NDArray[np.int64]]:
        """Given all else the bills' scales are independent, and so are the legislators'."""
        target, layout = self._chain.target, self._dynamics.layout
        declared, coordinates = target.structure.roles.positions, target.coordinates
        assert isinstance(declared, PathPositions)
        bill = np.r_[[-1] * layout.shared_rows, layout.row_bill][:, None].repeat(WIDTH, axis=1)
        owners = ((declared.logs[0], bill), (declared.volatility, layout.owner.reshape(-1, WIDTH)))
        self._sets: list[tuple[NDArray[np.int64], Any]] = [
            (np.arange(target.hypers)[coordinates.slices[target.structure.value(own).name]], whose)
            for variable, whose in owners
            if (own := coordinates.follower(variable)) is not None
        ]
        taken = {place for places, _ in self._sets for place in places}
        self._sets += [(each, None) for each in super()._nudges() if each[0] not in taken]
        return [places for places, _ in self._sets]

    def _all_active(self) -> NDArray[np.int64]:
        return self._chain.current.indicators

    def _prior_gradient(self, displacement: Floats | float = 0.0, indicators: Any = None) -> Vector:
        self.votes.scale_gradient[:] = 0
        return super()._prior_gradient(displacement, indicators)

    def _of_priors(self) -> tuple[Floats, Floats]:
        """Each kind of coordinate is tried on both sides of zero."""
        chain, dynamics, frame = self._chain, self._dynamics, self._chain.state.frame
        layout, current = dynamics.layout, chain.current

        def precision(places: NDArray[np.int64], broke: int, width: float) -> Floats:
            indicators, found = current.indicators.copy(), []
            indicators[layout.step] = broke
            for axis in frame.axes.T:
                direction, origin = chain.target.vector(), chain.target.vector()
                direction.positions[:, places] = axis[:, None]
                origin.positions[:, places] = -current.values.positions[:, places]
                found.append(self._secant(direction, len(places), width, indicators, origin.flat))
            return np.array(found)

        steady, in_frame = (
            np.ones((chain.target.dims, chain.target.positions)),
            frame.inverse @ current.values.positions,
        )
        for places in filter(len, (*dynamics.places.values(), layout.step)):
            typical = places[current.indicators[places] == 0] if places is layout.step else places
            width = (
                min(
                    spread(in_frame[:, typical]), 3 * np.median(np.abs(in_frame[:, typical])) + 0.02
                )
                if len(typical)
                else 1.0
            )
            steady[:, places] = precision(places, 0, width)[:, None]
        # A heavy tail holds a far value more loosely than a near one.
        places = np.r_[layout.stance, layout.party_step, layout.party_stance]
        values, pull = (
            current.values.positions[:, places],
            self._prior_gradient().positions[:, places],
        )
        own = -(pull * values).sum(axis=0) / ((in_frame[:, places] ** 2).sum(axis=0) + 1e-12)
        steady[:, places] = own.clip(_LOOSEST * steady[:, places], steady[:, places] / _LOOSEST)
        return steady, precision(layout.step, 1, _TYPICAL_BREAK)

    def slow_directions(self) -> Rows:
        """The weakest eigenvectors of the whitened curvature, over all but the own stances."""
        chain, paths, target = self._chain, self._dynamics.paths, self._chain.target
        # The parties' own part of the metric moves each stretch as a whole, if there are parties.
        wanted = min(_DIRECTIONS + len(paths.stretches) * (not paths.parties), _MOST_DIRECTIONS)
        product, start = self._product(), target.vector(chain.rng.standard_normal(target.size))
        start.positions[:, self._dynamics.layout.shared_rows * WIDTH :] = 0
        kept = np.flatnonzero(product(start.flat) * start.flat)
        shares, vectors = _lanczos(
            lambda some: product(_spread_out(some, kept, target.size))[kept],
            start.flat[kept],
            _STEPS_PER_DIRECTION * wanted,
        )
        slow = np.flatnonzero(shares < _SLOW)[:wanted]
        directions = np.zeros((len(slow), kept[-1] + 1), np.float32)
        directions[:, kept] = (
            vectors[slow] * np.sqrt(1 / np.maximum(shares[slow], _SLOWEST) - 1)[:, None]
        )
        return directions

    @cached_property
    def cross(self) -> Any:
        """Between the flat motions and the flat cells. Ask for it after the last `observe`."""
        layout, target, values = self._dynamics.layout, self._chain.target, self["cross"]
        term, axis, row, lane = np.ogrid[tuple(map(slice, values.shape))]
        where = np.broadcast_arrays(
            term * target.motions + layout.row_motion[row],
            (layout.row_cell[row] * target.dims + axis) * WIDTH + lane,
        )
        shape = (len(values) * target.motions, self.votes.cells.size)
        return csr_array((values.ravel(), [each.ravel().astype(np.int32) for each in where]), shape)

    def _product(self) -> Callable[[Floats], Floats]:
        """With the Gauss-Newton curvature of the whole posterior, in whitened coordinates."""
        chain, votes, target = self._chain, self.votes, self._chain.target
        metric, dims, axes = chain.state.metric, target.dims, np.eye(target.dims)
        parties = metric.positions.parties._replace(centre=np.zeros(dims), inverse=axes)
        metric = metric._replace(
            carried=metric.tuned,
            damping=np.ones(target.motions),
            positions=metric.positions._replace(parties=parties),
        )
        cell, of_motions, with_motions = self["cell"], self["motion"], self["hyper_motion"]
        scalars, of_hypers = [at[0] for at in self._nudged if len(at) == 1], self["hyper_hyper"]
        of_hypers[:, scalars] = of_hypers[scalars].T
        np.fill_diagonal(of_hypers, self["hyper"])
        with_motions = with_motions.transpose(0, 2, 1).reshape(len(scalars), -1)
        cross, prior = self.cross, self["steady"]
        prior[:, np.flatnonzero(chain.current.indicators)] = self["broken"][:, None]

        def product(whitened: Floats) -> Floats:
            step, out = target.vector(whitened.copy()), target.vector()
            whitened_product(metric, votes, chain.current, axes, step, False)
            cells, motions = votes.cells.reshape(-1, dims, WIDTH), step.motions.ravel()
            votes.sums.flat[:] = cross.T @ motions.astype(np.float32)
            votes.sums.reshape(cells.shape)[:] += np.einsum("abcl,cbl->cal", cell, cells)
            out.motions.flat[:] = cross @ cells.ravel() + step.hypers[scalars] @ with_motions
            out.motions[:] += np.einsum("jab,bj->aj", of_motions, step.motions)
            out.hypers[:], out.positions[:] = of_hypers @ step.hypers, prior * step.positions
            out.hypers[scalars] += with_motions @ motions
            whitened_product(metric, votes, chain.current, axes, out, True)
            return out.flat

        return product


def _spread_out(values: Floats, places: NDArray[np.int64], size: int) -> Floats:
    whole = np.zeros(size)
    whole[places] = values
    return whole


def _summing(group: NDArray[np.int64], groups: int) -> Any:
    """The matrix that adds up rows by group."""
    entries = np.ones(len(group), np.float32), (group, np.arange(len(group)))
    return csr_array(entries, (groups, len(group)))


def _lanczos(product: Callable[[Floats], Floats], start: Floats, steps: int) -> tuple[Floats, Rows]:
    """Ritz values, rising, and vectors. Each value is the true curvature along its vector, so they
    serve before they have converged, which SciPy's solvers would insist on."""
    basis = np.zeros((min(steps, len(start)), len(start)), np.float32)
    diagonal, beside, vector = [], [], start.astype(np.float32)
    for step in range(len(basis)):
        if (length := np.linalg.norm(vector)) < 1e-3:
            break
        basis[step] = vector / length
        vector = product(basis[step].astype(float)).astype(np.float32)
        diagonal.append(float(vector @ basis[step]))
        beside.append(float(length))
        for _ in range(2):
            vector -= (basis[: step + 1] @ vector) @ basis[: step + 1]
    values, weights = scipy.linalg.eigh_tridiagonal(diagonal, beside[1:])
    return values, weights.T.astype(np.float32) @ basis[: len(values)]
