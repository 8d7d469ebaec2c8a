"""A fit at the mode: positions from left to right, or careers over the periods."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from idealpoint.analysis.draws import along
from idealpoint.models.specification import Specification
from idealpoint.reports.figures.axes import axis_name, height_for, name_groups, name_rows
from idealpoint.reports.figures.parties import Parties
from idealpoint.reports.style import new_figure, styled

_NAMED, _MOST_VECTORS = 55, 3000


@styled
def plot_mode(specification: Specification, positions: pd.DataFrame, dim: int = 1) -> Figure:
    """With one group, approximate 95% intervals; over periods, a line for each career."""
    title, table = axis_name(specification, dim), along(positions, dim)
    records, parties = specification.records, Parties.of(specification.votes)
    crowded = len(table) > _MOST_VECTORS
    if len(specification.groups) == 1:
        table, every = table.sort_values("ideal_point"), -(-len(table) // _NAMED)
        figure, rows = new_figure(height_for(len(table) // every)), np.arange(len(table))
        axes, colors = figure.subplots(), parties.colors(table["party"])
        axes.hlines(rows, table["low"], table["high"], colors, lw=0.8, rasterized=crowded)
        parties.scatter(axes, table["ideal_point"], rows, table["party"], s=8, rasterized=crowded)
        name_rows(axes, table["label"], every)
        axes.set_xlabel(f"{title}, with an approximate 95% interval")
    else:
        figure, points = new_figure(4.5), np.column_stack([records.group, table["ideal_point"]])
        axes, colors = figure.subplots(), parties.colors(table["party"].iloc[records.later])
        steps = list(points[np.column_stack([records.later - 1, records.later])])
        width = 0.15 if crowded else 0.7
        axes.add_collection(LineCollection(steps, colors=colors, lw=width, rasterized=crowded))
        parties.scatter(
            axes, points[:, 0], points[:, 1], table["party"], s=6 * width, rasterized=crowded
        )
        name_groups(axes, specification.groups.labels)
        axes.set_ylabel(title)
    parties.add_key(figure)
    return figure
