from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pydoc_data.topics import topics as python_manual

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from idealpoint.analysis.text import phrases
from idealpoint.analysis.text.model import SpeechModel, train_speech
from idealpoint.analysis.text.phrases import Phrases
from idealpoint.analysis.text.sample import labelled_sample
from idealpoint.analysis.text.single import weights
from idealpoint.analysis.text.single.answers import Chances, Positions
from idealpoint.analysis.text.single.evaluation import judge_split, length_table, speech_splits
from idealpoint.analysis.text.single.model import PROCEDURE, SingleSpeechModel
from idealpoint.analysis.text.terms import Cleaning
from idealpoint.analysis.text.usage import UNLIKE
from idealpoint.data.speech.read import read_corpus
from idealpoint.data.speech.simulate import simulate_debates
from idealpoint.errors import InputError


def read(table):
    return read_corpus(table, each_speech=True, cores=1)


@pytest.fixture(scope="module")
def debates():
    table = simulate_debates(80, 90, topics=3, words=70, slant=0.12)
    return table.assign(nominate=0.4 * table["ideology"], period="1")


@pytest.fixture(scope="module")
def model(debates):
    return train_speech(read(debates))


def held_out(table):
    sample = labelled_sample(read(table))
    return pd.concat(judge_split(sample, 0, split) for split in speech_splits(sample.rows(), 3, 0))


@given(st.lists(st.lists(st.sampled_from("abcx"), max_size=9), min_size=1, max_size=12))
def test_phrases_are_the_shared_words_and_pairs_within_speeches(texts):
    person = np.arange(len(texts)) % 3
    speeches = read(pd.DataFrame({"speaker": "Ann", "text": map(" ".join, texts)})).speeches
    stems = [word.strip("x") for word in speeches.words]
    said = [Counter(p for p in [*t, *map(" ".join, pairwise(t))] if "x" not in p) for t in texts]
    users = Counter(
        p for _, p in {(who, p) for who, own in zip(person, said, strict=True) for p in own}
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(phrases, "_BLOCK", 5)
        found, counts = Phrases.learn(speeches, stems, person, 2)
        assert (found.count(speeches, found.numbers(stems)) != counts).nnz == 0
        labels = found.labels(speeches, stems).tolist() if counts.nnz else []
    assert set(labels) == {phrase for phrase, number in users.items() if number > 1}
    assert counts.toarray().tolist() == [[own[label] for label in labels] for own in said]


def test_new_persons_are_judged_well_with_honest_probabilities_and_intervals(debates):
    table = length_table(held_out(debates).reset_index(drop=True)).query("speeches > 300")
    assert table["accuracy"].is_monotonic_increasing
    assert table["balanced_accuracy"].iloc[-1] > 0.65
    assert (table["probability"] - table["accuracy"]).abs().max() < 0.06
    assert table["interval_covers"].min() > 0.9


def test_with_shuffled_labels_it_scores_at_chance_though_persons_are_recognisable():
    table = simulate_debates(80, 40, topics=2, words=80, slant=0, habit=0.8)
    judged = held_out(table).dropna(subset="probability")
    by_person = (judged["predicted_party"] == judged["party"]).groupby(judged["person"]).mean()
    assert by_person.mean() == pytest.approx(0.5, abs=3.3 * by_person.sem())
    assert judged["probability"].mean() < 0.6
    seen = train_speech(read(table[::2])).single
    sample = labelled_sample(read(table[1::2]))
    numbers = seen.phrases.numbers(sample.cleaning.stems_for_phrases(sample.corpus.speeches.words))
    counts = seen.phrases.count(sample.corpus.speeches, numbers)
    scores = seen.weights.scores(counts, sample.corpus.speeches.lengths())[:, 0]
    assert np.mean((scores > 0) == (table["party"][1::2] == "Republican")) > 0.62


def test_altering_test_speeches_changes_nothing_that_was_fitted(debates):
    is_test = debates["speaker"].str.endswith("7")
    altered = debates.assign(
        text=debates["text"].mask(is_test, "aardvark zebra " + debates["text"].iloc[0]),
        party=debates["party"].mask(is_test, "Democrat"),
        nominate=debates["nominate"].mask(is_test, 0.9),
    )
    digests = []
    for sample in (labelled_sample(read(table)) for table in (debates, altered)):
        train = np.flatnonzero(~sample.corpus.speakers["speaker"].str.endswith("7"))
        fit = SingleSpeechModel.fit(sample, train, 0)
        digests.append(
            joblib.hash(replace(fit, phrases=(list(fit.phrases.stems), fit.phrases.keys)))
        )
    assert digests[0] == digests[1]


def test_every_row_is_answered_in_order_and_alone(model, debates):
    rows = debates[:6].assign(speaker=["Bo", "The PRESIDING OFFICER", "", "Ann", "Bo", "Cy"])
    rows.loc[5, "text"] = ""
    table = model.predict_each(read(rows))
    assert table["speaker"].tolist() == rows["speaker"].tolist()
    assert table["reason"].tolist() == ["", "by a presiding officer", "", "", "", "no text"]
    alone = model.predict_each(read(rows[4:5]))
    pd.testing.assert_series_equal(alone.iloc[0], table.iloc[4], check_names=False)
    for text, found in zip(rows["text"], table["phrases"].dropna().reindex([0]), strict=False):
        assert [phrase in text for phrase in found.split("; ")] == [True] * 5
    assert table["predicted_nominate"].nunique() == 4


def test_a_saved_model_judges_the_same(model, debates, tmp_path):
    three = train_speech(
        read(debates.assign(party=debates["party"].mask(debates["ideology"] > 1, "Tory")))
    )
    for own in (model, three):
        own.save(tmp_path / "model")
        again, texts = SpeechModel.load(tmp_path / "model"), debates["text"][:20].tolist()
        pd.testing.assert_frame_equal(again.predict_each(texts), own.predict_each(texts))
        pd.testing.assert_frame_equal(again.predict(read(debates)), own.predict(read(debates)))
    assert "p_Tory" in three.predict_each(texts)


def test_routine_procedure_counts_only_under_the_same_majority(tmp_path):
    table = simulate_debates(30, 30, topics=2, words=400).assign(congress=110, chamber="Senate")
    formula = "I ask unanimous consent that the motion be agreed to"
    turns = table[(table["party"] == "Democrat") | (table.index % 9 == 0)].assign(text=formula)
    train_speech(read(pd.concat([table, turns, turns]))).save(tmp_path / "model")
    model = SpeechModel.load(tmp_path / "model")
    assert model.single.routine_chances is not None
    asked = pd.DataFrame({"speaker": "Ann", "congress": [110, 111, 114, 107], "text": formula})
    found = model.predict_each(read(asked))
    assert found["reason"].tolist() == ["", "", PROCEDURE, PROCEDURE]
    assert found["p_Democrat"][0] > 0.7
    words = " ".join(table["text"][0].split()[:40])
    mixed = model.predict_each(read(asked.assign(text=f"{formula} {words}")))
    other = model.predict_each(read(asked.assign(text=f"{'x ' * 10}{words}")))
    gain = mixed["p_Democrat"] - other["p_Democrat"]
    assert gain[0] > 0.01
    assert gain[2] == pytest.approx(0, abs=1e-6)


def test_known_speakers_new_speeches_get_honest_probabilities_and_the_same_party():
    table = simulate_debates(60, 300, topics=2, words=80, slant=0.1, habit=0.5).assign(period="1")
    is_early = table.groupby("speaker").cumcount() < table.groupby("speaker").size().median() / 2
    model, later = train_speech(read(table[is_early])), table[~is_early]
    known = model.predict_each(read(later))
    unnamed = model.predict_each(read(later.assign(speaker="Somebody")))
    assert known["predicted_party"].equals(unnamed["predicted_party"])
    right = np.mean(known["predicted_party"].to_numpy() == later["party"])
    assert known["probability"].mean() == pytest.approx(right, abs=0.04)
    assert unnamed["probability"].mean() < right - 0.08


def test_one_talkative_person_does_not_set_the_odds_of_short_turns():
    person = np.append(np.arange(1000) % 50, np.zeros(1000, int))
    given = np.zeros((2000, 2)), np.full(2000, 10.0)
    chances = Chances.fit(*given, np.eye(2)[person % 2], person, np.ones(2) / 2)
    found = softmax(chances.log_odds(*given, np.ones(2000, bool), np.zeros(2000)), axis=1)
    assert 0.6 < found[0, 0] < 0.67  # their party has 75% of the turns


def test_intervals_widen_with_distance_from_training_but_not_past_one():
    positions, lengths = np.linspace(-0.5, 0.98, 900), np.full(900, 500.0)
    fit = Positions.fit(
        np.zeros((900, 1)), lengths, np.random.default_rng(0).permutation(positions)
    )
    near, far = fit.of(np.zeros((2, 1)), lengths[:2], np.array([0, 9]))
    assert far.tolist() == pytest.approx([near[0], near[1] - 0.1, 1], abs=0.005)


@pytest.mark.parametrize(("gap", "fades"), [(0.4, False), (1.5, True)])
def test_only_an_unusually_sharp_divide_is_trusted_less_in_distant_periods(gap, fades):
    party, lengths = np.arange(4000) % 2, np.full(4000, 500.0)
    scores = np.outer(np.random.default_rng(0).normal(gap * (2 * party - 1)), [-1, 1])
    chances = Chances.fit(scores, lengths, np.eye(2)[party], np.arange(4000), np.ones(2) / 2)
    log_odds = chances.log_odds(
        np.array([[-1.0, 1]] * 3), lengths[:3], np.ones(3, bool), np.array([0, 1, 10])
    )
    near, next_one, far = softmax(log_odds, axis=1)[:, 1]
    assert near == pytest.approx(1 / (1 + np.exp(-2 * gap)), abs=0.03)
    assert near > next_one > far + 0.1 if fades else near == next_one == far


def test_distance_is_in_congresses_or_pairs_of_years(model):
    trained = replace(model.single, periods=("107", "110", "2008", "spring"))
    periods = ["110", "117", "2014", "all", ""]
    assert list(map(trained._distance, periods)) == [0, 7, 3, 0, 0]


def test_the_error_by_chance_is_what_true_probabilities_show_when_persons_err_together():
    random, person = np.random.default_rng(0), np.arange(300 * 200) // 10
    judged = pd.DataFrame({"protocol": person // 20, "person": person, "words": 10})
    is_right = random.random(person.max() + 1)[person] < 0.65
    judged = judged.assign(party="D", predicted_party=np.where(is_right, "D", "R"))
    table = length_table(judged.assign(probability=0.65, nominate=np.nan))
    errors = table["calibration_error"]
    assert table["error_by_chance"].mean() == pytest.approx(errors.mean(), abs=3.3 * errors.sem())


def test_the_users_own_stop_words_are_dropped_from_phrases_but_function_words_stay():
    cleaning = Cleaning(stop_words=["the", "democrat"])
    assert cleaning.stems_for_phrases(["the", "democrat's", "votes"]) == ["the", "", "vote"]


def test_a_model_of_pooled_counts_refuses_single_speeches(corpus):
    with pytest.raises(InputError, match="cannot judge single speeches"):
        train_speech(corpus).predict_each("Wages!")


@pytest.mark.slow
def test_a_real_senates_model_gives_no_party_to_a_manual_a_recipe_or_german(real_data):
    model = train_speech(read(real_data / "speech/senate-text/senate_117.tsv.bz2"))
    texts = [
        *(python_manual[page] for page in ("assignment", "calls", "import", "types")),
        "Beat the butter and sugar, add the eggs and flour, and bake for forty minutes. " * 40,
        "Meine Damen und Herren, die Regierung hat in der Krise versagt, also die Steuern senken.",
    ]
    pooled = model.predict(read(pd.DataFrame({"speaker": range(len(texts)), "text": texts})))
    assert set(model.predict_each(texts)["reason"]) == set(pooled["reason"]) == {UNLIKE}
    sides = [
        "The Biden administration's reckless spending has caused inflation and a border crisis.",
        "We must protect voting rights, fight the climate crisis and help working families.",
    ]
    assert model.predict_each(sides)["predicted_party"].tolist() == ["Republican", "Democrat"]
    slogans = ["We need more American oil and gas.", "Protect voting rights."]
    assert model.predict_each(slogans)["predicted_party"].tolist() == ["Republican", "Democrat"]


def test_one_run_solves_both_ridges(monkeypatch):
    random = np.random.default_rng(0)
    rows, goal = random.normal(size=(30, 12)), random.normal(size=(12, 3)) * [1, 0, 50]
    system = rows.T @ rows + np.eye(12)
    monkeypatch.setattr(weights, "_TOLERANCE", 1e-10)
    for found, extra in zip(weights._ridges(system.__matmul__, goal, 40), (0, 40), strict=True):
        np.testing.assert_allclose((system + extra * np.eye(12)) @ found, goal, atol=1e-6)
