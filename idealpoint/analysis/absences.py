"""Strategic absence: the motions that one side avoided, and whose position that changes."""

import numpy as np
import pandas as pd

from idealpoint.analysis.draws import (
    by_dimension,
    estimate,
    longest_first,
    members,
    once_per_fit,
    pooled,
    record_means,
)
from idealpoint.analysis.motions import describe_motions
from idealpoint.analysis.prediction import Parameters, blocks
from idealpoint.data.votes import ABSENT, MISSING, NAY, YEA
from idealpoint.errors import InputError, option
from idealpoint.inference.posterior import Posterior

_DRAWS, _NUDGE = 40, 0.01


@once_per_fit
def avoidance_table(posterior: Posterior) -> pd.DataFrame:
    """One row for each motion, by id, the most clearly avoided first.

    `avoidance` is the absence's discrimination: above 0, the right stayed away more than the left,
    beyond each legislator's usual rate. `p_avoided` is the probability of its likelier sign, in the
    dimension where that is highest, and `avoided_by` names the side if the interval excludes 0.
    """
    _require_absences(posterior)
    slopes = pooled(posterior, "absence_discrimination")
    found, signs = estimate(slopes), np.stack([slopes < 0, slopes > 0], axis=-1).mean(axis=0)
    ends = [
        f"{end} end of dimension {dim + 1}" if dim else side
        for dim in range(slopes.shape[-1])
        for end, side in (("low", "left"), ("high", "right"))
    ]
    signs, is_clear = signs.reshape(len(signs), -1), (found.low * found.high > 0).any(axis=1)
    table = describe_motions(posterior.specification).assign(
        avoided_by=np.where(is_clear, np.array(ends)[signs.argmax(axis=1)], ""),
        p_avoided=signs.max(axis=1),
        **by_dimension(**found.columns("avoidance")),
    )
    return longest_first(table, "avoidance").sort_values(
        "p_avoided", ascending=False, kind="stable"
    )


@once_per_fit
def absence_shift_table(posterior: Posterior) -> pd.DataFrame:
    """One row for each legislator, by id, the furthest moved first.

    `shift` is how far counting who stayed away moves their position, all groups together. It is one
    Newton step, with the motions and the other legislators held where they are.
    """
    _require_absences(posterior)
    specification, drawn = posterior.specification, Parameters.drawn(posterior, _DRAWS)
    likelihood, matrix = specification.likelihood, specification.votes.matrix
    chamber = record_means(posterior)
    precision = np.linalg.pinv(np.atleast_2d(np.cov(chamber.T)))
    information = np.tile(precision, (len(matrix), 1, 1))
    pull = np.zeros(information.shape[:2])
    for block in blocks(specification, len(drawn)):
        (predictor, width, absence), away = drawn.predictors(block), block.votes == ABSENT
        assert absence is not None
        side, asked = np.where(away, YEA, NAY), block.votes != MISSING
        below, above = (likelihood.probability(side, absence + h) for h in (-_NUDGE, _NUDGE))
        score = np.log(above / below) / (2 * _NUDGE) * asked
        slopes = drawn.others["absence_discrimination"][:, block.columns]
        pull[block.rows] += (score @ slopes).mean(axis=0)
        weight = likelihood.information(predictor, width) * (asked & ~away)
        slopes = drawn.discrimination[:, block.columns]
        products = (slopes[..., None] * slopes[:, :, None]).reshape(*slopes.shape[:2], -1)
        information[block.rows] += (weight @ products).mean(axis=0).reshape(-1, *precision.shape)
    shift = np.linalg.solve(information, pull[..., None])[..., 0]
    counts = {"votes": specification.votes.voted.sum(axis=1), "absences": (matrix == ABSENT).sum(1)}
    return longest_first(members(posterior).assign(**counts, **by_dimension(shift=shift)), "shift")


def _require_absences(posterior: Posterior) -> None:
    if not posterior.specification.items.has_absences:
        raise InputError(f"This needs a fit with {option('absence', 'strategic')}.")
