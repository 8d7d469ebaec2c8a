"""An engine's draws, identified and named."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from idealpoint.inference.by_record import on_grid
from idealpoint.inference.convergence import Kind, Quantities
from idealpoint.inference.engine import Sample
from idealpoint.inference.fresh_shifts import draw_coefficients
from idealpoint.inference.identification import Samples, identify
from idealpoint.inference.structure import Structure
from idealpoint.models.regression import DIRECTED

SAMPLE = ("chain", "draw")


class Results:
    """The draws of all chains. Parts are worked out when asked for, the cheap ones first."""

    def __init__(self, structure: Structure, sample: Sample) -> None:
        self._structure, self._sample = structure, sample
        self._specification, self._shape = structure.specification, sample.motions.shape[:2]
        self._items, self._terms = self._specification.items, self._specification.dims + 1
        questions = sample.motions[:, :, : self._terms, : self._items.questions]
        self._map = identify(structure, sample.positions, questions)
        self._pairs = self._specification.records.comparisons

    @cached_property
    def _positions(self) -> Samples:
        return self._map.positions(self._sample.positions)

    @cached_property
    def _motions(self) -> dict[str, Samples]:
        """The items' parameters by name, with the questions or the motions on the last axis."""
        raw, named = self._sample.motions, {}
        for kind, where in self._structure.roles.kinds:
            mapped = self._map.motions(raw[:, :, : self._terms, where])
            named[kind.intercept.name], named[kind.discrimination.name] = mapped
        if self._items.ordered:
            named["abstention_width"] = np.logaddexp(0, raw[:, :, -1, : self._items.questions])
        return named

    @cached_property
    def _relevant(self) -> NDArray[np.int8]:
        return self._map.relabel(self._sample.relevant[..., : self._items.questions], 2)

    @cached_property
    def _is_bridge(self) -> NDArray[np.bool_]:
        return self._specification.dynamics.bridged(self._sample.positions, self._sample.variables)

    @cached_property
    def _chamber(self) -> dict[str, Any]:
        """The hyperparameters, on the sampler's scale, and the counts of indicators."""
        declared = self._structure.roles.positions
        centre = getattr(declared.chamber.mean, "name", None)
        targets = self._specification.dynamics.regression.designs
        variables = {f"{target}_coefficient": self._coefficients(target) for target in targets}
        for name in (variable.name for variable in self._structure.hyperparameters):
            if name in (f"{target}_effect" for target in targets):
                continue
            variable = self._variable(name)
            has_direction = name == centre or "other_dim" in variable.dims
            align = self._map.turn if has_direction else self._map.relabel
            for dim in {"dim", "other_dim"}.intersection(variable.dims):
                variable = variable.copy(data=align(variable.values, variable.dims.index(dim)))
            variables[name] = variable
        relevant = self._items.by_motion(self._relevant, 3).sum(axis=-1)
        variables["n_relevant"] = xr.Variable((*SAMPLE, "dim"), relevant)
        if len(self._pairs):  # a new position is one that differs from all the earlier ones
            order = self._pairs[:, 1].argsort(kind="stable")
            firsts = np.unique(self._pairs[order, 1], return_index=True)[1]
            kept = np.logical_or.reduceat(self._is_bridge[..., order], firsts, axis=-1)
            variables["n_changes"] = xr.Variable(SAMPLE, (~kept).sum(axis=-1))
        return variables

    def _coefficients(self, target: str) -> Any:
        """The covariates' effects per unit, on the reported scale."""
        dims = (*SAMPLE, f"{target}_term", *["dim"] * (target in DIRECTED))
        if (values := self._sample.variables.get(f"{target}_coefficient")) is not None:
            return xr.Variable(dims, self._map.vectors(values) if target in DIRECTED else values)
        model, (one, other), rng = self._specification, self._pairs.T, np.random.default_rng(0)
        design, priors = model.dynamics.regression.designs[target], model.hierarchy.priors
        by_chain = [
            draw_coefficients(design, own[..., one].mT, own[..., other].mT, ~stays, priors, rng)
            for own, stays in zip(self._positions, self._is_bridge, strict=True)
        ]
        return xr.Variable(dims, np.array(by_chain))

    def _variable(self, name: str) -> Any:
        array = self._sample.variables[name]
        unnamed = [f"{name}_dim_{axis}" for axis in range(array.ndim - 2)]
        dims = self._structure.model.named_vars_to_dims.get(name) or unnamed
        return xr.Variable((*SAMPLE, *dims), array)

    def quantities(self) -> Iterator[Quantities]:
        """Everything that must converge."""
        votes, records = self._specification.votes, self._specification.records
        groups, shape = self._specification.groups.labels, self._shape
        declared = self._structure.roles.declared
        fit = xr.Variable(SAMPLE, self._sample.statistics["total_log_likelihood"])
        for name, variable in (self._chamber | {"total_log_likelihood": fit}).items():
            places = product(*(range(1, size + 1) for size in variable.shape[2:]))
            labels = [", ".join(map(str, at)) if variable[0, 0].size > 1 else "" for at in places]
            is_scale = name in declared and {"bill", "legislator"} & set(variable.dims)
            kind = Kind.SCALE if is_scale else Kind.CHAMBER
            yield Quantities(kind, name, labels, variable.values.reshape(*shape, -1))

        who = [votes.labels[legislator] for legislator in records.legislator]
        when = [groups[group] for group in records.group]
        labels = [f"{who[one]}, {when[one]} to {when[other]}" for one, other in self._pairs]
        # A chain that started on the other side has shown that a constant indicator could move.
        crossed = (self._sample.started_changed == self._is_bridge[0, 0]).any(axis=0)
        untried = ~(crossed & (shape[0] > 1)) & ~self._specification.settled()
        yield Quantities(Kind.PROBABILITY, "is_bridge", labels, self._is_bridge, untried)
        if len(groups) > 2:
            labels = [who[record] for record in np.unique(records.start[records.whose])]
            changed = records.any_change(~self._is_bridge)
            yield Quantities(Kind.PROBABILITY, "any_change", labels, changed)

        present = [f"{name}, {group}" for name, group in zip(who, when, strict=True)]
        labels = self._by_dimension(present if len(groups) > 1 else who)
        points = self._positions.reshape(*shape, -1)
        yield Quantities(Kind.IDEAL_POINT, "ideal_point", labels, points)

        for name, draws in self._motions.items():
            labels = list(votes.motions.index) if name.startswith("absence") else self._items.labels
            labels = self._by_dimension(labels) if draws.ndim == 4 else labels
            yield Quantities(Kind.MOTION, name, labels, draws.reshape(*shape, -1))

    def _by_dimension(self, labels: list[str]) -> list[str]:
        if (dims := self._specification.dims) == 1:
            return labels
        return [f"{label}, dimension {dim + 1}" for dim in range(dims) for label in labels]

    def posterior(self) -> xr.Dataset:
        """The posterior group of the ArviZ tree."""
        ideal_point = on_grid(self._positions.mT, self._specification.records)
        variables: dict[str, Any] = {"ideal_point": ideal_point}
        for name, draws in (self._motions | {"is_relevant": self._relevant}).items():
            draws = np.moveaxis(draws, -1, 2)
            draws = draws if name.startswith("absence") else self._items.by_motion(draws, 2)
            variables[name] = ((*SAMPLE, "motion", "dim")[: draws.ndim], draws)
        if len(self._pairs):
            variables["is_bridge"] = ((*SAMPLE, "comparison"), self._is_bridge.view(np.int8))
        derived = {each.name: self._variable(each.name) for each in self._structure.derived}
        return self._labelled(variables | self._chamber | derived)

    def groups(self) -> dict[str, xr.Dataset]:
        """The sampler's statistics, the votes, and what each comparison compares."""
        statistics = {name: (SAMPLE, v.copy()) for name, v in self._sample.statistics.items()}
        votes = {"votes": (("legislator", "motion"), self._structure.votes)}
        groups = {
            "sample_stats": self._labelled(statistics),
            "observed_data": self._labelled(votes),
        }
        if len(self._pairs):
            names = ("compared_legislator", "from_group", "to_group")
            about = zip(names, self._compared, strict=True)
            groups["constant_data"] = self._labelled({n: ("comparison", v) for n, v in about})
        return groups

    @cached_property
    def _compared(self) -> tuple[NDArray[np.str_], ...]:
        specification, (one, other) = self._specification, self._pairs.T
        who = np.array(specification.votes.legislators.index, str)[specification.records.legislator]
        when = np.array(specification.groups.labels)[specification.records.group]
        return who[one], when[one], when[other]

    def _labelled(self, variables: dict[str, Any]) -> xr.Dataset:
        dataset = xr.Dataset(variables)
        labels = dict(zip(SAMPLE, map(np.arange, self._shape), strict=True))
        labels["comparison"] = np.array(list(map("{}: {} / {}".format, *self._compared)))
        labels |= {dim: np.asarray(at) for dim, at in self._structure.model.coords.items() if at}
        return dataset.assign_coords({dim: labels[dim] for dim in labels if dim in dataset.dims})
