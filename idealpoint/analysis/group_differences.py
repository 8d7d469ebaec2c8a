"""How much of the chamber differs between two groups: when it moved; which kinds go together."""

import numpy as np
import pandas as pd

from idealpoint.analysis.changes import LIKELY, changed_draws, comparison_table
from idealpoint.analysis.draws import estimate, once_per_fit
from idealpoint.inference.posterior import Posterior


@once_per_fit
def difference_table(posterior: Posterior) -> pd.DataFrame:
    """One row for each pair of adjacent periods, or of kinds of vote.

    Of the `legislators` who can be tested in the pair, `share` is the share whose positions differ,
    and `changers` counts those whose positions more likely than not do.
    """
    groups, comparisons = posterior.specification.groups, comparison_table(posterior)
    changed, probability = changed_draws(posterior), comparisons["p_change"].to_numpy()
    columns_of = comparisons.groupby(["from", "to"]).indices
    pairs = [(groups.labels[one], groups.labels[other]) for one, other in groups.pairs]
    shares, counts = np.full((len(changed), len(pairs)), np.nan), []
    for at, pair in enumerate(pairs):
        own = [each for each in columns_of.get(pair, ()) if not np.isnan(probability[each])]
        if own:
            shares[:, at] = changed[:, own].mean(axis=1)
        counts.append((*pair, len(own), int((probability[own] > LIKELY).sum())))
    table = pd.DataFrame(counts, columns=["from", "to", "legislators", "changers"])
    return table.assign(**estimate(shares).columns("share"))
