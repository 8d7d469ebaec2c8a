"""The bridge model on awkward shapes of data: long histories, and votes without any noise.

    python benchmarks/shapes.py hard
    python benchmarks/shapes.py turnover
    python benchmarks/shapes.py senates FOLDER

FOLDER holds Voteview's files of the 70th to 110th Senates. Times are CPU times.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import idealpoint as ip

SEEDS = (1, 2, 3)


def hard_chambers(seed: int) -> dict[str, ip.BridgeModel]:
    """Each has 40 legislators and 100 motions, in two periods."""
    made, rng = ip.simulate_chamber(40, 100, seed=seed), np.random.default_rng(seed)
    solid = ip.simulate_chamber(40, 100, dims=3, seed=seed)
    party = np.where(made.votes.legislators["party"] == "Republican", 1, -1)
    places, side = rng.standard_normal(40), rng.choice([-1, 1], 100)
    cuts = np.quantile(places, rng.uniform(0.05, 0.95, 100))

    def model(matrix: np.ndarray, dims: int = 1) -> ip.BridgeModel:
        votes = ip.Votes(matrix.astype(np.int8), made.votes.legislators, made.votes.motions)
        return ip.BridgeModel(votes, groups=made.groups, dims=dims)

    return {
        "ordinary": model(made.votes.matrix),
        "purely by party": model(np.outer(party, side)),
        "separable": model(np.sign(places[:, None] - cuts) * side),
        "ordinary, three dimensions": model(solid.votes.matrix, 3),
        "three dimensions fitted to one": model(made.votes.matrix, 3),
    }


def hard() -> None:
    for name in ("ordinary", "ordinary, three dimensions"):  # so that compiling is not timed
        hard_chambers(0)[name].fit(seed=0, draws=10, progress=False)
    for seed in SEEDS:
        for name, model in hard_chambers(seed).items():
            start = time.process_time()
            fit = model.fit(seed=seed, cores=1, progress=False)
            sweeps = fit.draws.sizes["draw"] * fit.draws.attrs["thin"]
            print(
                f"{name:<32}seed {seed}{time.process_time() - start:>7.1f} s, {sweeps:>6,} sweeps "
                f"a chain; {'converged' if fit.convergence.converged else 'NOT converged'}",
                flush=True,
            )


def turnover(periods: int = 100, seats: int = 100, terms: int = 7, each: int = 15) -> None:
    """Everybody serves so many `terms`, and each period has `each` motions."""
    members = seats * (periods + terms - 1) // terms
    made = ip.simulate_chamber(members, each * periods, periods=periods, seed=1)
    first = np.arange(members)[:, None] % (periods + terms - 1) - terms + 1
    serves = (made.groups.of_motion >= first) & (made.groups.of_motion < first + terms)
    votes = ip.Votes(made.votes.matrix * serves, made.votes.legislators, made.votes.motions)
    fit = ip.BridgeModel(votes, groups=made.groups).fit(seed=1, draws=1000, progress=False)
    with tempfile.TemporaryDirectory() as out:
        fit.save(Path(out, "posterior.nc"))
        print(f"{periods} periods, {members:,} members, {votes.voted.sum():,} votes, 1,000 draws")
        show(resource.getrusage(resource.RUSAGE_SELF), out)


def senates(folder: str) -> None:
    with tempfile.TemporaryDirectory() as out:
        options = ["--every", "congress", "--model", "bridge", "--seed", "1", "--out", out]
        command = ["idealpoint", "shift", folder, *options]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        print(f"41 Senates, exit status {os.waitstatus_to_exitcode(status)}")
        show(usage, out)


def show(usage: resource.struct_rusage, out: str) -> None:
    written = sum(path.stat().st_size for path in Path(out).iterdir())
    print(
        f"{usage.ru_utime + usage.ru_stime:,.0f} s; {usage.ru_maxrss * 1024 / 1e9:.2f} GB of "
        f"memory; {written / 1e6:,.0f} MB on disk"
    )


if __name__ == "__main__":
    {"hard": hard, "turnover": turnover, "senates": senates}[sys.argv[1]](*sys.argv[2:])
