"""The paper's Tables 2 and 3 as heat maps."""

from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure

from idealpoint.analysis.text.evaluation import Evaluation
from idealpoint.errors import InputError
from idealpoint.reports.style import styled
from idealpoint.reports.text.names import MODEL_NAMES
from idealpoint.reports.text.panels import heat_map, panel_grid


@styled
def plot_matrices(evaluation: Evaluation, target: str = "party") -> Figure:
    """Accuracy by training and test period, for `party`, `nominate` or their `difference`."""
    matrices = {
        model: cells for (model, kind), cells in evaluation.matrices.items() if kind == target
    }
    if not matrices:
        raise InputError(f"There are no matrices for {target!r}. They take two periods or more.")
    chance = 100 / len(evaluation.sample.parties)
    is_difference = target == "difference"
    scale = CenteredNorm(0, 30) if is_difference else CenteredNorm(chance, 100 - chance)
    height = min(2.8, 1.2 + 0.2 * len(evaluation.sample.corpus.periods))
    figure, panels = panel_grid(len(matrices), height, columns=2)
    for axes, (model, cells) in zip(panels, matrices.items(), strict=True):
        mesh = heat_map(axes, 100 * cells, "BrBG", scale)
        axes.set(title=MODEL_NAMES[model], xlabel="Tested on", ylabel="Trained on")
    label = "Points gained by way of DW-NOMINATE" if is_difference else "Accuracy (%)"
    bar = figure.colorbar(
        mesh,
        ax=panels,
        location="bottom",
        shrink=0.5,
        aspect=30,
        pad=0.02,
        fraction=0.05,
        label=label,
    )
    bar.ax.set_xlim(scale.vmin if is_difference else 0, scale.vmax)
    return figure
