"""One Markov chain: its arrays, its tuning and its random state."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from idealpoint.errors import InputError
from idealpoint.inference.compound.curvature import Curvature
from idealpoint.inference.compound.target import Target
from idealpoint.inference.moves.affine import SHEAR, TURN, Affine
from idealpoint.inference.moves.frame import Frame
from idealpoint.inference.moves.metric import Metric, Whitening
from idealpoint.inference.moves.state import Draws, Point, Points
from idealpoint.inference.moves.sweep import State
from idealpoint.inference.moves.trajectory import Trajectory
from idealpoint.inference.starts import Start, start
from idealpoint.internals.native import Bindings
from idealpoint.models.kernel.tiles import Rows

_SHRINKINGS = 12


class Chain(ABC):
    """To run one, `disperse` it or `adopt` a proposal, warm it up, and `advance`.

    A subclass supplies what is particular to a family of dynamics.
    """

    duration = 3.1  # of a trajectory

    def __init__(self, target: Target, rng: Generator, votes: Any = None) -> None:
        self.target, self.rng, self.bindings = target, rng, Bindings()
        self.current, self.proposal = _point(target), _point(target)
        self.gradient = target.vector()
        at, bind = point_arrays(self.proposal), self.bindings.bind
        terms = (
            self.proposal.legislator_prior,
            self.proposal.motion_prior,
            self.proposal.other_terms,
        )
        derived = np.zeros(sum(map(prod, target.derived_shapes.values())))
        frame = self._frame()
        self.state = State(
            points=Points(self.current, self.proposal, bind(target.density, at, terms)),
            votes=self.lay_out(target.structure.votes if votes is None else votes),
            frame=frame,
            affine=self._affine(),
            metric=self._metric(frame),
            trajectory=self._trajectory(),
            jumps=self._jumps(),
            derived=derived,
            derived_call=np.empty(0, np.int64)
            if target.derived is None
            else bind(target.derived, point_arrays(self.current), [derived]),
        )
        self.set_hypers(target.structure.typical)
        self.set_directions(np.zeros((0, 0), np.float32))

    @abstractmethod
    def lay_out(self, votes: NDArray[np.int8]) -> Any:
        """A vote matrix, as the moves read it."""

    @abstractmethod
    def adopt(self) -> float:
        """Make the proposal the current point, and return its log density."""

    @abstractmethod
    def advance(self, draws: Draws, *, thin: int = 1, gain: float = 0.0) -> Draws:
        """Fill `draws`, making `thin` sweeps for each. A `gain` above 0 adapts the step sizes."""

    @abstractmethod
    def curvature(self) -> Curvature:
        """A new average."""

    @abstractmethod
    def tune(self, curvature: Curvature, done: float) -> None:
        """Tune the dynamics' own moves and metric, when this share of the warm-up is done."""

    @abstractmethod
    def slow_directions(self, curvature: Curvature) -> Rows:
        """One row per direction, in whitened coordinates, as long as the metric should add."""

    @abstractmethod
    def changes(self) -> int:
        """How many the current point has."""

    @abstractmethod
    def _positions_metric(self, frame: Frame) -> Any: ...

    @abstractmethod
    def _jumps(self) -> Any: ...

    def changes_likelihood(self) -> tuple[int, ...]:
        """The kinds of affine move that do."""
        return SHEAR, TURN

    def set_hypers(self, point: Mapping[str, NDArray[Any]]) -> None:
        """Copy the hyperparameters of a PyMC point into the proposal."""
        for name, where in self.target.coordinates.slices.items():
            self.proposal.values.hypers[where] = np.ravel(point[name])

    def set_directions(self, directions: Rows) -> None:
        """Give the trajectory these slow directions."""
        metric, count, length = self.state.metric, *directions.shape
        self.state = self.state._replace(
            metric=metric._replace(
                tuned=metric.tuned._replace(directions=directions),
                carried=metric.carried._replace(directions=directions.copy()),
            ),
            trajectory=self.state.trajectory._replace(
                extra_momentum=np.zeros(count), narrow=np.zeros(length, np.float32)
            ),
        )

    def disperse(self, number: int) -> Start:
        """Go to the start of the chain with this number; if that has no density, to a plain one."""
        target, structure, values = self.target, self.target.structure, self.proposal.values
        centre, offset, roles = target.vector(), target.vector(), structure.roles
        centre.hypers[:] = values.hypers
        offset.hypers[:] = target.hyper_mask(frame=True) * self.rng.uniform(
            -0.5, 0.5, target.hypers
        )
        middle = structure.typical[roles.positions.chamber.values.name][0]
        centre.positions[:] = middle[:, None] * target.is_position()
        for begun in (start(structure, each, self.rng) for each in (number, 2)):
            self.proposal.indicators[:], self.proposal.relevant[:] = (
                begun.indicators,
                begun.relevant,
            )
            for at, variable in target.populations():
                centre.motions[at] = structure.typical[variable.name].T
            centre.motions[1:] *= begun.relevant
            offset.motions[:], offset.positions[:] = begun.motions, begun.positions
            offset.motions[0] -= middle @ begun.motions[target.slopes]
            # Each value stays short of the ends of its support. Where those depend on other values,
            # the start is drawn in until it has a density.
            room = 0.9 * (target.lower.flat - centre.flat), 0.9 * (target.upper.flat - centre.flat)
            for shrinking in range(_SHRINKINGS):
                values.flat[:] = centre.flat + np.clip(offset.flat, *room) / 1.5**shrinking
                idle = begun.relevant == 0
                values.motions[1:][idle] = begun.motions[1:][idle]
                if np.isfinite(self.adopt()):
                    return begun
        raise InputError(
            "The model gives no probability to any starting point. Check that the declared "
            f"changers leave {target.dims + 1} possible bridges between groups, and that the "
            "priors and any added terms allow typical values."
        )

    def follow(self, other: "Chain") -> None:
        """Go to where another chain is."""
        for mine, theirs in zip(*map(point_arrays, (self.proposal, other.current)), strict=True):
            mine[:] = theirs
        self.adopt()

    def _bind_gradient(self, *more: NDArray[Any]) -> NDArray[np.int64]:
        """The table from the proposal, and any further inputs, to `gradient`."""
        into = self.gradient.motions, self.gradient.hypers, self.gradient.positions
        return self.bindings.bind(self.target.gradient, [*point_arrays(self.proposal), *more], into)

    def _frame(self) -> Frame:
        dims = self.target.dims
        centre, colouring, whitening = np.zeros(dims), np.eye(dims), np.eye(dims)
        return Frame(
            centre=centre,
            colouring=colouring,
            whitening=whitening,
            call=self.bindings.bind(
                self.target.frame, [self.current.values.hypers], [centre, colouring, whitening]
            ),
            axes=np.eye(dims),
            inverse=np.eye(dims),
            orientation=np.eye(dims),
            residual=np.eye(dims),
            alignment=np.eye(dims),
            reference=np.zeros((dims, self.target.positions)),
            concentration=np.zeros(dims),
        )

    def _affine(self) -> Affine:
        dims, kinds, log_jacobian = self.target.dims, self.target.affine_moves(), np.zeros(1)
        moves = np.array([(kind, *where) for kind, places in kinds.items() for where in places])
        # In the order of the transport's inputs.
        parts = {"matrix": np.eye(dims), "inverse": np.eye(dims), "shift": np.zeros(dims)}
        parts |= {"stretch": np.ones(dims), "whole": np.ones(1)}
        inputs = [self.current.values.hypers, *parts.values()]
        outputs = [self.proposal.values.hypers, log_jacobian]
        return Affine(
            moves=moves,
            asks_votes=np.isin(moves[:, 0], self.changes_likelihood()),
            steps=np.full(len(moves), 0.1),
            log_jacobian=log_jacobian,
            call=self.bindings.bind(self.target.transport, inputs, outputs),
            **parts,
        )

    def _metric(self, frame: Frame) -> Metric:
        target, none = self.target, np.zeros((0, 0), np.float32)
        by_term, roots = (target.terms, target.motions), (target.terms,) * 2
        return Metric(
            tuned=Whitening(np.zeros((*roots, target.motions)), np.zeros(by_term), none),
            carried=Whitening(np.zeros((*roots, target.motions)), np.zeros(by_term), none),
            turn=np.zeros((2, target.motions)),
            damping=np.ones(target.motions),
            damped_root=np.zeros((*roots, target.motions)),
            inverse_diagonal=np.zeros(by_term),
            hyper_scale=np.zeros(target.hypers),
            in_frame=np.zeros((target.dims, target.positions)),
            positions=self._positions_metric(frame),
        )

    def _trajectory(self) -> Trajectory:
        target = self.target
        return Trajectory(
            step=np.array([0.2]),
            duration=self.duration,
            lower=target.lower.flat if target.bounded else np.empty(0),
            upper=target.upper.flat if target.bounded else np.empty(0),
            momentum=np.zeros(target.size),
            extra_momentum=np.zeros(0),
            velocity=target.vector(),
            gradient=self.gradient,
            narrow=np.zeros(0, np.float32),
        )


def empty_draws(target: Target, *count: int) -> Draws:
    """Room for recorded states."""
    return Draws(
        motions=np.empty((*count, target.terms, target.motions), np.float32),
        positions=np.empty((*count, target.dims, target.recorded), np.float32),
        hypers=np.empty((*count, target.hypers)),
        relevant=np.empty((*count, target.dims, target.motions), np.int8),
        derived=np.empty((*count, sum(map(prod, target.derived_shapes.values()))), np.float32),
        log_likelihood=np.empty(count),
        acceptance=np.empty(count),
        diverging=np.empty(count, bool),
    )


def point_arrays(point: Point) -> list[NDArray[Any]]:
    """The values of `Structure.symbols`."""
    values = point.values
    return [values.motions, values.hypers, values.positions, point.relevant, point.indicators]


def _point(target: Target) -> Point:
    ends = np.cumsum([target.size, len(target.structure.votes), target.motions, 1, 1])
    numbers = np.zeros(ends[-1])
    values, legislator_prior, motion_prior, other_terms, fit = np.split(numbers, ends[:-1])
    return Point(
        numbers=numbers,
        values=target.vector(values),
        legislator_prior=legislator_prior,
        motion_prior=motion_prior,
        other_terms=other_terms,
        log_likelihood=fit,
        relevant=np.ones((target.terms - 1, target.motions), np.int8),
        indicators=np.zeros(target.indicators, np.int64),
    )
