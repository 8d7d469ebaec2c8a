"""The one error that means "mend your input"."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the mend.

    The command line prints the message alone and exits with status 2.
    """
