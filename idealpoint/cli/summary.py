"""A fit in the terminal."""

from rich import box
from rich.table import Table

from idealpoint.analysis.dimensions import stored_check
from idealpoint.cli.terminal import console, errors
from idealpoint.inference.posterior import Posterior
from idealpoint.reports.votes.findings import (
    MEND,
    RELATIVE,
    describe_scale,
    finding,
    leading_rows,
    untested,
)

_ROWS = 20
_TEXT = ("Legislator", "Evidence", "Likeliest")


def print_fit(posterior: Posterior) -> None:
    """Print the finding, the head of the main table, and the verdict on the chains."""
    groups, rows = posterior.specification.groups, leading_rows(posterior, _ROWS)
    console.print(f"\n{finding(posterior)}\n")
    if len(rows):
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
        for heading in rows:
            table.add_column(
                heading, justify="left" if heading in _TEXT else "right", overflow="fold"
            )
        for row in rows.itertuples(index=False):
            table.add_row(*row)
        console.print(table, "")
    notes = [describe_scale(posterior)]
    if len(groups) > 1:
        notes = [*untested(posterior), *notes, f"Shifts are given a change. {RELATIVE}"]
    if len(groups) > 1 and groups.ordered:
        notes.append("To see whether the date matters, run idealpoint placebo.")
    if check := stored_check(posterior):
        notes.append(str(check))
    console.print("\n".join(notes))
    seed = f"Seed {posterior.draws.attrs['seed']}."
    if posterior.convergence.converged:
        console.print(f"{posterior.convergence} {seed}")
    else:
        problems = (f"  {problem}" for problem in posterior.convergence.problems())
        errors.print(f"Not converged. {MEND} {seed}", *problems, sep="\n")
