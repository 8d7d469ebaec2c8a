"""The roll calls that drive a legislator's change."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize

from idealpoint.analysis.changes import comparison_table, most_probable_first
from idealpoint.analysis.draws import Floats, pooled, posterior_mean
from idealpoint.analysis.motions import describe_motions
from idealpoint.analysis.prediction import Parameters
from idealpoint.data.votes import ABSTAINED, NAY, YEA
from idealpoint.errors import InputError
from idealpoint.inference.posterior import Posterior
from idealpoint.wording import listing

_WORDS = {YEA: "yea", NAY: "nay", ABSTAINED: "abstain"}


def driver_tables(
    posterior: Posterior, legislators: Sequence[str | int], between: Sequence[str] | None = None
) -> list[pd.DataFrame]:
    """For each legislator, their votes on both sides of a change, the most telling first.

    With the motions at their posterior means, the legislator is given the best position on each
    side, and then the best single one. `p_if_changed` and `p_if_unchanged` are the probabilities of
    the vote as cast, and `evidence` the log of their ratio: roughly what the log-likelihood ratio
    for a change would lose without that vote.

    `between` names the two groups; by default they are those of the most probable change. Each side
    takes in the other groups that probably share its position. In a break fit the party's path and
    the stances are held at their means too.
    """
    votes, means = posterior.specification.votes, Parameters.mean(posterior)
    places = posterior_mean(posterior, "ideal_point")
    return [_drivers(posterior, means, places, votes.find(each), between) for each in legislators]


def _drivers(
    posterior: Posterior,
    means: Parameters,
    ideal_points: Floats,
    row: int,
    between: Sequence[str] | None,
) -> pd.DataFrame:
    specification = posterior.specification
    cast, slopes = specification.votes.matrix[row], means.discrimination[0].astype(float)
    chamber = ideal_points[specification.records.occupied]
    centre, precision = chamber.mean(axis=0), np.linalg.pinv(np.atleast_2d(np.cov(chamber.T)))
    intercepts = means.intercept[0] + (slopes * _offsets(posterior, means, row)).sum(axis=1)

    def probabilities(own: NDArray[np.bool_]) -> Floats:
        """Of these votes, at the position that they and the chamber's spread make most likely."""
        width = None if (widths := means.width(own)) is None else widths[0]

        def chance(position: Floats) -> Floats:
            predictor = intercepts[own] + slopes[own] @ position
            return specification.likelihood.probability(cast[own], predictor, width)

        def loss(position: Floats) -> float:
            surprise = -np.log(chance(position)).sum()
            return float(surprise + (position - centre) @ precision @ (position - centre) / 2)

        start = np.nanmean(ideal_points[row], axis=0)
        return chance(minimize(loss, start).x)

    sides = (
        _sides(posterior, row, between)[:, specification.groups.of_motion]
        & specification.votes.voted[row]
    )
    used, apart = sides.any(axis=0), np.ones(len(cast))
    for side in sides:
        apart[side] = probabilities(side)
    together = probabilities(used)
    table = describe_motions(specification)[used].assign(
        vote=[_WORDS[answer] for answer in cast[used]],
        p_if_changed=apart[used],
        p_if_unchanged=together,
        evidence=np.log(apart[used] / together),
    )
    return table.sort_values("evidence", ascending=False, kind="stable")


def _offsets(posterior: Posterior, means: Parameters, row: int) -> Floats:
    """By motion and dimension: what a break fit puts down to the party and to stances."""
    offsets, paths = np.zeros(means.discrimination.shape[1:]), means.paths
    if paths is None or means.stance is None:
        return offsets
    holder, bill = paths.stances
    by_bill = np.zeros((len(paths.bills), offsets.shape[1]))
    by_bill[bill[holder == row]] = means.stance[0, holder == row]
    if (party := paths.party_of[row]) >= 0:
        offsets += pooled(posterior, "party_path")[:, party].mean(axis=0)[paths.stretches.of_motion]
    return offsets + by_bill[paths.bills.of_motion]


def _sides(posterior: Posterior, row: int, between: Sequence[str] | None) -> NDArray[np.bool_]:
    """Two masks of groups."""
    pair = _pair(posterior, row, between)
    positions = np.concatenate(posterior.draws["ideal_point"][:, :, row].values)
    shared = (positions[:, pair, None] == positions[:, None]).all(axis=-1)
    given_change = shared[~shared[:, 0, pair[1]]]
    sides: NDArray[np.bool_] = 2 * given_change.sum(axis=0) > len(given_change)
    sides[[0, 1], pair] = True
    return sides


def _pair(posterior: Posterior, row: int, between: Sequence[str] | None) -> list[int]:
    votes, labels = posterior.specification.votes, posterior.specification.groups.labels
    comparisons = comparison_table(posterior)
    own = comparisons[comparisons["id"] == votes.legislators.index[row]]
    if own.empty:
        raise InputError(f"{votes.labels[row]} voted in only one group, so there is no change.")
    ranked = most_probable_first(own)
    pairs = list(zip(ranked["from"], ranked["to"], strict=True))
    wanted = [pair for pair in pairs if between is None or set(pair) == set(map(str, between))]
    if not wanted:
        raise InputError(f"{votes.labels[row]} can be compared between {listing(pairs)}.")
    return [labels.index(label) for label in wanted[0]]
