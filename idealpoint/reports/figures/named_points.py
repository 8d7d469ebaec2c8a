"""A chamber as points, of which some stand out and are named."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from idealpoint.reports.figures.labels import label_points
from idealpoint.reports.figures.parties import Parties

_MOST_NAMED, _CROWD = 18, 200


def scatter_named(
    axes: Axes,
    points: pd.DataFrame,
    people: pd.DataFrame,
    named: Sequence[str],
    parties: Parties,
    marks: ArrayLike = (),
) -> None:
    """Draw `points`, two columns by id, and label the first of `named`. Call it last.

    `people` gives each id's `party` and `label`; `marks` are more places for labels to avoid.
    """
    chosen = [each for each in named if each in points.index][:_MOST_NAMED]
    others = points.index.difference(chosen, sort=False)
    faint = {"s": 22 if len(points) < _CROWD else 11, "alpha": 0.45 if chosen else 0.8}
    for ids, look in ((others, faint), (chosen, {"s": 30, "zorder": 4})):
        x, y = points.loc[ids].to_numpy().T
        parties.scatter(axes, x, y, people.loc[ids, "party"], **look)
    axes.autoscale_view()
    avoid = np.vstack([points, np.reshape(marks, (-1, 2))])
    label_points(axes, points.loc[chosen], list(people.loc[chosen, "label"]), avoid)
