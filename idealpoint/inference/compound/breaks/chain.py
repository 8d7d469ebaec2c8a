"""The break model's target and chain."""

from collections.abc import Sequence

import numpy as np
import pytensor.tensor as pt
from numpy.typing import NDArray
from pytensor.graph import graph_replace
from pytensor.tensor import TensorVariable

from idealpoint.inference.compound.breaks.curvature import BreakCurvature
from idealpoint.inference.compound.breaks.parties import still_parties, tuned_parties
from idealpoint.inference.compound.chain import Chain, point_arrays
from idealpoint.inference.compound.curvature import Curvature
from idealpoint.inference.compound.target import Target
from idealpoint.inference.compound.warmup import JUMPS_FROM
from idealpoint.inference.moves import affine
from idealpoint.inference.moves.breaks.breaks import Breaks
from idealpoint.inference.moves.breaks.carrying import Carrier
from idealpoint.inference.moves.breaks.cells import CellVotes, Tree
from idealpoint.inference.moves.breaks.filtering import Approximation, Filter
from idealpoint.inference.moves.breaks.paths import Paths
from idealpoint.inference.moves.breaks.sweep import adopt_proposal, run
from idealpoint.inference.moves.breaks.volatility import Volatility
from idealpoint.inference.moves.frame import Frame
from idealpoint.inference.moves.state import Draws
from idealpoint.inference.structure import Structure
from idealpoint.internals.native import NativeFunction
from idealpoint.models.dynamics import breaks
from idealpoint.models.kernel.lanes import WIDTH
from idealpoint.models.kernel.tiles import Rows, aligned_rows
from idealpoint.models.links import PROBIT
from idealpoint.models.roles import data

_ROUNDS, _STRETCHES_PER_ROUND = 2, 32
# A stance or step that the votes bound on one side only roams on its prior, until it meets a wall
# where a vote would surprise. The curvature there would set the step size for everything.
_WALL = 1.0


class BreakChain(Chain):
    """Its coordinates are the steps and stances, and its indicators the breaks."""

    target: "BreakTarget"
    duration = 6.0

    def changes_likelihood(self) -> tuple[int, ...]:
        declared, follower = self.target.declared, self.target.coordinates.follower
        scales = declared.drift_scale, declared.logs[0]
        is_fixed = any(follower(scale) is None for scale in scales)
        return affine.STRETCH, affine.SHEAR, *[affine.STRETCH_ALL] * is_fixed

    def lay_out(self, votes: NDArray[np.int8]) -> CellVotes:
        target, layout = self.target, self.target.layout
        scales, scale_gradient = np.zeros((2, len(layout.scale_source)))
        in_units = np.zeros(layout.shared_rows * WIDTH, bool)
        in_units[np.r_[layout.first, layout.party_step, layout.party_stance]] = True
        offsets = target.specification.offsets
        return CellVotes(
            tree=target.tree,
            probit=target.specification.link == PROBIT,
            ordered=target.specification.items.ordered,
            votes=layout.vote_rows(votes),
            offsets=aligned_rows(0) if offsets is None else layout.rows_of(offsets),
            row_cell=layout.row_cell,
            motion_start=layout.motion_start(target.motions),
            in_units=in_units,
            scales=scales,
            scale_call=self.bindings.bind(target.scales, point_arrays(self.proposal), [scales]),
            scale_gradient=scale_gradient,
            gradient_call=self._bind_gradient(scale_gradient),
            own_gradient=target.vector(),
            multiplier=aligned_rows(layout.rows),
            points=np.zeros((target.dims, target.indicators + WIDTH)),
            spare=np.zeros(target.indicators + WIDTH),
            cells=aligned_rows(len(layout.cell_node) * target.dims),
            sums=aligned_rows(len(layout.cell_node) * target.dims),
            fits=aligned_rows(len(layout.cell_node)),
        )

    def adopt(self) -> float:
        return adopt_proposal(self.state.points, self.state.votes, self.state.frame)

    def advance(self, draws: Draws, *, thin: int = 1, gain: float = 0.0) -> Draws:
        run(self.state, self.rng, draws, thin, gain)
        return draws

    def curvature(self) -> Curvature:
        return BreakCurvature(self)

    def slow_directions(self, curvature: Curvature) -> Rows:
        assert isinstance(curvature, BreakCurvature)
        return curvature.slow_directions()

    def changes(self) -> int:
        return int(self.current.indicators.sum())

    def tune(self, curvature: Curvature, done: float) -> None:
        assert isinstance(curvature, BreakCurvature)
        target, layout, paths = self.target, self.target.layout, self.state.metric.positions
        normal, stances = paths.normal, slice(layout.shared_rows * WIDTH, None)
        paths.scales[:], normal.break_precision[:] = curvature["scales"], curvature["broken"]
        normal.steady_precision[:] = curvature["steady"]
        if done <= JUMPS_FROM:  # from then on the move learns them
            normal.typical[:], normal.pull[:] = curvature["points"], 0
        multiplier, row = np.sqrt(curvature["square"]), layout.cell_stance
        votes = np.maximum(np.bincount(row[layout.row_cell], minlength=layout.rows), 1)
        for axis, of_cells in enumerate(np.einsum("aacl->acl", curvature["cell"])):
            of_rows, of_nodes = np.zeros(multiplier.shape), np.zeros((layout.nodes, WIDTH))
            np.add.at(of_rows, row, of_cells)
            precision = normal.steady_precision[axis].reshape(-1, WIDTH) + multiplier**2 * of_rows
            response = (multiplier / precision)[row] * of_cells
            walls = _WALL * curvature["steepness"][axis]
            wall = np.bincount(row[layout.row_cell], walls, layout.rows) / votes
            size = (precision + multiplier**2 * wall[:, None]) ** -0.5 * (multiplier > 0)
            paths.size[axis, stances], paths.wall[axis] = size.ravel()[stances], walls.mean()
            paths.response[axis] = response.ravel()
            np.add.at(of_nodes, layout.cell_node, of_cells * (1 - multiplier[row] * response))
            normal.precision[axis] = of_nodes.ravel()
        paths = paths._replace(parties=tuned_parties(self, curvature))
        rounds = _ROUNDS + len(target.dynamics.paths.stretches) // _STRETCHES_PER_ROUND
        rounds += target.dynamics.asks_when
        self.state = self.state._replace(
            metric=self.state.metric._replace(positions=paths),
            jumps=self.state.jumps._replace(rounds=rounds * (done >= JUMPS_FROM)),
        )

    def _filter(self) -> Filter:
        return Filter._make(aligned_rows(self.target.layout.nodes + 1) for _ in Filter._fields)

    def _positions_metric(self, frame: Frame) -> Paths:
        target, layout = self.target, self.target.layout
        typical, pull = np.zeros((2, target.dims, target.indicators + WIDTH))
        return Paths(
            normal=Approximation(
                tree=target.tree,
                precision=np.zeros((target.dims, target.indicators)),
                typical=typical,
                pull=pull,
                steady_precision=np.ones((target.dims, target.positions)),
                break_precision=np.ones(target.dims),
            ),
            parties=still_parties(self, frame.centre, frame.inverse),
            kalman=self._filter(),
            scales=np.zeros(len(layout.scale_source)),
            wall=np.zeros(target.dims),
            response=np.zeros((target.dims, len(layout.cell_node) * WIDTH), np.float32),
            size=np.zeros((target.dims, target.positions), np.float32),
            gain=np.zeros((target.dims, target.indicators), np.float32),
            spare=aligned_rows(layout.nodes + 1),
        )

    def _volatility(self) -> Volatility:
        if self.target.volatility is None:
            return Volatility(0, np.zeros(0), np.zeros(0), np.zeros(0), np.zeros(0, np.int64))
        where, function = self.target.volatility
        steps, old_prior, prior = np.full((3, where.stop - where.start), 0.5)
        call = self.bindings.bind(function, point_arrays(self.proposal), [prior])
        return Volatility(where.start, steps, old_prior, prior, call)

    def _jumps(self) -> Breaks:
        target, layout, points = self.target, self.target.layout, self.target.dynamics.paths.points
        legislators, chance = len(layout.first), np.zeros(target.indicators)
        by_place, tiles = (target.dims, target.positions), layout.tile.max() + 1
        last = np.maximum.reduceat(layout.point, points.start[:-1]) // WIDTH
        drift = target.coordinates.follower(target.declared.drift_scale)
        carrier = Carrier(
            row_tile=np.repeat(np.arange(tiles), np.diff(layout.tile_start)[:tiles]),
            old=self._filter(),
            new=self._filter(),
            old_scales=np.zeros(len(layout.scale_source)),
            new_scales=np.zeros(len(layout.scale_source)),
            ratio=aligned_rows(1),
            jacobian=np.ones((tiles, WIDTH)),
            points=np.zeros((target.dims, target.indicators + WIDTH)),
            change=np.zeros(by_place),
            spare=np.zeros(by_place),
            gradient=self.gradient,
            drift_place=-1
            if drift is None
            else target.coordinates.slices[target.structure.value(drift).name].start,
            drift_step=np.array([0.2]),
        )
        return Breaks(
            coupled=target.couples_legislators,
            rounds=0,
            volatility=self._volatility(),
            carrier=carrier,
            careers=np.column_stack([layout.first // WIDTH, last + 1, layout.lane]),
            owner=layout.owner,
            cell_tile=layout.cell_tile,
            tile_fit=np.zeros((tiles, WIDTH)),
            chance=chance,
            chance_call=self.bindings.bind(target.chance, point_arrays(self.current), [chance]),
            odds=aligned_rows(layout.nodes),
            exponent=aligned_rows(layout.nodes),
            removed=np.zeros(legislators, np.int64),
            kept=np.zeros(legislators, np.int64),
            log_ratio=np.zeros(legislators),
            current_fit=np.zeros(legislators),
            proposed_fit=np.zeros(legislators),
            accepted=np.zeros(legislators, bool),
        )


class BreakTarget(Target):
    """A model whose positions are sums of steps and stances."""

    chain = BreakChain
    warm_up, thin = 300, 2
    first_look, round = 700, 100  # beside its sweeps, a look costs little
    reunions = 3

    def __init__(self, structure: Structure, moved: Sequence[TensorVariable]) -> None:
        dynamics, declared = structure.specification.dynamics, structure.roles.positions
        assert isinstance(dynamics, breaks.Breaks) and isinstance(declared, breaks.PathPositions)
        self.dynamics, self.declared, self.layout = dynamics, declared, (layout := dynamics.layout)
        super().__init__(structure, moved, layout.rows * WIDTH, layout.nodes * WIDTH, recorded=0)
        chances = data(np.zeros(self.indicators))[data(layout.step)].set(declared.chance)
        scales, chances = self.coordinates.express(
            list(map(structure.own, (declared.scales, chances)))
        )
        self.scales = NativeFunction(structure.symbols, [scales])
        self.chance = NativeFunction(structure.symbols, [chances])
        pull = pt.vector()  # the likelihood's gradient in the scales
        cost = self.coordinates.terms[1] + (pull * scales).sum()
        self.gradient = NativeFunction([*structure.symbols, pull], [cost], gradient=3)
        self.volatility = self._volatility()

        is_first, base = aligned_rows(layout.rows), aligned_rows(layout.rows)
        steps, party = dynamics.paths.steps, dynamics.paths.party_steps
        is_first.flat[layout.first], base.flat[np.r_[layout.stance, layout.party_stance]] = 1, 1
        base.flat[layout.step] = np.sqrt(steps.years)
        base.flat[layout.party_step] = np.where(party.named, 1, np.sqrt(party.years))
        self.tree = Tree(
            layout.parent,
            layout.own_nodes,
            layout.links,
            layout.members,
            layout.cell_node,
            layout.cell_stance,
            layout.lane_scales,
            is_first,
            base,
        )

    def _volatility(self) -> tuple[slice, NativeFunction] | None:
        """Its place in `hypers` and its prior by legislator, if a batch of moves may change it."""
        coordinates, structure = self.coordinates, self.structure
        own = coordinates.follower(self.declared.volatility)
        if own is None or self.couples_legislators:
            return None
        prior = graph_replace(
            structure.model.logp([own], sum=False), coordinates.values, strict=False
        )
        return coordinates.slices[structure.value(own).name], NativeFunction(
            structure.symbols, prior
        )

    def is_position(self) -> Rows:
        return self.tree.is_first.ravel()

    def affine_moves(self) -> dict[int, list[tuple[int, int]]]:
        """Without spikes, no turn is needed; and only the chamber's prior pins the units."""
        moves = super().affine_moves()
        return moves | {affine.TURN: [], affine.STRETCH_ALL: 2 * moves[affine.STRETCH_ALL]}
