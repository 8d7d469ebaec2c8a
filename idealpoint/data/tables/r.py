"""The tables, matrices and other objects in a file that R saved."""

import io
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from dateutil import tz

R_SUFFIXES = (".rda", ".rdata", ".rds")
# Below this, importing the faster parser takes longer than it saves.
_LARGE_BYTES = 2_000_000

# An R value as rds2py gives it: its `type`, its `data` and its `attributes`.
type Node = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Matrix:
    """Bare values, with what the file says elsewhere of their rows, columns and codes.

    `values` is a NumPy array, or a SciPy one for quanteda's counts. `rows` and `columns` have
    their names in the first column.
    """

    values: Any
    rows: pd.DataFrame
    columns: pd.DataFrame
    codes: dict[str, Any] | None = None

    @property
    def size(self) -> int:
        """The number of cells."""
        return len(self.rows) * len(self.columns)


def r_tables(name: str, content: bytes, suffix: str) -> dict[str, list[pd.DataFrame | Matrix]]:
    """Each table under its name in R. A list of like tables also stands whole, before its parts."""
    objects = _plain_tables(content, suffix) or _any_objects(content, suffix)
    if suffix == ".rds":
        objects = {name: objects[""]}
    return dict(found for title, node in objects.items() for found in _tables_in(title, node))


def _plain_tables(content: bytes, suffix: str) -> dict[str, Node] | None:
    """rds2py is far faster than rdata on text, but it is exact only for data frames in UTF-8."""
    if len(content) < _LARGE_BYTES:
        return None
    # Some platforms lack it, and its errors for functions and other encodings have no common base.
    with TemporaryDirectory() as folder, suppress(Exception):
        with redirect_stdout(io.StringIO()):  # it lists its optional packages on import
            import rds2py

        (path := Path(folder, "unpacked")).write_bytes(content)
        is_one = suffix == ".rds"
        nodes = {"": rds2py.parse_rds(str(path))} if is_one else rds2py.parse_rda(str(path))
        if all("data.frame" in _attribute(node, "class") for node in nodes.values()):
            return nodes
    return None


def _any_objects(content: bytes, suffix: str) -> dict[str, Node]:
    import rdata

    def text(char: Any) -> str | None:
        value = rdata.conversion.convert_char(char, default_encoding="utf-8")
        return value.decode("cp1252") if isinstance(value, bytes) else value

    def pairs(cell: Any) -> dict[str, Node]:
        found = {}
        while cell is not None and cell.info.type.name == "LIST":
            found[str(text((cell.tag.referenced_object or cell.tag).value))] = node(cell.value[0])
            cell = cell.value[1]
        return found

    def node(value: Any) -> Node:
        match kind := value.info.type.name:
            case "STR":
                data: Any = list(map(text, value.value))
            case "VEC":
                data = list(map(node, value.value))
            case "INT" | "REAL" | "LGL":
                data = np.ma.filled(value.value.astype(float), np.nan)
            case "S4":
                data = []
            case _:  # functions, environments and the like
                return {"type": kind}
        kinds = {"STR": "string", "VEC": "vector", "LGL": "boolean"}
        return {"type": kinds.get(kind, kind), "data": data, "attributes": pairs(value.attributes)}

    with warnings.catch_warnings():
        # rdata warns where a file's suffix does not fit its content, and of text it cannot decode.
        warnings.simplefilter("ignore")
        root = rdata.parser.parse_data(content, extension=suffix).object
        return {"": node(root)} if suffix == ".rds" else pairs(root)


def _attribute(node: Node, name: str) -> Any:
    return node.get("attributes", {}).get(name, {}).get("data", [])


def _items(node: Node) -> dict[str, Node]:
    """The parts of a list by name, or else by number."""
    names = _attribute(node, "names") or [""] * len(node["data"])
    parts = zip(names, node["data"], strict=True)
    return {name or str(number): part for number, (name, part) in enumerate(parts, start=1)}


def _tables_in(title: str, node: Node) -> Iterator[tuple[str, list[pd.DataFrame | Matrix]]]:
    if (table := _table(node)) is not None:
        yield title, [table]
    # A list of another class, such as a fitted model, holds working copies and not data.
    elif node["type"] == "vector" and set(_attribute(node, "class")) <= {"list", "corpus"}:
        items = _items(node)
        parts = dict(found for key, item in items.items() for found in _tables_in(key, item))
        tables = [own[0] for own in parts.values()]
        frames = [table for table in tables if isinstance(table, pd.DataFrame)]
        if len(parts) > 1 and parts.keys() == items.keys() and _are_alike(tables, node):
            yield title, tables
        for key, own in parts.items():
            yield f"{title}${key}", [_with_members(table, frames) for table in own]


def _are_alike(tables: list[pd.DataFrame | Matrix], node: Node) -> bool:
    """Whether a list holds one table for each session, say, and not members beside votes."""
    if all(isinstance(table, Matrix) and table.codes for table in tables):
        return True
    headers = {tuple(table) if isinstance(table, pd.DataFrame) else None for table in tables}
    return None not in headers and (len(headers) == 1 or not _attribute(node, "names"))


def _with_members(table: pd.DataFrame | Matrix, beside: list[pd.DataFrame]) -> Any:
    """A matrix whose rows have no names is described by its list's tables of the same height."""
    if not isinstance(table, Matrix) or table.codes:
        return table
    fitting = [frame.reset_index(drop=True) for frame in beside if len(frame) == len(table.rows)]
    return Matrix(table.values, pd.concat([table.rows, *fitting], axis=1), table.columns)


def _table(node: Node) -> pd.DataFrame | Matrix | None:
    classes = _attribute(node, "class")
    if "data.frame" in classes:
        return _frame(node)
    if "corpus" in classes and node["type"] == "string":
        return _frame(node["attributes"]["docvars"]).assign(text=node["data"])
    if "dfm" in classes:
        return _counts(node)
    if node["type"] == "vector":
        return _rollcall(parts) if {"votes", "codes"} <= (parts := _items(node)).keys() else None
    if len(_attribute(node, "dim")) != 2:
        return None
    matrix = _matrix(node)
    if (_attribute(node, "dimnames") or [{}])[0].get("type") != "string":
        return matrix
    return pd.DataFrame(
        matrix.values, *(side.iloc[:, 0].tolist() for side in (matrix.rows, matrix.columns))
    )


def _frame(node: Node) -> pd.DataFrame:
    plain = [
        pd.Series(_column(column), name=name)
        for name, column in zip(_attribute(node, "names"), node["data"], strict=True)
        if column["type"] != "vector" and "data" in column and len(_attribute(column, "dim")) < 2
    ]
    frame = pd.concat(plain, axis=1) if plain else pd.DataFrame()
    # Rows that R merely counts are stored as NA and their number.
    names = pd.Series(_attribute(node, "row.names"))
    numbers = pd.to_numeric(names, errors="coerce")
    if len(names) != len(frame) or names.isna().any() or numbers.diff()[1:].eq(1).all():
        return frame
    return frame.set_axis(list(numbers if numbers.notna().all() else names))


def _column(node: Node) -> Any:
    classes, data = _attribute(node, "class"), node["data"]
    if node["type"] == "string":
        return pd.array(data, "str")
    numbers = np.array(data, float)
    if "factor" in classes:
        levels = pd.array(_attribute(node, "levels"), "str")
        return levels.take(np.nan_to_num(numbers).astype(int) - 1, allow_fill=True)
    if "Date" in classes:
        return pd.to_datetime(numbers, unit="D").array
    if "POSIXct" in classes:
        # R shows a time that has no zone in the computer's own, so that is the day a user knows.
        zone = next(iter(_attribute(node, "tzone")), "") or tz.tzlocal()
        return pd.to_datetime(numbers, unit="s", utc=True).tz_convert(zone).tz_localize(None).array
    return pd.array(numbers, "boolean") if node["type"] == "boolean" else numbers


def _matrix(node: Node) -> Matrix:
    if "data.frame" in _attribute(node, "class"):
        frame = _frame(node)
        return Matrix(frame.to_numpy(), *(pd.DataFrame({"": side}) for side in frame.axes))
    shape = [int(size) for size in _attribute(node, "dim")]
    names = _attribute(node, "dimnames") or [{}, {}]
    rows, columns = (
        pd.DataFrame({"": side.get("data") or list(map(str, range(1, size + 1)))})
        for side, size in zip(names, shape, strict=True)
    )
    return Matrix(np.asarray(_column(node)).reshape(shape, order="F"), rows, columns)


def _rollcall(parts: dict[str, Node]) -> Matrix:
    """The `rollcall` object of pscl."""
    votes = _matrix(parts["votes"])
    sides = []
    for names, part in ((votes.rows, "legis.data"), (votes.columns, "vote.data")):
        about = _table(parts[part]) if part in parts else None
        if isinstance(about, Matrix):
            about = pd.DataFrame(about.values, columns=about.columns.iloc[:, 0])
        if about is not None and len(about) == len(names):
            names = pd.concat([names, about.reset_index(drop=True)], axis=1)
        sides.append(names)
    codes = {meaning: _values(own) for meaning, own in _items(parts["codes"]).items()}
    return Matrix(votes.values, sides[0], sides[1], codes)


def _values(node: Node) -> list[Any]:
    data = node.get("data", [])
    return (
        [one for part in data for one in _values(part)] if node["type"] == "vector" else list(data)
    )


def _counts(node: Node) -> Matrix:
    """The `dfm` of quanteda."""
    from scipy import sparse

    documents, words = (pd.DataFrame({"": side["data"]}) for side in _attribute(node, "Dimnames"))
    places = (np.array(_attribute(node, slot), np.int64) for slot in "ip")
    counts = sparse.csc_array((_attribute(node, "x"), *places), (len(documents), len(words)))
    about = _frame(node["attributes"]["docvars"]).reset_index(drop=True)
    return Matrix(counts, pd.concat([documents, about], axis=1), words)
