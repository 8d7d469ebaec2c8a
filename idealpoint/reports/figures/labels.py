"""Names beside points, placed so that they cover neither each other nor the points."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from numpy.typing import ArrayLike, NDArray

from idealpoint.reports.style import INK, MUTED, literal

type Floats = NDArray[np.float64]

# All lengths are in points.
_SIZE, _MARGIN, _BESIDE = 7.5, 1.5, 4.0
_DISTANCES = np.array([_BESIDE, 11, 18, 26, 36, 48, 62, 80, 105, 135])
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_FINALISTS = 24
_ALONG_LINE = np.linspace(0.1, 1, 16)[:, None]
_COVERS_POINT, _CROSSES_POINT, _CROSSES_LABEL = 40, 6, 90
_LINE = {"arrowstyle": "-", "color": MUTED, "lw": 0.5, "patchA": None, "shrinkA": 1, "shrinkB": 2.5}


def label_points(axes: Axes, points: ArrayLike, names: Sequence[str], avoid: ArrayLike) -> None:
    """Name `points`, keeping clear of those in `avoid`. Both are rows of x and y.

    Call it when the rest of the figure is drawn. The first names get the best places, and one for
    which there is no room is left out.
    """
    figure = axes.get_figure(root=True)
    assert figure is not None
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    axes.apply_aspect()
    scale = 72 / figure.dpi
    places, others = (np.reshape(np.asarray(rows, float), (-1, 2)) for rows in (points, avoid))
    space = _Space(axes.bbox.get_points() * scale, axes.transData.transform(others) * scale)
    for place, name in zip(places, names, strict=True):
        anchor = axes.transData.transform(place) * scale
        if (found := space.take(anchor, half := _half_size(name))) is None:
            continue
        centre, end = found
        line = _LINE | {"relpos": tuple(0.5 + (end - centre) / (2 * half))}
        axes.annotate(
            literal(name),
            tuple(place),
            tuple(centre - anchor),
            textcoords="offset points",
            ha="center",
            va="center",
            fontsize=_SIZE,
            color=INK,
            arrowprops=line if np.hypot(*(end - anchor)) > 2 * _BESIDE else None,
            in_layout=False,
            zorder=5,
        )


def _half_size(name: str) -> Floats:
    font = FontProperties(size=_SIZE)
    width: float = text_to_path.get_text_width_height_descent(name, font, ismath=False)[0]
    return np.array([1.03 * width / 2 + _MARGIN, _SIZE / 2 + _MARGIN])


class _Space:
    """The room inside a frame, and what has taken it."""

    def __init__(self, frame: Floats, points: Floats) -> None:
        self._frame, self._points = frame, points
        self._centres, self._halves, self._lines = np.empty((3, 0, 2))

    def take(self, anchor: Floats, half: Floats) -> tuple[Floats, Floats] | None:
        """Find and reserve the best free box: its centre, and its point nearest `anchor`."""
        distance = np.repeat(_DISTANCES, len(_ANGLES))
        direction = np.tile(_DIRECTIONS, (len(_DISTANCES), 1))
        ends = anchor + distance[:, None] * direction
        centres = ends + half * direction / np.abs(direction).max(axis=1, keepdims=True)
        free = ((centres - half >= self._frame[0]) & (centres + half <= self._frame[1])).all(axis=1)
        free &= ~_within(centres, self._centres, self._halves + half).any(axis=-1)
        if not free.any():
            return None
        centres, distance, ends = centres[free], distance[free], ends[free]
        lines = anchor + _ALONG_LINE * (ends[:, None] - anchor)
        crossings = _within(lines, self._centres, self._halves).any(axis=1).sum(axis=-1)
        crossings += _within(centres, self._lines, half).any(axis=-1)
        covered = _within(centres, self._points, half + 1.5).sum(axis=-1)
        # A name with no line to its point must not sit beside another.
        covered += (distance == _BESIDE) & (_within(centres, self._points, half + 5).sum(-1) > 1)
        cost = distance + _COVERS_POINT * covered + _CROSSES_LABEL * crossings
        finalists = np.argsort(cost, kind="stable")[:_FINALISTS]
        touched = _within(lines[finalists], self._points, np.full(2, 2.5)).any(axis=1).sum(axis=-1)
        best = finalists[np.argmin(cost[finalists] + _CROSSES_POINT * touched)]
        self._centres = np.vstack([self._centres, centres[best]])
        self._halves = np.vstack([self._halves, half])
        self._lines = np.vstack([self._lines, lines[best]])
        return centres[best], ends[best]


def _within(these: Floats, those: Floats, reach: Floats) -> NDArray[np.bool_]:
    """Whether each of `these` is within `reach` of each of `those`, across and up."""
    across = np.abs(these[..., None, 0] - those[:, 0]) < reach[..., 0]
    return np.asarray(across & (np.abs(these[..., None, 1] - those[:, 1]) < reach[..., 1]))
