"""`idealpoint scale`: one position for each legislator."""

from idealpoint.cli.fitting import Fitting
from idealpoint.cli.mode import Method, write_mode
from idealpoint.cli.reading import Grouping, Reading, print_account
from idealpoint.cli.results import BlocFlags, ColorFlags, CompareDims, Comparing, fit_and_write
from idealpoint.cli.running import Out, Sources
from idealpoint.errors import InputError


def scale(
    votes: Sources,
    /,
    *,
    out: Out,
    grouping: Grouping = Grouping(),  # noqa: B008
    method: Method = "sample",
    fitting: Fitting = Fitting(),  # noqa: B008
    compare_dims: CompareDims = True,
    bloc: BlocFlags = (),
    comparing: Comparing = Comparing(),  # noqa: B008
    color: ColorFlags = (),
    reading: Reading = Reading(),  # noqa: B008
) -> int:
    """Estimate one position for each legislator; with --method mode, also a path over periods."""
    groups = grouping.keywords()
    if method == "mode":
        return write_mode(votes, out, groups, fitting, reading, color, comparing, bloc=bloc)
    if groups:
        raise InputError(
            f"scale takes --{next(iter(groups))} only with --method mode. To sample positions in "
            "several groups of votes, run idealpoint shift."
        )
    read = reading.read(votes)
    print_account(read)
    models = fitting.models(read, "bridge")
    return fit_and_write(
        models, fitting, out, compare_dims=compare_dims, bloc=bloc, color=color, comparing=comparing
    )
