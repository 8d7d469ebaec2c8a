"""Progress bars for terminals and notebooks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


@contextmanager
def progress_bar(
    description: str, total: float | None, *, show: bool = True
) -> Iterator[Callable[..., None]]:
    """Yield a function that advances a bar by its argument, or by one step.

    The bar is drawn on standard error, only for a terminal or a notebook, and goes when the
    block ends. With a `total` of None it pulses.

    Examples
    --------
    >>> with progress_bar("Counting", total=3) as advance:
    ...     advance()
    ...     advance(2)
    """
    console = Console(stderr=True)
    bars = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not (show and (console.is_terminal or console.is_jupyter)),
    )
    with bars:
        yield partial(bars.advance, bars.add_task(description, total=total))
