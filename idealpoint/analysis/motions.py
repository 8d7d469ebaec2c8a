"""What each motion says about the policy space: its discrimination and its cut point."""

from functools import partial

import numpy as np
import pandas as pd

from idealpoint.analysis.draws import (
    Floats,
    by_dimension,
    estimate,
    estimate_in_parts,
    is_break_model,
    once_per_fit,
    pooled,
)
from idealpoint.data.tables.cells import cell_text
from idealpoint.data.votes import ABSENT, ABSTAINED, NAY, YEA, Votes
from idealpoint.errors import InputError
from idealpoint.inference.posterior import Posterior
from idealpoint.models.specification import Specification
from idealpoint.wording import listing

_DESCRIBING = ["date", "rollnumber", "bill_number", "vote_question", "description", "same_motion"]


@once_per_fit
def motion_table(posterior: Posterior) -> pd.DataFrame:
    """One row for each motion, by id. `p_relevant` is the probability that a dimension matters.

    In one dimension, the cut point is the position at which a yea is as likely as a nay, as a
    median. A motion has none if it was unanimous, or its discrimination's interval includes 0.
    Where abstentions count, a nay is likelier than not beyond `nay_cut_point`, and a yea beyond
    `yea_cut_point`.
    """
    table = describe_motions(posterior.specification)
    intercepts, slopes = pooled(posterior, "intercept"), pooled(posterior, "discrimination")
    slope = estimate(slopes)
    table = table.assign(
        intercept=intercepts.mean(axis=0, dtype=float),
        **by_dimension(
            **slope.columns("discrimination"),
            p_relevant=pooled(posterior, "is_relevant").mean(axis=0),
        ),
    )
    if ordered := posterior.specification.items.ordered:
        widths = pooled(posterior, "abstention_width")
        table = table.assign(**estimate(widths).columns("abstention_width"))
    if is_break_model(posterior.specification):  # it has no spike at 0
        table = table.drop(columns=table.filter(like="p_relevant").columns)
    if posterior.specification.dims > 1:
        return table
    answers = table.filter(["yeas", "nays", "abstentions"])
    divides = (slope.low * slope.high > 0)[:, 0] & (answers.gt(0).sum(axis=1) > 1).to_numpy()
    columns = np.flatnonzero(divides)

    def cut_points(side: int, part: slice) -> Floats:
        own = columns[part]
        edge, divisors = side * widths[:, own] / 2 if side else 0, slopes[:, own, 0]
        return np.asarray((edge - intercepts[:, own]) / np.where(divisors == 0, np.nan, divisors))

    cut = estimate_in_parts(partial(cut_points, 0), len(columns))
    cuts = cut.columns("cut_point") | {"cut_point": cut.median}
    for name, side in (("nay_cut_point", NAY), ("yea_cut_point", YEA)) if ordered else ():
        cuts[name] = estimate_in_parts(partial(cut_points, side), len(columns)).median
    return table.join(pd.DataFrame(cuts, table.index[divides]))


def describe_motions(specification: Specification) -> pd.DataFrame:
    """Each motion's group, what the source says it was, and its tally."""
    votes, groups = specification.votes, specification.groups
    table = votes.motions.filter(_DESCRIBING).rename_axis("motion")
    table.insert(0, "group", np.array(groups.labels)[groups.of_motion])
    answers = {"yeas": YEA, "nays": NAY, "abstentions": ABSTAINED, "absences": ABSENT}
    tally = {name: (votes.matrix == answer).sum(axis=0) for name, answer in answers.items()}
    return table.assign(**{name: n for name, n in tally.items() if n.any() or answers[name] <= YEA})


def find_motion(votes: Votes, motion: str | int) -> int:
    """The column of a motion given by its id or, if only one motion has it, its roll number."""
    text, ids = cell_text(motion), votes.motions.index
    if text in ids:
        return int(ids.get_loc(text))
    numbers = votes.motions.get("rollnumber", pd.Series(dtype=str))
    found = np.flatnonzero(numbers.map(cell_text) == text)
    if len(found) > 1:
        raise InputError(
            f"Several motions have the number {text}. Give an id: {listing(ids[found])}."
        )
    if not len(found):
        raise InputError(f"{text!r} is not the id of a motion. The ids are {listing(ids, 5)}.")
    return int(found[0])
