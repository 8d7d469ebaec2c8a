"""`idealpoint shift`: who changed position between groups of votes."""

from typing import Annotated, Literal

from cyclopts import Parameter

from idealpoint.cli.fitting import Fitting
from idealpoint.cli.mode import Method, write_mode
from idealpoint.cli.reading import Grouping, Reading, print_account
from idealpoint.cli.results import (
    BlocFlags,
    ColorFlags,
    CompareDims,
    Comparing,
    EventFlags,
    fit_and_write,
)
from idealpoint.cli.running import Out, Sources

_MODEL = Parameter(
    group="Fitting",
    help="The break model tells a break from drift, a party's move and a stance on one bill. The "
    "bridge model is the paper's, and takes any difference for a change.",
)


def shift(
    votes: Sources,
    /,
    *,
    out: Out,
    grouping: Grouping = Grouping(),  # noqa: B008
    model: Annotated[Literal["both", "bridge", "break"], _MODEL] = "both",
    method: Method = "sample",
    fitting: Fitting = Fitting(),  # noqa: B008
    compare_dims: CompareDims = True,
    bloc: BlocFlags = (),
    color: ColorFlags = (),
    event: EventFlags = (),
    comparing: Comparing = Comparing(),  # noqa: B008
    reading: Reading = Reading(),  # noqa: B008
) -> int:
    """Find who changed position between groups of votes."""
    groups = grouping.keywords(required=True)
    if method == "mode":
        others = {"bloc": bloc, "event": event, "model break": model == "break"}
        return write_mode(votes, out, groups, fitting, reading, color, comparing, **others)
    print_account(read := reading.read(votes))
    models = fitting.models(read, model, **groups)
    return fit_and_write(
        models,
        fitting,
        out,
        compare_dims=compare_dims,
        bloc=bloc,
        color=color,
        comparing=comparing,
        event=event,
    )
