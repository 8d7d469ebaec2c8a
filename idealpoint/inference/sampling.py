"""Choose an engine, and take its draws until they have converged."""

import warnings
from functools import partial
from importlib.metadata import version

import numpy as np
import pymc as pm
import xarray as xr

from idealpoint.errors import InputError
from idealpoint.inference import general
from idealpoint.inference.by_record import is_sparse
from idealpoint.inference.compound import rounds
from idealpoint.inference.compound.requirements import movable, obstacle
from idealpoint.inference.convergence import Judge
from idealpoint.inference.engine import Engine, Settings
from idealpoint.inference.identification import describe_scale
from idealpoint.inference.path_results import PathResults
from idealpoint.inference.posterior import Posterior
from idealpoint.inference.results import Results
from idealpoint.inference.structure import Structure
from idealpoint.internals.caches import available_memory
from idealpoint.models.bridge import declare
from idealpoint.models.dynamics.breaks import Breaks
from idealpoint.models.specification import Specification
from idealpoint.progress import progress_bar

_LIBRARIES = ("idealpoint", "pymc", "pytensor", "numba", "numpy", "arviz")


def sample(
    specification: Specification, settings: Settings, model: pm.Model | None = None
) -> Posterior:
    """Sample the model that `specification` declares, or `model`, the user's extension of it."""
    _check_memory(specification, settings)
    structure = Structure(model or declare(specification))
    if model is not None:
        specification = _extended(specification, structure)
    seed = int(np.random.default_rng().integers(2**31)) if settings.seed is None else settings.seed
    kind = PathResults if isinstance(specification.dynamics, Breaks) else Results
    judge = Judge(settings.threads)
    for drawn in _engine(structure)(structure, settings, seed):
        results = kind(structure, drawn)
        with progress_bar("Checking convergence", None, show=settings.progress):
            convergence = judge(results.quantities, is_last=drawn.is_last)
        if convergence is not None:
            break
    assert convergence is not None
    extension = specification.extension
    attributes = drawn.attributes | {
        "seed": str(seed),
        "scale": describe_scale(structure),
        "added": ", ".join(sorted(extension.added if extension else ())),
        "altered": ", ".join(sorted(extension.altered if extension else ())),
        "inference_library": "idealpoint",
        **{f"{library}_version": version(library) for library in _LIBRARIES},
    }
    groups = results.groups() | {
        "posterior": results.posterior().assign_attrs(attributes),
        "diagnostics": convergence.table.rename_axis("quantity").to_xarray(),
    }
    return Posterior(specification, xr.DataTree.from_dict(groups))


def _extended(specification: Specification, structure: Structure) -> Specification:
    if structure.specification is not specification:
        raise InputError("Give the model that this BridgeModel's own build() returned.")
    is_observed = structure.own(structure.roles.votes) in structure.model.observed_RVs
    if not (is_observed and np.array_equal(structure.votes, specification.votes.matrix)):
        raise InputError("The model's votes were replaced. Make a new BridgeModel of those votes.")
    return structure.extension.applied(specification)


def _engine(structure: Structure) -> Engine:
    moved = movable(structure)
    reason, others = obstacle(structure, moved), set(structure.model.value_vars) - set(moved)
    if reason is None and not others:
        return rounds.run
    if reason is None:
        return partial(general.run, tuned=moved)
    warnings.warn(
        f"The tuned sampler cannot take this model: {reason}. A general one will sample it, "
        "which takes hours for a whole legislature.",
        stacklevel=4,
    )
    return general.run


def _check_memory(specification: Specification, settings: Settings) -> None:
    dims, items, records = specification.dims, specification.items, specification.records
    grid = 0 if is_sparse(records) else records.occupied.size
    numbers = (dims + 1.25 + items.ordered) * len(items.motion) + dims * (len(records) + grid / 2)
    if isinstance(dynamics := specification.dynamics, Breaks):
        numbers += (dims + 0.5) * len(dynamics.paths.points)
    # Four bytes a number, held raw, identified, and once more while being worked on.
    needed = 12 * numbers * settings.chains * (settings.draws or rounds.MOST_KEPT)
    if needed > (memory := available_memory()):
        raise InputError(
            f"The draws would need {needed / 1e9:,.1f} GB, and this machine allows "
            f"{memory / 1e9:,.1f} GB. Ask for fewer draws or chains, or fit fewer votes."
        )
