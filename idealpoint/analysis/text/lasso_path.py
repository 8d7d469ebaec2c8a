"""The lasso along falling penalties, by scikit-learn's coordinate descent.

As in glmnet, terms are standardised, each fit starts from the last, and logistic loss is met by
a sequence of weighted least squares. The solver only ever sees the few terms that can matter.
"""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit, logit
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso

from idealpoint.analysis.text.estimator import Floats, Matrix, compact, moments

# A fit is done when no slope misses its optimality condition by this share of the penalty.
_TOLERANCE = 0.05
_MOST_STEPS, _MOST_HALVINGS = 30, 10
_NEW_TERMS_A_STEP = 100
_SMALLEST_WEIGHT = 1e-4


@dataclass(frozen=True, eq=False)
class Standardised:
    """Counts that act as if each column had mean 0 and variance 1, without being filled in."""

    counts: Matrix
    mean: Floats
    scale: Floats

    @classmethod
    def of(cls, counts: sparse.csr_array) -> Self:
        """Standardise counts; a constant column becomes zero."""
        mean, variance = moments(counts)
        scale = np.divide(1, np.sqrt(variance), out=np.zeros_like(mean), where=variance > 0)
        stored = compact(counts)
        return cls(stored if isinstance(stored, np.ndarray) else counts.tocsc(), mean, scale)

    def columns(self, terms: NDArray[np.intp]) -> Matrix:
        """Return some columns scaled but not centred, which the intercept makes up for."""
        scaled = self.counts[:, terms] * self.scale[terms]
        return scaled if isinstance(scaled, np.ndarray) else scaled.tocsc()

    def products(self, vector: Floats) -> Floats:
        """Return each column's inner product with a vector."""
        raw = self.counts.T @ vector.astype(np.float32)
        return np.asarray((raw - self.mean * vector.sum()) * self.scale)


class LassoFit:
    """A lasso on the rows marked in `used`, which moves from one penalty to the next."""

    def __init__(self, design: Standardised, y: Floats, used: NDArray[np.bool_], logistic: bool):
        self.design, self.y, self.logistic = design, y, logistic
        self.share = used / used.sum()
        mean = self.share @ y
        self.intercept = float(logit(np.clip(mean, 1e-6, 1 - 1e-6)) if logistic else mean)
        self.slopes = np.zeros(len(design.mean))
        self.linear = np.full(len(y), self.intercept)
        self.gradient = design.products(self.share * (y - self._expected()))

    def losses(self) -> Floats:
        """Each row's loss, whether or not it is used."""
        if self.logistic:
            return np.asarray(np.logaddexp(0, self.linear) - self.y * self.linear)
        return np.asarray((self.y - self.linear) ** 2 / 2)

    def move_to(self, penalty: float) -> None:
        """Minimise the mean loss plus `penalty` times the sum of the slopes' sizes."""
        for _ in range(_MOST_STEPS):
            active = self.slopes != 0
            excess = np.abs(self.gradient - penalty * np.sign(self.slopes)) - penalty * ~active
            if excess.max() <= _TOLERANCE * penalty:
                return
            waiting = np.flatnonzero(~active & (excess > -0.1 * penalty))
            room = max(_NEW_TERMS_A_STEP, active.sum() // 2)
            keenest = waiting[np.argsort(-excess[waiting])[:room]]
            self._step(np.concatenate([np.flatnonzero(active), keenest]), penalty)
            self.gradient = self.design.products(self.share * (self.y - self._expected()))

    def _expected(self) -> Floats:
        return np.asarray(expit(self.linear)) if self.logistic else self.linear

    def _step(self, terms: NDArray[np.intp], penalty: float) -> None:
        """Take a Newton step in some terms, and halve it until the objective falls."""
        columns, before = self.design.columns(terms), self._objective(penalty)
        start = np.append(self.slopes[terms], self.intercept)
        step = self._least_squares(columns, start[:-1], penalty) - start
        for halving in range(_MOST_HALVINGS):
            point = start + step / 2**halving
            self.slopes[terms], self.intercept = point[:-1], point[-1]
            self.linear = columns @ point[:-1] + point[-1]
            if self._objective(penalty) <= before:
                return

    def _objective(self, penalty: float) -> float:
        return float(self.share @ self.losses() + penalty * np.abs(self.slopes).sum())

    def _least_squares(self, columns: Matrix, slopes: Floats, penalty: float) -> Floats:
        """The slopes and intercept that minimise the loss's quadratic approximation."""
        expected = self._expected()
        curvature = np.maximum(expected * (1 - expected), _SMALLEST_WEIGHT) if self.logistic else 1
        response = self.linear + (self.y - expected) / curvature
        weights = self.share * curvature
        # The solver rescales the weights to sum to 1, so the penalty must follow.
        solver = Lasso(penalty / weights.sum(), warm_start=True, tol=1e-3, max_iter=200)
        solver.precompute, solver.coef_ = isinstance(columns, np.ndarray), slopes.copy()
        with (
            warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
            config_context(skip_parameter_validation=True, assume_finite=True),
        ):
            solver.fit(columns, response, sample_weight=weights)
        return np.append(solver.coef_, solver.intercept_)
