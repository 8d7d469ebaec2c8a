"""The container that every vote reader ends in."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from idealpoint.data.provenance import Provenance
from idealpoint.errors import InputError

YEA, NAY, MISSING = 1, -1, 0


@dataclass(frozen=True, eq=False, repr=False)
class Votes:
    """Roll-call votes of one chamber.

    Attributes
    ----------
    matrix
        Legislators by motions: 1 for yea, -1 for nay, 0 for no vote.
    legislators
        Indexed by a unique text `id`, with `name`, `party` (empty text where unknown; `Democrat`,
        `Republican` and `Independent` for those) and any other attributes.
    motions
        Indexed by a unique text `motion`, with `date` where known and any other attributes.
    provenance
        How the source was understood and what was left out.
    """

    matrix: NDArray[np.int8]
    legislators: pd.DataFrame
    motions: pd.DataFrame
    provenance: Provenance = field(default_factory=Provenance)

    def __post_init__(self) -> None:
        if self.matrix.shape != (len(self.legislators), len(self.motions)):
            raise InputError(
                "The vote matrix needs one row per legislator and a column per motion."
            )
        if self.matrix.dtype != np.int8 or not np.isin(self.matrix, (YEA, NAY, MISSING)).all():
            raise InputError("The vote matrix must be int8: 1 for yea, -1 for nay, 0 for no vote.")
        if not (self.legislators.index.is_unique and self.motions.index.is_unique):
            raise InputError("Legislators and motions need unique ids.")
