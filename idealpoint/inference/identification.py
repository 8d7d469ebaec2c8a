"""From draws on an arbitrary scale to draws on one stated scale.

Each draw gets one affine map for all groups, and the motions get its inverse. So identification
changes no vote's probability, and no probability of change.
"""

from dataclasses import dataclass
from itertools import permutations
from math import prod

import numpy as np
from numpy.typing import NDArray

from idealpoint.inference.structure import Structure
from idealpoint.models.kernel.passes import Floats

type Samples = NDArray[np.float32]

_REFINEMENTS = 3


@dataclass(frozen=True)
class Identification:
    """For each chain and draw, the map ``matrix @ (position - centre)`` and the axes' labels.

    Attributes
    ----------
    order
        For each reported dimension, the sampler's. The spikes leave the posterior symmetric only
        under reordering and reflection, so indicators and their shares get no more.
    """

    centre: Floats
    matrix: Floats
    order: NDArray[np.int64]

    def positions(self, raw: Samples) -> Samples:
        """Map draws of shape (chain, draw, dim, record)."""
        centred = raw - self.centre[..., None].astype(np.float32)
        return _times(self.matrix, centred)

    def vectors(self, raw: Samples, draws: slice = slice(None), *, shift: bool = False) -> Samples:
        """Map differences of positions, or with `shift` positions, whose last axis is the dim."""
        flat = raw.reshape(*raw.shape[:2], prod(raw.shape[2:-1]), raw.shape[-1])
        centre, matrix = (each[:, draws].astype(np.float32) for each in (self.centre, self.matrix))
        mapped = np.empty(flat.shape, np.result_type(flat, matrix))
        for chain, own in enumerate(flat):  # so that paths are never copied whole
            centred = own - centre[chain, :, None] if shift else own
            np.einsum("dkl,dsl->dsk", matrix[chain], centred, out=mapped[chain])
        return mapped.reshape(raw.shape)

    def motions(self, raw: Samples) -> tuple[Samples, Samples]:
        """Map draws of shape (chain, draw, term, motion) to intercepts and discriminations."""
        slopes = raw[:, :, 1:]
        intercepts = _times(self.centre[:, :, None], slopes)[:, :, 0]
        intercepts += raw[:, :, 0]
        return intercepts, _times(np.linalg.inv(self.matrix).mT, slopes)

    def relabel[T: np.generic](self, raw: NDArray[T], axis: int) -> NDArray[T]:
        """Put one axis of draws, which runs over dimensions, into the reported order."""
        shape = [*raw.shape[:2], *[1] * (raw.ndim - 2)]
        shape[axis] = -1
        return (
            np.take_along_axis(raw, self.order.reshape(shape), axis) if raw.shape[axis] > 1 else raw
        )

    def turn(self, raw: Floats, axis: int) -> Floats:
        """Turn one axis of the positions' mean or precision with them, keeping its units."""
        left, _, right = np.linalg.svd(self.matrix)
        turned = np.einsum("cdkl,cd...l->cd...k", left @ right, np.moveaxis(raw, axis, -1))
        return np.asarray(np.moveaxis(turned, -1, axis))


def _times(matrix: Floats, rows: Samples) -> Samples:
    """A product in which equal columns give exactly equal results, as bridges must."""
    return np.asarray(np.einsum("cdkl,cdls->cdks", matrix.astype(np.float32), rows))


def identify(structure: Structure, positions: Samples, motions: Samples) -> Identification:
    """Standardise each draw over the records, and turn it to agree with the others."""
    centre = positions.mean(axis=-1, dtype=float)
    centred = positions - centre[..., None].astype(np.float32)
    covariance = (centred @ centred.mT).astype(float) / positions.shape[-1]
    spread = np.sqrt(np.diagonal(covariance, axis1=-2, axis2=-1))
    centred /= spread[..., None]

    template = structure.rough[structure.specification.records.legislator].T.astype(np.float32)
    for _ in range(_REFINEMENTS):
        order, labelling = _match_axes(centred @ template.T)
        template = _mean(labelling, centred)
    strength = np.einsum("cdkj,cdkj->cdk", motions[:, :, 1:], motions[:, :, 1:]) * spread**2
    ranking = np.argsort(-np.take_along_axis(strength, order, -1).mean(axis=(0, 1)))
    order, labelling = order[..., ranking], labelling[:, :, ranking]

    # Whitening by a triangular matrix keeps the first axis where the spikes put it.
    correlation = covariance / spread[..., None] / spread[..., None, :]
    matrix = np.linalg.solve(np.linalg.cholesky(labelling @ correlation @ labelling.mT), labelling)
    for _ in range(_REFINEMENTS if structure.specification.dims > 1 else 0):
        left, _, right = np.linalg.svd((matrix @ (centred @ _mean(matrix, centred).T)).mT)
        matrix = left @ right @ matrix
    direction = _directions(structure, _mean(matrix, centred))
    matrix = direction[:, None] * matrix / spread[..., None, :]
    return Identification(centre, matrix, order)


def _mean(matrix: Floats, draws: Samples) -> Samples:
    """The mean over chains and draws of ``matrix @ draw``."""
    weights = matrix.astype(np.float32) / (draws.shape[0] * draws.shape[1])
    return np.asarray(np.tensordot(weights, draws, axes=([0, 1, 3], [0, 1, 2])))


def _match_axes(agreement: Samples) -> tuple[NDArray[np.int64], Floats]:
    """The order of each draw's axes that agrees best with a template, and as a signed matrix."""
    dims = np.arange(agreement.shape[-1])
    orders = np.array(list(permutations(dims)))
    order = orders[np.abs(agreement[:, :, orders, dims]).sum(axis=-1).argmax(axis=-1)]
    signs = np.where(np.take_along_axis(agreement, order[:, :, None], 2)[:, :, 0] < 0, -1.0, 1.0)
    return order, signs[..., None] * np.eye(len(dims))[order]


def _directions(structure: Structure, mean: Samples) -> Floats:
    """Each dimension's sign: as the parties' sides say, and otherwise as in the rough scaling."""
    legislator = structure.specification.records.legislator
    agreement = mean @ structure.rough[legislator]
    evidence = agreement[np.arange(structure.specification.dims), np.abs(agreement).argmax(axis=1)]
    if (weights := structure.specification.sides.weights[legislator]).any():
        evidence[0] = mean[0] @ weights
    return np.where(evidence < 0, -1.0, 1.0)


def describe_scale(structure: Structure) -> str:
    """The default scale in words."""
    votes = structure.specification.votes
    right = votes.labels[structure.rough[:, 0].argmax()]
    return "In each draw the ideal points have mean 0 and standard deviation 1. " + (
        structure.specification.sides.description
        or f"{right}, whose record is the most extreme, is on the right."
    )
