"""The other modelling choices that a sensitivity analysis tries (section 4.1 of the paper)."""

from collections.abc import Iterator, Mapping
from typing import Any

from idealpoint.analysis.checks.derived import as_variance, derived, has_part
from idealpoint.analysis.checks.runner import BREAK, model_name
from idealpoint.models.links import LOGIT, PROBIT
from idealpoint.models.priors.distribution import AnyPrior, Prior
from idealpoint.models.specification import Specification

type Priors = Mapping[str, AnyPrior]

_SHARES: dict[str, Priors] = {
    f"share Beta({alpha}, {beta})": {"share_changing": Prior("Beta", alpha=alpha, beta=beta)}
    for alpha, beta in ((1, 9), (1, 1), (0.1, 0.9))
}
_OF_BRIDGES: dict[str, Priors] = {
    "wide hyperpriors": {
        "ideal_point_mean": Prior("Normal", mu=0, sigma=5),
        "ideal_point_variance": Prior("InverseGamma", alpha=2, beta=25),
    }
}
# The votes would overrule another prior on a scale that they measure well, so those are fixed.
_OF_BREAKS: dict[str, Priors] = {
    "small breaks": {"increment_variance": 0.25**2},
    "large breaks": {"increment_variance": 1.0},
    "heavy-tailed stances": {"stance": Prior("StudentT", nu=3)},
    "little drift": {"drift_scale": 0.03},
    "much drift": {"drift_scale": 0.3},
}


def variants(specification: Specification) -> tuple[dict[str, Specification], list[str]]:
    """Models that each differ from the user's in one choice, by name; and notes on any skipped."""
    extension, models, notes = specification.extension, {}, []
    for name, priors, fields in _choices(specification):
        # A prior that sets its own location or scale leaves no part for that hyperprior.
        usable = {key: prior for key, prior in priors.items() if has_part(specification, key)}
        if priors and not usable:
            notes.append(f"Not tried: {name}. Your model has no {' or '.join(priors)} to vary.")
        elif fields or not _in_use(specification, usable):
            kept = {k: v for k, v in specification.priors.items() if as_variance(k) not in usable}
            model = derived(specification, priors=kept | usable, **fields)
            if extension and (not model.extension or usable.keys() & {*extension.altered}):
                notes.append(f"Not tried: {name}. Your own terms need or replace what it varies.")
            else:
                models[name] = model
    return models, notes


def _choices(specification: Specification) -> Iterator[tuple[str, Priors, dict[str, Any]]]:
    """Each one's name, its priors, and the other fields of a specification that it sets."""
    link = PROBIT if specification.link == LOGIT else LOGIT
    yield f"{link.name} link", {}, {"link": link}
    own = _OF_BREAKS if model_name(specification) == BREAK else _OF_BRIDGES
    for name, priors in (_SHARES | own).items():
        if specification.groups.ordered or "drift_scale" not in priors:
            yield name, priors, {}
    if effects := specification.dynamics.regression.priors(width=2):
        yield "wide priors on covariates", effects, {}
    if specification.groups.ordered and (other := specification.dynamics.alternative):
        name = {"independent": "independent draws", "increment": "increments"}[other]
        yield name, {}, {"change_prior": other}


def _in_use(specification: Specification, priors: Priors) -> bool:
    own = {**specification.hierarchy.priors, **specification.priors}
    return all(type(own.get(k)) is type(prior) and own[k] == prior for k, prior in priors.items())
