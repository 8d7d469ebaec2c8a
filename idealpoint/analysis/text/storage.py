"""The file of a speech model: a NumPy archive of plain arrays, with a header in JSON.

Version 1 holds `header`, and for each scorer the arrays `NAME/FIELD`. Later releases must go on
reading it, and predicting from it as `Scorer.answers` does now.
"""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from idealpoint.analysis.text.calibration import Calibration
from idealpoint.analysis.text.scorer import Scorer
from idealpoint.analysis.text.terms import Cleaning
from idealpoint.data.limits import MAX_BYTES, check_size
from idealpoint.errors import InputError
from idealpoint.files import staged_file

_FORMAT, _VERSION = "idealpoint speech model", 1
_LISTS = ("parties", "periods", "stems")


def write_model(path: Path, model: Mapping[str, Any]) -> None:
    """Write the fields of a `SpeechModel`."""
    header = {"format": _FORMAT, "version": _VERSION, "cleaning": asdict(model["cleaning"])}
    header |= {name: list(model[name]) for name in (*_LISTS, "scorers")}
    arrays: dict[str, Any] = {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)}
    for name, (terms, scorer) in model["scorers"].items():
        fields = asdict(scorer)
        calibration = fields.pop("calibration")
        fields |= {"terms": terms, **calibration}
        arrays |= {f"{name}/{field}": values for field, values in fields.items()}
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
            scorers = {name: _scorer(arrays, name, header) for name in header["scorers"]}
        if not {"party.alone", "party.chamber"} <= scorers.keys():
            raise ValueError("a part is missing")
        lists = {name: tuple(map(str, header[name])) for name in _LISTS}
        return {"cleaning": Cleaning(**header["cleaning"]), "scorers": scorers, **lists}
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


def _scorer(
    arrays: Mapping[str, NDArray[Any]], name: str, header: Mapping[str, Any]
) -> tuple[NDArray[np.intp], Scorer]:
    terms, knots = arrays[f"{name}/terms"].astype(np.intp), len(arrays[f"{name}/lengths"])
    outputs = len(header["parties"]) if name.startswith("party") else 1
    if not ((terms >= 0) & (terms < len(header["stems"]))).all():
        raise ValueError("its vocabulary is incomplete")

    def read(field: str, *shape: int) -> NDArray[Any]:
        values = arrays[f"{name}/{field}"]
        if values.shape != shape or not np.isfinite(values).all():
            raise ValueError(f"{name}/{field} is damaged")
        return values

    return terms, Scorer(
        penalty=float(read("penalty")),
        ceiling=read("ceiling", len(terms)),
        scale=read("scale", len(terms)),
        weights=read("weights", len(terms), outputs),
        centre=read("centre", outputs),
        calibration=Calibration(
            lengths=read("lengths", knots),
            drifts=read("drifts", knots, outputs),
            slopes=read("slopes", knots),
            intercepts=read("intercepts", knots, outputs),
        ),
    )
