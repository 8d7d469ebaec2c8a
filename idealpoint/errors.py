"""The one error that means "mend your input", and how its message names an option."""

import shlex
from contextvars import ContextVar
from types import UnionType

ON_COMMAND_LINE = ContextVar("on_command_line", default=False)
# Keywords whose flag is not simply the same word.
_FLAGS = {
    "anchors": "anchor",
    "blocs": "bloc",
    "bridges": "bridge",
    "changers": "changer",
    "events": "event",
    "kinds": "kind",
    "pivots": "pivot",
}


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the mend.

    The command line prints the message alone and exits with status 2.
    """


def option(keyword: str, value: object = None) -> str:
    """An option as the user would type it: a keyword in Python, a flag on the command line.

    Examples
    --------
    >>> option("min_votes", 5), option("transpose", True), option("split")
    ('min_votes=5', 'transpose=True', 'split=')
    """
    if not ON_COMMAND_LINE.get():
        return f"{keyword}={'' if value is None else repr(value)}"
    flag = f"--{_FLAGS.get(keyword, keyword).replace('_', '-')}"
    if value is None or value is True:
        return flag
    text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return f"{flag} {shlex.quote(text)}"


def check_kind(name: str, value: object, kind: type | UnionType, wanted: str) -> None:
    """Refuse an argument that is not of this `kind`, and say what is `wanted`."""
    if not isinstance(value, kind):
        raise InputError(f"For {name}, give {wanted}, not this {type(value).__name__}.")
