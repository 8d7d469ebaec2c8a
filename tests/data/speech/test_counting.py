import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idealpoint.data.speech import counting, limits
from idealpoint.data.speech.counting import count_words
from idealpoint.errors import InputError


def as_counters(found):
    return {
        key: Counter({word: uses for word, uses in zip(found.words, row, strict=True) if uses})
        for key, row in zip(found.keys, found.counts.toarray().tolist(), strict=True)
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Tax--TAX, tax.", "tax tax tax"),
        ("``Don\u2019t,'' -she- said", "don't she said"),
        ("long-term\u00a0care\u2014now", "long-term care now"),
        ("E\u0301TAT \u00c9tat", "\u00e9tat \u00e9tat"),
        ("de\ufb01cit bud\u00adget", "deficit budget"),
        ("भारत की संसद।", "भारत की संसद"),
        ("... !", ""),
    ],
)
def test_case_and_punctuation_make_no_difference(text, words):
    assert as_counters(count_words([("Ann", text)])) == {"Ann": Counter(words.split())}


@given(st.lists(st.tuples(st.sampled_from("abc"), st.text("abC1é'- .\n", max_size=30))))
def test_counts_match_a_plain_regular_expression_however_text_is_batched(texts):
    expected = {key: Counter() for key, _ in texts}
    for key, text in texts:
        expected[key].update(re.findall(r"\w+(?:['-]\w+)*", text.lower()))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "_BATCH_CHARACTERS", 20)
        assert as_counters(count_words(texts, cores=2)) == expected


def test_a_vocabulary_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_DISTINCT_WORDS", 2)
    with pytest.raises(InputError, match="more than 2 distinct words"):
        count_words([("Ann", "one two three")])
