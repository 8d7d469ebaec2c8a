"""The declared model in the coordinates that the moves work in, which `Structure.symbols` names.

Idle values are integrated out, which drops their terms.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pytensor.tensor as pt
from pytensor.graph import graph_replace
from pytensor.tensor import TensorVariable

from idealpoint.inference.compound.requirements import other_terms, reads
from idealpoint.inference.structure import Structure
from idealpoint.internals.distributions import support_point
from idealpoint.models.roles import data


class Coordinates:
    """The model's value variables in terms of the moves' state.

    Attributes
    ----------
    moved
        The value variables that the step updates. It reads the others, which other steps update.
    """

    def __init__(self, structure: Structure, moved: Sequence[TensorVariable]) -> None:
        self.structure, self.moved = structure, moved

    @cached_property
    def slices(self) -> dict[str, slice]:
        """Where each hyperparameter's value variable lies in `hypers`."""
        variables = sorted(self.structure.hyperparameters, key=self._grows)
        names = [self.structure.value(variable).name for variable in variables]
        ends = np.cumsum([0, *(self.structure.typical[name].size for name in names)]).tolist()
        return {name: slice(*ends[at : at + 2]) for at, name in enumerate(names)}

    def place(self, variable: TensorVariable) -> slice:
        """A hyperparameter's slice for a graph, which must serve a chamber of any size."""
        where = self.slices[self.structure.value(variable).name]
        return slice(data(where.start), data(where.stop)) if self._grows(variable) else where

    def _grows(self, variable: TensorVariable) -> bool:
        """Whether it has an entry for each bill, legislator, covariate or the like."""
        dims = self.structure.model.named_vars_to_dims.get(variable.name, ())
        return bool({*dims} - {"dim", "other_dim"})

    def follower(self, declared: TensorVariable | None) -> TensorVariable | None:
        """This model's copy of a declared hyperparameter, if a move may change it alone."""
        structure, free = self.structure, self.structure.model.free_RVs
        variable = structure.model.named_vars.get(getattr(declared, "name", None))
        if variable not in structure.hyperparameters or structure.value(variable) not in self.moved:
            return None
        is_tied = reads([structure.natural(variable)], structure.model.named_vars, free)
        return None if is_tied else variable

    @cached_property
    def values(self) -> dict[TensorVariable, TensorVariable]:
        """Each value variable of the model. Idle entries hold some value of finite density."""
        structure, model, flat = self.structure, self.structure.model, self.structure.symbols.hypers
        values = {}
        for variable in structure.hyperparameters:
            value, where = structure.value(variable), self.place(variable)
            shape = structure.typical[value.name].shape
            if self._grows(variable):
                known = zip(value.type.shape, shape, strict=True)
                shape = tuple(data(size) if fixed is None else size for fixed, size in known)
            entries = flat[where].reshape(shape) if shape else flat[where.start]
            values[value] = entries.astype(value.dtype)
        hypers = dict(values)
        for name, latent in structure.latent.items():
            value = latent.value
            if latent.active is not None:
                [filler] = model.replace_rvs_by_values([support_point(model[name])])
                value = pt.where(latent.active, value, graph_replace(filler, hypers, strict=False))
            values[structure.value(model[name])] = value.astype(model[name].dtype)
        return values

    def express(self, graphs: Sequence[TensorVariable]) -> list[TensorVariable]:
        """Rewrite graphs of the model's variables as graphs of the moves' state."""
        in_values = self.structure.model.replace_rvs_by_values(graphs)
        return list(graph_replace(in_values, self.values, strict=False))

    @cached_property
    def terms(self) -> tuple[list[TensorVariable], TensorVariable]:
        """The log density without the votes: by legislator, by motion and the rest; and its sum."""
        structure, model = self.structure, self.structure.model
        variables = [*(model[name] for name in structure.latent), *other_terms(structure)]
        logps = graph_replace(model.logp(variables, sum=False), self.values, strict=False)
        by_legislator = data(np.zeros(len(structure.specification.votes.legislators)))
        by_motion, sums = pt.zeros(structure.symbols.motions.shape[1:]), []
        for latent, logp in zip(structure.latent.values(), logps, strict=False):
            logp = logp if logp.ndim == 2 else logp[:, None]
            if latent.active is not None:
                logp = pt.where(
                    latent.active if latent.active.ndim == 2 else latent.active[:, None], logp, 0
                )
            sums.append(logp.sum())
            if latent.items is not None:
                by_motion = by_motion[latent.items].inc(logp.sum(axis=1))
            elif latent.legislator is None:
                by_motion += logp.sum(axis=1)
            else:
                by_legislator = by_legislator[latent.legislator].inc(logp.sum(axis=1))
        rest = pt.add(0.0, 0.0, *(logp.sum() for logp in logps[len(structure.latent) :]))
        return [by_legislator, by_motion, rest], pt.add(rest, *sums)
