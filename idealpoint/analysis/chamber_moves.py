"""Moves of the whole chamber, which only repeated questions can show."""

import numpy as np
import pandas as pd

from idealpoint.analysis.draws import estimate, first_and_each, once_per_fit, record_positions
from idealpoint.errors import InputError, option
from idealpoint.inference.posterior import Posterior
from idealpoint.models.specification import Specification

_DRAWS = 2000


def is_pinned(specification: Specification) -> bool:
    """Whether any question was put in two groups."""
    shared = specification.groups.shared_questions(specification.votes)
    return bool(np.triu(shared, 1).any())


@once_per_fit
def chamber_table(posterior: Posterior) -> pd.DataFrame:
    """For each pair of groups that is compared, the mean move of the `members` who voted in both.

    `questions` is how many were put in both; for periods, on both sides of the boundary. Where
    there are none, the move rests on the priors alone.
    """
    specification = posterior.specification
    groups, votes, present = (
        specification.groups,
        specification.votes,
        specification.records.occupied,
    )
    if not is_pinned(specification):
        raise InputError(
            "A move of the whole chamber shows only in questions that were put in two groups. Name "
            f"them with {option('same_motions')}."
        )
    pairs = [pair for pair in groups.pairs if present[:, list(pair)].all(axis=1).any()]
    points, shared = record_positions(posterior, _DRAWS), groups.shared_questions(votes)
    spans = pd.Series(groups.of_motion).groupby(votes.question).agg(["min", "max"])
    rows, moves = [], np.empty((len(points), len(pairs), specification.dims))
    for at, (one, other) in enumerate(pairs):
        both = present[:, one] & present[:, other]
        before, after = specification.records.of[both][:, [one, other]].T
        moves[:, at] = (points[:, after] - points[:, before]).mean(axis=1)
        across = ((spans["min"] <= one) & (spans["max"] >= other)).sum()
        questions = across if groups.ordered else shared[one, other]
        rows.append((groups.labels[one], groups.labels[other], questions, both.sum()))
    move = estimate(moves)
    return pd.DataFrame(rows, columns=["from", "to", "questions", "members"]).assign(
        **first_and_each(shift=move.mean, low=move.low, high=move.high)
    )
