"""From words to terms: stop words and odd lengths go, and the rest are stemmed."""

import re
import tomllib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import Stemmer
from numpy.typing import NDArray
from scipy import sparse

from idealpoint.data.speech.corpus import Corpus, regrouping
from idealpoint.errors import InputError, check_kind
from idealpoint.wording import listing

NO_LANGUAGE = "none"
_SAME_WORDS = {"porter": "english", "dutch_porter": "dutch"}
# Chinese and Japanese words are seldom as long as this, and most clauses are.
_CLAUSE = re.compile("[\u3040-\u30ff\u4e00-\u9fff]{6}")


@dataclass(frozen=True)
class Cleaning:
    """How words become terms. Nothing in it is learned from data, so it cannot leak.

    Attributes
    ----------
    language
        The language of the Snowball stemmer (Porter2 for English), or `none` for no stemming.
    stop_words
        Words to drop; by default the language's function words, where they are listed.
    shortest, longest
        Words with fewer or more letters are dropped, as are those with digits.
    shortest_uncased
        Takes the place of `shortest` in scripts without capitals, such as Chinese.

    Examples
    --------
    >>> Cleaning().stems(["the", "nation's", "voted", "long-term", "2001"])
    ['', 'nation', 'vote', 'longterm', '']
    """

    language: str = "english"
    stop_words: Collection[str] | None = None
    shortest: int = 3
    longest: int = 25
    shortest_uncased: int = 1

    def __post_init__(self) -> None:
        language, known = str(self.language).lower(), [*Stemmer.algorithms(), NO_LANGUAGE]
        if language not in known:
            raise InputError(
                f"There is no stemmer for {self.language!r}. Choose from {listing(known, 99)}."
            )
        if isinstance(self.stop_words, str):
            raise InputError("For stop_words, give a list of words, not one string.")
        check_kind("stop_words", self.stop_words, Iterable | None, "a list of words")
        words = function_words(language) if self.stop_words is None else self.stop_words
        object.__setattr__(self, "language", language)
        object.__setattr__(self, "stop_words", tuple(sorted({word.lower() for word in words})))

    def stems(self, words: Collection[str]) -> list[str]:
        """Return each word's stem, or empty text for a word that is dropped."""
        dropped = frozenset(self.stop_words or ())
        return self._stemmed([self._bare(word, dropped) for word in words])

    def stems_for_phrases(self, words: Collection[str]) -> list[str]:
        """The same, but keeping function words and numbers, as in "my friend" and "title 42"."""
        dropped = frozenset(self.stop_words or ()).difference(function_words(self.language))
        return self._stemmed(["" if {word, _core(word)} & dropped else word for word in words])

    def _stemmed(self, bare: list[str]) -> list[str]:
        if self.language == NO_LANGUAGE:
            return bare
        return list(Stemmer.Stemmer(self.language, 0).stemWords(bare))

    def _bare(self, word: str, dropped: frozenset[str]) -> str:
        core = _core(word)
        is_word = core.isalpha() or not any(map(str.isnumeric, core))
        shortest = self.shortest if core.islower() else self.shortest_uncased
        fits = shortest <= len(core) <= self.longest
        return core if is_word and fits and word not in dropped and core not in dropped else ""


def _core(word: str) -> str:
    # The longest part is the word itself, in "nation's" as in "l'état".
    return max(word.split("'"), key=len).replace("-", "")


def function_words(language: str) -> list[str]:
    """A language's articles, pronouns, prepositions, conjunctions and auxiliaries, if we list them.

    The usual stop lists also drop the words for "right", "state", "work" and "people".
    """
    lists = tomllib.loads(Path(__file__).with_name("function_words.toml").read_text("utf-8"))
    return list(lists.get(_SAME_WORDS.get(language, language), "").split())


@dataclass(frozen=True, eq=False)
class Terms:
    """A corpus's counts of `stems`. `words` holds the commonest word behind each, for display."""

    counts: sparse.csr_array
    stems: NDArray[np.object_]
    words: NDArray[np.object_]


def check_segmented(corpus: Corpus) -> None:
    """Refuse Chinese or Japanese without spaces, in which each clause would count as one word."""
    is_clause = np.array([bool(_CLAUSE.search(word)) for word in corpus.words], bool)
    uses = corpus.counts.sum(axis=0)
    if uses[is_clause].sum() > uses.sum() / 3:
        raise InputError(
            "The text is Chinese or Japanese with no spaces between its words. Put spaces there "
            "first, with a segmenter such as jieba or MeCab."
        )


def count_terms(corpus: Corpus, cleaning: Cleaning | None = None) -> Terms:
    """Count a corpus's terms, in alphabetical order, with a row for each of `corpus.speakers`.

    Examples
    --------
    >>> speakers = pd.DataFrame({"speaker": ["Ann"], "period": ["107"]})
    >>> corpus = Corpus(sparse.csr_array([[1, 3, 9]]), ["voted", "votes", "the"], speakers)
    >>> terms = count_terms(corpus)
    >>> terms.stems.tolist(), terms.words.tolist(), terms.counts.toarray().tolist()
    (['vote'], ['votes'], [[4]])
    """
    stem_of = pd.Series((cleaning or Cleaning()).stems(corpus.words), dtype=object)
    term_of, stems = pd.factorize(stem_of.mask(stem_of == ""), sort=True)
    uses = pd.Series(corpus.counts.sum(axis=0))[term_of >= 0]
    commonest = uses.groupby(term_of[term_of >= 0]).idxmax().to_numpy(int)
    counts = corpus.counts @ regrouping(term_of, len(stems))
    counts.sort_indices()
    return Terms(counts, stems.to_numpy(object), corpus.words[commonest])
