"""Restating a fit on the scale that chosen legislators define (section 2.1 of the paper)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from idealpoint.data.votes import by_question
from idealpoint.errors import InputError
from idealpoint.inference.by_record import by_record, on_grid
from idealpoint.inference.posterior import Posterior
from idealpoint.inference.rough import rough_positions
from idealpoint.models.kernel.passes import Floats
from idealpoint.models.regression import DIRECTED
from idealpoint.models.specification import Specification

type AnchorChoice = Sequence[str] | Mapping[str, float | Sequence[float]]

_LEAST_GAP = 0.25  # in standard deviations of a rough scaling, which is known before sampling
_LEAST_AGREEMENT = 0.99


@dataclass(frozen=True, eq=False)
class Anchors:
    """Legislators, by row, and the places at which they stand in the first group."""

    rows: list[int]
    places: Floats


def find_anchors(specification: Specification, choice: AnchorChoice) -> Anchors:
    """Look up one more legislator than there are dimensions, by name or id.

    Without places, the first stands at -1 and the second at +1 on the first axis, and each further
    one at +1 on the next axis.
    """
    dims, votes = specification.dims, specification.votes
    names = [choice] if isinstance(choice, str) else list(choice)
    rows = [votes.find(name) for name in names]
    if len(rows) != dims + 1 or len(set(rows)) != dims + 1:
        raise InputError(
            f"A scale in {dims} dimension(s) needs {dims + 1} different anchors; got "
            f"{', '.join(votes.labels[row] for row in rows) or 'none'}."
        )
    if absent := [row for row in rows if not specification.records.occupied[row, 0]]:
        raise InputError(
            f"{votes.labels[absent[0]]} cast no vote in {specification.groups.labels[0]}, the "
            "group in which anchors are fixed. Choose another anchor."
        )
    merged = by_question(votes.matrix, votes.question)
    if dims == 1 and np.ptp(rough_positions(merged, 1)[rows]) < _LEAST_GAP:
        raise _too_close(specification, rows)
    if not isinstance(choice, Mapping):
        return Anchors(rows, np.vstack([-np.eye(dims)[:1], np.eye(dims)]))
    places = [np.atleast_1d(np.asarray(place, float)) for place in choice.values()]
    if any(place.shape != (dims,) or not np.isfinite(place).all() for place in places):
        raise InputError(f"Each anchor's place needs {dims} number(s).")
    if np.linalg.matrix_rank(np.diff(places, axis=0)) < dims:
        raise InputError("The anchors' places must be apart, and not all on one line or plane.")
    return Anchors(rows, np.array(places))


def anchor[P: Posterior](posterior: P, anchors: Anchors) -> P:
    """Map each draw so that the anchors stand at their places. No probability changes."""
    draws, labels = posterior.draws, posterior.specification.votes.labels
    standing = draws["ideal_point"][:, :, anchors.rows, 0].values.astype(float)
    gaps, wanted = standing[:, :, 1:] - standing[:, :, :1], anchors.places[1:] - anchors.places[0]
    if abs(np.sign(np.linalg.det(gaps)).mean()) < 2 * _LEAST_AGREEMENT - 1:
        raise _too_close(posterior.specification, anchors.rows)
    matrix = np.linalg.solve(gaps, wanted)  # maps row vectors
    shift = anchors.places[0] - (standing[:, :, :1] @ matrix)[:, :, 0]
    shift = shift.astype(np.float32)
    moved: dict[str, Any] = {}
    for of in ("", "absence_")[: 1 + posterior.specification.items.has_absences]:
        slopes = draws[f"{of}discrimination"].values @ np.linalg.inv(matrix).mT.astype(np.float32)
        intercepts = draws[f"{of}intercept"].values - (slopes @ shift[..., None])[..., 0]
        moved |= {f"{of}discrimination": slopes, f"{of}intercept": intercepts}
    records = posterior.specification.records
    points = _mapped(by_record(draws["ideal_point"].variable, records), matrix, shift)
    for name, is_position in {"path": True, "party_path": False}.items():
        if "stances" in posterior.idata:
            moved[name] = _mapped(draws[name].values, matrix, shift * is_position)
    for name in {f"{target}_coefficient" for target in DIRECTED}.intersection(draws):
        moved[name] = _mapped(draws[name].values, matrix, 0 * shift)
    fixed = (
        f"{labels[row]} at {', '.join(f'{value + 0:g}' for value in place)}"
        for row, place in zip(anchors.rows, anchors.places, strict=True)
    )
    groups = posterior.specification.groups
    when = f" in {groups.labels[0]}" if len(groups) > 1 else ""
    tree = posterior.idata.to_dict()
    tree["/posterior"] = (
        tree["/posterior"]
        .assign({name: (draws[name].dims, values) for name, values in moved.items()})
        .assign(ideal_point=on_grid(points, records))
        .assign_attrs(scale=f"The scale is fixed by {' and '.join(fixed)}{when}.")
    )
    if "/stances" in tree:
        stance, own = tree["/stances"]["stance"], tree["/stances"]["draw"].values
        mapped = _mapped(stance.values, matrix[:, own], 0 * shift[:, own])
        tree["/stances"] = tree["/stances"].assign(stance=stance.copy(data=mapped))
    return replace(posterior, idata=xr.DataTree.from_dict(tree))


def _mapped(values: NDArray[np.float32], matrix: Floats, shift: NDArray[np.float32]) -> Any:
    """Equal vectors give exactly equal results, as bridges must."""
    points = np.einsum("cd...k,cdkl->cd...l", values, matrix.astype(np.float32))
    return points + np.expand_dims(shift, tuple(range(2, values.ndim - 1)))


def _too_close(specification: Specification, rows: list[int]) -> InputError:
    names = " and ".join(specification.votes.labels[row] for row in rows)
    return InputError(
        f"{names} stand too close to define a scale. Choose anchors who are far apart."
    )
