"""Careers over periods: at each transition a legislator is a bridge, or changes."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import NDArray
from pytensor.tensor import TensorVariable
from scipy.special import bdtrc

from idealpoint.models.dynamics.static import POSITION_DIMS, SIZEABLE_CHANGES, Dynamics
from idealpoint.models.priors.distribution import AnyPrior, Prior
from idealpoint.models.priors.variables import Variables
from idealpoint.models.regression import CHANGE, SHIFT, Occasions
from idealpoint.models.roles import Latent, Positions, data

MAX_PERIODS = 256
_INCREMENTS: dict[str, AnyPrior] = {
    "increment": Prior("Normal"),
    "increment_variance": Prior("InverseGamma", alpha=2, beta=0.25),
}
_SHIFTS: dict[str, AnyPrior] = {"shift_variance": Prior("InverseGamma", alpha=2, beta=0.25)}


class Independent(Dynamics):
    """The paper's dynamics: a new position is a fresh draw."""

    description = "independent: a new position is a fresh draw from the chamber's distribution."
    alternative: ClassVar[str | None] = "increment"
    targets: ClassVar[tuple[str, ...]] = (CHANGE, SHIFT)

    def occasions(self) -> Occasions:
        """A period's own covariates explain the change into it. Kinds share the usual ones."""
        records, ordered = self.records, int(self.groups.ordered)
        period, of_motion = ordered * records.group[records.later], ordered * self.groups.of_motion
        return Occasions(len(period), np.arange(len(period)), records.whose, period, of_motion)

    def average_chance(self, drawn: Callable[[str], NDArray[Any]]) -> NDArray[Any]:
        return np.asarray(1 - self._bridge_chance(drawn("share_changing"), np.asarray))

    def priors(self, papers: dict[str, AnyPrior]) -> dict[str, AnyPrior]:
        return papers | (_SHIFTS if SHIFT in self.regression.designs else {})

    def declare(self, priors: Variables) -> Positions:
        block, _, enough = self._declare_bridges(priors)
        chamber = priors.population("ideal_point", "position", "record", "dim")
        by_group = chamber.values[block[data(self.records.of)]]
        ideal_point = pm.Deterministic("ideal_point", by_group, dims=POSITION_DIMS)
        return Positions(ideal_point, chamber, chamber.values[block], block, constraints=(enough,))

    def latent(self, coordinates: TensorVariable, indicators: TensorVariable) -> dict[str, Latent]:
        records, later = self.records, data(self.records.later)
        is_first = pt.eq(indicators, data(np.arange(len(records))))
        return {
            "position": Latent(coordinates, is_first[:, None], data(records.legislator)),
            "is_bridge": Latent(pt.neq(indicators[later], later), None, data(records.whose)),
        }

    def needed(self) -> NDArray[np.bool_]:
        spans = self._adjacent & ~self.changers[self.records.whose]
        return spans & (self._by_boundary(spans) <= self._wanted)[self._boundary]

    def chance_of_change(self, shares: NDArray[np.float64]) -> NDArray[np.float64]:
        stays, weight = self._given_enough(self._bridge_chance(shares[:, None], np.asarray))
        always = np.ones((len(self.bridges), len(shares)))
        np.multiply.at(always, self.records.whose, stays.T)
        return np.asarray(np.maximum(1 - always @ weight / weight.sum(), 0))

    def _declare_bridges(self, priors: Variables) -> tuple[TensorVariable, ...]:
        """Each record's block, the indicators, and the truncation of their prior."""
        share = self.regression.tilted(priors, priors.hyperparameter("share_changing"))
        chance = self._bridge_chance(share, data)
        is_bridge = pm.Bernoulli("is_bridge", chance, dims="transition")
        block = self._blocks(is_bridge)
        enough = pt.where(self._is_linked(is_bridge, block), 0, -np.inf)
        return block, is_bridge, pm.Potential("enough_bridges", enough)

    def _blocks(self, is_bridge: TensorVariable) -> TensorVariable:
        """For each record, the earliest one with which it shares its position."""
        is_first = data(np.ones(len(self.records), np.int64))[data(self.records.later)]
        is_first = is_first.set(1 - is_bridge)
        return is_first.nonzero()[0][is_first.cumsum() - 1]

    def _bridge_chance(self, share: Any, array: Any) -> Any:
        """Each transition's, as a tensor or as numbers, whichever `array` makes."""
        chance, whose = self._open_chance(share, array), self.records.whose
        if not (known := (self.bridges | self.changers)[whose]).any():
            return chance
        return chance * array(~known) + array(self.bridges[whose])

    def _open_chance(self, share: Any, array: Any) -> Any:
        return 1 - share

    def _is_linked(self, is_bridge: TensorVariable, block: TensorVariable) -> TensorVariable:
        """A common scale needs one more bridge than there are dimensions, where it needs any."""
        spare = data(-self._wanted)[data(self._boundary)].inc(is_bridge * data(self._adjacent))
        return spare.min() >= 0

    def _given_enough(self, chance: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Shares by transitions: the chance of a bridge if all is linked; and that all is."""
        known = self.bridges[self.records.whose]
        unknown = ~known & ~self.changers[self.records.whose]
        boundary, adjacent = self._boundary, self._adjacent
        needed = self._wanted - self._by_boundary(adjacent & known)
        free = self._by_boundary(adjacent & unknown)
        each = chance[:, [int(unknown.argmax()) if chance.shape[1] > 1 else 0]]
        enough = _at_least(needed, free, each)
        with_one_more = _at_least(needed - 1, np.maximum(free - 1, 0), each)
        ratio = np.divide(with_one_more, enough, out=np.ones_like(enough), where=enough > 0)
        return chance * np.where(adjacent & unknown, ratio[:, boundary], 1), enough.prod(axis=1)

    def _by_boundary(self, transitions: NDArray[np.bool_]) -> NDArray[np.int64]:
        return np.bincount(self._boundary[transitions], minlength=len(self._wanted))

    @property
    def _wanted(self) -> NDArray[np.int64]:
        """The bridges that a common scale needs at each boundary."""
        return np.where(self.pinned.diagonal(1), 0, self.dims + 1)

    @property
    def _boundary(self) -> NDArray[np.int64]:
        """The period that each transition leaves."""
        return self.records.group[self.records.later - 1]

    @property
    def _adjacent(self) -> NDArray[np.bool_]:
        return np.asarray(self.records.group[self.records.later] == self._boundary + 1)


class Increments(Independent):
    """A new position is the old one plus an increment, whose scale is learned."""

    description = "increment: a new position is the previous one plus a step."
    alternative = "independent"

    def priors(self, papers: dict[str, AnyPrior]) -> dict[str, AnyPrior]:
        # Were tiny changes allowed beside covariates, a bloc that moved a little could trade places
        # with the bridges, and its coefficient with the scale.
        return papers | _INCREMENTS | (SIZEABLE_CHANGES if SHIFT in self.regression.designs else {})

    def declare(self, priors: Variables) -> Positions:
        block, is_bridge, enough = self._declare_bridges(priors)
        chamber = priors.population("ideal_point", "position", "legislator", "dim")
        shift = self.regression.expected(priors, SHIFT, chamber.spread)
        increment = priors.population(
            "increment", "increment", "transition", "dim", offset=lambda _: shift
        )
        records = self.records
        steps = pt.zeros((*data(records.of).shape, self.dims))
        steps = steps[data(records.whose), data(records.group[records.later])].set(
            increment.values * (1 - is_bridge[:, None])
        )
        by_group = chamber.values[:, None] + steps.cumsum(axis=1)
        ideal_point = pm.Deterministic("ideal_point", by_group, dims=POSITION_DIMS)
        by_record = ideal_point[records.legislator, records.group]
        return Positions(ideal_point, chamber, by_record, block, (increment.spread,), (enough,))

    def latent(self, coordinates: TensorVariable, indicators: TensorVariable) -> dict[str, Latent]:
        later, first = data(self.records.later), self.records.start[:-1]
        is_bridge = super().latent(coordinates, indicators)["is_bridge"]
        steps = coordinates[later] - coordinates[later - 1]
        return {
            "position": Latent(coordinates[data(first)], None, data(np.arange(len(first)))),
            "increment": Latent(steps, ~is_bridge.value[:, None], is_bridge.legislator),
            "is_bridge": is_bridge,
        }


def _at_least(count: NDArray[Any], trials: NDArray[Any], chance: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(bdtrc(np.clip(count - 1, -1, trials), trials, chance))
