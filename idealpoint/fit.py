"""A fit as users meet it."""

from dataclasses import dataclass

from idealpoint.inference.posterior import Posterior


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Posterior):
    """The result of `BridgeModel.fit`."""
