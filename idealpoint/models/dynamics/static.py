"""One position for each legislator, and what every kind of dynamics provides."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np
import pymc as pm
from numpy.typing import NDArray
from pytensor.tensor import TensorVariable

from idealpoint.data.covariates import Covariates
from idealpoint.data.groups import Groups
from idealpoint.data.votes import Votes
from idealpoint.models.priors.distribution import AnyPrior, Prior
from idealpoint.models.priors.variables import Variables
from idealpoint.models.records import Records
from idealpoint.models.regression import POSITION, Occasions, Regression
from idealpoint.models.roles import Latent, Positions, data

POSITION_DIMS = ("legislator", "group", "dim")
# The chamber has mean 0 and variance 1, and a change is typically 0.6 of its standard deviation.
SIZEABLE_CHANGES: dict[str, AnyPrior] = {
    "ideal_point_mean": 0.0,
    "ideal_point_variance": 1.0,
    "increment_variance": Prior("InverseGamma", alpha=8, beta=2.5),
}


@dataclass(frozen=True, eq=False)
class Dynamics:
    """The standard spatial model. Other dynamics override what differs.

    Attributes
    ----------
    bridges, changers
        Which legislators are known to keep one position, and to have one for each group.
    any_time
        Whether the question is of breaks at any date, although there are groups.
    """

    votes: Votes
    groups: Groups
    records: Records
    dims: int
    bridges: NDArray[np.bool_]
    changers: NDArray[np.bool_]
    covariates: Covariates | None = None
    any_time: bool = False

    description: ClassVar[str] = "none: there is one group of votes, so nobody changes."
    alternative: ClassVar[str | None] = None  # the change prior that a sensitivity check tries
    targets: ClassVar[tuple[str, ...]] = (POSITION,)  # what covariates can bear on

    @cached_property
    def regression(self) -> Regression:
        """The covariates, as this model reads them."""
        known = self.bridges | self.changers
        return Regression.of(self.covariates, self.votes, self.occasions(), known)

    def occasions(self) -> Occasions:
        """What covariates bear on."""
        records, entries = self.records, np.arange(len(self.records))
        return Occasions(
            len(records), entries, records.legislator, records.group, self.groups.of_motion
        )

    def average_chance(self, drawn: Callable[[str], NDArray[Any]]) -> NDArray[Any]:
        """Draws by entries: the chance of a change at average covariates.

        `drawn` gives a hyperparameter's draws, as a column.
        """
        raise NotImplementedError

    @cached_property
    def pinned(self) -> NDArray[np.bool_]:
        """For each two groups, whether repeated questions give them one scale without a bridge."""
        return self.groups.shared_questions(self.votes) > self.dims

    def priors(self, papers: dict[str, AnyPrior]) -> dict[str, AnyPrior]:
        """The default of every prior in use."""
        return {name: prior for name, prior in papers.items() if name != "share_changing"}

    def declare(self, priors: Variables) -> Positions:
        """Declare the variables of the legislators, and map them to positions."""
        expected = partial(self.regression.expected, priors, POSITION)
        chamber = priors.population("ideal_point", "position", "record", "dim", offset=expected)
        ideal_point = pm.Deterministic("ideal_point", chamber.values[:, None], dims=POSITION_DIMS)
        return Positions(ideal_point, chamber, chamber.values, data(np.arange(len(self.records))))

    def coordinates(self) -> dict[str, Any]:
        """The dims of those variables, and their labels."""
        records, ids = self.records, self.votes.legislators.index
        pairs = zip(ids[records.legislator], records.group, strict=True)
        labels = np.array([f"{who}, {self.groups.labels[group]}" for who, group in pairs])
        return {"record": labels, "transition": labels[records.later]}

    def latent(self, coordinates: TensorVariable, indicators: TensorVariable) -> dict[str, Latent]:
        """The declared map inverted: each variable by name, given what the compound step moves.

        Here the coordinates are each record's position, and the indicators each record's *block*:
        the earliest record with which it shares its position.
        """
        return {"position": Latent(coordinates, None, data(self.records.legislator))}

    def redrawn(
        self, point: dict[str, Any], indicators: NDArray[np.int64], rng: np.random.Generator
    ) -> dict[str, Any]:
        """A random choice of the variables of which several values give these indicators."""
        return {}

    def placed(
        self, positions: NDArray[np.float64], block: NDArray[np.int64], rng: np.random.Generator
    ) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """Coordinates and indicators for a start with these positions by record, and blocks."""
        return positions, block

    def bridged(self, positions: NDArray[Any], variables: dict[str, Any]) -> NDArray[np.bool_]:
        """By chain, draw and comparison, from an engine's sample: whether there is no change."""
        one, other = (positions[..., side] for side in self.records.comparisons.T)
        return np.asarray((one == other).all(axis=2))

    def needed(self) -> NDArray[np.bool_]:
        """For each comparison, whether a common scale needs it to be a bridge."""
        return np.zeros(len(self.records.comparisons), bool)

    def chance_of_change(self, shares: NDArray[np.float64]) -> NDArray[np.float64]:
        """Each legislator's prior chance of any change, over equally likely `share_changing`."""
        return np.zeros(len(self.bridges))
