"""Whose verdict depends on which modelling choice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from scipy.linalg import qr

from idealpoint.analysis.changes import LIKELY
from idealpoint.analysis.checks.evidence import COMPARISON, Evidence, evidence, with_names
from idealpoint.analysis.checks.runner import (
    AS_SPECIFIED,
    BREAK,
    Job,
    Runner,
    Study,
    check_groups,
    fits_table,
    model_name,
)
from idealpoint.analysis.checks.variants import variants
from idealpoint.analysis.draws import record_positions
from idealpoint.errors import InputError
from idealpoint.inference.anchors import Anchors, anchor, find_anchors
from idealpoint.inference.posterior import Posterior
from idealpoint.models.specification import Specification

ROBUST, DEPENDS, UNCHANGED = "changed", "depends", "no evidence"
_OWN_COLUMNS = (*COMPARISON, "name", "party", "label", "lowest", "highest", "verdict", "depends_on")
_AUTOMATIC_ANCHORS = 2


@dataclass(frozen=True, eq=False, repr=False)
class SensitivityStudy(Study):
    """Probabilities of change under the user's model and under others.

    Attributes
    ----------
    table
        One row per testable legislator, with the probability of any change under each of
        `choices`, the `lowest` and `highest` of them, the `verdict` ("changed" above 0.5 under all,
        "no evidence" under none, else "depends") and the choices that it `depends_on`.
    changes
        The same for each legislator and pair of groups.
    choices
        The names of the models, the user's own first.
    anchors
        One row per set of `anchors`, with the `largest_difference` in any probability of change.
        Empty for the break model.
    covariates
        The coefficients under each `choice`. Empty without covariates.
    """

    table: pd.DataFrame
    changes: pd.DataFrame
    choices: tuple[str, ...]
    anchors: pd.DataFrame
    covariates: pd.DataFrame

    @classmethod
    def run(
        cls,
        specification: Specification,
        also: Mapping[str, Specification],
        anchors: Sequence[Anchors],
        runner: Runner,
    ) -> Self:
        """Fit every variant, and those in `also`; restate the user's fit on each of `anchors`."""
        check_groups(specification)
        standard, skipped = variants(specification)
        others = _with_own(specification, standard, also)
        jobs = [
            Job(AS_SPECIFIED, specification, partial(_with_anchors, anchors)),
            *(Job(name, other, evidence) for name, other in others.items()),
        ]
        done = runner.run(jobs, "Fitting variants")
        own, restated, notes = done[AS_SPECIFIED].summary
        found: dict[str, Evidence] = {AS_SPECIFIED: own} | {n: done[n].summary for n in others}
        legislators = {name: each.p_change for name, each in found.items()}
        pairs = {
            name: each.comparisons.set_index(COMPARISON)["p_change"] for name, each in found.items()
        }
        table, changes = (
            with_names(judged(pd.DataFrame(columns)).reset_index(), specification.votes)
            for columns in (legislators, pairs)
        )
        fits, notes = fits_table(done.values()), (*notes, *skipped)
        each = {name: one.coefficients for name, one in found.items()}
        slopes = pd.DataFrame()
        if own.coefficients is not None:
            slopes = pd.concat(each, names=["choice"]).reset_index("choice").reset_index(drop=True)
        results = table, changes, tuple(found), restated, slopes
        return cls(runner.seed, fits, notes, specification, *results)

    def with_verdict(self, verdict: str) -> pd.DataFrame:
        """The rows of `table` with this verdict."""
        return self.table[self.table["verdict"] == verdict]


def _with_own(
    specification: Specification,
    standard: dict[str, Specification],
    also: Mapping[str, Specification],
) -> dict[str, Specification]:
    for name, other in also.items():
        if name in (AS_SPECIFIED, *standard, *_OWN_COLUMNS):
            raise InputError(f"The name {name!r} is taken. Give that model another.")
        if not (
            other.votes.legislators.index.equals(specification.votes.legislators.index)
            and other.groups.labels == specification.groups.labels
            and other.groups.ordered == specification.groups.ordered
            and np.array_equal(other.records.occupied, specification.records.occupied)
        ):
            raise InputError(
                f"The model {name!r} has other legislators or groups, so its probabilities cannot "
                "stand beside these. Vary only its motions, link, dimensions or priors."
            )
    return standard | dict(also)


def judged(probabilities: pd.DataFrame) -> pd.DataFrame:
    """Add each row's range and verdict to probabilities whose first column is the user's model.

    Examples
    --------
    >>> table = pd.DataFrame({"own": [0.9, 0.6], "a": [0.8, 0.4], "b": [0.7, 0.7]})
    >>> judged(table)[["verdict", "depends_on"]].values.tolist()
    [['changed', ''], ['depends', 'a']]
    """
    probabilities = probabilities.dropna(subset=probabilities.columns[:1])
    values = probabilities.to_numpy()
    # A model that cannot test someone has no say in the verdict on them.
    above = np.where(np.isnan(values), values[:, :1], values) > LIKELY
    table = probabilities.assign(
        lowest=probabilities.min(axis=1),
        highest=probabilities.max(axis=1),
        verdict=np.select([above.all(axis=1), above.any(axis=1)], [ROBUST, DEPENDS], UNCHANGED),
        depends_on=["; ".join(probabilities.columns[row != row[0]]) for row in above],
    )
    return table.sort_values([probabilities.columns[0], "lowest"], ascending=False, kind="stable")


def _with_anchors(
    chosen: Sequence[Anchors], posterior: Posterior
) -> tuple[Evidence, pd.DataFrame, tuple[str, ...]]:
    """Count anew, on each anchored scale, how often the two positions of a comparison differ."""
    found, specification = evidence(posterior), posterior.specification
    records, rows, notes = specification.records, [], []
    pairs = records.comparisons
    # In the break model any two positions differ, so there is nothing to count.
    is_break = model_name(specification) == BREAK
    if is_break and chosen:
        notes.append("Anchors were not tried: whether a step is a break does not depend on them.")
    for anchors in [] if is_break else [*chosen, *_far_apart(specification, found)]:
        names = " and ".join(specification.votes.labels[row] for row in anchors.rows)
        try:
            points = record_positions(anchor(posterior, anchors))
        except InputError as error:
            notes.append(str(error))
            continue
        one, other = (points[:, side] for side in pairs.T)
        differs = (one != other).any(axis=-1).mean(axis=0)
        rows.append((names, np.abs(differs - found.comparisons["differs"]).max()))
    table = pd.DataFrame(rows, columns=["anchors", "largest_difference"])
    return found, table.drop_duplicates("anchors", ignore_index=True), tuple(notes)


def _far_apart(specification: Specification, found: Evidence) -> list[Anchors]:
    """The legislators who span the first group's space best, then the best of the rest."""
    ids, size = specification.votes.legislators.index, specification.dims + 1
    free, sets = np.flatnonzero(specification.records.occupied[:, 0]), list[Anchors]()
    while len(sets) < _AUTOMATIC_ANCHORS and len(free) >= size:
        points = found.means.ideal_point[free, 0]
        pivots = qr(np.column_stack([np.ones(len(free)), points]).T, mode="r", pivoting=True)[1]
        picked = pivots[:size][points[pivots[:size], 0].argsort()]
        sets.append(find_anchors(specification, list(ids[free[picked]])))
        free = np.delete(free, picked)
    return sets
