"""The break model's coordinates as the compound step holds them: in rows of sixteen lanes.

A *tile* is sixteen legislators, or parties. Its *nodes* are a row for each stretch, and hold the
steps. After all the nodes come the parties' stances, and then a row of stances for each tile of
legislators and bill. A *cell* is such a tile on one pair of a stretch and a bill. Only rows that
concern a vote exist, and a *place* is row * 16 + lane.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from idealpoint.models.dynamics.paths import Integers, Paths
from idealpoint.models.items import Items
from idealpoint.models.kernel.lanes import WIDTH


class Layout:
    """Where everything lies.

    Attributes
    ----------
    parent
        Each node's. A tile's first has the number of nodes, which stands for a row of zeros.
    first, step, party_step, party_stance, stance
        The places of those variables' entries.
    party_start
        Each party's place in its first node, which holds 0.
    own_nodes, nodes, shared_rows, rows
        Where the legislators' nodes end, and the parties' nodes, the parties' stances and all rows.
    links, members
        For each cell and each party in its tile: the cell, a row of `members` that marks their
        lanes, and the places of the party's point and stance. A place that stays 0 is no stance.
    owner
        Each place's legislator, or -1.
    scale_source
        The *scales* are one for each row, and then a row of them for each tile of legislators and
        a row of ones. These are their places among 1, the drift's, the members' and the bills'.
    lane_scales
        For each row, the row of the scales by which its lanes are multiplied too.
    """

    def __init__(self, paths: Paths) -> None:
        points, ordered = paths.points, paths.groups.ordered
        # Those who served together go together, so that few rows are needed.
        entry, leaving = points.group[points.start[:-1]], points.group[points.start[1:] - 1]
        order = np.lexsort((paths.party_of, leaving, entry))
        self.tile, self.lane = np.divmod(order.argsort(), WIDTH)
        tiles, parties = self.tile.max() + 1, np.arange(len(paths.parties))
        party_tile, party_lane = tiles + parties // WIDTH, parties % WIDTH

        # Among kinds of vote, the last column is the root: the usual position.
        has_node = np.zeros((tiles + -(-len(parties) // WIDTH), len(paths.stretches) + 1), bool)
        has_node[self.tile[points.legislator], points.group], has_node[tiles:, :-1] = True, True
        has_node[:, -1] = not ordered
        numbers = np.roll(has_node, 1, axis=1).cumsum().reshape(has_node.shape) - 1
        node, self.nodes = np.roll(numbers, -1, axis=1), int(has_node.sum())
        self.tile_start = np.cumsum([0, *has_node.sum(axis=1)])
        root = np.repeat(self.tile_start[:-1], np.diff(self.tile_start))
        self.parent = np.arange(self.nodes) - 1 if ordered else root.copy()
        self.parent[self.tile_start[:-1]] = self.nodes
        self.own_nodes = int(self.tile_start[tiles])

        steps, party_steps, (holder, bill) = paths.steps, paths.party_steps, paths.stances
        self.point = node[self.tile[points.legislator], points.group] * WIDTH
        self.point += self.lane[points.legislator]
        self.first = node[self.tile, entry if ordered else -1] * WIDTH + self.lane
        self.step = node[self.tile[steps.whose], steps.into] * WIDTH + self.lane[steps.whose]
        at_party = node[party_tile] * WIDTH + party_lane[:, None]
        self.party_start = at_party[:, 0 if ordered else -1]
        self.party_step = at_party[party_steps.whose, party_steps.into]
        self.party_stance = self.nodes * WIDTH + np.arange(len(paths.party_stances[0]))
        self.shared_rows = self.nodes + len(self.party_stance) // WIDTH + 1

        stance_row = np.full((tiles, len(paths.bills)), -1)
        stance_row[self.tile[holder], bill] = 0
        self.row_bill = np.nonzero(stance_row == 0)[1]
        self.rows = self.shared_rows + len(self.row_bill)
        stance_row[stance_row == 0] = np.arange(self.shared_rows, self.rows)
        self.stance = stance_row[self.tile[holder], bill] * WIDTH + self.lane[holder]
        self.owner = np.full(self.rows * WIDTH, -1)
        self.owner[self.first], self.owner[self.stance] = np.arange(len(self.tile)), holder
        self.owner[self.step] = steps.whose

        first_tile, legislators = -(-self.rows // WIDTH), len(self.tile)
        self.scale_source = np.zeros((first_tile + tiles + 1) * WIDTH, np.int64)
        self.scale_source[: self.own_nodes] = 1
        self.scale_source[self.shared_rows : self.rows] = 2 + legislators + self.row_bill
        self.scale_source[(first_tile + self.tile) * WIDTH + self.lane] = 2 + np.arange(legislators)
        stance_tile = np.nonzero(stance_row >= 0)[0]
        node_tile = np.nonzero(has_node[:tiles])[0]
        of_parties = np.full(self.shared_rows - self.own_nodes, tiles)
        self.lane_scales = first_tile + np.r_[node_tile, of_parties, stance_tile]

        stretch_of, bill_of, column = paths.columns
        self._items = items = Items(paths.votes)
        order = items.of_column.argsort(kind="stable")
        at, self._row_tile = self._tiled(paths.votes.matrix).any(2)[items.motion[order]].nonzero()
        self._row_column, self.row_motion = order[at], items.of_column[order[at]]
        cells, self.row_cell = np.unique(
            column[items.motion[self._row_column]] * tiles + self._row_tile, return_inverse=True
        )
        cell_column, self.cell_tile = np.divmod(cells, tiles)
        self.cell_node = node[self.cell_tile, stretch_of[cell_column]]
        self.cell_stance = stance_row[self.cell_tile, bill_of[cell_column]]

        members = np.zeros((tiles, len(parties) + 1, WIDTH), np.float32)
        members[self.tile, paths.party_of, self.lane] = 1
        self.members = members.reshape(-1, WIDTH)
        cell, party = np.nonzero(members[:, :-1].any(axis=2)[self.cell_tile])
        at_stance = np.full((len(parties), len(paths.bills)), self.shared_rows * WIDTH - 1)
        at_stance[paths.party_stances] = self.party_stance
        self.links = np.column_stack(
            [
                cell,
                self.cell_tile[cell] * members.shape[1] + party,
                at_party[party, stretch_of[cell_column[cell]]],
                at_stance[party, bill_of[cell_column[cell]]],
            ]
        )

    def vote_rows(self, matrix: NDArray[np.int8]) -> NDArray[np.int8]:
        """The votes, item by item, in a row for each column and tile that took part."""
        return self.rows_of(self._items.columns(matrix))

    def rows_of(self, columns: NDArray[Any]) -> NDArray[Any]:
        """The same of any numbers by legislator and column."""
        return np.ascontiguousarray(self._tiled(columns)[self._row_column, self._row_tile])

    def motion_start(self, motions: int) -> Integers:
        """Each item's first row of votes, and then the number of rows."""
        return np.searchsorted(self.row_motion, np.arange(motions + 1))

    def _tiled(self, matrix: NDArray[Any]) -> NDArray[Any]:
        tiled = np.zeros((matrix.shape[1], self.tile.max() + 1, WIDTH), matrix.dtype)
        tiled[:, self.tile, self.lane] = matrix.T
        return tiled
