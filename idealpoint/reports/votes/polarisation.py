"""The section on polarisation."""

import pandas as pd

from idealpoint.analysis.draws import is_break_model
from idealpoint.analysis.polarisation import SEPARATION, Blocs, bloc_of_each, polarisation_table
from idealpoint.inference.posterior import Posterior
from idealpoint.reports import figures
from idealpoint.reports.page import Block, Chart, Details, Section
from idealpoint.reports.votes.tables import shown
from idealpoint.wording import listing


def polarisation_section(posterior: Posterior, blocs: Blocs | None = None) -> Section:
    """How far apart the parties or blocs stand, and the shape of the chamber."""
    groups, table = posterior.specification.groups, polarisation_table(posterior, blocs)
    table = table.rename(columns={"low": "value_low", "high": "value_high"})
    overall = table[table["measure"] == SEPARATION].dropna(subset="value")
    pairs = table[table["measure"].str.startswith(f"{SEPARATION} of")]
    blocks: list[Block] = ["Polarisation needs two parties with a few members."]
    if len(overall):
        blocks = [_what_is_measured(posterior, blocs)]
        hidden, caption = "group", ""
        if len(groups) > 1:
            chart = figures.plot_polarisation(posterior, blocs)
            blocks += [
                _changes(overall, sees_parties=is_break_model(posterior.specification)),
                Chart(chart, "With 95% intervals.", "Separation by group"),
            ]
            hidden = "compared_with"
            caption = (
                f"A change is from the {'previous period' if groups.ordered else 'first kind'}"
            )
        blocks.append(shown(overall, caption, without=hidden))
        if len(pairs):
            blocks.append(Details("The largest, pair by pair", [shown(pairs, "", without=hidden)]))
    if len(groups) <= 2:
        caption = "Kernel densities of the mean ideal points."
        if len(groups) == 2:
            caption += " Narrower peaks can mean parties that drew together or that moved apart."
        chart = figures.plot_densities(posterior)
        blocks.append(Chart(chart, caption, "The distribution of ideal points"))
    return Section("Polarisation", blocks)


def _what_is_measured(posterior: Posterior, blocs: Blocs | None) -> str:
    votes = posterior.specification.votes
    sides, kind = bloc_of_each(votes, blocs), "blocs" if blocs else "parties"
    parties = votes.legislators["party"][sides != ""].groupby(sides).unique()
    names = [f"{side} ({', '.join(own)})" if blocs else side for side, own in parties.items()]
    left_out = f" Legislators in none, and left out: {n:,}." if (n := (sides == "").sum()) else ""
    return (
        f"Separation is the distance between {kind} in units of the spread within them, so it does "
        f"not depend on the scale. The {kind} are: {listing(names, 20)}.{left_out}"
    )


def _changes(overall: pd.DataFrame, *, sees_parties: bool) -> str:
    if sees_parties:
        rows = overall[(overall["change_low"] > 0) | (overall["change_high"] < 0)]
        clear = listing(f"{row.group}, by {row.change:+.2f}" for row in rows.itertuples())
        found = f"It clearly changes in: {clear}." if clear else "It shows no clear change."
        return (
            f"{found} It counts the parties' own moves, and also reflects who enters and leaves. "
            "Where a party's members all drew closer together, some of that passes for distance."
        )
    return (
        "The bridge model cannot say whether the parties moved apart. It holds most legislators "
        "still, and takes stances on a few bills for spread within a party, so even the sign of a "
        "change below can be wrong. The break model, which shift fits by default, allows for both."
    )
