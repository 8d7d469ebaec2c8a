"""`idealpoint breaks`: who broke with their past, and when."""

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
from idealpoint.errors import InputError


def breaks(
    votes: Sources,
    /,
    *,
    out: Out,
    grouping: Grouping = Grouping(),  # noqa: B008
    method: Method = "sample",
    fitting: Fitting = Fitting(),  # noqa: B008
    compare_dims: CompareDims = True,
    bloc: BlocFlags = (),
    color: ColorFlags = (),
    event: EventFlags = (),
    comparing: Comparing = Comparing(),  # noqa: B008
    reading: Reading = Reading(),  # noqa: B008
) -> int:
    """Find who broke with their past, and when, with no date given."""
    if method == "mode":
        if not (groups := grouping.keywords()):
            raise InputError(
                "--method mode finds no breaks. For paths alone, give periods, as in --every year."
            )
        others = {"bloc": bloc, "event": event}
        return write_mode(votes, out, groups, fitting, reading, color, comparing, **others)
    print_account(read := reading.read(votes))
    models = fitting.models(read, "break", **grouping.keywords())
    return fit_and_write(
        models,
        fitting,
        out,
        compare_dims=compare_dims,
        bloc=bloc,
        comparing=comparing,
        color=color,
        event=event,
        any_time=True,
    )
