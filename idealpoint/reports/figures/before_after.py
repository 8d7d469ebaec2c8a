"""One group of votes against another: the paper's Figures 4 and 7, and the form of its Figure 1."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from idealpoint.data.text import shorten
from idealpoint.reports.figures.labels import label_points
from idealpoint.reports.figures.parties import Parties
from idealpoint.reports.style import FAINT, literal, new_figure, styled

_MOST_NAMED = 20


@styled
def before_against_after(
    table: pd.DataFrame, groups: Sequence[str], named: Sequence[str], quantity: str
) -> Figure:
    """A scatter plot in which those who did not move lie on the diagonal.

    Parameters
    ----------
    table
        Indexed by id, with the columns `before`, `after`, `party` and `label`.
    groups
        The names of the two groups.
    named
        The ids to label, the most important first.
    quantity
        What is plotted, such as ``"Rank"``.
    """
    figure, parties = new_figure(height=5.6, width=6.0), Parties(table["party"])
    axes, table = figure.subplots(), table.dropna(subset=["before", "after"])
    points = table[["before", "after"]].astype(float)
    low, high = points.min(axis=None), points.max(axis=None)
    limits = low - 0.1 * (high - low), high + 0.1 * (high - low)
    axes.axline((low, low), slope=1, color=FAINT, linewidth=1, zorder=1)
    size = 26 if len(table) < 200 else 12
    parties.scatter(axes, points["before"], points["after"], table["party"], s=size, alpha=0.85)
    x, y = (f"{quantity}, {literal(shorten(group, 40))}" for group in groups)
    axes.set(xlim=limits, ylim=limits, xlabel=x, ylabel=y)
    parties.add_key(figure)
    chosen = [each for each in named if each in table.index][:_MOST_NAMED]
    label_points(axes, points.loc[chosen], list(table.loc[chosen, "label"]), avoid=points)
    return figure
