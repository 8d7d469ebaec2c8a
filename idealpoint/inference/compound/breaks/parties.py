"""Tuning the parties' part of the metric, from the curvature with the motions integrated out."""

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from idealpoint.inference.compound.breaks.curvature import BreakCurvature
from idealpoint.inference.moves.breaks.parties import Parties, Sparse
from idealpoint.models.kernel.lanes import WIDTH
from idealpoint.models.kernel.passes import Floats

if TYPE_CHECKING:
    from idealpoint.inference.compound.breaks.chain import BreakChain, BreakTarget

# Heavy tails and the members' own stances let parties range further than their curvature says.
_WIDER = 3.0


def still_parties(chain: "BreakChain", centre: np.ndarray, inverse: np.ndarray) -> Parties:
    """A part that moves nothing, in the frame that has this `centre` and `inverse`."""
    none, room = _rows(sparse.csr_array((0, 0))), np.zeros_like(chain.gradient.motions)
    empty = np.zeros(0)
    return Parties(np.zeros(0, np.int64), none, empty, none, none, centre, inverse, empty, room)


def tuned_parties(chain: "BreakChain", curvature: BreakCurvature) -> Parties:
    """The offsets are points and not steps, so that their precision is sparse."""
    target, layout, paths = chain.target, chain.target.layout, chain.state.metric.positions
    old: Parties = paths.parties
    own = np.r_[layout.party_start, layout.party_step, layout.party_stance]
    if not len(own):
        return old
    places = (np.arange(target.dims)[:, None] * target.positions + own).ravel()
    to_coordinates, to_cells = _to_coordinates(target)[:, places], _to_cells(target)[:, places]
    cross = curvature.cross @ to_cells
    to_motions = -_motions_covariance(curvature["motion"]) @ cross
    precision = to_cells.T @ _cells_precision(curvature["cell"]) @ to_cells + cross.T @ to_motions
    precision += to_coordinates.T @ sparse.diags_array(curvature["steady"].ravel()) @ to_coordinates
    precision += sparse.diags_array(np.repeat(paths.wall, len(own)))
    precision /= _WIDER

    # Without pivoting, SuperLU's upper factor is Cholesky's, with each row times its diagonal.
    factors = splu(sparse.csc_array(precision), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
    order, inverse = factors.perm_c.argsort(), np.abs(factors.U.diagonal()) ** -0.5
    return old._replace(
        places=places[order],
        root=_rows(sparse.diags_array(inverse) @ sparse.triu(factors.U, 1)),
        inverse_diagonal=inverse,
        coordinates=_rows(to_coordinates[:, order].T),
        motions=_rows(to_motions[:, order].T),
        offsets=np.zeros(len(places)),
    )


def _to_coordinates(target: "BreakTarget") -> Any:
    """A step is a point less its parent, over the multiplier. A party's start is its members'."""
    layout, party_of = target.layout, target.dynamics.paths.party_of
    steps, stances, base = layout.party_step, layout.party_stance, target.tree.base.flat
    parents = layout.parent[steps // WIDTH] * WIDTH + steps % WIDTH
    rows = np.r_[steps, steps, stances, layout.first[party_of >= 0]]
    columns = np.r_[steps, parents, stances, layout.party_start[party_of[party_of >= 0]]]
    values = np.r_[1 / base[steps], -1 / base[steps], np.ones(len(rows) - 2 * len(steps))]
    start, size = np.arange(target.dims)[:, None] * target.positions, target.dims * target.positions
    return _matrix(values, start + rows, start + columns, size, size)


def _to_cells(target: "BreakTarget") -> Any:
    """A cell moves with its members' parties' points and stances."""
    layout, dims, axis = target.layout, target.dims, np.arange(target.dims)[:, None]
    link, lane = np.nonzero(layout.members[layout.links[:, 1]])
    rows = (layout.links[link, 0] * dims + axis) * WIDTH + lane
    columns = axis * target.positions + layout.links[link, 2:].T[:, None]
    cells = len(layout.cell_node) * dims * WIDTH
    return _matrix(1.0, rows, columns, cells, dims * target.positions)


def _cells_precision(by_cell: Floats) -> Any:
    one, other, cell, lane = np.ogrid[tuple(map(slice, by_cell.shape))]
    rows, columns = ((cell * len(by_cell) + each) * WIDTH + lane for each in (one, other))
    return _matrix(by_cell, rows, columns, *[by_cell[0].size] * 2)


def _motions_covariance(precisions: Floats) -> Any:
    motion, one, other = np.ogrid[tuple(map(slice, precisions.shape))]
    rows, columns = (each * len(precisions) + motion for each in (one, other))
    return _matrix(np.linalg.inv(precisions), rows, columns, *[precisions[..., 0].size] * 2)


def _matrix(values: Any, rows: Any, columns: Any, *shape: int) -> Any:
    values, *where = (each.ravel() for each in np.broadcast_arrays(values, rows, columns))
    return sparse.csr_array((values.astype(float), where), shape)


def _rows(matrix: Any) -> Sparse:
    matrix = sparse.csr_array(matrix)
    start, column = matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32)
    return Sparse(start, column, matrix.data.astype(np.float32))
