"""What an engine is given, and what it hands back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import joblib
import numpy as np
from numpy.typing import NDArray

from idealpoint.errors import InputError, option
from idealpoint.inference.convergence import MIN_DRAWS
from idealpoint.inference.structure import Structure

MOST_CHAINS = 256
OCCASIONS = 40  # in a chain, at which to keep the variables that are too many to keep always


@dataclass(frozen=True)
class Settings:
    """How to sample.

    Attributes
    ----------
    draws
        Kept draws per chain. By default sampling goes on until it has converged, or until each
        chain has made 64,000 sweeps.
    seed
        The same seed gives the same draws on any number of cores. By default one is picked, and
        recorded in the result.
    cores
        Chains run at once; by default as many as the machine has cores.
    """

    chains: int = 4
    draws: int | None = None
    seed: int | None = None
    cores: int | None = None
    progress: bool = True

    def __post_init__(self) -> None:
        least = {"chains": 1, "draws": MIN_DRAWS, "seed": 0, "cores": 1}
        for name, lowest in least.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int | np.integer) and value >= lowest):
                raise InputError(f"{option(name, value)}: give a whole number, {lowest} or more.")
        if self.chains > MOST_CHAINS:
            raise InputError(f"{option('chains', self.chains)}: the limit is {MOST_CHAINS}.")

    @property
    def threads(self) -> int:
        """How many may work at once."""
        return self.cores or int(joblib.cpu_count())


@dataclass(frozen=True, eq=False)
class Sample:
    """Draws on the sampler's unidentified scale. Every array starts with chains and draws.

    Attributes
    ----------
    motions, positions, relevant
        By term and item, by dimension and record, and by dimension and item.
    variables
        The hyperparameters and `Structure.kept`, by name.
    occasional
        The variables that are too many to keep with every draw, at every `spacing`-th one.
    statistics
        The group `sample_stats`, which has `total_log_likelihood`.
    started_changed
        Chains by comparisons: whether the two positions differed at the start.
    attributes
        How the draws were made.
    is_last
        Whether the engine will go no further.
    """

    motions: NDArray[np.float32]
    positions: NDArray[np.float32]
    relevant: NDArray[np.int8]
    variables: dict[str, NDArray[Any]]
    occasional: dict[str, NDArray[Any]]
    spacing: int
    statistics: dict[str, NDArray[Any]]
    started_changed: NDArray[np.bool_]
    attributes: dict[str, Any]
    is_last: bool


# Given a model, settings and a seed, an engine yields longer and longer samples.
type Engine = Callable[[Structure, Settings, int], Iterator[Sample]]
