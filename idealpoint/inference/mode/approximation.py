"""From a specification to approximate positions, on the scale that sampled fits have."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import orthogonal_procrustes

from idealpoint.data.votes import by_question
from idealpoint.errors import InputError, option
from idealpoint.inference.anchors import Anchors
from idealpoint.inference.mode.ascent import Ascent
from idealpoint.inference.mode.state import State
from idealpoint.inference.rough import rough_positions
from idealpoint.models.kernel.passes import Floats
from idealpoint.models.specification import Specification

_WINDOW = 20_000_000  # cells that `rough_positions` takes at once
_SURELY_APART = 2.33  # standard deviations: the anchors' order holds with a probability of 0.99


@dataclass(frozen=True, eq=False, repr=False)
class Approximation:
    """Modes and standard deviations: by record and dimension, and by question and term."""

    specification: Specification
    ideal_point: Floats
    ideal_point_sd: Floats
    items: Floats
    items_sd: Floats
    scale: str
    iterations: int
    converged: bool


def approximate(specification: Specification, anchors: Anchors | None) -> Approximation:
    """Fit the model in which every motion may discriminate and every transition is a step."""
    votes, rough = specification.votes, _rough(specification)
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            state, iterations, converged = Ascent(specification).run(rough)
    except (FloatingPointError, np.linalg.LinAlgError) as error:
        raise InputError(
            f"{option('method', 'mode')} found no mode under these priors and votes. Try the "
            "default priors or fewer dimensions, or sample."
        ) from error
    state, of_anchors = _standardised(specification, state, rough), None
    right = votes.labels[specification.records.legislator[rough[:, 0].argmax()]]
    scale = "With their uncertainty, the ideal points have mean 0 and standard deviation 1. " + (
        specification.sides.description
        or f"{right}, whose record is the most extreme, is on the right."
    )
    if anchors is not None:
        state, of_anchors = _anchored(specification, state, anchors)
        places = (", ".join(f"{value + 0:g}" for value in place) for place in anchors.places)
        fixed = map("{} at {}".format, (votes.labels[row] for row in anchors.rows), places)
        when = f" in {specification.groups.labels[0]}" * (len(specification.groups) > 1)
        scale = f"The scale is fixed by {' and '.join(fixed)}{when}."
    of_positions, of_items = of_anchors or map(_variance, (state.position_root, state.item_root))
    estimates = state.positions.T, np.sqrt(of_positions).T, state.items.T, np.sqrt(of_items).T
    return Approximation(specification, *estimates, scale, iterations, converged)


def _rough(specification: Specification) -> Floats:
    """By record. A long history is scaled in windows, each turned to agree with those before."""
    votes, dims = specification.votes, specification.dims
    merged = by_question(votes.matrix, votes.question)
    positions = np.zeros((len(merged), dims))
    for window in np.array_split(merged, -(-merged.size // _WINDOW), axis=1):
        rows = np.flatnonzero(window.any(axis=1))
        own, placed = rough_positions(window[rows], dims), positions[rows].any(axis=1)
        if placed.any():
            known, again = positions[rows[placed]], own[placed]
            turn = orthogonal_procrustes(again - again.mean(axis=0), known - known.mean(axis=0))[0]
            own = (own - again.mean(axis=0)) @ turn + known.mean(axis=0)
        positions[rows[~placed]] = own[~placed]
    return positions[specification.records.legislator]


def _variance(root: Floats) -> Floats:
    return np.asarray(np.square(root).sum(axis=0))


def _standardised(specification: Specification, state: State, rough: Floats) -> State:
    """As a draw would be, uncertainty included. The axis that discriminates most comes first."""
    centre, root = state.positions.mean(axis=1), state.position_root
    centred, slopes = state.positions - centre[:, None], state.items[1 : specification.dims + 1]
    spread = np.linalg.cholesky((centred @ centred.T + (root @ root.mT).sum(axis=0)) / len(rough))
    axes = np.linalg.eigh(spread.T @ slopes @ slopes.T @ spread)[1][:, ::-1]
    matrix = axes.T @ np.linalg.inv(spread)
    agreement = matrix @ centred @ rough
    evidence = agreement[np.arange(len(matrix)), np.abs(agreement).argmax(axis=1)]
    if (weights := specification.sides.weights[specification.records.legislator]).any():
        evidence[0] = matrix[0] @ centred @ weights
    matrix[evidence < 0] *= -1
    return state.mapped(matrix, -matrix @ centre)


def _anchored(
    specification: Specification, state: State, anchors: Anchors
) -> tuple[State, tuple[Floats, Floats]]:
    """Also the variances of positions and items, to which the anchors pass their own."""
    at, slopes = specification.records.start[anchors.rows], slice(1, specification.dims + 1)
    # From 1 and a position to the weights with which it is an average of the anchors.
    corners = np.insert(state.positions[:, at], 0, 1, axis=0)
    weigh = np.linalg.pinv(corners)
    doubt = np.einsum("ak,jka->ja", weigh[:, 1:], state.position_root[..., at])
    if np.linalg.matrix_rank(corners) < len(at) or np.linalg.norm(doubt) * _SURELY_APART > 1:
        names = " and ".join(specification.votes.labels[row] for row in anchors.rows)
        raise InputError(
            f"{names} stand too close to define a scale. Choose anchors who are far apart."
        )
    weights, mapping = weigh @ np.insert(state.positions, 0, 1, axis=0), anchors.places.T @ weigh
    state = state.mapped(mapping[:, 1:], mapping[:, 0])
    of_positions, of_items = _variance(state.position_root), _variance(state.item_root)
    of_positions += of_positions[:, at] @ weights**2
    of_positions[:, at] = 0
    at_anchors = np.einsum("jka,km->jam", state.position_root[..., at], state.items[slopes])
    to_terms = np.linalg.inv(np.insert(anchors.places, 0, 1, axis=1))
    of_items[: slopes.stop] += to_terms**2 @ _variance(at_anchors)
    return state, (of_positions, of_items)
