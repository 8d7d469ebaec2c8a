"""Refusing arguments of the wrong kind at the edge, where the message can name them."""

from collections.abc import Collection
from numbers import Integral, Real

from idealpoint.analysis.text.terms import Cleaning
from idealpoint.data.speech.corpus import Corpus
from idealpoint.errors import InputError, check_kind, option


def check_corpus(corpus: object, cleaning: object = None) -> None:
    """Refuse speeches that have not been read, or rules of cleaning that are something else."""
    check_kind("corpus", corpus, Corpus, "the result of idealpoint.read_corpus(...)")
    check_kind("cleaning", cleaning, Cleaning | None, "one such as idealpoint.Cleaning('german')")


def check_learning(min_count: object, seed: object) -> None:
    """Refuse a cut-off or a seed that cannot work."""
    check_kind("min_count", min_count, Real | None, "a number")
    if seed is not None:
        check_whole("seed", seed, 0)


def check_whole(name: str, value: object, least: int) -> None:
    """Refuse all but a whole number of at least `least`."""
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{option(name)} takes a whole number, {least} or more, not {value!r}.")


def names(name: str, given: Collection[str] | None) -> list[str]:
    """Some names as a list. One may come by itself."""
    check_kind(name, given, Collection | None, "a list of names")
    return [given] if isinstance(given, str) else [] if given is None else list(map(str, given))
