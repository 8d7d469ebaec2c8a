"""How well changes are found in simulated chambers of many periods, and how well calibrated.

python benchmarks/recovery.py
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import pymc as pm
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

import idealpoint as ip

CHAMBERS, FROM_THE_PRIOR = 5, 100
BINS = (0, 0.1, 0.3, 0.5, 0.8, 1)


def chances(model: ip.BridgeModel, seed: int, **settings: int) -> NDArray[np.float64]:
    """Each member's probability of change at each boundary."""
    fit = model.fit(seed=seed, progress=False, **settings)
    bridges = fit.draws["is_bridge"].mean(["chain", "draw"]).values
    return 1 - bridges.reshape(len(fit.votes.legislators), -1)


def detection() -> None:
    """100 members and eight periods of 150 votes; a jump is 0.5 to 1 standard deviation."""
    areas, alarms = [], []
    for seed in range(CHAMBERS):
        for changers in (10, 0):
            chamber = ip.simulate_chamber(100, 1200, periods=8, changers=changers, seed=seed)
            model = ip.BridgeModel(chamber.votes, groups=chamber.groups)
            found = chances(model, seed, chains=2, draws=1000).ravel()
            if changers:
                areas.append(roc_auc_score(chamber.truth.changed.ravel(), found))
            else:
                alarms.append(found > 0.5)
    print(f"AUC over member-boundaries: mean {np.mean(areas):.4f}, least {min(areas):.4f}")
    print(f"False alarms without jumps: {np.sum(alarms)} of {np.size(alarms)}", flush=True)


def calibration() -> None:
    """Chambers of 40 members and four periods of 400 votes, drawn from the declared prior."""
    template = ip.simulate_chamber(40, 1600, periods=4, seed=0)
    declared = ip.BridgeModel(template.votes, groups=template.groups).build()
    wanted = [declared[name] for name in ("votes", "is_bridge", "enough_bridges")]
    rows = []
    for seed, (matrix, bridges, allowed) in enumerate(
        zip(*pm.draw(wanted, FROM_THE_PRIOR, random_seed=1), strict=True)
    ):
        if np.isfinite(allowed):
            model = ip.BridgeModel(replace(template.votes, matrix=matrix), groups=template.groups)
            found = chances(model, seed, chains=1, draws=600).ravel()
            rows.append(pd.DataFrame({"chamber": seed, "predicted": found, "seen": 1 - bridges}))
    table = pd.concat(rows)
    for label, part in table.groupby(pd.cut(table["predicted"], BINS, include_lowest=True)):
        # Members of one chamber share its errors, so the chamber is the unit.
        surplus = (part["seen"] - part["predicted"]).groupby(part["chamber"]).sum()
        error = np.sqrt((surplus**2).sum()) / len(part)
        print(
            f"{label!s:<15} n = {len(part):>5}   predicted {part['predicted'].mean():.3f}   "
            f"seen {part['seen'].mean():.3f} (standard error {error:.3f})"
        )


if __name__ == "__main__":
    detection()
    calibration()
