"""The collective directions in which a block-by-block metric would move slowly.

Stretching one wing of the chamber costs little if the motions' cut points follow, and a variance
can grow if the values that votes barely constrain grow with it. Such directions are the weakest
ones of the curvature that is left to positions and hyperparameters once the motions have adapted.
"""

from collections.abc import Iterator

import numpy as np
import scipy.linalg
from scipy import sparse
from scipy.sparse.linalg import eigsh

from idealpoint.inference.compound.chain import Chain
from idealpoint.inference.compound.curvature import Curvature
from idealpoint.models.kernel.lanes import WIDTH
from idealpoint.models.kernel.passes import Floats
from idealpoint.models.kernel.tiles import Integers, Rows

_MOST_DIRECTIONS = 24
_SLOW, _SLOWEST = 0.7, 0.15  # curvature left, as a share of that with the motions held still
_ENTRIES_AT_ONCE, _FEWEST_AT_ONCE = 8_000_000, 256  # of the curvature; and motions
_LARGEST_DENSE, _TOLERANCE = 1500, 1e-4  # of the eigenproblem


def slow_directions(chain: Chain, curvature: Curvature) -> Rows:
    """One row per direction, in whitened coordinates, as long as the metric should add."""
    target, precision = chain.target, chain.state.metric.positions.precision
    blocks, index = np.unique(chain.current.indicators, return_inverse=True)
    of_votes = np.array([np.bincount(index, axis) for axis in precision])
    own, with_next = _prior_curvature(chain, blocks)
    scale = 1 / np.sqrt(of_votes.ravel() + own)

    columns, size = len(scale), len(scale) + target.hypers
    pieces = list(_couplings(chain, curvature, index, scale.astype(np.float32)))
    left = sparse.eye_array(size, format="csr")
    for _, among, coupling in pieces:
        taken = sparse.coo_array(coupling.T @ coupling)
        left -= sparse.csr_array((taken.data, (among[taken.row], among[taken.col])), left.shape)
    steps = np.pad(with_next * (scale[:-1] * scale[1:]), (0, target.hypers))
    shares, vectors = _weakest(left + sparse.diags_array([steps, steps], offsets=[-1, 1]))

    slow = shares < _SLOW
    vectors = vectors[:, slow] * np.sqrt(1 / np.maximum(shares[slow], _SLOWEST) - 1)
    by_block = vectors[:columns].reshape(*of_votes.shape, slow.sum())
    by_record = by_block[:, index] * np.sqrt(precision / of_votes[:, index])[..., None]
    by_motion = np.empty((target.terms, target.motions, slow.sum()), np.float32)
    for items, among, coupling in pieces:
        following = -coupling @ vectors[among].astype(np.float32)
        by_motion[:, items] = following.reshape(by_motion[:, items].shape)
    parts = np.vstack(list(by_motion)), vectors[columns:], *by_record
    return np.ascontiguousarray(np.vstack(parts).T, np.float32)


def _weakest(left: sparse.csr_array) -> tuple[Floats, Floats]:
    """The least eigenvalues and their vectors."""
    size = left.shape[0]
    if size <= _LARGEST_DENSE:
        wanted = [0, min(_MOST_DIRECTIONS, size) - 1]
        shares, vectors = scipy.linalg.eigh(left.toarray(), subset_by_index=wanted)
        return shares, vectors
    # ARPACK's tolerance is relative, and the least eigenvalues are near 0.
    taken, start = sparse.eye_array(size) - left, np.random.default_rng(0).standard_normal(size)
    shares, vectors = eigsh(taken, _MOST_DIRECTIONS, which="LA", v0=start, tol=_TOLERANCE)
    return 1 - shares, vectors


def _prior_curvature(chain: Chain, blocks: Integers) -> tuple[Floats, Floats]:
    """Of each distinct position, dimension by dimension: its own, and that with the next one."""
    metric = chain.state.metric.positions
    follows = (chain.target.specification.records.rank[blocks] > 0) & metric.increments
    is_followed = np.append(follows[1:], False)
    own = np.outer(metric.position_precision, ~follows)
    own += np.outer(metric.increment_precision, follows.astype(int) + is_followed)
    return own.ravel(), -np.outer(metric.increment_precision, is_followed).ravel()[:-1]


def _couplings(
    chain: Chain, curvature: Curvature, index: Integers, scale: Rows
) -> Iterator[tuple[slice, Integers, Rows]]:
    """The curvature between whitened motions (rows), and positions and hyperparameters (columns).

    Over many periods it is mostly 0. So it comes in pieces: some motions, the numbers of the
    columns that bear on them, and those entries.
    """
    target, metric, tiles = chain.target, chain.state.metric, curvature.votes.tiles
    colouring = np.linalg.inv(metric.tuned.root.transpose(2, 0, 1)).astype(np.float32)
    moved, cross = metric.hyper_scale > 0, curvature["cross"].transpose(2, 0, 1, 3)
    with_hypers = np.zeros((target.terms, target.motions, target.hypers))
    with_hypers[..., moved] = np.einsum(
        "hja,jab,h->bjh", curvature["hyper_motion"], colouring, metric.hyper_scale[moved]
    )
    places = np.arange(len(scale)).reshape(target.dims, -1)
    count = max(_ENTRIES_AT_ONCE // (target.terms * len(scale)), _FEWEST_AT_ONCE)
    for first in range(0, target.motions, count):
        items = slice(first, first + count)
        own = (tiles.item >= first) & (tiles.item < first + count)
        tile, lane = np.divmod(tiles.place[own], WIDTH)
        used, tile = np.unique(tile, return_inverse=True)
        rows = np.isin(tiles.row_tile, used)
        blocks, block = np.unique(index[tiles.row_record[rows]], return_inverse=True)
        dense = np.zeros((len(used), len(blocks), target.terms, target.dims, WIDTH), np.float32)
        dense[used.searchsorted(tiles.row_tile[rows]), block] = cross[rows]
        by_column = dense.transpose(0, 4, 2, 3, 1)[tile, lane].reshape(len(tile), -1)
        adding = np.ones(len(tile), np.float32), (tiles.item[own] - first, np.arange(len(tile)))
        by_item = sparse.csr_array(adding) @ by_column
        whitened = colouring[items].mT @ by_item.reshape(len(by_item), target.terms, -1)
        among = places[:, blocks].ravel()
        parts = whitened.transpose(1, 0, 2) * scale[among], with_hypers[:, items]
        coupling = np.concatenate(parts, axis=2, dtype=np.float32)
        among = np.append(among, len(scale) + np.arange(target.hypers))
        yield items, among, coupling.reshape(-1, len(among))
