"""Effective draws per CPU second, side by side with MCMCpack, pscl and nutpie.

    python benchmarks/sampling.py FOLDER [probit] [logit] [two-dimensions] [house]

FOLDER holds Voteview's S107 and H111 files. docs/benchmarks.md has the method and what to install.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from arviz_stats.base import array_stats
from numpy.typing import NDArray
from samplers import Run, in_r, ours, with_nutpie

import idealpoint as ip

SEEDS = (1, 2, 3)


def identified(draws: NDArray[np.float64]) -> NDArray[np.float64]:
    """Whiten each draw and turn it to agree with the mean: the same for every sampler."""
    white = np.linalg.qr(draws - draws.mean(axis=1, keepdims=True))[0] * np.sqrt(draws.shape[1])
    template = white[-1]
    for _ in range(2):
        left, _, right = np.linalg.svd(white.mT @ template)
        white = white @ left @ right
        template = white.mean(axis=0)
    return white


def measure(name: str, run: Run) -> NDArray[np.float64]:
    """Print and return the slowest and the median position's bulk ESS per CPU second."""
    draws, seconds = run
    ess = array_stats.ess(identified(draws)[None], method="bulk", chain_axis=0, draw_axis=1)
    rates = np.array([ess.min(), np.median(ess)]) / seconds
    print(
        f"{name:<34}{len(draws):>7,} draws {seconds:>6.1f} s   least ESS {ess.min():>6,.0f}   "
        f"per second: slowest {rates[0]:>8,.2f}, median {rates[1]:>8,.2f}",
        flush=True,
    )
    return rates


def measure_ours(name: str, model: ip.BridgeModel, draws: int = 20_000) -> NDArray[np.float64]:
    """The median over seeds, since the least of many ESS estimates is noisy."""
    runs = [measure(f"idealpoint, {name}, seed {seed}", ours(model, draws, seed)) for seed in SEEDS]
    return np.median(runs, axis=0)


def compare(name: str, ratio: NDArray[np.float64]) -> None:
    print(f"=> {name}: slowest {ratio[0]:,.2f} x, median {ratio[1]:,.2f} x", flush=True)


def probit(folder: Path) -> None:
    votes = ip.read_votes(folder / "S107_votes.csv")
    rates = measure_ours("probit", ip.BridgeModel(votes, split="2001-05-24", link="probit"))
    # MCMCpack's default length, so that its time can be set beside that of a whole command.
    compare("against MCMCpack", rates / measure("MCMCpack", in_r("MCMCpack", votes, 1, 20_000)))
    pscl = in_r("pscl", votes, 1, 10_000)
    compare("against pscl", rates / measure("pscl", pscl))
    one_group = ours(ip.BridgeModel(votes), 2000, seed=1)
    means = (identified(draws).mean(axis=0)[:, 0] for draws, _ in (one_group, pscl))
    print(f"=> one-group estimates correlate {abs(np.corrcoef(*means)[0, 1]):.4f} with pscl's")


def logit(folder: Path) -> None:
    votes = ip.read_votes(folder / "S107_votes.csv")
    model = ip.BridgeModel(votes, split="2001-05-24")
    rates = measure_ours("logit", model)
    heavy = measure_ours("Student-t", model.with_priors(ideal_point=ip.Prior("StudentT", nu=4)))
    compare("cost of a Student-t prior", rates / heavy)
    compare("against nutpie", rates / measure("nutpie", with_nutpie(votes, 4000)))


def two_dimensions(folder: Path) -> None:
    votes = ip.read_votes(folder / "S107_votes.csv")
    model = ip.BridgeModel(votes, split="2001-05-24", link="probit", dims=2)
    rates = measure_ours("K = 2", model, 10_000)
    compare("against pscl, d = 2", rates / measure("pscl, d = 2", in_r("pscl", votes, 2, 10_000)))


def house(folder: Path) -> None:
    votes = ip.read_votes(folder / "H111_votes.ord")
    rates = measure_ours("House", ip.BridgeModel(votes, split="2010-01-01", link="probit"), 4000)
    compare("against MCMCpack", rates / measure("MCMCpack", in_r("MCMCpack", votes, 1, 10_000)))


PARTS: dict[str, Callable[[Path], None]] = {
    "probit": probit,
    "logit": logit,
    "two-dimensions": two_dimensions,
    "house": house,
}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))
