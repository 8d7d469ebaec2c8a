"""A speech that comes with no table: a plain string, a text file, or a row with no speaker."""

import csv
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from idealpoint.data.speech.columns import Layout, usual_roles
from idealpoint.data.speech.limits import MAX_SPEECH_CHARACTERS
from idealpoint.data.speech.parlamint import metadata_of
from idealpoint.data.speech.table import SPEAKER_ROLES
from idealpoint.data.tables.cells import name_key
from idealpoint.data.tables.read import TableSource, format_suffix, read_lines, read_table
from idealpoint.errors import InputError

_FILE_NAME = re.compile(r"\S*( \S*)?|.*\.[A-Za-z]\w{1,6}|[~.]*[/\\].*")


def loose_speeches(texts: str | Iterable[str]) -> pd.DataFrame:
    """A table of speeches whose speakers are called `text 1`, `text 2` and so on."""
    # A table would yield the names of its columns.
    if isinstance(texts, pd.DataFrame | Mapping | bytes) or not isinstance(texts, Iterable):
        raise InputError(
            f"Give a text or a list of texts, not this {type(texts).__name__}. Read a table or a "
            "file first, with idealpoint.read_corpus(..., each_speech=True)."
        )
    texts = [texts] if isinstance(texts, str) else list(texts)
    return pd.DataFrame({"speaker": [f"text {n + 1}" for n in range(len(texts))], "text": texts})


def as_source(argument: str, number: int, layout: Layout) -> TableSource:
    """What the `number`th argument of a command stands for: words, a speech's file, or a corpus.

    One or two words, or anything like a file's name, are taken for one: a slip is then refused.

    Examples
    --------
    >>> as_source("We must cut taxes.", 1, Layout()).to_numpy().tolist()
    [['text 1', 'We must cut taxes.']]
    >>> as_source("my speeches.csv", 1, Layout()).name
    'my speeches.csv'
    """
    # Unlike Path.exists, this allows for a name that is too long for a file.
    if not os.path.exists(argument) and not _FILE_NAME.fullmatch(argument):  # noqa: PTH110
        return pd.DataFrame({"speaker": [f"text {number}"], layout.text or "text": [argument]})
    path = Path(argument).expanduser()
    if layout.each_speech and path.is_file() and format_suffix(path) in (".csv", ".tsv"):
        return _with_speakers(path, layout)
    if not (path.is_file() and format_suffix(path) == ".txt") or metadata_of(path):
        return path
    lines = read_lines(path, layout.encoding)
    first = next(lines, "")
    cells = set(_names(first))
    if len(cells) > 1 and cells & set(layout.text_names()):
        return path
    speech = first + "".join(lines)
    return pd.DataFrame({"speaker": [path.name], layout.text or "text": [speech]})


def _names(line: str) -> list[str]:
    return list(map(name_key, re.split(r"[,;\t|]", line)))


def _with_speakers(path: Path, layout: Layout) -> TableSource:
    """A table as it is; or, if it names no speakers, with `row 1`, `row 2` and so on for them."""
    lines = read_lines(path, layout.encoding)
    header = _names(next(lines, ""))
    has_speakers = layout.speaker or SPEAKER_ROLES & usual_roles(header, path.name).keys()
    if has_speakers or not set(header) & set(layout.text_names()):
        return path
    if len(header) > 1:
        table = read_table(path, expected=layout.text_names(), encoding=layout.encoding)
    else:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_SPEECH_CHARACTERS))
        table = pd.DataFrame({header[0]: map(",".join, csv.reader(lines))})
    return table.assign(speaker=[f"row {n + 1}" for n in range(len(table))])
