"""`--method mode`, which `scale`, `shift` and `breaks` share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from idealpoint.cli.fitting import NOT_CONVERGED, Fitting
from idealpoint.cli.reading import Reading, print_account
from idealpoint.cli.results import Comparing, named_colors
from idealpoint.cli.terminal import console

Method = Annotated[
    Literal["sample", "mode"],
    Parameter(
        group="Fitting",
        help="With `mode`, positions or paths come in a moment and for larger data, with "
        "approximate intervals and no probabilities of change.",
    ),
]
_FOR_SAMPLING = ("absence", "bridge", "changer", "explain", "chains", "draws")


def write_mode(
    sources: Sequence[str],
    out: Path,
    groups: dict[str, Any],
    fitting: Fitting,
    reading: Reading,
    color: Sequence[str],
    comparing: Comparing,
    **others: object,
) -> int:
    """Return the exit status. `others` are further flags that only a sampled fit can follow."""
    from idealpoint.api.mode import FILES, not_at_the_mode, scale_mode
    from idealpoint.progress import progress_bar
    from idealpoint.reports.look import party_colors
    from idealpoint.reports.votes.output import check_folder

    given = {name: getattr(fitting, name) != getattr(Fitting, name) for name in _FOR_SAMPLING}
    flags = {**given, **vars(comparing), **others, "by": groups.get("by")}
    flags["change-prior independent"] = fitting.change_prior == "independent"
    if unwanted := [name for name, value in flags.items() if value]:
        raise not_at_the_mode(f"--{unwanted[0]}")
    print_account(votes := reading.read(sources, large=True))
    colors = named_colors(color, votes)
    check_folder(votes, out, FILES)
    with progress_bar("Finding the mode", None):
        fit = scale_mode(
            votes,
            **groups,
            link=fitting.link,
            abstentions=fitting.abstentions,
            dims=1 if fitting.dims is None else fitting.dims,
            priors=fitting.priors,
            anchors=fitting.anchors(),
            right=fitting.right,
        )
    with progress_bar("Writing the results", None), party_colors(colors):
        fit.write(out)
    console.print(f"\n{fit}\n", soft_wrap=True)
    console.print(f"Wrote {out / FILES[0]}, and beside it {', '.join(FILES[1:])}.", soft_wrap=True)
    return 0 if fit.converged else NOT_CONVERGED
