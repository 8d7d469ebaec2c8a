"""The declared model's prior without its spikes, compiled once for chambers of any size."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pytensor.tensor as pt
from pytensor.graph import graph_replace

from idealpoint.data.groups import Groups
from idealpoint.data.votes import ABSTAINED, Votes
from idealpoint.errors import InputError, option
from idealpoint.inference.moves.sweep import call_native
from idealpoint.internals.distributions import bounds, typical_point
from idealpoint.internals.native import NativeFunction
from idealpoint.models.bridge import declare
from idealpoint.models.kernel.passes import Floats
from idealpoint.models.priors.distribution import Prior
from idealpoint.models.roles import roles_of
from idealpoint.models.specification import Specification

_compiled: dict[Any, "DeclaredPrior"] = {}


class DeclaredPrior:
    """The hyperparameters' log density, plus the populations' averaged over some points.

    Attributes
    ----------
    start
        PyMC's initial hyperparameters, in one vector and on their unbounded scales.
    """

    def __init__(self, specification: Specification) -> None:
        model, dims = declare(_miniature(specification)), specification.dims
        roles, hypers = roles_of(model), pt.vector()
        items, firsts, steps = (pt.tensor3() for _ in range(3))
        populations = {
            roles.question.intercept: items[:, 0].ravel(),
            roles.question.slab.values: items[:, 1 : dims + 1].mT.reshape((-1, dims)),
            roles.abstention: items[:, -1].ravel(),
            roles.positions.chamber.values: firsts.mT.reshape((-1, dims)),
            model.named_vars.get("increment"): steps.mT.reshape((-1, dims)),
        }
        populations.pop(None, None)
        values = {model.rvs_to_values[each]: value for each, value in populations.items()}
        for each in populations:
            if np.isfinite(bounds(each)).any():
                raise InputError(
                    f"{option('method', 'mode')} needs a prior on {each.name} that covers all "
                    "numbers, such as Normal, StudentT or Laplace. Choose one, or sample."
                )
        shared = [each for each in model.free_RVs if each not in populations]
        shared = [each for each in shared if not each.name.startswith(("is_", "share_"))]
        typical, self.start = typical_point(model), np.zeros(0)
        for value in (model.rvs_to_values[each] for each in shared):
            entries = typical[value.name]
            values[value] = hypers[len(self.start) :][: entries.size].reshape(entries.shape)
            self.start = np.append(self.start, entries)
        total = pt.add(0.0, 0.0)
        for each, term in zip(
            [*populations, *shared], model.logp([*populations, *shared], sum=False), strict=True
        ):
            if each in populations:
                length = model.dim_lengths[model.named_vars_to_dims[each.name][0]]
                term = graph_replace(term, {length: populations[each].shape[0]}, strict=False)
                term /= items.shape[0]
            total += term.sum()
        total = graph_replace(total, values, strict=False)
        self._function = NativeFunction([hypers, items, firsts, steps], [total], gradient=4)

    def gradient(self, *at: Floats) -> list[Floats]:
        """In the hyperparameters, items, first positions and steps. The last three are by point."""
        inputs, outputs = [*map(np.ascontiguousarray, at)], [np.empty(each.shape) for each in at]
        inputs += self._function.data()
        if not call_native(self._function.table(inputs, outputs)):
            raise FloatingPointError
        return outputs


def declared_prior(specification: Specification) -> DeclaredPrior:
    """Declaring a model takes longer than fitting a Senate, so each is declared once."""
    priors = specification.hierarchy.priors.items()
    exact = ((name, str(own.to_dict()) if isinstance(own, Prior) else own) for name, own in priors)
    if (key := (specification.dims, *exact)) not in _compiled:
        _compiled[key] = DeclaredPrior(specification)
    return _compiled[key]


def _miniature(specification: Specification) -> Specification:
    """The same model of a few made-up votes. PyMC would copy the real ones several times."""
    size, periods = specification.dims + 2, min(len(specification.groups), 2)
    matrix = np.ones((size, periods), np.int8)
    matrix[0] = ABSTAINED if specification.items.ordered else -1
    people = pd.DataFrame({"name": "", "party": ""}, list(map(str, range(size))))
    groups = Groups(specification.groups.labels[:periods], np.arange(periods))
    votes = Votes(matrix, people, pd.DataFrame(index=list(groups.labels)))
    return replace(specification, votes=votes, groups=groups)
