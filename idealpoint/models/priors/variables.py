"""From a resolved hierarchy of priors to PyMC variables."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor import TensorVariable

from idealpoint.internals.distributions import change_dist_size, rv_size_is_none, support_point
from idealpoint.models.priors.distribution import DISTRIBUTIONS, AnyPrior, Prior
from idealpoint.models.priors.hierarchy import VECTORS, Hierarchy, Ties, location_of
from idealpoint.models.roles import Population, data

type Offset = Callable[[TensorVariable | None], TensorVariable | None]


@dataclass(frozen=True)
class Variables:
    """Declares variables in `model` by the names of their priors."""

    model: pm.Model
    hierarchy: Hierarchy

    def hyperparameter(self, name: str, *dims: str) -> TensorVariable:
        """Declare a hyperparameter, or return the constant that it is fixed at."""
        prior = self.hierarchy.priors[name]
        if isinstance(prior, float):
            values = np.full([len(self.model.coords[dim]) for dim in dims], prior)
            return data(values) if "legislator" in dims else pt.constant(values)
        return self._declare(name, prior, dims, {})

    def population(
        self, prior_name: str, name: str, *dims: str, offset: Offset = lambda _: None
    ) -> Population:
        """Declare exchangeable parameters, and the hyperparameters that their prior is tied to.

        They get no transform, since the sampler moves them where the likelihood lives. `offset`
        takes their variance or precision, and gives what to add to each one's location, or None.
        """
        prior, ties = self.hierarchy.priors[prior_name], self.hierarchy.ties[prior_name]
        per_dim = ("dim",) if prior_name in VECTORS else ()
        mean, variance, precision = (
            self.hyperparameter(key, *own) if key in self.hierarchy.priors else None
            for key, own in (
                (f"{prior_name}_mean", per_dim),
                (f"{prior_name}_variance", per_dim),
                (f"{prior_name}_precision", ("dim", "other_dim")),
            )
        )
        tied: dict[str, Any] = (
            {ties.location: 0.0 if mean is None else mean} if ties.location else {}
        )
        if (added := offset(variance if precision is None else precision)) is not None:
            prior, key, location = self._without_location(prior_name, name, tied)
            tied[key] = location + added
        if isinstance(prior, Prior) and precision is not None:
            values = self._whitened(name, prior, dims, ties, tied, precision)
            return Population(values, mean, precision)
        if ties.scale:
            tied[ties.scale] = 1.0 if variance is None else pt.sqrt(variance)
        values = self._declare(name, prior, dims, tied, default_transform=None)
        return Population(values, mean, variance)

    def shape(self, dims: tuple[str, ...]) -> tuple[Any, ...]:
        """Symbolic lengths, so that compiled code serves any chamber; dimensions are fixed."""
        count = len(self.model.coords["dim"])
        return tuple(count if dim.endswith("dim") else self.model.dim_lengths[dim] for dim in dims)

    def _without_location(
        self, prior_name: str, name: str, tied: dict[str, Any]
    ) -> tuple[Prior, str, Any]:
        """A prior less its location, and the name and the value of that."""
        prior = self.hierarchy.priors[prior_name]
        key = location_of(prior)
        assert isinstance(prior, Prior) and key
        rest = {other: value for other, value in prior.parameters.items() if other != key}
        own = {key: prior.parameters[key]} if key in prior.parameters else {}
        location = (tied | self._parameters(name, Prior(prior.distribution, **own)))[key]
        return Prior(prior.distribution, **rest), key, location

    def _parameters(self, name: str, prior: Prior) -> dict[str, Any]:
        return {
            key: self._declare(f"{name}_{key}", value, (), {})
            if isinstance(value, Prior)
            else np.asarray(value)
            for key, value in prior.parameters.items()
        }

    def _declare(
        self, name: str, prior: AnyPrior, dims: tuple[str, ...], tied: dict[str, Any], **how: None
    ) -> TensorVariable:
        shape = self.shape(dims)
        if isinstance(prior, Prior):
            parameters = self._parameters(name, prior) | tied
            return DISTRIBUTIONS[prior.distribution](
                name, **parameters, shape=shape, dims=dims, **how
            )
        assert isinstance(prior, TensorVariable)
        size = shape[: len(shape) - prior.owner.op.ndim_supp]
        return self.model.register_rv(change_dist_size(prior, size), name, dims=dims, **how)

    def _whitened(
        self,
        name: str,
        prior: Prior,
        dims: tuple[str, ...],
        ties: Ties,
        tied: dict[str, Any],
        precision: TensorVariable,
    ) -> TensorVariable:
        """Declare vectors whose whitened coordinates each follow the univariate `prior`."""
        parameters = self._parameters(name, prior) | tied
        location_key = "alpha" if prior.distribution == "Cauchy" else "mu"
        location = parameters.get(location_key, 0.0)
        standard = {str(ties.scale): 1.0} | (
            {location_key: 0.0} if location_key in parameters else {}
        )
        shapes = {key: value for key, value in parameters.items() if key not in standard}
        family = _Whitened(prior.distribution, standard, tuple(shapes))
        shape = self.shape(dims)
        return pm.CustomDist(
            name,
            pt.linalg.cholesky(precision),
            location if np.ndim(location) == 2 else pt.broadcast_to(location, shape[-1:]),
            *(pt.broadcast_to(value, shape[-1:]) for value in shapes.values()),
            dist=family.draw,
            logp=family.log_density,
            support_point=family.centre,
            signature=f"(k,k),(k){',(k)' * len(shapes)}->(k)",
            class_name=f"Whitened{prior.distribution}",
            shape=shape,
            dims=dims,
        )


@dataclass(frozen=True)
class _Whitened:
    """Rows ``x`` such that ``(x - location) @ root`` is standard, `root` a precision's factor."""

    distribution: str
    standard: dict[str, float]
    shape_names: tuple[str, ...]

    def _coordinate(self, shapes: tuple[Any, ...], **size: Any) -> TensorVariable:
        named = dict(zip(self.shape_names, shapes, strict=True))
        return DISTRIBUTIONS[self.distribution].dist(**self.standard, **named, **size)

    def draw(self, root: Any, location: Any, *shapes_and_size: Any) -> TensorVariable:
        *shapes, size = shapes_and_size
        white = self._coordinate(tuple(shapes), size=_with_dims(size, root))
        return location + white @ pt.linalg.inv(root)

    def log_density(self, value: Any, root: Any, location: Any, *shapes: Any) -> TensorVariable:
        root = root.reshape(root.type.shape[-2:])
        white = pm.logp(self._coordinate(shapes), (value - location) @ root)
        return white.sum(axis=-1) + pt.log(pt.diagonal(root)).sum()

    def centre(self, rv: Any, size: Any, root: Any, location: Any, *shapes: Any) -> TensorVariable:
        white = support_point(self._coordinate(shapes, size=_with_dims(size, root)))
        return location + white @ pt.linalg.inv(root)


def _with_dims(size: Any, root: TensorVariable) -> tuple[Any, ...]:
    return (*(() if rv_size_is_none(size) else size), root.shape[-1])
