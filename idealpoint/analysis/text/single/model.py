"""The model of single speeches: how it is trained, and what it says of a speech."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax

from idealpoint.analysis.text.default import blended
from idealpoint.analysis.text.drift import majorities
from idealpoint.analysis.text.estimator import Floats, inner_folds
from idealpoint.analysis.text.phrases import Phrases
from idealpoint.analysis.text.sample import FEWEST_PERSONS, Sample
from idealpoint.analysis.text.single.answers import (
    FEWEST_IN_A_BAND,
    SHORT,
    Chances,
    Positions,
    familiarity,
    tempered,
)
from idealpoint.analysis.text.single.weights import Weights, damped, fit_weights
from idealpoint.analysis.text.terms import Cleaning
from idealpoint.analysis.text.usage import UNLIKE, Usage
from idealpoint.data.speech.congress import changed_hands, majority_party
from idealpoint.data.speech.speeches import Speeches
from idealpoint.data.speech.spelling import party_key

PROCEDURE = "routine procedure, which tells who runs the chamber"
MOST_WORDS_LEARNED = 60_000_000
_FOLDS, _PHRASES_SHOWN, _WORDS_AT_ONCE = 5, 5, 2_000_000
_FULL_LENGTH, _LONGEST, _LENGTH_POWER = 400, 2000, 0.5
_EARLY_SHARE = 0.75
# A formula is a pair of words that short turns use four times as much as speeches do.
_FORMULA_RATIO, _FEWEST_FORMULA_USES, _ROUTINE_SHARE = 4, 20, 0.4
_FAMILIAR_PAIRS, _A_YEAR = 0.9, 1000


@dataclass(frozen=True, eq=False)
class SingleSpeechModel:
    """Weights on phrases, and the calibration of the scores that they give.

    Attributes
    ----------
    majority, chamber
        The party that ran the chamber throughout training, and which chamber; empty if unknown.
    speakers, familiarity
        The ids of those in training, and the factor on the log-odds of their speeches. The weights
        have learned their habits, so their words tell more than a stranger's.
    weights
        A column for each party, or one for two. With more, a last column may be for positions.
    chances, routine_chances
        The second is for turns of routine procedure, where training had enough of them.
    formulas
        Marks the phrases of routine procedure.
    known_pairs
        The share of a usual speech's pairs of words that are among `phrases`.
    """

    parties: tuple[str, ...]
    periods: tuple[str, ...]
    majority: str
    chamber: str
    speakers: tuple[str, ...]
    familiarity: float
    phrases: Phrases
    weights: Weights
    chances: Chances
    routine_chances: Chances | None
    positions: Positions | None
    formulas: NDArray[np.bool_]
    known_pairs: float

    @classmethod
    def fit(cls, sample: Sample, train: NDArray[np.intp], seed: int) -> Self | None:
        """Learn from the speeches of the speakers in rows `train`, if they share any words."""
        speeches = _training_speeches(sample.corpus.single_speeches(), train, seed)
        speakers = sample.corpus.speakers
        own = speakers.iloc[speeches.rows]
        person = pd.factorize(own["person"], sort=True)[0]
        party, parties = pd.factorize(own["party"], sort=True)
        stems = sample.cleaning.stems_for_phrases(speeches.words)
        phrases, counts = Phrases.learn(speeches, stems, person, FEWEST_PERSONS)
        if len(parties) < 2 or not counts.nnz:
            return None
        lengths, nominate = speeches.lengths(), own["nominate"].to_numpy(float)
        is_party, scored = np.eye(len(parties))[party], np.isfinite(nominate)
        has_scores = len(np.unique(person[scored])) >= FEWEST_PERSONS
        # By columns, products jump among speeches, which are few enough to stay in the cache.
        fold, values = inner_folds(person, party, True, _FOLDS, seed), damped(counts.tocsc())
        targets = list(2 * is_party.T - 1)
        if len(parties) == 2:
            targets = [blended(targets[1], nominate)]
        elif has_scores:
            targets.append((nominate - nominate[scored].mean()) / (nominate[scored].std() or 1))
        # Each fold leaves out some persons, and the last speeches of some others.
        late, folds = _is_late(person), np.arange(fold.max() + 2)
        late_fold = np.where(late, (fold + 1) % folds[-1], fold)
        learned = (fold[:, None] != folds) & (late_fold[:, None] != folds)
        fits = [
            fit_weights(values, lengths, np.nan_to_num(y), _importance(y, lengths, person, learned))
            for y in targets
        ]
        every = np.stack([fit.scores(values, lengths) for fit in fits], axis=-1)
        scores, of_known = every[np.arange(len(fold)), fold], every[late, late_fold[late]]
        seats = own.groupby("party")["person"].nunique().to_numpy(float)
        formulas = _formulas(counts, lengths)
        routine = _is_routine(counts, formulas & phrases.is_pair, lengths)
        routine &= min(routine.sum(), (~routine).sum()) >= FEWEST_IN_A_BAND

        def chances(rows: NDArray[np.bool_]) -> Chances:
            given = _by_party(scores[rows], len(parties)), lengths[rows], is_party[rows]
            return Chances.fit(*given, person[rows], seats / seats.sum())

        positions = None
        if has_scores:
            positions = Positions.fit(scores[scored, -1:], lengths[scored], nominate[scored])
        known_pairs = _share(counts, phrases.is_pair, lengths)[lengths >= np.median(lengths)]
        chamber, led = _only(own["chamber"]), majorities(speakers.iloc[train], {})["majority"]
        model = cls(
            tuple(parties),
            tuple(sorted(own["period"].unique())),
            _only(led[[not changed_hands(chamber, period) for period in led.index]]),
            chamber,
            tuple(sorted(own["speaker"].unique())),
            1.0,
            phrases,
            Weights.of_last_columns(fits),
            chances(~routine),
            chances(routine) if routine.any() else None,
            positions,
            formulas,
            float(np.median(known_pairs)),
        )
        now = np.ones(late.sum(), bool), np.zeros(late.sum())
        log_odds = model._log_odds(of_known, lengths[late], routine[late], *now)
        return replace(model, familiarity=familiarity(log_odds, is_party[late], person[late]))

    def judge(
        self,
        speeches: Speeches,
        who: pd.DataFrame,
        cleaning: Cleaning,
        usage: Usage,
        *,
        explain: bool = True,
    ) -> pd.DataFrame:
        """An answer or a reason for each speech, whose `speaker` and `period` are in `who`."""
        stems, terms = cleaning.stems_for_phrases(speeches.words), cleaning.stems(speeches.words)
        numbers, (period, periods) = self.phrases.numbers(stems), pd.factorize(who["period"])
        same = np.array([self._same_majority(key) for key in periods], bool)[period]
        distance = np.array([self._distance(key) for key in periods])[period]
        trust = np.where(who["speaker"].isin(self.speakers), self.familiarity, 1)
        is_term, parts = np.array(terms, object) != "", []
        for rows, some in speeches.batches(_WORDS_AT_ONCE):
            counts, setting = some.counts(), (same[rows], distance[rows], trust[rows])
            unlike, has_terms = usage.is_unlike(counts, terms), counts @ is_term > 0
            parts.append(self._judged(some, numbers, has_terms, unlike, *setting, explain))
        return pd.concat(parts, ignore_index=True)

    def _same_majority(self, period: str) -> bool:
        if changed_hands(self.chamber, period):
            return False
        recorded = party_key(majority_party(self.chamber, period) or "")
        return period in self.periods or (recorded != "" and recorded == party_key(self.majority))

    def _distance(self, period: str) -> float:
        """Congresses, or pairs of years, to the nearest period of training; 0 if unknown."""
        if not period.isdecimal():
            return 0.0
        number = float(period)
        own = [float(key) for key in self.periods if key.isdecimal()]
        gaps = [abs(number - key) for key in own if (key > _A_YEAR) == (number > _A_YEAR)]
        return min(gaps, default=0.0) / (2 if number > _A_YEAR else 1)

    def _log_odds(
        self,
        scores: Floats,
        lengths: Floats,
        routine: NDArray[np.bool_],
        same_majority: NDArray[np.bool_],
        distance: Floats,
    ) -> Floats:
        given = _by_party(scores, len(self.parties)), lengths, same_majority, distance
        log_odds = self.chances.log_odds(*given)
        if self.routine_chances is not None:
            log_odds[routine] = self.routine_chances.log_odds(*given)[routine]
        return log_odds

    def _judged(
        self,
        speeches: Speeches,
        numbers: NDArray[np.int32],
        has_terms: NDArray[np.bool_],
        unlike: NDArray[np.bool_],
        same_majority: NDArray[np.bool_],
        distance: Floats,
        trust: Floats,
        explain: bool,
    ) -> pd.DataFrame:
        counts, lengths = self.phrases.count(speeches, numbers), speeches.lengths()
        values = damped(counts)
        # Under another majority, the procedure in a short turn would point the wrong way.
        doubted = np.repeat(~same_majority & (lengths < SHORT), np.diff(values.indptr))
        values.data[doubted & self.formulas[values.indices]] = 0
        scores = self.weights.scores(values, lengths)
        routine = _is_routine(counts, self.formulas & self.phrases.is_pair, lengths)
        log_odds = self._log_odds(scores, lengths, routine, same_majority, distance)
        chances = softmax(trust[:, None] * log_odds, axis=1)
        best = chances.argmax(axis=1)
        table = pd.DataFrame(chances, columns=[f"p_{party}" for party in self.parties])
        table.insert(0, "predicted_party", np.array(self.parties)[best])
        table.insert(1, "probability", chances.max(axis=1))
        if self.positions is not None:
            columns = ["predicted_nominate", "nominate_low", "nominate_high"]
            table[columns] = self.positions.of(scores[:, -1:], lengths, distance)
        if explain:
            table["phrases"] = self._deciding(speeches, numbers, values, best)
        known = (counts @ (~self.phrases.is_pair).astype(np.float32)).astype(int)
        # A list of nominees has few of the common words, but its wording is familiar.
        pairs = _share(counts, self.phrases.is_pair, lengths)
        unlike = unlike & ((pairs < _FAMILIAR_PAIRS * self.known_pairs) | _repeats(counts, lengths))
        reason = np.select(
            [lengths == 0, (known == 0) | ~has_terms, unlike, routine & ~same_majority],
            ["no text", "no word that the model knows", UNLIKE, PROCEDURE],
            "",
        )
        answers = table[reason == ""].reindex(table.index)
        return answers.assign(words=lengths.astype(int), known_words=known, reason=reason)

    def _deciding(
        self,
        speeches: Speeches,
        numbers: NDArray[np.int32],
        values: sparse.csr_array,
        best: NDArray[np.intp],
    ) -> list[str]:
        """The phrases that did most for each speech's predicted party, in its own words."""
        found = []
        for row, (party, length) in enumerate(zip(best, speeches.lengths(), strict=True)):
            cells = slice(*values.indptr[row : row + 2])
            pulls = _by_party(self.weights.pulls(values.indices[cells], length), len(self.parties))
            pull = values.data[cells] * pulls[:, party]
            top = np.argsort(-pull, kind="stable")[
                : min(_PHRASES_SHOWN, np.count_nonzero(pull > 0))
            ]
            places = speeches.places[slice(*speeches.starts[row : row + 2])]
            spans = self.phrases.find(values.indices[cells][top], numbers[places])
            found.append("; ".join(" ".join(speeches.words[places[span]]) for span in spans))
        return found


def _training_speeches(speeches: Speeches, train: NDArray[np.intp], seed: int) -> Speeches:
    """The speeches of some speakers; of a very large corpus, a random sample."""
    chosen = np.isin(speeches.rows, train) & (speeches.lengths() > 0)
    share = MOST_WORDS_LEARNED / max(speeches.lengths()[chosen].sum(), 1)
    return speeches.only(chosen & (np.random.default_rng(seed).random(len(chosen)) < share))


def _is_late(person: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Marks each person's last speeches, in the order of the rows."""
    earlier = pd.Series(person).groupby(person).cumcount().to_numpy()
    return np.asarray(earlier >= _EARLY_SHARE * np.bincount(person)[person])


def _importance(
    target: Floats, lengths: Floats, person: NDArray[np.intp], learned: NDArray[np.bool_]
) -> Floats:
    """Each speech's weight in each fit. A column of `learned` marks the speeches of one fit.

    Long speeches count for more, each speech of a talkative person for less, and both sides alike.
    """
    weight = tempered(np.minimum(lengths, _LONGEST) ** _LENGTH_POWER, person) * np.isfinite(target)
    columns = weight[:, None] * learned
    total = np.minimum(lengths / _FULL_LENGTH, 1).sum()
    for side in (target > 0, target <= 0):
        columns[side] *= total / 2 / np.maximum(columns[side].sum(axis=0), 1e-30)
    return np.asarray(columns)


def _by_party(columns: Floats, parties: int) -> Floats:
    return columns[:, :1] * np.array([-1, 1], np.float32) if parties == 2 else columns[:, :parties]


def _formulas(counts: sparse.csr_array, lengths: Floats) -> NDArray[np.bool_]:
    is_short = lengths < SHORT
    short, long = (counts.T @ side.astype(np.float32) for side in (is_short, ~is_short))
    more = short * lengths[~is_short].sum() > _FORMULA_RATIO * long * lengths[is_short].sum()
    return np.asarray(more & (short >= _FEWEST_FORMULA_USES))


def _is_routine(
    counts: sparse.csr_array, formulas: NDArray[np.bool_], lengths: Floats
) -> NDArray[np.bool_]:
    return (_share(counts, formulas, lengths) > _ROUTINE_SHARE) & (lengths < SHORT)


def _share(counts: sparse.csr_array, marked: NDArray[np.bool_], lengths: Floats) -> Floats:
    """The share of each speech's pairs of words that are marked."""
    return np.asarray(counts @ marked.astype(np.float32) / np.maximum(lengths - 1, 1))


def _repeats(counts: sparse.csr_array, lengths: Floats) -> NDArray[np.bool_]:
    """Whether a text says a few phrases over and over."""
    return np.asarray(np.diff(counts.indptr) < np.sqrt(lengths))


def _only(values: pd.Series) -> str:
    return str(values.iloc[0]) if values.nunique() == 1 else ""
