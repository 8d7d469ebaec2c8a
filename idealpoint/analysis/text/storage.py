"""The file of a speech model: a NumPy archive of plain arrays, with a header in JSON.

Version 1 holds `header`, and for each scorer the arrays `NAME/FIELD`. Version 2 adds `usage/...`,
`single/...` and the scorers' `errors`. Later releases must go on predicting the same from both.
"""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from idealpoint.analysis.text.calibration import Calibration
from idealpoint.analysis.text.phrases import Phrases
from idealpoint.analysis.text.scorer import Scorer
from idealpoint.analysis.text.single.answers import Chances, Positions
from idealpoint.analysis.text.single.model import SingleSpeechModel
from idealpoint.analysis.text.single.weights import Weights
from idealpoint.analysis.text.terms import Cleaning
from idealpoint.analysis.text.usage import Usage
from idealpoint.data.limits import MAX_BYTES, check_size
from idealpoint.errors import InputError
from idealpoint.files import staged_file

_FORMAT, _VERSION = "idealpoint speech model", 2
_LISTS = ("parties", "periods", "stems")


def write_model(path: Path, model: Mapping[str, Any]) -> None:
    """Write the fields of a `SpeechModel`."""
    header = {"format": _FORMAT, "version": _VERSION, "cleaning": asdict(model["cleaning"])}
    header |= {name: list(model[name]) for name in (*_LISTS, "scorers")}
    arrays = {"header": _as_json(header)}
    for name, (terms, scorer) in model["scorers"].items():
        arrays |= {f"{name}/terms": terms, **_arrays(name, scorer)}
    arrays |= _arrays("usage", model["usage"]) | _arrays("single", model["single"])
    with staged_file(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def read_model(path: Path) -> dict[str, Any]:
    """Read the fields of a `SpeechModel`, or refuse a file that is damaged or something else."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
        check_size(path.name, size, MAX_BYTES, "unpacked bytes")
        with np.load(path, allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].tobytes())
            if header["format"] != _FORMAT:
                raise ValueError("it is of another kind")
            if header["version"] > _VERSION:
                raise InputError(f"{path} is from a later release. Upgrade idealpoint to read it.")
            scorers = {name: _scorer(_Part(arrays, name), header) for name in header["scorers"]}
            usage, single = _usage(_Part(arrays, "usage")), _single(_Part(arrays, "single"))
        if not {"party.alone", "party.chamber"} <= scorers.keys():
            raise ValueError("a part is missing")
        lists = {name: tuple(map(str, header[name])) for name in _LISTS}
        # Version 1 asked as many letters of every script.
        cleaning = Cleaning(
            **{"shortest_uncased": header["cleaning"]["shortest"]} | header["cleaning"]
        )
        return {"cleaning": cleaning, "scorers": scorers, "usage": usage, "single": single, **lists}
    except FileNotFoundError as error:
        raise InputError(f"There is no file {path}. Check its name and folder.") from error
    except InputError:
        raise
    except (
        OSError,
        ValueError,
        KeyError,
        TypeError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise InputError(
            f"{path} is not a whole speech model ({error}). `idealpoint speech train` makes one."
        ) from error


def _as_json(value: object) -> Any:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def _arrays(name: str, value: Any) -> dict[str, Any]:
    """A value's arrays by name. Text is stored as JSON, and a calibration beside its owner."""
    if is_dataclass(value):
        parts = (
            _arrays(name if field == "calibration" else f"{name}/{field}", own)
            for field, own in vars(value).items()
        )
        return {key: array for part in parts for key, array in part.items()}
    if isinstance(value, str | tuple) or getattr(value, "dtype", None) == np.object_:
        return {name: _as_json(value if isinstance(value, str) else list(value))}
    return {} if value is None else {name: value}


@dataclass(frozen=True)
class _Part:
    """The arrays under one name, which are checked as they are read."""

    arrays: Mapping[str, NDArray[Any]]
    name: str

    def __truediv__(self, field: str) -> "_Part":
        return _Part(self.arrays, f"{self.name}/{field}")

    def __bool__(self) -> bool:
        return any(f"{key}/".startswith(f"{self.name}/") for key in self.arrays)

    def read(self, field: str, *shape: int) -> NDArray[Any]:
        """An array of the given shape, in which -1 stands for any length."""
        values = self.arrays[f"{self.name}/{field}"]
        fits = values.ndim == len(shape) and all(
            wanted in (-1, found) for wanted, found in zip(shape, values.shape, strict=True)
        )
        if not (fits and values.size and np.isfinite(values).all()):
            raise ValueError(f"{self.name}/{field} is damaged")
        return values

    def text(self, field: str) -> Any:
        return json.loads(self.read(field, -1).tobytes())

    def calibration(self, outputs: int) -> Calibration:
        knots = len(lengths := self.read("lengths", -1))
        drifts, intercepts = (self.read(key, knots, outputs) for key in ("drifts", "intercepts"))
        return Calibration(lengths, drifts, self.read("slopes", knots), intercepts)


def _scorer(part: _Part, header: Mapping[str, Any]) -> tuple[NDArray[np.intp], Scorer]:
    terms = part.read("terms", -1).astype(np.intp)
    outputs = len(header["parties"]) if part.name.startswith("party") else 1
    if not ((terms >= 0) & (terms < len(header["stems"]))).all():
        raise ValueError("its vocabulary is incomplete")
    calibration = part.calibration(outputs)
    return terms, Scorer(
        penalty=float(part.read("penalty")),
        ceiling=part.read("ceiling", len(terms)),
        scale=part.read("scale", len(terms)),
        weights=part.read("weights", len(terms), outputs),
        centre=part.read("centre", outputs),
        calibration=calibration,
        errors=part.read("errors", len(calibration.lengths)) if part / "errors" else None,
    )


def _usage(part: _Part) -> Usage | None:
    if not part:
        return None
    stems = np.array(part.text("stems"), object)
    return Usage(stems, part.read("shares", len(stems)), float(part.read("enough")))


def _chances(part: _Part, parties: int) -> Chances:
    line = part.calibration(parties)
    spoken, seats = part.read("spoken", *line.intercepts.shape), part.read("seats", parties)
    return Chances(line, spoken, seats, float(part.read("lasting")))


def _single(part: _Part) -> SingleSpeechModel | None:
    if not part:
        return None
    parties, keys = tuple(part.text("parties")), part.read("phrases/keys", -1)
    stems = np.array(part.text("phrases/stems"), object)
    positions, routine = None, part / "routine_chances"
    if own := part / "positions":
        estimates = own.read("estimates", -1)
        positions = Positions(own.calibration(1), estimates, own.read("ranges", len(estimates), 2))
    columns = 1 if len(parties) == 2 else len(parties) + (positions is not None)
    scale, slopes, slants = (
        part.read(f"weights/{key}", len(keys), columns) for key in ("scale", "slopes", "slants")
    )
    return SingleSpeechModel(
        parties=parties,
        periods=tuple(part.text("periods")),
        majority=part.text("majority"),
        chamber=part.text("chamber"),
        speakers=tuple(part.text("speakers")),
        familiarity=float(part.read("familiarity")),
        phrases=Phrases(stems, keys),
        weights=Weights(scale, slopes, slants, part.read("weights/centre", columns)),
        chances=_chances(part / "chances", len(parties)),
        routine_chances=_chances(routine, len(parties)) if routine else None,
        positions=positions,
        formulas=part.read("formulas", len(keys)),
        known_pairs=float(part.read("known_pairs")),
    )
