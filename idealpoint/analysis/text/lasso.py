"""Sapiro-Gheiler's lasso, with a penalty chosen in folds that keep persons apart."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import expit, log_expit, softmax
from sklearn.base import ClassifierMixin, RegressorMixin, is_classifier

from idealpoint.analysis.text.estimator import Floats, TermEstimator, inner_folds
from idealpoint.analysis.text.lasso_path import LassoFit, Standardised

_SHARES_OF_LARGEST_PENALTY = np.geomspace(1, 0.01, 20)
_WORSE_PENALTIES_TRIED = 2
_MOST_TERMS = 2000


class _Lasso(TermEstimator):
    def __init__(self, min_count: float | None = None, folds: int = 5, random_state: int = 0):
        self.min_count = min_count
        self.folds = folds
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, persons: ArrayLike | None = None) -> Self:
        """Learn from counts `X` and parties or scores `y`. `persons` says who each row is."""
        counts, target = self._training_data(X, y)
        logistic = is_classifier(self)
        fold = inner_folds(persons, target, logistic, self.folds, self.random_state)
        design = Standardised.of(counts)
        fits = [_cross_validated(design, y, fold, logistic) for y in self._responses(target)]
        self.penalty_ = np.array([penalty for penalty, _ in fits])
        self.coef_ = np.zeros((len(fits), self.n_features_in_))
        self.coef_[:, self.terms_] = [fit.slopes * design.scale for _, fit in fits]
        self.intercept_ = np.array([fit.intercept for _, fit in fits])
        return self

    def _responses(self, target: NDArray[Any]) -> list[Floats]:
        return [target.astype(np.float64)]

    def _linear(self, counts: sparse.csr_array) -> Floats:
        return np.asarray(counts @ self.coef_[:, self.terms_].T + self.intercept_)


def _cross_validated(
    design: Standardised, y: Floats, fold: NDArray[np.intp], logistic: bool
) -> tuple[float, LassoFit]:
    """Lower the penalty until the held-out loss has passed its least, then fit all rows."""
    whole = LassoFit(design, y, np.ones(len(y), bool), logistic)
    parts = [LassoFit(design, y, fold != number, logistic) for number in range(fold.max() + 1)]
    penalties = max(np.abs(whole.gradient).max(), 1e-12) * _SHARES_OF_LARGEST_PENALTY
    losses: list[float] = []
    for penalty in penalties:
        for part in parts:
            part.move_to(penalty)
        losses.append(sum(part.losses()[part.share == 0].sum() for part in parts))
        best = int(np.argmin(losses))
        # Early on, a loss can stay flat for a while before it falls.
        has_passed = len(losses) - max(best, len(penalties) // 4) > _WORSE_PENALTIES_TRIED
        if has_passed or np.count_nonzero(parts[0].slopes) > _MOST_TERMS:
            break
    for penalty in penalties[: best + 1]:
        whole.move_to(penalty)
    return penalties[best], whole


class LassoClassifier(ClassifierMixin, _Lasso):  # type: ignore[misc]
    """Logistic regression with a lasso penalty; one party against the rest if there are several.

    Attributes
    ----------
    coef_, intercept_
        In units of one use of a term, with a column for each column of `X`.
    penalty_
        The penalty chosen, on glmnet's scale.

    Examples
    --------
    >>> LassoClassifier().fit([[9, 1], [1, 9]] * 5, ["D", "R"] * 5).predict([[8, 2]]).tolist()
    ['D']
    """

    def _responses(self, target: NDArray[Any]) -> list[Floats]:
        parties = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        return [(target == party).astype(np.float64) for party in parties]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return each party's probability."""
        linear = self._linear(self._counts(X))
        if len(self.classes_) == 2:
            return np.asarray(expit(np.hstack([-linear, linear])))
        return np.asarray(softmax(log_expit(linear), axis=1))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return each row's most probable party."""
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])


class LassoRegressor(RegressorMixin, _Lasso):  # type: ignore[misc]
    """Least squares with a lasso penalty, fitted to all parties at once."""

    def predict(self, X: ArrayLike) -> Floats:
        """Return each row's score."""
        return self._linear(self._counts(X))[:, 0]
