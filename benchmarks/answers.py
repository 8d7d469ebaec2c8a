"""Abstentions, absences and repeated questions: their cost, and what they recover.

    python benchmarks/answers.py FOLDER [kernel] [sampling] [recovery] [chamber] [assembly]

FOLDER holds the UN's votes, its repeated resolutions and the published ideal points.
docs/findings.md has the results, and docs/benchmarks.md the timings.
"""

import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numba
import numpy as np
import pandas as pd
import pymc as pm
from samplers import Run, run_nutpie
from sampling import compare, measure, measure_ours

import idealpoint as ip
from idealpoint.data.simulate import SimulatedChamber
from idealpoint.models.kernel.passes import add_gradient, set_motions, value_and_gradient
from idealpoint.models.kernel.tiles import Buffers, Tiles, make_buffers, tile_votes

Pair = tuple[np.ndarray, np.ndarray]
VOTES, REPEATED = "un-general-assembly.csv.gz", "un-repeated-resolutions.csv"
SEEDS = range(1, 11)


@numba.njit
def _gradient(tiles: Tiles, buffers: Buffers, at: Pair, gradient: Pair) -> None:
    set_motions(tiles, buffers, at[0])
    add_gradient(tiles, buffers, gradient[0], gradient[1])


def kernel(folder: Path) -> None:
    """On the UN's votes, with abstentions as nays or not. A sweep takes far more gradients."""
    answers = ip.read_votes(folder / VOTES).answers
    matrix, rng = answers * (answers != ip.Answer.ABSENT), np.random.default_rng(1)
    layout = np.zeros(matrix.shape[1], int), np.arange(len(matrix))[:, None]
    for link in ("logit", "probit"):
        seconds = []
        for ordered in (False, True):
            votes = matrix if ordered else np.where(matrix == 2, np.int8(-1), matrix)
            tiles = tile_votes(votes, *layout, link == "probit", False, ordered=ordered)
            at = rng.normal(size=(2 + ordered, votes.shape[1])), rng.normal(size=(1, len(votes)))
            gradient = tuple(map(np.zeros_like, at))
            arguments = tiles, make_buffers(tiles, 1), at, gradient
            runs = (partial(each, *arguments) for each in (value_and_gradient, _gradient))
            seconds.append([min(timeit.repeat(run, number=2, repeat=250)) / 2 for run in runs])
        times = np.transpose(seconds) / np.count_nonzero(matrix) * 1e9
        for name, (binary, ordinal) in zip(("value and gradient", "gradient"), times, strict=True):
            print(f"{link}, {name}: {binary:.2f} to {ordinal:.2f} ns, {ordinal / binary:.2f} x")


def sampling(folder: Path) -> None:
    """One position for each country, from one session."""
    votes = ip.read_votes(folder / VOTES, where="session=60")
    model = ip.BridgeModel(votes, abstentions="middle")
    print(model.specification)
    rates = measure_ours("ordinal", model, 5000)
    compare("against nutpie", rates / measure("nutpie", _nutpie(model.specification.votes, 4000)))


def _nutpie(votes: ip.Votes, draws: int) -> Run:
    """The ordered logit model as one would write it in PyMC."""
    country, motion = np.nonzero(votes.matrix)
    answer = votes.matrix[country, motion]
    with pm.Model() as model:
        position = pm.Normal("position", shape=len(votes.legislators))
        intercept, slope = (pm.Normal(n, sigma=2.5, shape=len(votes.motions)) for n in "ab")
        half = pm.LogNormal("half", shape=len(votes.motions))[motion]
        pm.OrderedLogistic(
            "votes",
            eta=intercept[motion] + slope[motion] * position[country],
            cutpoints=pm.math.stack([-half, half], axis=-1),
            compute_p=False,
            observed=np.select([answer == -1, answer == 2], [0, 1], 2),
        )
    return run_nutpie(model, draws)


def _error(chamber: SimulatedChamber, votes: ip.Votes | None = None, **choices: object) -> float:
    """The root mean squared error of the ideal points, in standard deviations of the chamber."""
    model = ip.BridgeModel(votes or chamber.votes, groups=chamber.groups, **choices)
    fit = model.fit(seed=1, chains=2, draws=500, cores=1, progress=False)
    found, truth = fit.draws["ideal_point"].mean(["chain", "draw"]), chamber.truth.ideal_point
    return float(np.sqrt(((found.values - (truth - truth.mean()) / truth.std()) ** 2).mean()))


def _with_gaps(votes: ip.Votes, answer: ip.Answer, rates: np.ndarray, seed: int) -> ip.Votes:
    """Each legislator gives this answer at their own rate, whatever their position."""
    chosen = np.random.default_rng(seed).random(votes.matrix.shape) < rates[:, None]
    answers = np.where(chosen, np.int8(answer), votes.answers)
    return replace(votes, matrix=votes.matrix * ~chosen, answers=answers)


def recovery(_: Path) -> None:
    """Each choice against its default, on 100 legislators and 100 motions a period."""
    rows, middle, strategic = [], {"abstentions": "middle"}, {"absence": "strategic"}
    for seed in SEEDS:
        make = partial(ip.simulate_chamber, 100, 100, periods=1, seed=seed)
        plain, uneven = make(), np.random.default_rng(seed).beta(1, 9, 100)
        cases = {
            "abstentions lie between": (make(abstention=1), None, middle),
            "absences are strategic": (make(avoidance=1.5), None, strategic),
            "absences at random": (plain, (ip.Answer.ABSENT, uneven), strategic),
        }
        for rate in (0.01, 0.1):
            gaps = ip.Answer.ABSTAINED, np.full(100, rate)
            cases[f"{rate:.0%} abstain at random"] = plain, gaps, middle
        for name, (chamber, gaps, choice) in cases.items():
            votes = _with_gaps(chamber.votes, *gaps, seed) if gaps else None
            rows.append((name, _error(chamber, votes), _error(chamber, votes, **choice)))
        for move in (0.0, 0.5):
            made = ip.simulate_chamber(100, 200, repeats=40, chamber_move=move, seed=seed)
            apart = replace(made.votes, motions=made.votes.motions.drop(columns="same_motion"))
            rows.append((f"repeats, all move {move}", _error(made, apart), _error(made)))
    table = pd.DataFrame(rows, columns=["truth", "default", "chosen"])
    table["better"] = table["chosen"] < table["default"]
    print(table.groupby("truth", sort=False).mean().round(3).to_string())


def chamber(_: Path) -> None:
    """The break model's account of a move of everybody, through 30 repeated questions."""
    for move in (0.5, 0.0):
        rows = []
        for seed in SEEDS:
            made = ip.simulate_chamber(
                40, 200, changers=0, repeats=30, chamber_move=move, seed=seed
            )
            model = ip.BreakModel(made.votes, groups=made.groups, dims=1)
            fit = model.fit(seed=1, chains=2, draws=400, cores=1, progress=False)
            found, truth = fit.chamber_moves().iloc[0], move / made.truth.ideal_point.std()
            covers = found["low"] < truth < found["high"]
            rows.append((truth, *found[["shift", "low", "high"]], covers, len(fit.changers())))
        table = pd.DataFrame(rows, columns=["truth", "shift", "low", "high", "covers", "named"])
        print(f"All move by {move}:", table.mean().round(3).to_dict())


def assembly(folder: Path) -> None:
    """The whole command, against the scores of Bailey, Strezhnev and Voeten (2017)."""
    flags = f"--over session --abstentions middle --same-motions {REPEATED} --seed 1"
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        command = ["idealpoint", "breaks", VOTES, *flags.split(), "--out", out]
        _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder).pid, 0)
        print(
            f"{time.perf_counter() - start:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} s of CPU, "
            f"{usage.ru_maxrss / 1e6:.2f} GB, exit status {os.waitstatus_to_exitcode(status)}"
        )
        ours, breaks = (pd.read_csv(Path(out, f"{name}.csv")) for name in ("positions", "breaks"))
    theirs = pd.read_csv(folder / "un-published-ideal-points.csv")
    both = ours.merge(theirs, left_on=["id", "group"], right_on=["country", "session"])
    scores = both[["ideal_point_x", "ideal_point_y"]]
    within = scores - scores.groupby(both["id"]).transform("mean")
    print(
        f"{len(both):,} country-sessions correlate {abs(scores.corr().iloc[0, 1]):.3f}; within "
        f"countries {abs(within.corr().iloc[0, 1]):.3f}"
    )
    clear = breaks[breaks["p_break"] > 0.99].sort_values("size", key=abs, ascending=False)
    print(clear[["name", "date", "date_low", "date_high", "size"]].head(20).to_string(index=False))


PARTS: dict[str, Callable[[Path], None]] = {
    part.__name__: part for part in (kernel, sampling, recovery, chamber, assembly)
}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))
