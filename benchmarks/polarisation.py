"""The change in separation that each model finds where the truth is known, on a real agenda.

    python benchmarks/polarisation.py FOLDER

FOLDER holds Voteview's S107 files. docs/findings.md has the method.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import idealpoint as ip
from idealpoint.analysis.draws import pooled
from idealpoint.analysis.prediction import Block, Parameters

SPLIT, CHAMBERS = "2001-05-24", 3
BLOCS = {"Left": "Democrat", "Right": "Republican"}
SAMPLING = {"seed": 1, "chains": 1, "draws": 600, "progress": False}


def separation(positions: np.ndarray, party: pd.Series) -> np.ndarray:
    """In each group, of positions by legislator and group."""
    left, right = (positions[party == name] for name in BLOCS.values())
    spread = np.sqrt((np.nanvar(left, 0, ddof=1) + np.nanvar(right, 0, ddof=1)) / 2)
    return (np.nanmean(right, 0) - np.nanmean(left, 0)) / spread


def worlds(votes: ip.Votes) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each one's name, the linear predictor of every vote, and the positions in both periods."""
    everything = Block(0, *map(np.arange, votes.matrix.shape), votes.matrix)
    still = Parameters.drawn(ip.BridgeModel(votes).fit(**SAMPLING), CHAMBERS)
    later = ip.group_motions(votes, split=SPLIT).of_motion
    right = (votes.legislators["party"] == BLOCS["Right"]).to_numpy()
    for name, move in (("nobody moves", 0.0), ("Republicans move outward", 0.5)):
        for at, predictor in enumerate(still.predictor(everything)):
            pull = move * np.outer(right, later * still.discrimination[at, :, 0])
            yield name, predictor + pull, still.position[at] + np.outer(right, [0, move])
    fit = ip.BreakModel(votes, split=SPLIT).fit(**SAMPLING)
    kept = fit.idata["stances"]["draw"].values
    draws = kept[np.linspace(0, len(kept) - 1, CHAMBERS).astype(int)]
    predictors = Parameters.drawn(fit, CHAMBERS).predictor(everything)
    for predictor, positions in zip(predictors, pooled(fit, "ideal_point")[draws], strict=True):
        yield "stances, drift and party moves", predictor, positions[..., 0]


def alone(votes: ip.Votes, motions: np.ndarray) -> float:
    sat = votes.matrix[:, motions].any(axis=1)
    part = ip.Votes(votes.matrix[sat][:, motions], votes.legislators[sat], votes.motions[motions])
    return ip.BridgeModel(part).fit(**SAMPLING).polarisation(BLOCS)["value"].iloc[0]


def found(votes: ip.Votes) -> list[str]:
    later, answers = ip.group_motions(votes, split=SPLIT).of_motion > 0, []
    for model in (ip.BreakModel, ip.BridgeModel):
        row = model(votes, split=SPLIT, dims=1).fit(**SAMPLING).polarisation(BLOCS).iloc[1]
        answers.append(f"{row.change:+.2f} ({row.change_low:+.2f} to {row.change_high:+.2f})")
    return [*answers, f"{alone(votes, later) - alone(votes, ~later):+.2f}"]


if __name__ == "__main__":
    real, rng = ip.read_votes(Path(sys.argv[1], "S107_votes.csv")), np.random.default_rng(1)
    print("votes", "truth", "break", "bridge", "each period alone", sep="\t")
    print("real", "unknown", *found(real), sep="\t", flush=True)
    for world, predictor, positions in worlds(real):
        matrix = np.sign(predictor + rng.logistic(size=predictor.shape)) * (real.matrix != 0)
        [truth] = np.diff(separation(positions, real.legislators["party"]))
        simulated = replace(real, matrix=matrix.astype(np.int8))
        print(world, f"{truth:+.2f}", *found(simulated), sep="\t", flush=True)
