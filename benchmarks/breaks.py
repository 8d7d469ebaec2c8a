"""Whom each model names where the truth is known: in real Senates, and in awkward chambers.

    python benchmarks/breaks.py SHARED [senates] [chambers] [calibration] [--short]

SHARED holds data/votes/voteview and cases/chambers.py. docs/findings.md has the method.
--short takes two chains of 400 draws, in place of sampling until converged.
"""

import runpy
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pymc as pm

import idealpoint as ip
from idealpoint.models.dynamics.breaks import paths_of

SENATES = ("S105", "S106", "S107", "S108", "S109", "S110", "S114")
CHAMBERS = (
    "repeated_questions",
    "steady_drift",
    "majority_moves",
    "agenda_turns",
    "breaks_among_noise",
    "party_line",
)
MODELS = {"bridge": ip.BridgeModel, "break": ip.BreakModel}
SAMPLING = {"chains": 2, "draws": 400, "cores": 1} if "--short" in sys.argv else {}

type Trial = tuple[str, ip.Votes, ip.Groups, set[str]]


def coin_toss(votes: ip.Votes, rng: np.random.Generator) -> ip.Groups:
    """Whole bills dealt into two kinds; a motion without a bill is dealt alone."""
    bills = votes.motions["bill"].where(votes.motions["bill"] != "", votes.motions.index)
    codes, names = pd.factorize(bills)
    return ip.Groups(("heads", "tails"), rng.integers(2, size=len(names))[codes], ordered=False)


def swapped(
    votes: ip.Votes, later: np.ndarray, position: np.ndarray, rng: np.random.Generator
) -> tuple[ip.Votes, set[str]]:
    """Four pairs who stand 0.4 to 0.8 apart, and served throughout, swap their later votes."""
    present = [np.mean(votes.matrix[:, side] != 0, axis=1) > 0.5 for side in (later, ~later)]
    free, matrix, rows = set(np.flatnonzero(np.all(present, axis=0))), votes.matrix.copy(), []
    while len(rows) < 8:
        one, other = rng.choice(sorted(free), 2, replace=False)
        if 0.4 <= abs(position[one] - position[other]) <= 0.8:
            matrix[np.ix_([one, other], later)] = matrix[np.ix_([other, one], later)]
            free, rows = free - {one, other}, [*rows, one, other]
    return replace(votes, matrix=matrix), set(votes.legislators.index[rows])


def senate_trials(votes: ip.Votes, rng: np.random.Generator) -> Iterator[Trial]:
    count = len(votes.motions)
    scaled = ip.BridgeModel(votes).fit(seed=1, chains=1, draws=100, progress=False)
    for quarter in (1, 2, 3):
        later = np.arange(count) >= count * quarter // 4
        cut = ip.Groups(("before", "after"), later)
        planted, truth = swapped(votes, later, scaled.positions()["ideal_point"].to_numpy(), rng)
        yield "coin toss", votes, coin_toss(votes, rng), set()
        yield "cut", votes, cut, set()
        yield "swap", planted, cut, truth


def party_moved(fit: ip.BreakFit) -> bool:
    """Whether the first party's move against the others has an interval without 0."""
    move = fit.parties().iloc[0]
    return bool(move["relative_low"] > 0 or move["relative_high"] < 0)


def named(trial: Trial, model: str, seed: int) -> dict[str, object]:
    test, votes, groups, truth = trial
    fit = MODELS[model](votes, groups=groups).fit(seed=seed, progress=False, **SAMPLING)
    found = set(fit.changers().index)
    return {
        "test": test,
        "model": model,
        "named": len(found),
        "rightly": len(found & truth),
        "planted": len(truth),
        "errors": len(found ^ truth),
        "party_moved": model == "break" and party_moved(fit),
        "dims": fit.specification.dims,
        "converged": fit.convergence.converged,
        "cpu": round(fit.draws.attrs["sampling_cpu_time"], 1),
    }


def trials(shared: Path, part: str) -> Iterator[tuple[str, Trial]]:
    if part == "senates":
        for seed, name in enumerate(SENATES):
            votes = ip.read_votes(shared / "data" / "votes" / "voteview" / f"{name}_votes.csv")
            yield from ((name, each) for each in senate_trials(votes, np.random.default_rng(seed)))
        return
    makers = runpy.run_path(str(shared / "cases" / "chambers.py"))
    for name in CHAMBERS:
        for seed in range(1, 6):
            table, truth = makers[name](np.random.default_rng(seed))
            votes = ip.read_votes(table)
            yield f"seed {seed}", (name, votes, ip.group_motions(votes, split="2002-01-01"), truth)


def calibration(chambers: int = 60) -> None:
    """Draw chambers from the prior, and compare probabilities and dates with the truth."""
    template = ip.simulate_chamber(32, 160, seed=1).votes
    template = replace(
        template, motions=template.motions.assign(bill=[str(at // 8) for at in range(160)])
    )
    # Votes as sharp as a Senate's, and breaks frequent enough to count.
    priors = {"discrimination_variance": 9, "break_rate": ip.Prior("Beta", alpha=3, beta=197)}
    model = ip.BreakModel(template, split="2002-01-01", dims=1, priors=priors)
    declared, paths = model.build(), paths_of(model.specification)
    drawn = pm.draw([declared["votes"], declared["is_break"]], chambers, random_seed=1)
    steps, opens, rows = paths.steps, paths.stretches.spans()["first"], []
    for seed, (matrix, is_break) in enumerate(zip(*drawn, strict=True)):
        votes = replace(template, matrix=matrix)
        fit = ip.BreakModel(votes, split="2002-01-01", dims=1, priors=priors).fit(
            seed=seed, chains=1, draws=600, progress=False
        )
        named, anywhere = fit.changes()["p_change"], fit.breaks()
        for row, who in enumerate(votes.legislators.index):
            own, found = (steps.whose == row) & (is_break > 0), anywhere.loc[who]
            covered = np.nan
            if own.sum() == 1 and pd.notna(found["date"]):
                covered = float(
                    found["date_low"] <= opens[steps.into[own][0]] <= found["date_high"]
                )
            rows += [("named", named[who], steps.named[own].any(), np.nan)]
            rows += [("anywhere", found["p_break"], own.any(), covered)]
    table = pd.DataFrame(rows, columns=["where", "p_break", "broke", "covered"])
    bins = pd.cut(table["p_break"], [0, 0.05, 0.2, 0.5, 0.8, 1], include_lowest=True).rename("bin")
    print(table.groupby(["where", bins]).agg(["mean", "count"]).round(3).to_string())
    print(f"Dates' intervals cover {table['covered'].mean():.3f} of {table['covered'].count()}.")


def main(shared: Path, parts: list[str]) -> None:
    for part in parts:
        if part == "calibration":
            calibration()
            continue
        rows = []
        for seed, (name, trial) in enumerate(trials(shared, part)):
            for model in MODELS:
                rows.append(named(trial, model, seed))
                print(name, *rows[-1].values(), sep="\t", flush=True)
        means = pd.DataFrame(rows).groupby(["test", "model"], sort=False).mean()
        means["found"] = means["rightly"] / means["planted"]
        means["precision"] = means["rightly"] / means["named"]
        print(means.round(2).to_string())


if __name__ == "__main__":
    main(
        Path(sys.argv[1]),
        [part for part in sys.argv[2:] if part != "--short"]
        or ["senates", "chambers", "calibration"],
    )
