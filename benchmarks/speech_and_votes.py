"""Error rates of `compare_speech`: python benchmarks/speech_and_votes.py [SPEECHES VOTES DATE].

Without arguments, on simulated chambers. With them, on real votes and speeches whose days are
shuffled, so that speech cannot follow votes.
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd

import idealpoint as ip


def simulated(chambers=20, corpora=10):
    rows = []
    for seed in range(chambers):
        chamber = ip.simulate_chamber(100, 600, changers=(4, 10)[seed % 2], seed=seed)
        fit = ip.BridgeModel(chamber.votes, every="year").fit(seed=seed, draws=200, cores=1)
        truth = chamber.truth.ideal_point[..., 0]
        for share, number in np.ndindex(2, corpora):
            talk = truth[:, :1] + share * (truth - truth[:, :1])
            own_seed = (seed * 2 + share) * corpora + number
            speeches = ip.simulate_talk(chamber.votes, chamber.groups, talk, seed=own_seed)
            result = ip.compare_speech(ip.read_corpus(speeches, by_day=True, cores=1), fit)
            if found := result.following:
                rows.append(
                    {
                        "true slope": share,
                        "changers": chamber.truth.changed.sum(),
                        "slope": found.slope,
                        "covered": found.low < share < found.high,
                        "p < 0.05": found.p_value < 0.05,
                        "anyone stands out": not result.unlike.empty,
                    }
                )
    runs = pd.DataFrame(rows).groupby(["true slope", "changers"])
    print(runs.mean().assign(runs=runs.size()).round(3).to_string())


def shuffled(speeches, votes, split, shuffles=200):
    corpus = ip.read_corpus(speeches, by_day=True)
    fit = ip.BridgeModel(ip.read_votes(votes), split=split).fit(seed=1, cores=1)
    random, days, rows = np.random.default_rng(0), corpus.periods, []
    for _ in range(shuffles):
        other = corpus.speakers["period"].map(
            dict(zip(days, random.permutation(days), strict=True))
        )
        mixed = replace(corpus, speakers=corpus.speakers.assign(period=other))
        found = ip.compare_speech(mixed, fit).following
        rows.append({"slope": found.slope, "p < 0.05": found.p_value < 0.05})
    print(pd.DataFrame(rows).agg(["mean", "std"]).round(3).to_string())


if __name__ == "__main__":
    shuffled(*sys.argv[1:]) if sys.argv[1:] else simulated()
