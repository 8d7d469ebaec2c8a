"""The bridge model's curvature in its records' positions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import bsr_array

from idealpoint.inference.compound.curvature import Curvature, bordered, spread
from idealpoint.models.kernel.lanes import WIDTH
from idealpoint.models.kernel.passes import Floats, value_and_gradient, vote_curvature


class BridgeCurvature(Curvature):
    """It adds these averages:

    - ``record``, ``record_mean``: axis by record, the votes' alone.
    - ``prior``: of a position and of an increment, by axis.
    - ``changed``: whether each legislator has more than one position.
    - ``motion_gradient``: motion by term.
    - ``cross``: term by axis by row of votes by lane.
    """

    def _of_legislators(self, motions: Floats, from_frame: Floats) -> dict[str, NDArray[Any]]:
        state, current = self._chain.state, self._chain.current
        tiles, frame, at = (
            state.votes.tiles,
            state.frame,
            (current.values.motions, current.values.positions),
        )
        weights = np.empty((1 + 2 * tiles.ordered, *tiles.votes.shape), np.float32)
        vote_curvature(tiles, state.votes.buffers, at, weights)
        places, records = (len(tiles.tile_start) - 1) * WIDTH, len(current.indicators)
        matrix, *of_bands = (
            bsr_array((each[..., None], tiles.row_record, tiles.tile_start), (places, records))
            for each in weights
        )

        positions = frame.inverse @ (current.values.positions - frame.centre[:, None])
        design = np.vstack([np.ones(records), positions]).astype(np.float32)
        slopes = np.zeros((len(positions), places), np.float32)
        slopes[:, tiles.place] = motions[self._chain.target.slopes, tiles.item]
        slopes = slopes.reshape(len(slopes), -1, WIDTH)[:, tiles.row_tile]
        products, pulls = (design[:, None] * design).reshape(-1, records), weights[0] * slopes
        by_place = (matrix @ products.T).reshape(places, len(design), -1)
        if tiles.ordered:
            by_place = bordered(by_place, of_bands[0] @ design.T, of_bands[1] @ design[0])
        by_row = np.einsum("krl,krl->kr", pulls, slopes)
        by_record = np.array([np.bincount(tiles.row_record, sums, records) for sums in by_row])
        gradient, prior = self._prior_gradient(), self._of_priors(positions)
        value_and_gradient(tiles, state.votes.buffers, at, (gradient.motions, gradient.positions))
        is_first = current.indicators == np.arange(records)
        terms = {
            "motion": self._chain.target.specification.items.summed(by_place[tiles.place]).astype(
                float
            ),
            "motion_gradient": gradient.motions.T @ from_frame,
            "record": by_record,
            "record_mean": positions,
            "reference": positions - positions.mean(axis=1, keepdims=True),
            "strength": np.median(by_record, axis=1) / prior[0],
            "prior": prior,
            "changed": np.add.reduceat(is_first, state.metric.positions.career_start[:-1]) > 1,
        }
        terms["cross"] = design[:, None, tiles.row_record, None] * pulls
        if tiles.ordered:
            terms["cross"] = np.concatenate([terms["cross"], [weights[1] * slopes]])
        return terms

    def _all_active(self) -> NDArray[np.int64]:
        return np.arange(self._chain.target.indicators)

    def _of_priors(self, positions: Floats) -> Floats:
        target, state = self._chain.target, self._chain.state
        records, increments = target.specification.records, state.metric.positions.increments
        drawn = len(records.occupied) if increments else len(records)
        precisions = np.zeros((2, target.dims))
        for axis, width in enumerate(map(spread, positions)):
            direction = target.vector()
            direction.positions[:] = state.frame.axes[:, [axis]]
            precisions[0, axis] = self._secant(direction, drawn, width)
            if increments:
                direction.positions[:] *= records.rank
                precisions[1, axis] = self._secant(direction, len(records.later), width / 2)
        return precisions
