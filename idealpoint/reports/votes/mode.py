"""What is said of a fit at the mode, and its report."""

import numpy as np
import pandas as pd

from idealpoint.analysis.draws import along
from idealpoint.inference.mode.approximation import Approximation
from idealpoint.reports import figures
from idealpoint.reports.page import Block, Chart, Page, Section, Verdict
from idealpoint.reports.votes.findings import is_simulated
from idealpoint.reports.votes.setup import data_section, model_section
from idealpoint.reports.votes.tables import shown

_MOST_ROWS, _SMALL_CHAMBER, _FAINT = 3000, 30, 0.5
_METHOD = (
    "Nothing was sampled. Variational EM gave each motion and each legislator a normal "
    "distribution, and the tables hold the modes of those. The priors are the model's, without its "
    "spikes at 0: every motion may discriminate and every period brings a step, so the priors on "
    "shares play no part."
)


def finding(fit: Approximation, positions: pd.DataFrame) -> str:
    """Who stands at the two ends."""
    table, grouped = along(positions, 1), len(fit.specification.groups) > 1
    ends = table.loc[[table["ideal_point"].idxmin(), table["ideal_point"].idxmax()]]
    left, right = (
        f"{end.label} at {end.ideal_point:.2f}" + f" in {end.group}" * grouped
        for end in ends.itertuples()
    )
    axis = "first dimension" if fit.specification.dims > 1 else "scale"
    return f"The {axis} runs from {left} to {right}."


def verdicts(fit: Approximation) -> list[Verdict]:
    """What a reader must know before using the numbers."""
    specification, caveat = fit.specification, "They leave out the uncertainty of the scale itself"
    if len(specification.records) < _SMALL_CHAMBER * len(specification.groups):
        caveat += ", and in so small a body they are too narrow"
    found = [
        Verdict("warning", "The intervals are approximate.", f"{caveat}. To publish, sample."),
    ]
    if len(specification.groups) > 1:
        why = "Every path moves a little in every period. To ask who changed, sample."
        found.append(Verdict("note", "There are no probabilities of change.", why))
    for dim in np.flatnonzero(
        fit.ideal_point.std(axis=0) < _FAINT * fit.ideal_point_sd.mean(axis=0)
    ):
        why = "Its positions differ far less than they are uncertain."
        found.append(Verdict("warning", f"The votes hardly show dimension {dim + 1}.", why))
    if not fit.converged:
        why = f"The positions still moved after {fit.iterations:,} iterations."
        found.insert(0, Verdict("bad", "Not converged.", f"{why} Try fewer dimensions, or sample."))
    if is_simulated(specification.votes):
        found.insert(0, Verdict("warning", "These votes are simulated.", "No member is real."))
    return found


def mode_page(fit: Approximation, positions: pd.DataFrame) -> Page:
    """The finding, the caveats, the positions, and what they rest on."""
    specification, alone = fit.specification, len(fit.specification.groups) == 1
    caption = "Ideal points with approximate 95% intervals." if alone else "Each career's path."
    blocks: list[Block] = [fit.scale]
    for dim in range(1, specification.dims + 1):
        blocks.append(Chart(figures.plot_mode(specification, positions, dim), caption, "Positions"))
    if len(positions) <= _MOST_ROWS:
        table = positions.filter(regex=r"^(group|(ideal_point|low|high)(_\d)?|rank|votes)$")
        table.insert(0, "label", positions["label"])
        table = table.sort_values("rank").drop(columns="group") if alone else table
        blocks.append(shown(table, "Every position, with an approximate 95% interval"))
    else:
        name = "legislators.csv" if alone else "positions.csv"
        blocks.append(f"The {len(positions):,} positions are too many to list here: see {name}.")
    sections = [
        Section("Positions", blocks),
        Section("The method", [f"{_METHOD} It took {fit.iterations:,} iterations."]),
        data_section(specification),
        model_section(specification),
    ]
    title, reword = "Approximate ideal points", specification.votes.reword
    return Page(title, finding(fit, positions), sections, verdicts(fit), reword)
