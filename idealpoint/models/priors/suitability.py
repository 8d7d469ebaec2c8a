"""Whether a distribution can serve as the prior of a named parameter."""

from collections.abc import Mapping

import numpy as np
import pymc as pm
from pytensor.tensor import TensorVariable

from idealpoint.errors import InputError
from idealpoint.internals.distributions import ParameterValueError, bounds, support_point
from idealpoint.models.priors.distribution import DISTRIBUTIONS, AnyPrior, Prior, describe

_REAL = (-np.inf, np.inf, "a proper continuous distribution, such as Normal, StudentT or Laplace")
_SCALE = (0, np.inf, "a positive number or distribution, such as LogNormal or Gamma")
_RANGES = {
    "variance": (0, np.inf, "a positive number or distribution, such as InverseGamma or Gamma"),
    "share": (0, 1, "a number or a distribution between 0 and 1, such as Beta or Uniform"),
    "rate": (0, 1, "a number or a distribution between 0 and 1, such as Beta or Uniform"),
    "scale": _SCALE,
    "volatility": _SCALE,
    "precision": (-np.inf, np.inf, "Wishart, with a whole nu and a square V"),
}


def check_suitable(name: str, prior: AnyPrior, tied: Mapping[str, float], length: int) -> None:
    """Refuse a prior that cannot serve for `name`.

    `tied` holds stand-ins for the parameters that the model supplies, and `length` the number of
    values that a parameter may list.
    """
    lowest, highest, allowed = next((_RANGES[k] for k in name.split("_") if k in _RANGES), _REAL)
    try:
        if isinstance(prior, float):
            if not (name.endswith("_mean") or lowest == 0) or not lowest < prior < highest:
                raise ValueError("it cannot be fixed at that value")
            return
        variable = _unnamed(prior, tied) if isinstance(prior, Prior) else prior
        _check_shape(variable, length, matrix=name.endswith("_precision"))
        lower, upper = bounds(variable)
        if lower < lowest or upper > highest:
            raise ValueError(f"it ranges from {lower:g} to {upper:g}")
        density = pm.logp(variable, support_point(variable)).eval(mode="FAST_COMPILE")
        if not np.isfinite(density).all():
            raise ValueError("its parameters leave it no density")
    except ParameterValueError as error:
        raise InputError(f"{describe(prior)} does not suit {name}: it needs {error}.") from error
    except (TypeError, ValueError, NotImplementedError, AttributeError) as error:
        reason = str(error).partition("\n")[0].rstrip(".")
        raise InputError(
            f"{describe(prior)} does not suit {name}: {reason}. Allowed: {allowed}."
        ) from error


def _check_shape(variable: TensorVariable, length: int, *, matrix: bool) -> None:
    kind = type(variable.owner.op).__name__.removesuffix("RV")
    if variable.name is not None:
        raise ValueError("it belongs to a model, whereas `.dist()` makes a free distribution")
    if not variable.dtype.startswith("float") or kind in ("Flat", "HalfFlat", "VonMises"):
        raise ValueError("it is not a proper continuous distribution")
    shape = tuple(variable.shape.eval(mode="FAST_COMPILE"))
    fits = shape == (length, length) if matrix else shape in ((), (length,))
    if not fits or variable.owner.op.ndim_supp != (2 if matrix else 0):
        raise ValueError(f"it has the shape {tuple(map(int, shape))}")


def _unnamed(prior: Prior, tied: Mapping[str, float]) -> TensorVariable:
    """The distribution outside any model, with nested priors at a typical value."""
    if prior.distribution == "Wishart" and np.asarray(prior.parameters.get("nu")) % 1:
        raise ValueError("PyMC would round its nu down")
    parameters = {
        key: support_point(_unnamed(value, {})) if isinstance(value, Prior) else np.asarray(value)
        for key, value in prior.parameters.items()
    }
    return DISTRIBUTIONS[prior.distribution].dist(**parameters, **tied)
