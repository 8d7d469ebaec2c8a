"""`--method mode`: its agreement with sampled fits, its time, and a simulated history of the House.

    python benchmarks/mode.py agreement FOLDER [NAME...]
    python benchmarks/mode.py speed FOLDER
    python benchmarks/mode.py history

FOLDER holds `voteview/` and `other/`. `speed` needs R with MCMCpack. All times are CPU seconds.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from samplers import in_r
from scipy.special import expit

import idealpoint as ip

COURT, UN = "other/supreme-court.csv.gz", "other/un-general-assembly.csv.gz"
SENATES = {number: f"voteview/S{number}_votes.csv" for number in (105, 106, 107, 108, 110, 114)}
CHAMBERS = {
    **{f"S{number}": ([SENATES[number]], {}) for number in (105, 107, 110, 114)},
    "S107 probit": ([SENATES[107]], {"link": "probit"}),
    "S107 two dimensions": ([SENATES[107]], {"dims": 2}),
    "H111": (["voteview/H111_votes.ord"], {}),
    "H115": (["voteview/H115_votes.ord"], {}),
    "Court": ([COURT], {}),
    "UN": ([UN], {}),
    "S107 split": ([SENATES[107]], {"split": "2001-05-24"}),
    "S105-108 by Congress": (
        [SENATES[number] for number in range(105, 109)],
        {"every": "congress"},
    ),
    "Court by term": ([COURT], {"over": "term"}),
}
CONGRESSES, SEATS, MEMBERS, ROLL_CALLS = 117, 435, 11_000, 55_000


def seconds_at_the_mode(votes: ip.Votes, **choices: object) -> float:
    """The median of five whole calls, after one that compiles."""
    times = []
    for _ in range(6):
        start = time.process_time()
        ip.scale_mode(votes, **choices).positions()
        times.append(time.process_time() - start)
    return float(np.median(times[1:]))


def agreement(folder: str, *names: str) -> None:
    """Against two chains of 400 draws. Widths are ratios of standard deviations."""
    for name in names or CHAMBERS:
        files, choices = CHAMBERS[name]
        votes = ip.read_votes([Path(folder, file) for file in files])
        model = ip.BridgeModel(votes, **choices)
        sampled = model.fit(chains=2, draws=400, seed=1, progress=False).positions()
        mode = ip.scale_mode(votes, **choices).positions()
        points, sds = (mode.filter(regex=rf"^{each}(_\d)?$") for each in ("ideal_point", "sd"))
        correlations = ", ".join(f"{r:.5f}" for r in points.corrwith(sampled[points.columns]))
        low, middle, high = np.quantile(sds / sampled[sds.columns], [0.05, 0.5, 0.95])
        print(
            f"{name:<22} correlation {correlations}; width {middle:.2f} ({low:.2f} to {high:.2f}); "
            f"{seconds_at_the_mode(votes, **choices):.3f} s",
            flush=True,
        )


def speed(folder: str) -> None:
    """Against MCMCpack's default of 1,000 and 20,000 iterations, which is a probit model."""
    votes = ip.read_votes(Path(folder, SENATES[107]))
    theirs = in_r("MCMCpack", votes, 1, 20_000)[1]
    for link in ("probit", "logit"):
        ours = seconds_at_the_mode(votes, link=link)
        print(f"{link}: {ours:.3f} s against {theirs:.1f} s, or 1/{theirs / ours:.0f}")


def write_history(folder: Path) -> pd.DataFrame:
    """Write Voteview's files for two parties whose members drift. Return the true positions."""
    rng, truth = np.random.default_rng(1), []
    side = rng.choice([-1, 1], MEMBERS)
    position, sitting = 0.85 * side + 0.5 * rng.standard_normal(MEMBERS), np.arange(SEATS)
    newcomers = [sitting[:0], *np.array_split(np.arange(SEATS, MEMBERS), CONGRESSES - 1)]
    sessions = np.array_split(np.arange(ROLL_CALLS), CONGRESSES)
    with (folder / "Hall_votes.csv").open("wb") as file:
        file.write(b"congress,chamber,rollnumber,icpsr,cast_code\n")
        for congress, (new, motions) in enumerate(zip(newcomers, sessions, strict=True), start=1):
            sitting[rng.choice(SEATS, len(new), replace=False)] = new
            position[sitting] += 0.08 * rng.standard_normal(SEATS)
            intercept, slope = rng.normal([[0.5], [0]], [[2], [3]], (2, len(motions)))[..., None]
            chance = expit(intercept + slope * position[sitting])
            codes = np.where(rng.random(chance.shape) < chance, b"1\n", b"6\n")
            codes[rng.random(chance.shape) < 0.05] = b"9\n"
            rolls = np.array([b"%d,House,%d," % (congress, n + 1) for n in range(len(motions))])
            members = np.array([b"%d," % (member + 1) for member in sitting])
            file.write(b"".join((rolls[:, None] + members + codes).ravel().tolist()))
            own = {"icpsr": sitting + 1, "party_code": 150 + 50 * side[sitting]}
            truth.append(pd.DataFrame({"congress": congress, **own, "true": position[sitting]}))
    table = pd.concat(truth)
    people = table.drop(columns="true").assign(
        chamber="House", bioname=table["icpsr"].map("M{}".format)
    )
    people.to_csv(folder / "Hall_members.csv", index=False)
    return table


def history() -> None:
    """Whole commands, from the file to the report."""
    with tempfile.TemporaryDirectory() as name:
        truth = write_history(folder := Path(name))
        for flags in ([], ["--every", "congress"]):
            command = ["idealpoint", "scale", "Hall_votes.csv", "--method", "mode", "--out", "out"]
            process = subprocess.Popen([*command, *flags], cwd=folder, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            found = pd.read_csv(folder / "out" / "positions.csv")
            true = truth.sort_values(["icpsr", "congress"])["true"].to_numpy()
            true = true if flags else truth.groupby("icpsr")["true"].mean().to_numpy()
            found = found.sort_values("icpsr", kind="stable")["ideal_point"]
            print(
                f"{' '.join(flags) or 'one position each':<18}"
                f"{usage.ru_utime + usage.ru_stime:.0f} s; {usage.ru_maxrss * 1024 / 1e9:.1f} GB; "
                f"exit status {os.waitstatus_to_exitcode(status)}; "
                f"correlation with the truth {np.corrcoef(found, true)[0, 1]:.4f}",
                flush=True,
            )


if __name__ == "__main__":
    {"agreement": agreement, "speed": speed, "history": history}[sys.argv[1]](*sys.argv[2:])
