"""The posterior's curvature in the frame, averaged over states that warm-up visits."""

from abc import ABC, abstractmethod
from collections import defaultdict
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from idealpoint.inference.moves.state import Vector
from idealpoint.inference.moves.sweep import call_native
from idealpoint.models.kernel.passes import Floats

if TYPE_CHECKING:
    from idealpoint.inference.compound.chain import Chain

_HYPER_STEP = 1e-4


class Curvature(ABC):
    """Running averages, read by name. A subclass adds those of the legislators.

    - ``motion``: motion by term by term, the votes' and the prior's.
    - ``motion_mean``: motion by term; ``position_mean``: axis by coordinate.
    - ``hyper``: each hyperparameter's own, and ``hyper_hyper`` with the others, under the prior.
    - ``hyper_motion``: hyperparameter (of those that are nudged alone) by motion by term.
    """

    def __init__(self, chain: "Chain") -> None:
        self._chain = chain
        self.votes = chain.state.votes  # as laid out while the averages were taken
        self._nudged = self._nudges()
        self._sums: dict[str, Any] = defaultdict(float)
        self._count = 0

    def __getitem__(self, name: str) -> NDArray[Any]:
        return np.asarray(self._sums[name] / self._count)

    def observe(self) -> None:
        """Add the chain's current state."""
        target, frame = self._chain.target, self._chain.state.frame
        # From a motion's intercept and discriminations to those in the frame.
        to_frame, slopes = np.eye(target.terms), target.slopes
        to_frame[0, slopes], to_frame[slopes, slopes] = frame.centre, frame.axes.T
        from_frame, motions = np.linalg.inv(to_frame), to_frame @ self._chain.current.values.motions
        terms = self._of_legislators(motions, from_frame)
        of_hypers = self._of_hypers(from_frame)
        terms |= of_hypers | {"hyper": of_hypers["hyper"] + terms.get("hyper", 0)}
        terms["motion"] += from_frame.T * self._of_motions_prior().T[:, None] @ from_frame
        terms["motion_mean"] = motions.T
        for name, value in terms.items():
            self._sums[name] += value
        self._count += 1

    @abstractmethod
    def _of_legislators(self, motions: Floats, from_frame: Floats) -> dict[str, NDArray[Any]]:
        """All that involves the legislators or the votes, given the `motions` in the frame."""

    @abstractmethod
    def _all_active(self) -> NDArray[np.int64]:
        """The indicators under which no coordinate of the legislators is idle."""

    def _nudges(self) -> list[NDArray[np.int64]]:
        """The sets of hyperparameters whose curvatures can be found at once."""
        return list(np.flatnonzero(self._chain.target.hyper_mask(frame=False))[:, None])

    def _prior_gradient(self, displacement: Floats | float = 0.0, indicators: Any = None) -> Vector:
        """At the current point, displaced; with `indicators`, also with no motion in the spike."""
        chain, current, proposal = self._chain, self._chain.current, self._chain.proposal
        proposal.values.flat[:] = current.values.flat + displacement
        proposal.relevant[:] = current.relevant if indicators is None else 1
        proposal.indicators[:] = current.indicators if indicators is None else indicators
        call_native(chain.state.votes.gradient_call)
        return chain.target.vector(np.nan_to_num(chain.gradient.flat, posinf=0, neginf=0))

    def _secant(
        self, direction: Vector, count: int, width: float, indicators: Any = None, origin: Any = 0.0
    ) -> float:
        """The prior's mean precision along a direction, over steps of half the values' spread."""
        step = direction.flat * width / 2
        indicators = self._all_active() if indicators is None else indicators
        fall = self._prior_gradient(origin - step, indicators).flat
        fall -= self._prior_gradient(origin + step, indicators).flat
        # A flat or heavy-tailed prior has little curvature, yet confines the values.
        return max(float(fall @ direction.flat) / (width * max(count, 1)), 0.1 / width**2)

    def _of_motions_prior(self) -> Floats:
        """Term by item."""
        target, current = self._chain.target, self._chain.current
        values, precisions = current.values.motions, np.ones((target.terms, target.motions))
        in_use = np.vstack([np.ones(target.motions, bool), current.relevant == 1])
        for (terms, items), _ in target.populations():
            width = spread(values[terms, items][in_use[terms, items]])
            for term in range(target.terms)[terms]:
                direction = target.vector()
                direction.motions[term, items] = 1
                precisions[term, items] = self._secant(direction, len(values[0, items]), width)
        return precisions

    def _of_hypers(self, from_frame: Floats) -> dict[str, Floats]:
        target, gradient = self._chain.target, self._prior_gradient()
        own, with_hypers = np.zeros(target.hypers), np.zeros((target.hypers,) * 2)
        alone = [index[0] for index in self._nudged if len(index) == 1]
        with_motions = np.zeros((len(alone), target.motions, target.terms))
        for index in self._nudged:
            nudge = target.vector()
            nudge.hypers[index] = _HYPER_STEP
            nudged = self._prior_gradient(nudge.flat)
            fall = target.vector((gradient.flat - nudged.flat) / _HYPER_STEP)
            own[index] = fall.hypers[index]
            if len(index) == 1:
                with_motions[alone.index(index[0])] = fall.motions.T @ from_frame
                with_hypers[index] = fall.hypers
        # Where a density has no curvature but in a kink, the gradient's square gives its scale.
        own = np.maximum(np.abs(own), np.minimum(gradient.hypers**2, 1))
        return {"hyper": own, "hyper_hyper": with_hypers, "hyper_motion": with_motions}


def bordered(inner: NDArray[Any], edge: NDArray[Any], corner: NDArray[Any]) -> NDArray[Any]:
    """Give a stack of symmetric matrices a last row and column: those of `abstention`."""
    return np.block([[inner, edge[:, :, None]], [edge[:, None], corner[:, None, None]]])


def spread(values: Floats) -> float:
    """A standard deviation that is never 0."""
    return float(values.std()) + 1e-3 if values.size > 2 else 1.0
