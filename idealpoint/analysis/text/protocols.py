"""The four ways of parting training rows from test rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from idealpoint.analysis.text.folds import person_folds
from idealpoint.analysis.text.sample import Rows

PROTOCOLS = ("rows", "person", "transfer", "forward")
ALL, ALL_PERIODS = "all", -1


@dataclass(frozen=True, eq=False)
class Split:
    """The rows to `train` on and to `test`, and the number of the one training `period`, if any."""

    protocol: str
    train: NDArray[np.intp]
    test: NDArray[np.intp]
    period: int = ALL_PERIODS


def splits(rows: Rows, folds: int, seed: int) -> Iterator[Split]:
    """Yield every split of every protocol, the largest first. No row is on both sides of one."""
    every = np.arange(len(rows.party))
    periods = range(rows.period.max() + 1)

    def folded(
        among: NDArray[np.intp], unit: NDArray[np.intp]
    ) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        fold = person_folds(unit[among], rows.party[among], folds=folds, seed=seed)
        return ((among[fold != number], among[fold == number]) for number in np.unique(fold))

    for protocol, unit in (("person", rows.person), ("rows", every)):
        for train, test in folded(every, unit):
            yield Split(protocol, train, test)
    if len(periods) == 1:
        return
    for period in reversed(periods[1:]):
        yield Split("forward", every[rows.period < period], every[rows.period == period])
    for period in periods:
        inside = every[rows.period == period]
        yield Split("transfer", inside, every[rows.period != period], period)
        for train, test in folded(inside, rows.person):
            yield Split("transfer", train, test, period)
