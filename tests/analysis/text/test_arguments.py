from pathlib import Path

import pytest

import idealpoint as ip

TABLE = ip.simulate_speeches(seats=12, periods=1)


@pytest.fixture(scope="module")
def small():
    return ip.read_corpus(TABLE, each_speech=True, cores=1)


@pytest.fixture(scope="module")
def model(small):
    return ip.train_speech(small)


@pytest.mark.parametrize("unread", [TABLE, Path("speeches.csv"), None])
def test_speeches_that_were_not_read_are_refused_with_the_mend(unread, model):
    calls = ip.evaluate_speech, ip.train_speech, ip.scale_speech, model.predict, model.predict_each
    for call in calls:
        with pytest.raises(ip.InputError, match="read_corpus"):
            call(unread)


@pytest.mark.parametrize(
    ("name", "keyword", "value"),
    [
        ("evaluate_speech", "folds", 2.5),
        ("evaluate_speech", "majority", "Democrat"),
        ("evaluate_speech", "workers", 2),
        ("evaluate_speech", "seed", -1),
        ("train_speech", "cleaning", "german"),
        ("train_speech", "min_count", "ten"),
        ("scale_speech", "topics", "3"),
        ("scale_speech", "priors", "priors.toml"),
    ],
)
def test_a_setting_of_the_wrong_kind_is_named(name, keyword, value, small):
    with pytest.raises(ip.InputError, match=keyword):
        getattr(ip, name)(small, **{keyword: value})


def test_what_would_be_misread_in_silence_is_refused():
    with pytest.raises(ip.InputError, match="list of words"):
        ip.Cleaning(stop_words="stop.txt")
    with pytest.raises(ip.InputError, match="as many parties"):
        ip.person_folds(["Ann", "Bo"], ["Labour"])
    with pytest.raises(ip.InputError, match="a path or a DataFrame"):
        ip.read_corpus([TABLE, TABLE])


def test_one_model_may_be_named_without_a_list(small):
    result = ip.evaluate_speech(small, models="naive_bayes", folds=2, workers=ip.Workers(cores=1))
    assert result.headline().index.tolist() == ["naive_bayes"]
