"""From a stream of text to sparse counts of words.

Arrow splits the text at white space and numbers the distinct pieces without holding the
interpreter's lock, so threads use every core. Case and punctuation are then dealt with once for
each distinct piece, not once for each use.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count

import joblib
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from idealpoint.data.limits import check_size
from idealpoint.data.speech import limits
from idealpoint.data.speech.corpus import regrouping

_BATCH_CHARACTERS = 4_000_000
_BATCH_TEXTS = 50_000
# An apostrophe or a hyphen stays only when it stands alone inside a word.
_BETWEEN_WORDS = r"[^\p{L}\p{M}\p{N}'-]+|['-]{2,}"


@dataclass(frozen=True, eq=False)
class WordCounts[Key]:
    """`counts` has a row for each of `keys`, which had `texts` texts, and a column a word."""

    keys: list[Key]
    texts: NDArray[np.int64]
    words: list[str]
    counts: sparse.csr_array


def count_words[Key: Hashable](
    texts: Iterable[tuple[Key, str]], *, cores: int | None = None, name: str = "The text"
) -> WordCounts[Key]:
    """Count lower-case words, pooling texts that share a key. Memory follows the counts alone.

    Examples
    --------
    >>> found = count_words([("Ann", "Tax--tax!"), ("Bo", "Don't tax."), ("Ann", "")])
    >>> found.keys, found.words, found.counts.toarray().tolist()
    (['Ann', 'Bo'], ['tax', "don't"], [[2, 0], [1, 1]])
    """
    threads = joblib.Parallel(cores or -1, backend="threading", return_as="generator", batch_size=1)
    return added(threads(map(joblib.delayed(_count_batch), _batches(texts))), name)


def added[Key: Hashable](parts: Iterable[WordCounts[Key]], name: str) -> WordCounts[Key]:
    """Add up counts whose keys and words may differ."""
    rows: dict[Key, int] = defaultdict(count().__next__)
    columns: dict[str, int] = defaultdict(count().__next__)
    texts: dict[Key, int] = defaultdict(int)
    pending = [sparse.coo_array((0, 0), dtype=np.int64)]
    waiting = 0
    for part in parts:
        cells = part.counts.tocoo()
        row = np.fromiter(map(rows.__getitem__, part.keys), np.int32)[cells.row]
        column = np.fromiter(map(columns.__getitem__, part.words), np.int32)[cells.col]
        check_size(name, len(rows), limits.MAX_SPEAKER_PERIODS, "pairs of a speaker and a period")
        check_size(name, len(columns), limits.MAX_DISTINCT_WORDS, "distinct words")
        for key, number in zip(part.keys, part.texts.tolist(), strict=True):
            texts[key] += number
        pending.append(sparse.coo_array((cells.data, (row, column)), (len(rows), len(columns))))
        waiting += cells.nnz
        # Merging only when as much again has gathered keeps the total work linear.
        if waiting > max(pending[0].nnz, 2_000_000):
            pending, waiting = [_merged(pending).tocoo()], 0
            check_size(name, pending[0].nnz, limits.MAX_COUNTS, "counts above zero")
    numbers = np.array([texts[key] for key in rows], np.int64)
    return WordCounts(list(rows), numbers, list(columns), _merged(pending))


def split_words(pieces: pa.Array) -> tuple[list[str], sparse.csr_array]:
    """Return the words in some pieces of text, and how often each piece holds each word."""
    tidy = pc.utf8_lower(pc.utf8_normalize(pieces, "NFKC"))
    tidy = pc.replace_substring_regex(pc.replace_substring(tidy, "\u2019", "'"), r"\p{Cf}", "")
    parts = pc.ascii_split_whitespace(pc.replace_substring_regex(tidy, _BETWEEN_WORDS, " "))
    words, counts = _tallied(pc.ascii_trim(parts.flatten(), "'-"), parts.offsets)
    real = pc.not_equal(words, "")
    return words.filter(real).to_pylist(), counts[:, real.to_numpy(zero_copy_only=False)]


def _batches[Key](texts: Iterable[tuple[Key, str]]) -> Iterator[list[tuple[Key, str]]]:
    batch, size = [], 0
    for entry in texts:
        batch.append(entry)
        size += len(entry[1])
        if size > _BATCH_CHARACTERS or len(batch) == _BATCH_TEXTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _count_batch[Key: Hashable](batch: list[tuple[Key, str]]) -> WordCounts[Key]:
    keys: dict[Key, int] = {}
    owners = np.array([keys.setdefault(key, len(keys)) for key, _ in batch])
    split = pc.ascii_split_whitespace(pa.array([text for _, text in batch], pa.string()))
    pieces, uses = _tallied(split.flatten(), split.offsets)
    words, spelling = split_words(pieces)
    counts = (regrouping(owners, len(keys)).T.tocsr() @ uses) @ spelling
    return WordCounts(list(keys), np.bincount(owners), words, counts)


def _tallied(items: pa.Array, starts: pa.Array) -> tuple[pa.Array, sparse.csr_array]:
    """The distinct items, and a row of counts for each run that begins at one of `starts`."""
    numbered = items.dictionary_encode()
    cells = (np.ones(len(items), np.int64), numbered.indices.to_numpy(), starts.to_numpy())
    shape = (len(starts) - 1, len(numbered.dictionary))
    return numbered.dictionary, sparse.csr_array(cells, shape)


def _merged(parts: list[sparse.coo_array]) -> sparse.csr_array:
    data, row, column = (
        np.concatenate([getattr(part, field) for part in parts]) for field in ("data", "row", "col")
    )
    return sparse.csr_array((data, (row, column)), parts[-1].shape)
