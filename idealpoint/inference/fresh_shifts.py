"""Covariates on the shift, where a new position is a fresh draw and so has no term for one.

A second Gibbs sampler fits the regression together with who changed and how far (Lunn and others
2013). It offers each legislator their own draws from the chain, weighted by the regression's
density of the shift over the chamber's of the new position. The motions and the positions that the
fit reports are left as they were.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from idealpoint.models.priors.distribution import AnyPrior, Prior
from idealpoint.models.regression import Design

_WARM_UP, _OFFERS = 50, 8


def draw_coefficients(
    design: Design,
    old: NDArray[np.floating],
    new: NDArray[np.floating],
    changed: NDArray[np.bool_],
    priors: Mapping[str, AnyPrior],
    rng: np.random.Generator,
) -> NDArray[np.float64]:
    """From standardised positions by draw, transition and dimension, to as many draws by term."""
    effect, variance = priors["shift_effect"], priors["shift_variance"]
    assert isinstance(effect, Prior) and isinstance(variance, Prior)
    mean, sigma = (np.asarray(effect.parameters[name], float) for name in ("mu", "sigma"))
    alpha, beta = (np.asarray(variance.parameters[name], float) for name in ("alpha", "beta"))
    (draws, count, dims), x, shifts = new.shape, design.standard, new - old
    surprise, each = (new**2).sum(axis=-1) / 2, np.arange(count)
    held, spread = np.zeros(count, np.int64), np.ones(dims)
    effects = np.zeros((_WARM_UP + draws, x.shape[1], dims))
    for sweep in range(len(effects)):
        offered = np.vstack([held, rng.integers(draws, size=(_OFFERS, count))]), each
        squares = (shifts[offered] - x @ effects[sweep - 1]) ** 2
        gain = surprise[offered] - (squares / spread + np.log(spread)).sum(axis=-1) / 2
        chosen = (gain * changed[offered] + rng.gumbel(size=gain.shape)).argmax(axis=0)
        held = offered[0][chosen, each]
        own, y = x[changed[held, each]], shifts[held, each][changed[held, each]]

        # On the axes of the changers' own design, the effects are independent.
        sizes, axes = np.linalg.eigh(own.T @ own)
        precision = sizes[:, None] / spread + sigma**-2
        pull = axes.T @ (own.T @ y / spread + mean / sigma**2)
        effects[sweep] = axes @ rng.normal(pull / precision, precision**-0.5)
        left = ((y - own @ effects[sweep]) ** 2).sum(axis=0)
        spread = (beta + left / 2) / rng.gamma(alpha + len(y) / 2, size=dims)
    return effects[_WARM_UP:] / design.contrast[:, None]
