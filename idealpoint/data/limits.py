"""The sizes past which input is refused. Each is far above real use."""

from idealpoint.errors import ON_COMMAND_LINE, InputError

MAX_BYTES = 1_000_000_000
MAX_CELLS = 200_000_000
MAX_PAIRS_AT_THE_MODE = 700_000_000
MAX_LEGISLATORS = 20_000
MAX_MOTIONS = 200_000


def too_large(name: str, limit: int, unit: str) -> InputError:
    """The refusal of input past a limit."""
    return InputError(
        f"{name} holds more than {limit:,} {unit}, which is the limit. "
        "Give a part of it, such as one chamber or fewer years."
    )


def check_size(name: str, count: int, limit: int, unit: str) -> None:
    """Refuse `name` if it holds more than `limit` of `unit`."""
    if count > limit:
        raise too_large(name, limit, unit)


def check_chamber_size(name: str, legislators: int, motions: int, *, large: bool = False) -> None:
    """Refuse a vote matrix that is too large, before it is allocated."""
    check_size(name, legislators, MAX_LEGISLATORS, "legislators")
    check_size(name, motions, MAX_MOTIONS, "motions")
    pairs, unit = legislators * motions, "pairs of a legislator and a motion"
    if not large and MAX_CELLS < pairs <= MAX_PAIRS_AT_THE_MODE:
        how = "scale --method mode" if ON_COMMAND_LINE.get() else "large=True and scale_mode"
        raise InputError(f"{too_large(name, MAX_CELLS, unit)} Or fit the whole with {how}.")
    check_size(name, pairs, MAX_PAIRS_AT_THE_MODE if large else MAX_CELLS, unit)
