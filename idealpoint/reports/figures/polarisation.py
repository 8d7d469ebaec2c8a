"""Polarisation from group to group."""

import numpy as np
from matplotlib.figure import Figure

from idealpoint.analysis.polarisation import polarisation_table
from idealpoint.inference.posterior import Posterior
from idealpoint.reports.figures.axes import name_groups
from idealpoint.reports.style import PALETTE, WIDTH, new_figure, styled


@styled
def plot_polarisation(posterior: Posterior) -> Figure:
    """Each measure of polarisation in each group, with 95% intervals."""
    groups, measures = posterior.specification.groups, polarisation_table(posterior)
    by_measure = measures.groupby("measure", sort=False)
    figure, x = new_figure(height=2.7), np.arange(len(groups))
    panels = figure.subplots(1, len(by_measure), squeeze=False)[0]
    for axes, (name, table) in zip(panels, by_measure, strict=True):
        axes.vlines(x, table["low"], table["high"], color=PALETTE[0], alpha=0.45)
        axes.plot(x, table["value"], "o-" if groups.ordered else "o", markersize=3, linewidth=1)
        name_groups(axes, groups.labels, WIDTH / len(panels) - 0.5)
        axes.set_title(name.capitalize(), fontsize=9, fontweight="normal")
        axes.set_xlim(-0.5, len(x) - 0.5)
        axes.grid(axis="y")
    return figure
