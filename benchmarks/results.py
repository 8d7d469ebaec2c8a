"""Time all that follows sampling: tables, report and saved fit, and LOO beside plain ArviZ.

python benchmarks/results.py DATA/votes
"""

import sys
import time
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import arviz as az
import numpy as np

import idealpoint as ip
from idealpoint.analysis.prediction import Parameters, blocks, chance
from idealpoint.reports.votes.output import write_results

CHAMBERS = {
    "court": ("other/Rehnquist.rda", {"transpose": True}, 250),
    "Senate": ("voteview/S107_votes.csv", {}, "2001-05-24"),
    "House": ("voteview/H111_votes.ord", {}, "2010-01-01"),
}


def timed(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def plain_loo(fit):
    """Every vote through `az.loo`, from the draws that `Fit.loo` uses."""
    parameters, terms = Parameters.drawn(fit, 1000), []
    for block in blocks(fit.specification):
        predictor = (parameters.predictor(block) * block.votes)[:, block.votes != 0]
        terms.append(np.log(chance(fit.specification.link, predictor.astype(float))))
    tree = az.from_dict({"log_likelihood": {"vote": np.hstack(terms)[None]}})
    with warnings.catch_warnings(action="ignore"):
        return az.loo(tree, reff=1.0)


def main(folder):
    for name, (path, reading, split) in CHAMBERS.items():
        model = ip.BridgeModel(ip.read_votes(folder / path, **reading), split=split)
        fit = model.fit(seed=1, draws=1000, progress=False)
        with TemporaryDirectory() as out:
            _, writing = timed(write_results, fit, out)
            _, loading = timed(ip.load_fit, out)
            size = Path(out, "posterior.nc").stat().st_size / 1e6
        loo, seconds = timed(fit.loo)
        print(
            f"{name}: all files {writing:.1f} s; load {loading:.1f} s, {size:.0f} MB; "
            f"LOO {seconds:.2f} s, elpd {loo.elpd:.1f}"
        )
        if name == "Senate":
            theirs, slower = timed(plain_loo, fit)
            print(f"  az.loo {slower:.1f} s ({slower / seconds:.0f} x), elpd {theirs.elpd:.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
