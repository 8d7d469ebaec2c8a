"""The bridge model's target and chain."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pytensor.tensor import TensorVariable

from idealpoint.inference.compound.bridge.curvature import BridgeCurvature
from idealpoint.inference.compound.bridge.directions import slow_directions
from idealpoint.inference.compound.chain import Chain
from idealpoint.inference.compound.curvature import Curvature
from idealpoint.inference.compound.target import Target
from idealpoint.inference.compound.warmup import JUMPS_FROM, LAST_TUNING
from idealpoint.inference.moves.bridge.blocks import Blocks, RecordVotes
from idealpoint.inference.moves.bridge.bridges import Bridges
from idealpoint.inference.moves.bridge.spikes import Spikes
from idealpoint.inference.moves.bridge.sweep import Jumps, adopt_proposal, run
from idealpoint.inference.moves.frame import Frame
from idealpoint.inference.moves.state import Draws
from idealpoint.inference.structure import Structure
from idealpoint.internals.distributions import bounds
from idealpoint.internals.native import NativeFunction
from idealpoint.models.dynamics.careers import Increments
from idealpoint.models.dynamics.partitions import Partitions
from idealpoint.models.kernel.lanes import WIDTH
from idealpoint.models.kernel.tiles import Rows, Tiles, aligned_rows, make_buffers, tile_votes
from idealpoint.models.links import PROBIT

_LEAST_PRECISION = 1e-3
_LEAST_FLIPS, _SELDOM = 0.02, 0.05
_RETRIES = 5  # in several dimensions, where a proposed gap fits less often
_MOST_ROUNDS, _LEAST_RATE = 16, 0.2


class BridgeChain(Chain):
    """Its coordinates are the records' positions, and its indicators their blocks."""

    def lay_out(self, votes: NDArray[np.int8]) -> RecordVotes:
        self._votes, tiles = votes, self._tiles(votes, False)
        return RecordVotes(tiles, make_buffers(tiles, self.target.dims), self._bind_gradient())

    def adopt(self) -> float:
        return adopt_proposal(self.state.points, self.state.votes, self.state.frame)

    def advance(self, draws: Draws, *, thin: int = 1, gain: float = 0.0) -> Draws:
        run(self.state, self.rng, draws, thin, gain)
        return draws

    def curvature(self) -> Curvature:
        return BridgeCurvature(self)

    def slow_directions(self, curvature: Curvature) -> Rows:
        return slow_directions(self, curvature)

    def changes(self) -> int:
        return len(np.unique(self.current.indicators)) - len(self.current.legislator_prior)

    def tune(self, curvature: Curvature, done: float) -> None:
        metric, (bridges, spikes) = self.state.metric, self.state.jumps
        newton = np.linalg.solve(curvature["motion"], curvature["motion_gradient"][..., None])
        typical = curvature["motion_mean"] + newton[..., 0]
        metric.tuned.centre[:] = np.einsum("abj,jb->aj", metric.tuned.root, typical)
        blocks: Blocks = metric.positions
        blocks.precision[:] = np.maximum(curvature["record"], _LEAST_PRECISION)
        blocks.position_precision[:], blocks.increment_precision[:] = curvature["prior"]
        bridges.typical[:] = curvature["record_mean"]

        # About one proposal per transition, but fewer in the state that a legislator seldom leaves.
        tries = (np.diff(blocks.career_start) - 1) * (1 if self.target.dims == 1 else _RETRIES)
        rounds, changed = min(int(tries.max()), _MOST_ROUNDS), curvature["changed"]
        elsewhere = np.stack([changed, np.where(tries > 1, 1, 1 - changed)])
        rates = np.minimum(_LEAST_RATE + 6 * elsewhere, 1) * np.minimum(tries / max(rounds, 1), 1)
        bridges.rate_if_bridge[:], bridges.rate_if_changed[:] = rates
        jumps = Jumps(bridges._replace(rounds=rounds * (done >= JUMPS_FROM)), spikes)
        self.state = self.state._replace(jumps=jumps)
        spikes.tile_rate[:] = done >= JUMPS_FROM
        if done >= LAST_TUNING:
            self._gather_doubtful_motions(spikes)
        spikes.flip_chances[:] = 0

    def _gather_doubtful_motions(self, spikes: Spikes) -> None:
        """Put the motions whose indicators are in doubt into tiles, and seldom try the others."""
        in_spike = self.current.relevant[: self.target.dims] == 0
        doubtful = (spikes.flip_chances > _LEAST_FLIPS) | in_spike
        tiles = self._tiles(self._votes, doubtful.any(axis=0))
        self.state = self.state._replace(votes=self.state.votes._replace(tiles=tiles))
        by_place = np.zeros((*spikes.tile_rate.shape, WIDTH), bool)
        by_place.reshape(self.target.dims, -1)[:, tiles.place] = doubtful[:, tiles.item]
        spikes.tile_rate[:] = np.where(by_place.any(axis=2), 1.0, _SELDOM)

    def _tiles(self, votes: NDArray[np.int8], apart: ArrayLike) -> Tiles:
        """`apart` is by item."""
        model, items = self.target.specification, self.target.specification.items
        return tile_votes(
            items.columns(votes),
            model.groups.of_motion[items.motion],
            model.records.of,
            model.link == PROBIT,
            np.broadcast_to(apart, len(items))[items.of_column],
            ordered=items.ordered,
            item=items.of_column,
            offsets=model.offsets,
        )

    def _positions_metric(self, frame: Frame) -> Blocks:
        specification, dims = self.target.specification, self.target.dims
        by_record = dims, self.target.positions
        return Blocks(
            career_start=specification.records.start,
            increments=isinstance(specification.dynamics, Increments),
            precision=np.zeros(by_record),
            position_precision=np.zeros(dims),
            increment_precision=np.zeros(dims),
            root=np.zeros(by_record),
            sums=np.zeros(by_record),
            scale=np.zeros(by_record),
        )

    def _jumps(self) -> Jumps:
        target, coordinates = self.target, self.target.coordinates
        legislators, motions = len(target.structure.votes), target.motions
        bridges = Bridges(
            partitions=isinstance(target.specification.dynamics, Partitions),
            coupled=target.couples_legislators,
            rounds=0,
            rate_if_bridge=np.zeros(legislators),
            rate_if_changed=np.zeros(legislators),
            typical=np.zeros((target.dims, target.positions)),
            mode=np.zeros((target.dims, target.positions)),
            gradient=target.vector(),
            sides=np.zeros((2, target.positions), np.int8),
            log_ratio=np.zeros(legislators),
            current_fit=np.zeros(target.positions),
            proposed_fit=np.zeros(target.positions),
        )
        places, model = np.zeros(0, np.int64), target.specification
        for kind, _ in target.structure.roles.kinds:
            share = coordinates.follower(kind.share_relevant)
            if share is not None and not target.couples_motions:
                places = np.r_[places, coordinates.slices[target.structure.value(share).name]]
        tiles = int(np.ceil(np.bincount(model.groups.of_motion[model.items.motion]) / WIDTH).sum())
        spikes = Spikes(
            coupled=target.couples_motions,
            share_places=places,
            share_steps=np.full(len(places), 0.1),
            tile_rate=np.zeros((target.dims, tiles)),
            flip_chances=np.zeros((target.dims, motions)),
            tile_chosen=np.zeros(tiles, bool),
            tile_gain=aligned_rows(tiles),
            chosen=np.zeros(motions, np.int64),
            gain=np.zeros(motions),
            log_proposal=np.zeros(motions),
            odds=np.zeros(motions),
            proposed_odds=np.zeros(motions),
            other=np.zeros((target.terms, motions)),
            stay_prior=np.zeros(motions),
        )
        return Jumps(bridges, spikes)


class BridgeTarget(Target):
    """A model whose records share positions in blocks."""

    chain = BridgeChain

    def __init__(self, structure: Structure, moved: Sequence[TensorVariable]) -> None:
        records = len(structure.specification.records)
        super().__init__(structure, moved, positions=records, indicators=records, recorded=records)
        self.gradient = NativeFunction(structure.symbols, [self.coordinates.terms[1]], gradient=3)

    def _position_walls(self) -> tuple[Any, Any]:
        if isinstance(self.specification.dynamics, Increments):
            return super()._position_walls()
        return bounds(self.structure.own(self.structure.roles.positions.chamber.values))
