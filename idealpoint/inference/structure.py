"""Which variable of a PyMC model plays which part, and whether our step can sample it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pymc as pm
from pymc.pytensorf import constant_fold
from pytensor.graph.traversal import ancestors
from pytensor.tensor import TensorVariable

from idealpoint.errors import InputError
from idealpoint.models.specification import Specification

# The variables of single motions and legislators. Every other one counts as a hyperparameter.
LATENT = ("intercept", "slab", "is_relevant", "position", "increment", "is_bridge", "follows")
SOMETIMES_IDLE = ("slab", "position", "increment", "follows")
_IN_THE_LIKELIHOOD = ("intercept", "discrimination", "ideal_point")
_STOCK_STEPS = "Pass PyMC's own steps to pm.sample, which can sample a small chamber."


def movable(model: pm.Model) -> list[TensorVariable]:
    """The value variables that the step can update: the model's own, and any continuous one."""
    return [
        value
        for value in model.value_vars
        if value.name in LATENT or value.dtype.startswith("float")
    ]


@dataclass(frozen=True, eq=False)
class Structure:
    """A declared bridge model, perhaps extended by the user.

    Attributes
    ----------
    moved
        The value variables that the step updates. It reads the others, which other steps update.
    """

    model: pm.Model
    moved: Sequence[TensorVariable]

    def __post_init__(self) -> None:
        self._check_parts()
        self._check_priors_are_separate()
        self._check_idle_values_are_unread()

    @cached_property
    def specification(self) -> Specification:
        """The specification that the model was declared from."""
        for variable in self.model.free_RVs:
            if isinstance(found := getattr(variable.tag, "specification", None), Specification):
                return found
        raise InputError("This step samples the models that BridgeModel.build() returns.")

    @cached_property
    def latent(self) -> dict[str, TensorVariable]:
        """The variables of single motions and legislators, by name."""
        return {rv.name: rv for rv in self.model.free_RVs if rv.name in LATENT}

    @cached_property
    def hyperparameters(self) -> list[TensorVariable]:
        """All other free variables, the user's own among them."""
        return [rv for rv in self.model.free_RVs if rv.name not in LATENT]

    @cached_property
    def other_terms(self) -> list[TensorVariable]:
        """What enters the density beside the votes and the latent variables' own priors."""
        observed = [rv for rv in self.model.observed_RVs if rv.name != "votes"]
        return [*self.hyperparameters, *observed, *self.model.potentials]

    @cached_property
    def derived(self) -> list[TensorVariable]:
        """The deterministic quantities that the user added."""
        return [each for each in self.model.deterministics if each.name not in _IN_THE_LIKELIHOOD]

    @cached_property
    def votes(self) -> np.ndarray:
        """The vote matrix that the model observes."""
        return np.asarray(constant_fold([self.value(self.model["votes"])])[0], np.int8)

    @cached_property
    def couples_motions(self) -> bool:
        """Whether a term that the user added reads the motions."""
        motions = [self.latent[name] for name in ("intercept", "slab", "is_relevant")]
        inputs = [given for term in self.other_terms for given in term.owner.inputs]
        return bool(self._reads(inputs, motions, self.model.free_RVs))

    def value(self, variable: TensorVariable) -> TensorVariable:
        """The value variable that stands for a random variable."""
        return self.model.rvs_to_values[variable]

    def follower(self, name: str) -> TensorVariable | None:
        """The named hyperparameter, if a move may change it alone."""
        variable = self.model.named_vars.get(name)
        if variable not in self.hyperparameters or self.value(variable) not in self.moved:
            return None
        return None if self._reads([self.natural(variable)], self.model.free_RVs) else variable

    def natural(self, variable: TensorVariable) -> TensorVariable:
        """A variable's value on its own scale, from its value on the unbounded one."""
        transform, value = self.model.rvs_to_transforms[variable], self.value(variable)
        return value if transform is None else transform.backward(value, *variable.owner.inputs)

    @staticmethod
    def _reads(
        graphs: Iterable[TensorVariable],
        among: Iterable[TensorVariable],
        blockers: Sequence[TensorVariable] = (),
    ) -> list[str]:
        found = set(ancestors(graphs, blockers))
        return [variable.name for variable in among if variable in found]

    def _check_parts(self) -> None:
        specification, model = self.specification, self.model
        needed = {
            "increment": specification.increments,
            "is_bridge": len(specification.groups) > 1,
            "follows": specification.partitions,
        }
        for name in LATENT:
            is_ours = name in self.latent and self.value(self.latent[name]) in self.moved
            if needed.get(name, True) != is_ours:
                raise InputError(f"The step must be the one to update {name}. {_STOCK_STEPS}")
        votes = model.named_vars.get("votes")
        parts = [model[name] for name in _IN_THE_LIKELIHOOD]
        others = [*self.latent.values(), *self.hyperparameters]
        intact = votes in model.observed_RVs and len(self._reads([votes], parts)) == len(parts)
        if not intact or len(self._reads(parts, others, others)) != len(self.latent):
            raise InputError(f"The model's likelihood has been altered. {_STOCK_STEPS}")

    def _check_priors_are_separate(self) -> None:
        for name, variable in self.latent.items():
            if read := self._reads(
                variable.owner.inputs, self.latent.values(), self.model.free_RVs
            ):
                raise InputError(f"The prior of {name} depends on {read[0]}. {_STOCK_STEPS}")

    def _check_idle_values_are_unread(self) -> None:
        """The step integrates idle values out, which is valid only if nothing reads them."""
        idle = [self.latent[name] for name in SOMETIMES_IDLE if name in self.latent]
        safe = [*(self.model[name] for name in _IN_THE_LIKELIHOOD), *self.model.free_RVs]
        for term in [*self.other_terms, *self.derived]:
            if term.name != "enough_bridges" and (
                read := self._reads(term.owner.inputs, idle, safe)
            ):
                raise InputError(
                    f"{term.name} reads {read[0]}, which holds idle values that are no part of the "
                    f"likelihood. Use ideal_point or discrimination instead. Or: {_STOCK_STEPS}"
                )
