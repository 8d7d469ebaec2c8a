"""Folds that keep each person on one side."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from idealpoint.analysis.text.arguments import check_whole
from idealpoint.errors import InputError


def person_folds(
    persons: ArrayLike, parties: ArrayLike | None = None, *, folds: int = 10, seed: int = 0
) -> NDArray[np.intp]:
    """Give each row a fold, numbered from 0, so that all of a person's rows share one.

    Each party's persons are dealt out in turn, so folds mirror the chamber. With fewer persons
    than folds, each is a fold. The result does not depend on the order of the rows.

    Examples
    --------
    >>> fold = person_folds(["Ann", "Bo", "Ann", "Cy"], folds=3)
    >>> bool(fold[0] == fold[2]), len(set(fold))
    (True, 3)

    `sklearn.model_selection.PredefinedSplit(fold)` serves as `cv` in scikit-learn.
    """
    check_whole("folds", folds, 1)
    if pd.isna(np.asarray(persons)).any():
        raise InputError("Every row needs a person, and some have none.")
    if parties is not None and np.shape(parties) != np.shape(persons):
        raise InputError("Give as many parties as persons: one of each for every row.")
    distinct, person = np.unique(np.asarray(persons), return_inverse=True)
    stratum = np.zeros(len(distinct), np.intp)
    if parties is not None:
        np.maximum.at(stratum, person, np.unique(np.asarray(parties), return_inverse=True)[1])
    order = np.lexsort((np.random.default_rng(seed).permutation(len(distinct)), stratum))
    return (np.argsort(order) % folds)[person]
