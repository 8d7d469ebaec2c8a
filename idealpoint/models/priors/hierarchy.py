"""The model's priors by name, and the rules for replacing them."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from idealpoint.data.tables.read import open_text, read_bytes
from idealpoint.errors import InputError
from idealpoint.models.priors.distribution import AnyPrior, Prior, as_prior, describe, describe_call
from idealpoint.models.priors.suitability import check_suitable

# Each family's location, then its scale and the other ways to give that scale.
_LOCATION_AND_SCALE: dict[str, tuple[str | None, tuple[str, ...]]] = {
    "Cauchy": ("alpha", ("beta",)),
    "AsymmetricLaplace": ("mu", ()),
    "ExGaussian": ("mu", ("sigma",)),
    "Exponential": (None, ("scale", "lam")),
    "Gumbel": ("mu", ("beta",)),
    "HalfCauchy": (None, ("beta",)),
    "HalfNormal": (None, ("sigma", "tau")),
    "HalfStudentT": (None, ("sigma", "lam")),
    "Laplace": ("mu", ("b",)),
    "Logistic": ("mu", ("s",)),
    "Moyal": ("mu", ("sigma",)),
    "Normal": ("mu", ("sigma", "tau")),
    "SkewNormal": ("mu", ("sigma", "tau")),
    "SkewStudentT": ("mu", ("sigma", "lam")),
    "StudentT": ("mu", ("sigma", "lam")),
    "TruncatedNormal": ("mu", ("sigma",)),
}
# The populations whose mean and covariance have an entry for each dimension.
VECTORS = ("ideal_point", "increment")
_VOLATILE = ("drift", "stance")  # those whose scale includes each legislator's `volatility`
_PER_DIMENSION = ("discrimination", "share_relevant")


@dataclass(frozen=True)
class Ties:
    """The parameters of a population's prior that the user left to the model."""

    location: str | None = None
    scale: str | None = None


@dataclass(frozen=True, repr=False)
class Hierarchy:
    """Every prior that a model uses, with what is tied to what. Print it to see them."""

    priors: Mapping[str, AnyPrior]
    ties: Mapping[str, Ties] = field(default_factory=dict)

    @property
    def hyperparameters(self) -> list[str]:
        """The names that are not those of a population."""
        return [name for name in self.priors if name not in self.ties]

    def descriptions(self) -> dict[str, str]:
        """Each prior in words, by name."""
        return {name: self._describe(name) for name in self.priors}

    def __repr__(self) -> str:
        lines = self.descriptions().items()
        return "\n".join(f"{name:>23} ~ {text}" for name, text in lines)

    def _describe(self, name: str) -> str:
        prior, ties = self.priors[name], self.ties.get(name)
        if isinstance(prior, float):
            return f"fixed at {prior:g}"
        if ties is None or not isinstance(prior, Prior):
            return describe(prior)
        tied: dict[str, object] = {}
        if ties.location:
            tied[ties.location] = f"{name}_mean" if f"{name}_mean" in self.priors else 0
        if ties.scale and f"{name}_precision" in self.priors:
            tied[ties.scale] = f"whitened by {name}_precision"
        elif ties.scale:
            scales = {"variance": "sqrt({})", "log_sd": "exp({})", "scale": "{} * sqrt(years)"}
            ending = next(end for end in scales if f"{name}_{end}" in self.priors)
            tied[ties.scale] = scales[ending].format(f"{name}_{ending}") + " * volatility" * (
                name in _VOLATILE and "volatility" in self.priors
            )
        return describe_call(prior.distribution, {**prior.parameters, **tied})


def resolve(
    defaults: Mapping[str, AnyPrior], chosen: Mapping[str, AnyPrior], *, dims: int, model: str
) -> Hierarchy:
    """Put the chosen priors in place of the defaults, and drop the hyperpriors left unused.

    A population is a name whose default leaves its scale to the model.
    """
    populations = [name for name in defaults if _ties(defaults[name]).scale]
    precisions = [f"{name}_precision" for name in populations if name in VECTORS and dims > 1]
    if unknown := [name for name in chosen if name not in (*defaults, *precisions)]:
        raise InputError(
            f"There is no prior named {unknown[0]!r} in this model, so it would have no effect. "
            f"Its change prior is {model} Allowed: {', '.join([*defaults, *precisions])}."
        )
    priors = {**defaults, **chosen}
    ties = {name: _ties(priors[name]) for name in populations}
    unused = _unused(priors, ties)
    if wasted := [name for name in chosen if name in unused]:
        raise InputError(f"The prior on {wasted[0]} would have no effect: {unused[wasted[0]]}.")
    for name, prior in chosen.items():
        tie = ties.get(name, Ties())
        standard = {key: value for key, value in ((tie.location, 0), (tie.scale, 1)) if key}
        length = dims if name.startswith(VECTORS) or name.endswith(_PER_DIMENSION) else 1
        check_suitable(name, prior, standard, length)
    used = [(name, prior) for name, prior in priors.items() if name not in unused]
    return Hierarchy(dict(_as_precision(name, prior, dims) for name, prior in used), ties)


def location_of(prior: AnyPrior) -> str | None:
    """The name of the parameter that moves a prior along, if it has one."""
    family = prior.distribution if isinstance(prior, Prior) else ""
    return _LOCATION_AND_SCALE.get(family, (None, ()))[0]


def _ties(prior: AnyPrior) -> Ties:
    if not isinstance(prior, Prior):
        return Ties()
    location, scales = _LOCATION_AND_SCALE.get(prior.distribution, (None, ()))
    scale_given = any(scale in prior.parameters for scale in scales)
    return Ties(
        location=None if location in prior.parameters else location,
        scale=scales[0] if scales and not scale_given else None,
    )


def _unused(priors: Mapping[str, AnyPrior], ties: Mapping[str, Ties]) -> dict[str, str]:
    """The names that the model will not use, each with the reason."""
    reasons = {}
    for name, tie in ties.items():
        setter = f"{name} ~ {describe(priors[name])} sets its own"
        if not tie.location:
            reasons[f"{name}_mean"] = f"{setter} location"
        if not tie.scale:
            endings = ("_variance", "_precision", "_scale", "_log_sd")
            scales = (key for key in priors if key.startswith(tuple(name + end for end in endings)))
            shared = ["volatility"] * (name in _VOLATILE)
            reasons |= dict.fromkeys([*scales, *shared], f"{setter} scale")
        elif f"{name}_precision" in priors:
            reasons[f"{name}_variance"] = f"{name}_precision takes its place"
    return reasons


def _as_precision(name: str, prior: AnyPrior, dims: int) -> tuple[str, AnyPrior]:
    """In several dimensions, widen an inverse-gamma to the inverse-Wishart with that diagonal."""
    population = name.removesuffix("_variance")
    is_covariance = dims > 1 and population != name and population in VECTORS
    if not (is_covariance and isinstance(prior, Prior) and prior.distribution == "InverseGamma"):
        return name, prior
    alpha, beta = prior.parameters.get("alpha"), prior.parameters.get("beta")
    if not (isinstance(alpha, float) and isinstance(beta, float) and (2 * alpha).is_integer()):
        raise InputError(
            f"With {dims} dimensions, {name} ~ {prior} stands for an inverse-Wishart. Give beta as "
            "a number, and alpha as a multiple of 0.5."
        )
    wishart = Prior("Wishart", nu=2 * alpha + dims - 1, V=np.eye(dims) / (2 * beta))
    return f"{population}_precision", wishart


def read_priors(path: str | Path) -> dict[str, AnyPrior]:
    """Read priors from a TOML file with one table, or one number, per name."""
    try:
        tables = tomllib.loads(open_text(str(path), read_bytes(Path(path))).read())
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error
    if not tables:
        raise InputError(f"{path} holds no prior. Write some in it, or leave it out.")
    priors = {}
    for name, table in tables.items():
        try:
            priors[name] = as_prior(table)
        except InputError as error:
            raise InputError(f"{path}, {name}: {error}") from error
    return priors
