"""Independent jobs, on this machine's cores or on a Dask cluster."""

import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import joblib
from threadpoolctl import threadpool_limits

from idealpoint.errors import InputError
from idealpoint.progress import progress_bar

if TYPE_CHECKING:
    from distributed import Client

_CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    """Where jobs run.

    Attributes
    ----------
    cores
        How many of this machine's cores to use; all of them by default.
    scheduler
        The address of a Dask scheduler, or a connected client, to use in their place.
    progress
        Whether to draw a progress bar.
    """

    cores: int | None = None
    scheduler: "str | Client | None" = None
    progress: bool = True

    def __post_init__(self) -> None:
        if self.cores is not None and self.cores < 1:
            raise InputError(f"The number of cores must be 1 or more, not {self.cores}.")


ALL_CORES = Workers()


@dataclass(frozen=True)
class Outcome[Result]:
    """How the job for `items[index]` ended: with a value or with an error."""

    index: int
    value: Result | None = None
    error: BaseException | None = None

    def result(self) -> Result:
        """Return the job's value, or raise its error."""
        if self.error is not None:
            raise self.error
        return cast(Result, self.value)


def run_all[Item, Result](
    function: Callable[[Item], Result],
    items: Iterable[Item],
    description: str,
    workers: Workers = ALL_CORES,
) -> list[Result]:
    """Return `function(item)` for each item, in order. The first error stops the rest.

    Bind data that all jobs share with `functools.partial`, and give each item its own seed.

    Examples
    --------
    >>> run_all(abs, [-1, 2, -3], "Taking sizes", Workers(cores=1))
    [1, 2, 3]
    """
    with closing(as_finished(function, items, description, workers)) as outcomes:
        results = {outcome.index: outcome.result() for outcome in outcomes}
    return [results[index] for index in range(len(results))]


def as_finished[Item, Result](
    function: Callable[[Item], Result],
    items: Iterable[Item],
    description: str,
    workers: Workers = ALL_CORES,
) -> Generator[Outcome[Result]]:
    """Yield each job's outcome as it ends, so that it can be saved. Errors stop nothing.

    Examples
    --------
    >>> outcomes = as_finished(int, ["7", "seven"], "Parsing", Workers(cores=1))
    >>> [(outcome.index, outcome.value, outcome.error is None) for outcome in outcomes]
    [(0, 7, True), (1, None, False)]
    """
    jobs = list(items)
    run = _run_locally if workers.scheduler is None else _run_on_cluster
    with (
        progress_bar(description, len(jobs), show=workers.progress) as advance,
        closing(run(_Job(function), jobs, workers)) as outcomes,
    ):
        for outcome in outcomes:
            advance()
            yield outcome


@dataclass(frozen=True)
class _Job[Item, Result]:
    function: Callable[[Item], Result]

    def run(self, index: int, item: Item) -> Outcome[Result]:
        # BLAS sums in another order on more threads, so results would vary with the machine.
        try:
            with threadpool_limits(1):
                return Outcome(index, self.function(item))
        except Exception as error:
            return Outcome(index, error=error)


def _run_locally[Item, Result](
    job: _Job[Item, Result], items: Sequence[Item], workers: Workers
) -> Generator[Outcome[Result]]:
    cores = max(1, min(workers.cores or joblib.cpu_count(), len(items)))
    pool = joblib.Parallel(cores, return_as="generator_unordered", batch_size=1)
    outcomes = pool(joblib.delayed(job.run)(index, item) for index, item in enumerate(items))
    try:
        for outcome in outcomes:  # noqa: UP028 (`yield from` would close it outside the filter)
            yield outcome
    finally:
        # Stopping early is deliberate, and joblib's advice about it would only mislead.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            outcomes.close()


def _run_on_cluster[Item, Result](
    job: _Job[Item, Result], items: Sequence[Item], workers: Workers
) -> Generator[Outcome[Result]]:
    with _connected(workers.scheduler) as client:
        from distributed import as_completed

        # Shared data travels once, as a task: scattered data would be lost with its worker.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            shared = client.submit(_unchanged, job, pure=False)
        indices = {
            client.submit(_Job.run, shared, index, item, pure=False): index
            for index, item in enumerate(items)
        }
        try:
            for future in as_completed(list(indices), loop=client.loop):
                yield _collect(future, indices.pop(future))
                future.release()
        finally:
            client.cancel(list(indices))


def _unchanged[Value](value: Value) -> Value:
    return value


def _collect(future: Any, index: int) -> Outcome[Any]:
    try:
        return cast(Outcome[Any], future.result())
    except Exception as error:  # The cluster's own failures, such as a job that kills workers.
        return Outcome(index, error=error)


@contextmanager
def _connected(scheduler: "str | Client | None") -> Iterator[Any]:
    if not isinstance(scheduler, str):
        yield scheduler
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            "A cluster needs Dask. Install it with: pip install 'idealpoint[dask]'"
        ) from error
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {scheduler}. Give the address that `dask scheduler` "
            "printed, or none to use this machine's cores."
        ) from error
    with client:
        yield client
