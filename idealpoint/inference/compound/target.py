"""A declared model, compiled for the moves. Chains share one, and none of them changes it."""

from collections.abc import Sequence
from itertools import permutations
from typing import TYPE_CHECKING, Any

import numpy as np
import pytensor.tensor as pt
from numpy.typing import NDArray
from pytensor.tensor import TensorVariable

from idealpoint.inference.compound.density import Coordinates
from idealpoint.inference.compound.gauge import compile_frame, compile_transport, frame_variables
from idealpoint.inference.compound.requirements import read_by_users_terms
from idealpoint.inference.moves import affine
from idealpoint.inference.moves.state import Vector
from idealpoint.inference.structure import Structure
from idealpoint.internals.distributions import bounds, uncompiled
from idealpoint.internals.native import NativeFunction
from idealpoint.models.kernel.passes import Floats
from idealpoint.models.roles import data

if TYPE_CHECKING:
    from idealpoint.inference.compound.chain import Chain

POSITIONS = "positions by record"


class Target:
    """The posterior that the moves sample. Each family of dynamics has a subclass.

    Attributes
    ----------
    motions, terms
        How many items there are, and how many numbers each has. `slopes` are its discriminations.
    positions, indicators
        How many of each the legislators have, per dimension and in all.
    recorded
        How many of the former are the records' positions. If none, those are among `kept`.
    """

    chain: "type[Chain]"
    gradient: NativeFunction
    warm_up, thin = 600, 1  # sweeps: in warm-up, and at first for each kept draw
    first_look, round = 1000, 500  # kept draws: before a look at convergence, and between looks
    reunions = 0  # how often chains that differ on a few motions may be started again

    def __init__(
        self,
        structure: Structure,
        moved: Sequence[TensorVariable],
        positions: int,
        indicators: int,
        recorded: int,
    ) -> None:
        self.structure, self.specification = structure, structure.specification
        self.coordinates = coordinates = Coordinates(structure, moved)
        self.dims, self.motions = self.specification.dims, len(self.specification.items)
        self.terms = self.dims + 1 + self.specification.items.ordered
        self.slopes = slice(1, self.dims + 1)
        self.positions, self.indicators, self.recorded = positions, indicators, recorded
        self.hypers = sum(where.stop - where.start for where in coordinates.slices.values())
        self.size = self.terms * self.motions + self.hypers + self.dims * positions
        self.lower, self.upper = self._walls()
        self.bounded = bool(np.isfinite([self.lower.flat, self.upper.flat]).any())
        self.density = NativeFunction(structure.symbols, coordinates.terms[0])
        self.transport = compile_transport(coordinates)
        self.frame = compile_frame(coordinates, bounded=self.bounded)
        of_motions = [name for name, each in structure.latent.items() if each.legislator is None]
        self.couples_motions = read_by_users_terms(structure, of_motions)
        self.couples_legislators = read_by_users_terms(
            structure, {*structure.latent} - {*of_motions}
        )

        self.derived, self.derived_shapes = None, {}
        if kept := self.kept():
            graphs = structure.model.replace_rvs_by_values(list(kept.values()))
            values = uncompiled(structure.model.value_vars, graphs)(**structure.typical)
            self.derived_shapes = dict(zip(kept, map(np.shape, values), strict=True))
            flat = pt.concatenate([each.ravel().astype("float64") for each in kept.values()])
            self.derived = NativeFunction(structure.symbols, coordinates.express([flat]))

    def kept(self) -> dict[str, TensorVariable]:
        """The quantities to record with each draw, beside the moves' own state."""
        structure, records = self.structure, self.specification.records
        kept = {variable.name: variable for variable in structure.kept}
        if self.recorded:
            return kept
        ideal_point = structure.own(structure.roles.positions.ideal_point)
        return kept | {POSITIONS: ideal_point[data(records.legislator), data(records.group)].T}

    def vector(self, flat: Floats | None = None) -> Vector:
        """View `flat`, or new zeros, as one number per continuous coordinate."""
        flat = np.zeros(self.size) if flat is None else flat
        ends = np.cumsum([self.terms * self.motions, self.hypers])
        motions, hypers, positions = np.split(flat, ends)
        return Vector(
            flat, motions.reshape(self.terms, -1), hypers, positions.reshape(self.dims, -1)
        )

    def hyper_mask(self, *, frame: bool) -> NDArray[np.bool_]:
        """The entries of `hypers` that the step updates, with or without those of the frame."""
        held = [] if frame else frame_variables(self.coordinates)
        mask = np.zeros(self.hypers, bool)
        for variable in self.structure.hyperparameters:
            value = self.structure.value(variable)
            is_moved = value in self.coordinates.moved and variable not in held
            mask[self.coordinates.slices[value.name]] = is_moved
        return mask

    def affine_moves(self) -> dict[int, list[tuple[int, int]]]:
        """For each kind of affine move, the dimensions to make it in."""
        mean, spread = frame_variables(self.coordinates)
        each = [(dim, dim) for dim in range(self.dims)]
        pairs = list(permutations(range(self.dims), 2))
        planes = [(dim, other) for dim, other in pairs if dim > other]
        return {
            affine.SHIFT: each,
            affine.STRETCH_ALL: each[:1],
            affine.STRETCH: each if pairs else [],
            affine.SHEAR: pairs,
            affine.TURN: planes,
            affine.SHIFT_FRAME: [] if mean is None else each,
            affine.STRETCH_FRAME: [] if spread is None else each,
            affine.SHEAR_FRAME: planes if spread is not None and spread.ndim == 2 else [],
        }

    def populations(self) -> list[tuple[tuple[slice, slice], TensorVariable]]:
        """The items' continuous variables, each with its terms and its items."""
        roles, found = self.structure.roles, []
        for kind, where in roles.kinds:
            found += [((slice(1), where), kind.intercept), ((self.slopes, where), kind.slab.values)]
        if roles.abstention is not None:
            found.append(((slice(self.dims + 1, None), roles.kinds[0][1]), roles.abstention))
        return found

    def is_position(self) -> Any:
        """Which of the legislators' coordinates are positions, and so move with the origin."""
        return True

    def _position_walls(self) -> tuple[Any, Any]:
        """The ends of the legislators' coordinates, where a trajectory can bounce off them."""
        return -np.inf, np.inf

    def _walls(self) -> tuple[Vector, Vector]:
        lower, upper = (self.vector(np.full(self.size, end)) for end in (-np.inf, np.inf))
        own = self.structure.own
        for at, variable in self.populations():
            lower.motions[at], upper.motions[at] = bounds(own(variable))
        lower.positions[:], upper.positions[:] = self._position_walls()
        return lower, upper
