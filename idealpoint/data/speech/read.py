"""The one way in for speeches."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path

import joblib
import pandas as pd

from idealpoint.data.provenance import Account
from idealpoint.data.speech import record
from idealpoint.data.speech.columns import Description, Layout
from idealpoint.data.speech.corpus import Corpus
from idealpoint.data.speech.counting import WordCounts, added, count_words
from idealpoint.data.speech.folders import COUNTS_FILES, read_counts, text_file_speeches
from idealpoint.data.speech.members import with_members, with_speaker_table
from idealpoint.data.speech.parlamint import metadata_of, parlamint_speeches
from idealpoint.data.speech.pooling import nothing_read, pooled, without_officers
from idealpoint.data.speech.quanteda import loaded, quanteda_counts
from idealpoint.data.speech.speeches import Register
from idealpoint.data.speech.spelling import tidied
from idealpoint.data.speech.stanford import is_stanford, stanford_speeches
from idealpoint.data.speech.table import Speech, table_speeches
from idealpoint.data.tables.grid import Grid
from idealpoint.data.tables.r import Matrix
from idealpoint.data.tables.read import (
    TABLE_SUFFIXES,
    TableSource,
    bare_name,
    format_suffix,
    source_name,
)
from idealpoint.errors import InputError, check_kind, option
from idealpoint.parallel import Workers
from idealpoint.progress import progress_bar

_LINK_FILE = "speaker_senator_link_file"


def read_corpus(
    *sources: TableSource,
    members: TableSource | Sequence[TableSource] = (),
    speakers: TableSource | None = None,
    speaker: str | None = None,
    period: str | None = None,
    party: str | None = None,
    text: str | None = None,
    where: Mapping[str, object] | None = None,
    by_day: bool = False,
    each_speech: bool = False,
    debate: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    cores: int | None = None,
    progress: bool = True,
) -> Corpus:
    """Read speeches, count their words, and pool them by speaker and period.

    Parameters
    ----------
    *sources
        Tables of speeches (files or DataFrames), folders of counts, Stanford's `speeches_NNN.txt`,
        JSON of the Congressional Record, ParlaMint's text, quanteda's corpora and counts, or
        folders of text files.
    members
        Voteview's members files, to add parties and DW-NOMINATE scores.
    speakers
        A table that describes the speakers, or says who spoke each text file in a folder.
    speaker, period, party, text
        The names of those columns, where they are not the usual ones.
    where
        The value, or several with commas between, that a row must have in each of some columns.
    by_day
        Make each day a period where a source has a column `date`, so that `compare_speech` can cut
        the speeches where the votes are cut.
    each_speech
        Also keep every speech's words in order, at four bytes a word. The model of single speeches
        and `scale_speech` need them.
    debate
        The column that names each speech's debate, where it is not one of the usual ones.
    encoding
        Needed only for text that is not UTF-8, UTF-16 or Windows-1252.
    sheet
        The sheet of a workbook, or the object in an R file.
    cores
        How many cores count words; all of them by default.
    progress
        Whether to draw a progress bar.

    Examples
    --------
    >>> speeches = pd.DataFrame(
    ...     {"speaker": ["Ann", "Ann", "Bo"], "year": 2001, "text": ["Tax.", "No tax!", "Jobs."]}
    ... )
    >>> read_corpus(speeches)
    <Corpus: 2 speakers in 1 period (2001); 4 words, 3 distinct>
    """
    if not sources:
        raise InputError("Give at least one file or folder of speeches.")
    cores = Workers(cores).cores
    check_kind("where", where, Mapping | None, "a dict such as {'chamber': 'S'}")
    selection = {column: str(value) for column, value in (where or {}).items()}
    layout = Layout(speaker, period, party, text, selection, encoding, by_day, each_speech, debate)
    member_files = [] if members is None else [members]
    if isinstance(members, Iterable) and not isinstance(members, str | pd.DataFrame):
        member_files = list(members)
    for source in (*sources, *member_files, *([] if speakers is None else [speakers])):
        check_kind("each source", source, str | PathLike | pd.DataFrame, "a path or a DataFrame")
        if isinstance(source, str | Path) and not Path(source).expanduser().exists():
            raise InputError(f"There is no file or folder {source}. Check its name.")
    account = Account()
    reader = _Reader(layout, speakers, cores, sheet)
    found = added(_read_all(reader, sources, account, progress), "The corpus")
    if not found.keys:
        raise nothing_read(account)
    described = with_members(found.keys, member_files, account) if member_files else found.keys
    return pooled(found, described, account)


def _read_all(
    reader: "_Reader", sources: Sequence[TableSource], account: Account, progress: bool
) -> Iterator[WordCounts[Description]]:
    # Unpacking is the slow part of a compressed file, and it runs well in threads.
    threads = joblib.Parallel(reader.cores or -1, backend="threading", return_as="generator")
    seen: dict[object, str] = {}
    with progress_bar(
        "Counting words", len(sources) if sources[1:] else None, show=progress
    ) as step:
        # A thread starts without the context that tells messages to name flags or keywords.
        parts = threads([joblib.delayed(copy_context().run)(reader.read, one) for one in sources])
        for source, (counts, own) in zip(sources, parts, strict=True):
            content = tuple(file.sha256 for file in own.sources)
            if all(content) and content in seen:
                raise InputError(f"{source_name(source)} is a copy of {seen[content]}. Give one.")
            seen[content] = source_name(source)
            account.include(own.provenance())
            step()
            yield counts


@dataclass(frozen=True)
class _Reader:
    layout: Layout
    speakers: TableSource | None
    cores: int | None
    sheet: str | None

    def read(self, source: TableSource) -> tuple[WordCounts[Description], Account]:
        account = Account()
        if not isinstance(source, pd.DataFrame):
            source = Path(source).expanduser()
        speakers = self.speakers
        if isinstance(source, Path) and (source / COUNTS_FILES[0]).exists():
            found = read_counts(source, self.layout, account)
        elif isinstance(whole := loaded(source, self.layout, self.sheet, account), Matrix):
            found, speakers = quanteda_counts(source, whole, speakers, self.layout, account)
        else:
            speeches, speakers = self._speeches(source, whole, account)
            register, keep = Register(), self.layout.each_speech
            spoken = without_officers(register.before(speeches) if keep else speeches, account)
            spoken = register.after(spoken) if keep else spoken
            spoken = iter(partial(copy_context().run, next, spoken, None), None)
            found = count_words(
                spoken, cores=self.cores, name=source_name(source), each_speech=keep
            )
            if found.speeches is not None:
                found = replace(found, speeches=register.completed(found.speeches))
        keys = list(map(tidied, found.keys))
        if speakers is not None and keys:
            keys = with_speaker_table(keys, speakers, account)
        return replace(found, keys=keys), account

    def _speeches(
        self, source: pd.DataFrame | Path, whole: Grid | None, account: Account
    ) -> tuple[Iterator[Speech], TableSource | None]:
        """The speeches of a source, and any table of speakers that is still to be joined."""
        if isinstance(source, pd.DataFrame) or whole:
            return table_speeches(source, self.layout, account, whole), self.speakers
        files = _files_in(source) if source.is_dir() else [source]
        texts = [path for path in files if format_suffix(path) == ".txt"]
        if any(map(metadata_of, texts)):
            is_own = isinstance(self.speakers, str | Path) and "-meta" in Path(self.speakers).name
            return parlamint_speeches(
                texts, self.layout, account
            ), None if is_own else self.speakers
        if source.is_dir() and texts:
            table = self._table_of_speakers(source, files)
            return text_file_speeches(source, texts, table, self.layout, account), None
        pages = list(filter(record.is_record_file, files))
        if pages or format_suffix(source) in record.ARCHIVE_SUFFIXES:
            return record.record_speeches(source, pages, self.layout, account), self.speakers
        if source.is_dir():
            raise InputError(
                f"The folder {source} holds no counts.npz, text files or JSON. If it holds tables "
                "of speeches, give the files themselves."
            )
        if is_stanford(source):
            return stanford_speeches(source, self.layout, account), self.speakers
        speakers = _link_file(source) if self.speakers is None else self.speakers
        return table_speeches(source, self.layout, account), speakers

    def _table_of_speakers(self, folder: Path, files: list[Path]) -> TableSource:
        if self.speakers is not None:
            return self.speakers
        tables = [path for path in files if format_suffix(path) in TABLE_SUFFIXES]
        if len(tables) != 1:
            raise InputError(
                f"The folder {folder} holds text files. Say who spoke each with "
                f"{option('speakers')}, a table with the columns file, speaker, period and party. "
                "If each file holds many speeches, give the files themselves."
            )
        return tables[0]


def _files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("[!.]*") if path.is_file())


def _link_file(table: Path) -> Path | None:
    """Lauderdale and Herzog's table of speakers, if it stands beside one of their files."""
    if not table.name.startswith("speeches_Senate_"):
        return None
    return min(
        (path for path in table.parent.iterdir() if bare_name(path) == _LINK_FILE), default=None
    )
