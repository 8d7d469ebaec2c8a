"""The look of every figure: type, colours, and a colour and marker for each party."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from io import BytesIO
from itertools import cycle
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

INK, MUTED, FAINT = "#1d232b", "#5d6773", "#d9dde2"
BLUE, RED = "#2166ac", "#c0392b"
# Okabe and Ito's colours, which colour-blind readers can tell apart.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "<", ">", "*", "h")
WIDTH = 7.0  # Inches: a journal's text block.

_SETTINGS: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.prop_cycle": f"cycler(color={PALETTE})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "font.size": 9,
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "lines.markersize": 5,
    "text.color": INK,
    "xtick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.color": MUTED,
    "ytick.labelcolor": INK,
}


@dataclass(frozen=True)
class PartyStyle:
    """How one party is drawn. Markers differ too, for print in grey."""

    color: str
    marker: str


_DEMOCRATS, _REPUBLICANS = PartyStyle(BLUE, "o"), PartyStyle(RED, "^")
_CUSTOMARY = {
    **dict.fromkeys(("d", "dem", "democrat", "democratic", "democrats", "100"), _DEMOCRATS),
    **dict.fromkeys(("r", "rep", "republican", "republicans", "gop", "200"), _REPUBLICANS),
    "": PartyStyle(MUTED, "o"),
}


def party_styles(parties: Iterable[str]) -> dict[str, PartyStyle]:
    """Give each party a style: blue for Democrats, red for Republicans, grey for "".

    Examples
    --------
    >>> styles = party_styles(["Republican", "Green", "Democrat"])
    >>> [(party, style.marker) for party, style in styles.items()]
    [('Democrat', 'o'), ('Green', 's'), ('Republican', '^')]
    """
    names = sorted(set(parties))
    # Other parties keep clear of blue circles and red triangles where those have a meaning.
    taken = 2 if any(name and name.lower() in _CUSTOMARY for name in names) else 0
    spare = map(PartyStyle, cycle(PALETTE[taken:]), cycle(MARKERS[taken:]))
    return {name: _CUSTOMARY.get(name.lower()) or next(spare) for name in names}


def literal(text: object) -> str:
    r"""Keep Matplotlib from reading a user's text as mathematics.

    Examples
    --------
    >>> print(literal("$5 or $10"))
    \$5 or \$10
    """
    return str(text).replace("$", r"\$")


def styled[**Arguments](draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    """Make a function draw in the project's style, leaving the user's own settings alone."""

    @wraps(draw)
    def draw_in_style(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Figure:
        with mpl.rc_context(_SETTINGS):
            return draw(*args, **kwargs)

    return draw_in_style


class _NotebookFigure(Figure):
    def _repr_png_(self) -> bytes:
        image = BytesIO()
        self.savefig(image, format="png", dpi=110)
        return image.getvalue()


def new_figure(height: float, width: float = WIDTH) -> Figure:
    """Return an empty figure, sized in inches, that shows in a notebook and needs no closing.

    Examples
    --------
    >>> axes = new_figure(height=3).subplots()
    """
    return _NotebookFigure(figsize=(width, height), layout="constrained")
