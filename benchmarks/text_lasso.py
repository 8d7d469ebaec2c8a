"""Time the cross-validated lasso beside R's cv.glmnet, and compare held-out accuracy.

    python benchmarks/text_lasso.py senate-counts

Both get one core, the same stems, five outer folds and the same ten inner folds, all of which keep
persons apart. Only fitting is timed. It needs Rscript with glmnet (Debian: r-cran-glmnet).
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from idealpoint.analysis.text.folds import person_folds
from idealpoint.analysis.text.lasso import LassoClassifier
from idealpoint.analysis.text.sample import Rows, labelled_sample
from idealpoint.data.speech.read import read_corpus

OUTER_FOLDS, INNER_FOLDS = 5, 10
GLMNET = """
suppressMessages(library(glmnet))
rows <- read.csv("rows.csv")
x <- matrix(readBin("counts", "double", file.size("counts") / 8), nrow(rows), byrow = TRUE)
train <- rows$fold > 0
for (penalties in c(100, 20)) {
  start <- proc.time()
  fit <- cv.glmnet(x[train, ], rows$party[train], family = "binomial",
                   foldid = rows$fold[train], nlambda = penalties)
  seconds <- (proc.time() - start)[["elapsed"]]
  right <- predict(fit, x[!train, ], s = "lambda.min", type = "class") == rows$party[!train]
  cat(penalties, seconds, sum(right), "\\n")
}
"""


def one_fold(train: Rows, test: Rows) -> list[tuple[str, float, int]]:
    start = time.perf_counter()
    lasso = LassoClassifier(folds=INNER_FOLDS).fit(train.counts, train.party, train.person)
    seconds = time.perf_counter() - start
    records = [("idealpoint", seconds, int(np.sum(lasso.predict(test.counts) == test.party)))]
    inner = person_folds(train.person, train.party, folds=INNER_FOLDS) + 1
    rows = {"party": [*train.party, *test.party], "fold": np.pad(inner, (0, len(test.party)))}
    counts = np.vstack([part.counts[:, lasso.terms_].toarray() for part in (train, test)])
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(rows).to_csv(Path(folder) / "rows.csv")
        counts.astype(np.float64).tofile(Path(folder) / "counts")
        output = subprocess.check_output(["Rscript", "-"], input=GLMNET, cwd=folder, text=True)
    for penalties, seconds, right in map(str.split, output.splitlines()):
        records.append((f"cv.glmnet, {penalties} penalties", float(seconds), int(right)))
    return records


def main(folder: Path) -> None:
    rows = labelled_sample(read_corpus(folder)).rows()
    fold = person_folds(rows.person, rows.party, folds=OUTER_FOLDS)
    with threadpool_limits(1):
        folds = [one_fold(rows[fold != held], rows[fold == held]) for held in range(OUTER_FOLDS)]
    records = [record for one in folds for record in one]
    table = pd.DataFrame(records, columns=["", "seconds a fit", "accuracy"]).groupby("").sum()
    print((table / [OUTER_FOLDS, len(fold)]).round(3))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
