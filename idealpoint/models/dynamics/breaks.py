"""The break model: a position is one's own path, plus the party's, plus a stance on the bill."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import NDArray
from pytensor.tensor import TensorVariable

from idealpoint.errors import InputError
from idealpoint.models.dynamics.layout import Layout
from idealpoint.models.dynamics.paths import Integers, Paths, Steps
from idealpoint.models.dynamics.static import POSITION_DIMS, SIZEABLE_CHANGES, Dynamics
from idealpoint.models.kernel.lanes import WIDTH
from idealpoint.models.priors.distribution import AnyPrior, Prior
from idealpoint.models.priors.variables import Variables
from idealpoint.models.regression import CHANGE, SHIFT, Occasions
from idealpoint.models.roles import Latent, Population, Positions, data

if TYPE_CHECKING:
    from idealpoint.models.specification import Specification

# Scales are in the chamber's standard deviations, and time is in years.
# Under the paper's heavy tail, votes without a rebel would send the discriminations to infinity.
_MOTIONS: dict[str, AnyPrior] = {"discrimination_variance": Prior("Gamma", alpha=1, beta=0.04)}
# Breaks are rare and large. Under vaguer priors, many small ones would do the work of drift.
_BREAKS: dict[str, AnyPrior] = {
    "break_rate": Prior("Beta", alpha=3, beta=997),
    "increment": Prior("Normal"),
    **SIZEABLE_CHANGES,
}
_DRIFT: dict[str, AnyPrior] = {
    "drift": Prior("Normal"),
    "drift_scale": Prior("LogNormal", mu=-2.3, sigma=0.5),
    "volatility": Prior("LogNormal", mu=0, sigma=0.6),
}
# The scales give stances their heavy tails. Under heavier ones, a stance of ten standard deviations
# would explain any odd vote, and chains would differ on which.
_STANCES: dict[str, AnyPrior] = {
    "stance": Prior("Normal"),
    "stance_log_sd": Prior("Normal"),
    "stance_log_sd_mean": Prior("Normal", mu=-1.7, sigma=0.6),
    "stance_log_sd_variance": 0.3,
}
_PARTY: dict[str, AnyPrior] = {
    "party_drift": Prior("StudentT", nu=3),
    "party_drift_variance": Prior("InverseGamma", alpha=4, beta=0.03),
    "party_step": Prior("StudentT", nu=3),
    "party_step_variance": Prior("InverseGamma", alpha=2, beta=0.25),
    # Were this learned, parties would collapse on unanimous votes to make those likelier.
    "party_stance": Prior("Normal"),
    "party_stance_variance": 0.15**2,
}


@dataclass(frozen=True, kw_only=True)
class PathPositions(Positions):
    """With each step's `chance` of a break, and the layout's `scales`."""

    chance: TensorVariable
    scales: TensorVariable
    drift_scale: TensorVariable
    volatility: TensorVariable


class Breaks(Dynamics):
    """At each step a legislator drifts a little, or breaks."""

    description = (
        "break: a position drifts, follows its party and differs from bill to bill, and a break "
        "is a lasting jump beyond all that."
    )
    targets = (CHANGE, SHIFT)

    @cached_property
    def paths(self) -> Paths:
        """The steps and stances."""
        return Paths(self.votes, self.groups)

    @cached_property
    def layout(self) -> Layout:
        """Their places among the compound step's coordinates."""
        return Layout(self.paths)

    @property
    def asks_when(self) -> bool:
        """Whether the question is of breaks at any date."""
        return self.any_time or len(self.groups) == 1

    def priors(self, papers: dict[str, AnyPrior]) -> dict[str, AnyPrior]:
        steps, party = self.paths.steps, self.paths.party_steps
        priors = papers | _MOTIONS | _BREAKS | _DRIFT | _STANCES | _PARTY
        in_use = {
            "share_relevant": False,
            "share_changing": steps.named.any(),
            "break_rate": not steps.named.all(),
            "party_drift": not party.named.all(),
            "party_step": party.named.any(),
            "party_stance": len(self.paths.party_stances[0]),
        }
        unused = tuple(prefix for prefix, used in in_use.items() if not used)
        return {name: prior for name, prior in priors.items() if not name.startswith(unused)}

    def declare(self, priors: Variables) -> Positions:
        paths, steps, used = self.paths, self.paths.steps, priors.hierarchy.priors

        # A party's path drifts, and takes a larger step at a boundary that the user names.
        party = paths.party_steps
        party_drift = _part(priors, "party_drift", "party_drift", "party_stretch")
        party_step = _part(priors, "party_step", "party_step", "party_boundary")
        moves = pt.zeros((*data(party.named).shape, self.dims))
        moves = moves[data(np.flatnonzero(party.named))].set(party_step.values)
        drifted = data(np.sqrt(party.years[~party.named]))[:, None] * party_drift.values
        moves = moves[data(np.flatnonzero(~party.named))].set(drifted)
        of_parties = self._along(party, moves, [*paths.parties, "no party"])
        party_path = pm.Deterministic(
            "party_path", of_parties[:-1], dims=("party", "stretch", "dim")
        )
        # On each bill it takes a stance, which its members share.
        party_stance = _part(priors, "party_stance", "party_stance", "party_bill")

        # A legislator starts somewhere in the chamber, their party's average part included. Were it
        # left out, parties would leap apart after the start, to let a divided chamber look normal.
        sizes = party_drift, party_step, party_stance
        average = self._average_of_parties(sizes)[data(paths.party_of)]
        is_tied = paths.parties and priors.hierarchy.ties["ideal_point"].location
        chamber = priors.population(
            "ideal_point",
            "position",
            "legislator",
            "dim",
            offset=lambda _: -average if is_tied else None,
        )
        # Each step of their own path is a break or drift.
        share, rate = (
            priors.hyperparameter(name) if name in used else 0.0
            for name in ("share_changing", "break_rate")
        )
        chance = self.regression.tilted(priors, self._chance(share, rate, data))
        is_break = pm.Bernoulli("is_break", chance, dims="step")
        shift = self.regression.expected(priors, SHIFT, chamber.spread)
        increment = priors.population(
            "increment", "increment", "step", "dim", offset=lambda _: shift
        )
        drift = priors.population("drift", "standard_drift", "step", "dim")
        drift_scale = priors.hyperparameter("drift_scale") if "drift_scale" in used else pt.ones(())
        # A volatile legislator drifts further, and takes larger stances.
        volatility = data(np.ones(len(self.bridges)))
        if "volatility" in used:
            volatility = priors.hyperparameter("volatility", "legislator")
        reach = drift_scale * volatility[data(steps.whose)] * data(np.sqrt(steps.years))
        drifted = reach[:, None] * drift.values
        own = self._along(
            steps, pt.where(is_break[:, None], increment.values, drifted), self.bridges
        )

        whole = chamber.values[:, None] + own + of_parties[data(paths.party_of)]
        at = data(paths.points.legislator), data(paths.points.group)
        path = pm.Deterministic("path", whole[at], dims=("point", "dim"))
        ideal_point = pm.Deterministic("ideal_point", self._by_group(path), dims=POSITION_DIMS)

        # On each bill they take a stance. Some bills scatter the chamber far more than others.
        log_sd = _part(priors, "stance_log_sd", "stance_log_sd", "bill", dims=())
        bill_scale = pt.exp(log_sd.values) + data(np.zeros(len(paths.bills)))
        standard = _part(priors, "stance", "standard_stance", "legislator_bill")
        holder, bill = map(data, paths.stances)
        scaled = (bill_scale[bill] * volatility[holder])[:, None] * standard.values
        shared = pt.zeros((of_parties.shape[0], bill_scale.shape[0], self.dims))
        shared = shared[*map(data, paths.party_stances)].set(party_stance.values)
        scaled += shared[data(paths.party_of)[holder], bill]
        stance = pm.Deterministic("stance", scaled, dims=("legislator_bill", "dim"))
        stances = pt.zeros((whole.shape[0], bill_scale.shape[0], self.dims))[holder, bill].set(
            stance
        )
        stretch_of, bill_of, column = paths.columns
        voting = whole[:, data(stretch_of)] + stances[:, data(bill_of)]

        layout, entries = self.layout, pt.zeros((*data(self.layout.owner).shape, self.dims))
        for places, values in zip(
            self.places.values(),
            (chamber, *sizes, standard),
            strict=True,
        ):
            entries = entries[data(places)].set(values.values)
        step = pt.where(is_break[:, None], increment.values, drift.values)
        scales = pt.concatenate([pt.ones(1), drift_scale[None], volatility, bill_scale])
        return PathPositions(
            ideal_point=ideal_point,
            chamber=chamber,
            coordinates=entries[data(layout.step)].set(step),
            indicators=data(np.zeros(layout.nodes * WIDTH, np.int64))[data(layout.step)].set(
                is_break
            ),
            spreads=(increment.spread,),
            powers={drift_scale: 1} | {each.spread: 2 for each in sizes},
            logs=(log_sd.values, log_sd.mean),
            voting=(pm.Deterministic("voting_position", voting), column),
            kept=(is_break, path, party_path),
            occasional=(stance,),
            chance=chance,
            drift_scale=drift_scale,
            scales=scales[data(layout.scale_source)],
            volatility=volatility,
        )

    def coordinates(self) -> dict[str, Any]:
        paths, ids = self.paths, np.array(self.votes.legislators.index, str)
        party, (holder, bill) = paths.party_steps, paths.stances

        def pairs(who: Any, what: Any) -> list[str]:
            return list(map("{}, {}".format, who, what))

        parties, bills = np.array(paths.parties), np.array(paths.bills.labels)
        of_parties = np.array(pairs(parties[party.whose], party.into + 1))
        return {
            "stretch": range(1, len(paths.stretches) + 1),
            "party": paths.parties,
            "bill": paths.bills.labels,
            "point": pairs(ids[paths.points.legislator], paths.points.group + 1),
            "step": pairs(ids[paths.steps.whose], paths.steps.into + 1),
            "party_stretch": of_parties[~party.named],
            "party_boundary": of_parties[party.named],
            "party_bill": pairs(parties[paths.party_stances[0]], bills[paths.party_stances[1]]),
            "legislator_bill": pairs(ids[holder], bills[bill]),
        }

    def latent(self, coordinates: TensorVariable, indicators: TensorVariable) -> dict[str, Latent]:
        layout, whose = self.layout, data(self.paths.steps.whose)
        is_break, step = indicators[data(layout.step)] > 0, coordinates[data(layout.step)]
        latent = {
            "is_break": Latent(is_break, None, whose),
            "increment": Latent(step, is_break[:, None], whose),
            "standard_drift": Latent(step, ~is_break[:, None], whose),
        }
        # No jump moves a party, so its terms may be counted as any legislator's.
        for name, places in self.places.items():
            if len(places):
                owner = layout.owner[places]
                value, whose = coordinates[data(places)], data(np.maximum(owner, 0))
                latent[name] = Latent(value, None, whose, jumps=bool(owner[0] >= 0))
        return latent

    def placed(
        self, positions: NDArray[np.float64], block: Integers, rng: np.random.Generator
    ) -> tuple[NDArray[np.float64], Integers]:
        layout, steps, records = self.layout, self.paths.steps, self.records
        coordinates = np.zeros((layout.rows * WIDTH, self.dims))
        for places in (layout.step, layout.stance):
            coordinates[places] = 0.5 * rng.standard_normal((len(places), self.dims))
        coordinates[layout.first] = positions[records.start[:-1]]
        into = records.of[steps.whose, self.paths.stretches.group[steps.into]]
        left = into - 1 if self.groups.ordered else records.start[steps.whose]
        is_break = steps.named & ((block[into] != block[left]) | self.changers[steps.whose])
        coordinates[layout.step[is_break]] = (positions[into] - positions[left])[is_break]
        indicators = np.zeros(layout.nodes * WIDTH, np.int64)
        indicators[layout.step] = is_break
        return coordinates, indicators

    def bridged(self, positions: NDArray[Any], variables: dict[str, Any]) -> NDArray[np.bool_]:
        steps, is_break = self.paths.steps, variables["is_break"]
        into = self.records.of[steps.whose, self.paths.stretches.group[steps.into]]
        step = np.zeros(len(self.records), np.int64)
        step[into[steps.named]] = np.flatnonzero(steps.named)
        one, other = step[self.records.comparisons.T]
        unbroken = is_break[..., other] == 0
        return np.asarray(unbroken if self.groups.ordered else unbroken & (is_break[..., one] == 0))

    def chance_of_change(self, shares: NDArray[np.float64]) -> NDArray[np.float64]:
        always = np.ones((len(self.bridges), len(shares)))
        stays = 1 - self._chance(shares[:, None], 0.0, np.asarray)
        np.multiply.at(always, self.paths.steps.whose, stays.T)
        return np.asarray(1 - always.mean(axis=1))

    def occasions(self) -> Occasions:
        """The steps at which breaks are asked about: those at named boundaries, or all."""
        steps, stretches, groups = self.paths.steps, self.paths.stretches, self.groups
        anywhere = self.asks_when
        at = np.flatnonzero(steps.named | anywhere)
        group, whose = stretches.group[steps.into[at]], steps.whose[at]
        if not groups.ordered:  # between two kinds, a shift is from the first to the second
            sign = 2 * group - 1 if len(groups) == 2 else 1
            return Occasions(len(steps), at, whose, 0 * group, 0 * groups.of_motion, sign)
        read = (steps.into[at], stretches.of_motion) if anywhere else (group, groups.of_motion)
        return Occasions(len(steps), at, whose, *read)

    def average_chance(self, drawn: Callable[[str], NDArray[Any]]) -> NDArray[Any]:
        return np.asarray(self._chance(drawn("share_changing"), drawn("break_rate"), np.asarray))

    @property
    def places(self) -> dict[str, Integers]:
        """Of the variables that are never idle."""
        layout, named = self.layout, self.paths.party_steps.named
        return {
            "position": layout.first,
            "party_drift": layout.party_step[~named],
            "party_step": layout.party_step[named],
            "party_stance": layout.party_stance,
            "standard_stance": layout.stance,
        }

    def _chance(self, share: Any, rate: Any, array: Any) -> Any:
        """Each step's chance of a break, as a tensor or as numbers, whichever `array` makes."""
        steps = self.paths.steps
        # `share` break at some boundary between the periods, or between any two kinds. Were it the
        # share at each of many boundaries, nearly everybody would be expected to break.
        tries = max(len(self.groups) - 1, 1) if self.groups.ordered else 2
        share = 1 - (1 - share) ** array(1 / tries)
        is_open = steps.named & ~(self.bridges | self.changers)[steps.whose]
        is_sure = steps.named & self.changers[steps.whose]
        return share * array(is_open) + rate * array(~steps.named) + array(is_sure)

    def _along(self, steps: Steps, sizes: TensorVariable, travellers: Any) -> TensorVariable:
        """Travellers by stretches by dimensions: how far their steps have taken them."""
        shape = data(np.zeros((len(travellers), len(self.paths.stretches)), bool)).shape
        grid = pt.zeros((*shape, self.dims))[data(steps.whose), data(steps.into)].set(sizes)
        return grid.cumsum(axis=1) if self.groups.ordered else grid

    def _average_of_parties(self, sizes: tuple[Population, ...]) -> TensorVariable:
        """By party, and last for none: the mean over the motions of its path and its stances."""
        paths, steps = self.paths, self.paths.party_steps
        share = np.bincount(paths.stretches.of_motion) / len(paths.stretches.of_motion)
        reach = (share[::-1].cumsum()[::-1] if self.groups.ordered else share)[steps.into]
        on_bills = np.bincount(paths.bills.of_motion) / len(paths.bills.of_motion)
        parts = (
            (steps.whose[~steps.named], (reach * np.sqrt(steps.years))[~steps.named]),
            (steps.whose[steps.named], reach[steps.named]),
            (paths.party_stances[0], on_bills[paths.party_stances[1]]),
        )
        average = pt.zeros((*data(np.zeros(len(paths.parties) + 1)).shape, self.dims))
        for (party, weight), size in zip(parts, sizes, strict=True):
            if len(party):
                average = average[data(party)].inc(data(weight)[:, None] * size.values)
        return average

    def _by_group(self, path: TensorVariable) -> TensorVariable:
        """The mean of each path over the votes cast in each group."""
        paths, records = self.paths, self.records
        record = records.of[paths.points.legislator, paths.stretches.group[paths.points.group]]
        cast = paths.cast[paths.points.occupied]
        weight = data(cast / np.bincount(record, cast)[record])[:, None]
        means = pt.zeros((*data(records.group).shape, self.dims))[data(record)].inc(weight * path)
        return means[data(records.of)]


def paths_of(specification: "Specification") -> Paths:
    """The steps and stances of a break model."""
    if not isinstance(specification.dynamics, Breaks):
        raise InputError("This needs a fit of the break model, as BreakModel makes.")
    return specification.dynamics.paths


def _part(
    priors: Variables, prior: str, name: str, *own: str, dims: tuple[str, ...] = ("dim",)
) -> Population:
    """A population; or zero, in a model that has no use for it."""
    if prior in priors.hierarchy.priors:
        return priors.population(prior, name, *own, *dims)
    return Population(pt.zeros(()), None, None)
