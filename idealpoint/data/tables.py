"""Any table file, or a DataFrame, as a table of text."""

import bz2
import csv
import gzip
import hashlib
import io
import lzma
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import chardet
import clevercsv
import pandas as pd

from idealpoint.data import limits
from idealpoint.data.grid import HEADER_SEARCH_ROWS, Grid
from idealpoint.data.text import NO_VALUE, listing
from idealpoint.errors import InputError

type TableSource = str | Path | pd.DataFrame

_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zip")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_R_SUFFIXES = (".rda", ".rdata", ".rds")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".dta", ".parquet", *_WORKBOOK_SUFFIXES, *_R_SUFFIXES)
# Single-byte encodings cannot be told apart by a few accented names, so only one is a candidate.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_SAMPLE_CHARACTERS = 16_000
_BLOCK_BYTES = 1 << 24


def read_table(
    source: TableSource,
    *,
    expected: Collection[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a table, however it was saved.

    Parameters
    ----------
    source
        A DataFrame, or a file: separated text, a workbook, Stata, Parquet or R data, compressed
        or not.
    expected
        Column names that help to find the header below title rows.
    encoding
        Needed only for text that is not UTF-8, UTF-16 or Windows-1252.
    sheet
        The sheet of a workbook, or the object in an R file.

    Returns
    -------
    DataFrame
        Every cell as trimmed text, empty where missing, with 14009.0 written 14009. The index is
        the row's number in the file, for messages. `with_numbers` converts numeric columns.

    Examples
    --------
    >>> read_table(pd.DataFrame({"icpsr": [14009.0, None], "name": [" Ann", "Bo"]})).values.tolist()
    [['14009', 'Ann'], ['', 'Bo']]
    """
    grid = read_grid(source, encoding=encoding, sheet=sheet)
    return grid.table(grid.header_row(expected)).astype("str")


def with_numbers(table: pd.DataFrame, *, keep: Collection[str] = ()) -> pd.DataFrame:
    """Convert each column of text that holds only numbers, except those named in `keep`."""
    table = table.copy()
    for name in table.columns.difference(list(keep)):
        blank = table[name].str.lower().isin(NO_VALUE)
        numbers = pd.to_numeric(table[name].mask(blank).astype(object), errors="coerce")
        if not blank.all() and numbers.notna().eq(~blank).all():
            table[name] = numbers
    return table


def read_grid(
    source: TableSource, *, encoding: str | None = None, sheet: str | None = None
) -> Grid:
    """Read every cell of a table, including its title and header rows."""
    if isinstance(source, pd.DataFrame):
        return Grid.from_frame("the DataFrame", source)
    path = Path(source)
    content, suffix = read_bytes(path), format_suffix(path)
    if suffix in (".dta", ".parquet", *_WORKBOOK_SUFFIXES, *_R_SUFFIXES):
        grid = _binary_grid(path.name, content, suffix, sheet)
    else:
        grid = Grid.from_rows(path.name, _separated_rows(path.name, content, encoding))
    return replace(grid, sha256=checksum(path))


def format_suffix(path: Path) -> str:
    """The suffix that names a file's format: `.csv` for `votes.CSV.gz`."""
    packed = path.suffix.lower() in _PACKED_SUFFIXES
    return (path.with_suffix("") if packed else path).suffix.lower()


def bare_name(path: Path) -> str:
    """A file's name without the suffixes of its format and compression."""
    return (path.with_suffix("") if path.suffix.lower() in _PACKED_SUFFIXES else path).stem


def checksum(path: Path) -> str:
    """The SHA-256 of a file as it is stored."""
    with path.expanduser().open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_bytes(path: Path) -> bytes:
    """Read a file, unpacked if it is compressed, and refuse one that passes the size limit."""
    try:
        with path.expanduser().open("rb") as file:
            limits.check_size(path.name, file.seek(0, io.SEEK_END), limits.MAX_BYTES, "bytes")
            stream, content = _unpacked(path, file), io.BytesIO()
            while block := stream.read(_BLOCK_BYTES):
                content.write(block)
                limits.check_size(path.name, content.tell(), limits.MAX_BYTES, "unpacked bytes")
            return content.getvalue()
    except FileNotFoundError as error:
        raise InputError(f"There is no file {path}. Check its name and folder.") from error
    except (OSError, EOFError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path} ({reason}). Give a whole, readable file.") from error


def open_text(name: str, content: bytes, encoding: str | None = None) -> IO[str]:
    """Decode bytes as they are read. Line ends become `\\n`; undecodable bytes raise on reading."""
    encoding = (
        encoding
        or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)[
            "encoding"
        ]
    )
    if encoding is None:
        raise InputError(
            f"{name} is not text. Save it as CSV, or give it the suffix of its format: "
            f"{', '.join(TABLE_SUFFIXES)}."
        )
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding)
    except LookupError as error:
        raise InputError(f"{encoding!r} is not an encoding. An example is cp1250.") from error


def undecodable(name: str, error: UnicodeError) -> InputError:
    """The refusal for text in another encoding than the one found or given."""
    return InputError(f"Cannot decode {name} ({error}). Save it as UTF-8, or give --encoding.")


def _unpacked(path: Path, file: IO[bytes]) -> IO[bytes]:
    if path.suffix.lower() == ".zip":
        archive = zipfile.ZipFile(file)
        names = [name for name in archive.namelist() if not re.search(r"/$|^__MACOSX", name)]
        if len(names) != 1:
            raise InputError(f"{path.name} holds {len(names)} files. Unpack it and name them.")
        return archive.open(names[0])
    file.seek(0)
    start = file.read(6)
    file.seek(0)
    return next(
        (unpack(file) for magic, unpack in _UNPACKERS.items() if start.startswith(magic)), file
    )


def _separated_rows(name: str, content: bytes, encoding: str | None) -> Iterator[list[str]]:
    text = open_text(name, content, encoding)
    try:
        sample = "".join(text.readline(_SAMPLE_CHARACTERS // 8) for _ in range(HEADER_SEARCH_ROWS))
        dialect = clevercsv.Detector().detect(sample[:_SAMPLE_CHARACTERS], delimiters=",;\t|")
        text.seek(0)
        # Strict, because a stray quotation mark would otherwise swallow rows unseen.
        rows = csv.reader(
            (line.rstrip(" \n") + "\n" for line in text),
            delimiter=(dialect and dialect.delimiter) or ",",
            skipinitialspace=True,
            strict=True,
        )
        yield from rows
    except UnicodeError as error:
        raise undecodable(name, error) from error
    except csv.Error as error:
        raise InputError(
            f"{name}, at or before line {rows.line_num}: a quotation mark is not closed where its "
            f"cell ends, or a cell is too long ({error}). Mend it, or save the table again as CSV."
        ) from error


def _binary_grid(name: str, content: bytes, suffix: str, sheet: str | None) -> Grid:
    try:
        if suffix == ".dta":
            return Grid.from_frame(name, pd.read_stata(io.BytesIO(content)))
        if suffix == ".parquet":
            return Grid.from_frame(name, _parquet_frame(name, content))
        if suffix in _R_SUFFIXES:
            return _one_of(name, _r_grids(name, content, suffix), sheet)
        return _one_of(name, _workbook_grids(name, content), sheet)
    except InputError:
        raise
    # Each library has its own errors for a damaged file, with no common base.
    except Exception as error:
        raise InputError(
            f"Cannot read {name} as a {suffix} file ({error}). Save it again, or as CSV."
        ) from error


def _parquet_frame(name: str, content: bytes) -> pd.DataFrame:
    from pyarrow import parquet

    file = parquet.ParquetFile(io.BytesIO(content))
    cells = file.metadata.num_rows * file.metadata.num_columns
    limits.check_size(name, cells, limits.MAX_CELLS, "cells")
    return file.read().to_pandas(strings_to_categorical=True)


def _workbook_grids(name: str, content: bytes) -> dict[str, Grid]:
    from python_calamine import CalamineWorkbook

    if zipfile.is_zipfile(io.BytesIO(content)):
        _check_workbook_size(name, zipfile.ZipFile(io.BytesIO(content)))
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = {title: workbook.get_sheet_by_name(title) for title in workbook.sheet_names}
    return {
        title: Grid.from_rows(name, sheet.to_python(skip_empty_area=False))
        for title, sheet in sheets.items()
        if sheet.height
    }


def _check_workbook_size(name: str, archive: zipfile.ZipFile) -> None:
    unpacked = sum(part.file_size for part in archive.infolist())
    limits.check_size(name, unpacked, limits.MAX_BYTES, "unpacked bytes")
    # One stray cell in a far corner makes a sheet's whole rectangle count.
    for part in archive.namelist():
        with archive.open(part) as file:
            corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', file.read(4096))
        if corner:
            width = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
            limits.check_size(name, width * int(corner[2]), limits.MAX_CELLS, "cells")


def _r_grids(name: str, content: bytes, suffix: str) -> dict[str, Grid]:
    import rdata

    with warnings.catch_warnings():
        # rdata warns of every R class that it converts to a plain list or array.
        warnings.simplefilter("ignore")
        parsed = rdata.parser.parse_data(content, extension=suffix)
        objects = rdata.conversion.convert(parsed, default_encoding="utf-8")
    named = {name: objects} if suffix == ".rds" else objects
    frames = {str(title): _r_frame(value) for title, value in named.items()}
    return {key: Grid.from_frame(name, frame) for key, frame in frames.items() if frame is not None}


def _r_frame(value: Any) -> pd.DataFrame | None:
    """The table in an R data frame, a matrix with names, or a `rollcall` object of pscl."""
    if isinstance(value, dict) and {"votes", "codes"} <= value.keys():
        votes = _r_frame(value["votes"])
        if votes is None:
            return None
        words = {code: word for word in ("yea", "nay") for code in value["codes"][word]}
        votes = votes.map(lambda code: words.get(code, ""))
        members = value.get("legis.data")
        if isinstance(members, pd.DataFrame):
            known = members.columns.intersection(["party", "state"])
            votes = pd.concat([members[known].set_axis(votes.index), votes], axis=1)
        return votes
    if hasattr(value, "to_pandas") and value.ndim == 2:
        return value.to_pandas().rename_axis(index=None, columns=None)
    if isinstance(value, pd.DataFrame):
        numbered = list(map(str, value.index)) == list(map(str, range(1, len(value) + 1)))
        return value.reset_index(drop=numbered, names=[""])
    return None


def _one_of(name: str, grids: dict[str, Grid], sheet: str | None) -> Grid:
    """The sheet asked for, or the one that dwarfs the others, which are then covers or notes."""
    if not grids:
        raise InputError(f"{name} holds no table.")
    if sheet in grids:
        return grids[sheet]
    largest, *others = sorted(grids, key=lambda title: -grids[title].cells.size)
    if sheet or (others and 4 * grids[others[0]].cells.size > grids[largest].cells.size):
        raise InputError(f"{name} holds the tables {listing(grids)}. Choose one with --sheet.")
    note = f"Read the table {largest} of {name}, not {listing(others)}; --sheet chooses another."
    return replace(grids[largest], notes=(note,) if others else ())
