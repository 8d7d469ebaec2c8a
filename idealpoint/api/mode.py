"""Positions in a moment, without sampling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd

from idealpoint.analysis.mode import motion_table, position_table
from idealpoint.api.bridge_model import BridgeModel
from idealpoint.data import limits
from idealpoint.data.account import as_html, as_text, reworded
from idealpoint.data.grouping.rules import group_motions
from idealpoint.data.groups import Groups
from idealpoint.data.rollcalls.read import read_votes
from idealpoint.data.votes import Votes
from idealpoint.errors import InputError, option
from idealpoint.files import write_csv, write_or_keep
from idealpoint.inference.anchors import AnchorChoice
from idealpoint.inference.mode.approximation import Approximation, approximate
from idealpoint.models.links import LINKS, as_link
from idealpoint.models.specification import Abstentions
from idealpoint.reports import figures
from idealpoint.reports.look import Look
from idealpoint.reports.votes.mode import finding, mode_page, verdicts
from idealpoint.reports.votes.output import REPORT, check_folder

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FILES = (REPORT, "legislators.csv", "positions.csv", "motions.csv")


@dataclass(frozen=True, eq=False, repr=False)
class ModeFit(Approximation):
    """The result of `scale_mode`. Its 95% intervals are approximate, and it has no draws."""

    def positions(self) -> pd.DataFrame:
        """Ideal points with their intervals and ranks, for each legislator and period."""
        return self._positions.copy()

    def motions(self) -> pd.DataFrame:
        """Each motion's intercept, discrimination and, in one dimension, cut point."""
        return motion_table(self)

    def plot_positions(self, dim: int = 1, **look: Unpack[Look]) -> "Figure":
        """Everyone from left to right; or, over periods, a line for each career."""
        return figures.plot_mode(self.specification, self._positions, dim, **look)

    def report(self, path: str | Path) -> None:
        """Write one self-contained HTML page."""
        mode_page(self, self._positions).write(path)

    def write(self, folder: str | Path) -> None:
        """Write the command's files. `legislators.csv` has everyone's latest position."""
        latest = self._positions.drop_duplicates("id", keep="last")
        if len(self.specification.groups) == 1:
            latest = latest.drop(columns="group").sort_values("rank")

        def write(place: Path) -> None:
            tables = latest, self._positions, self.motions().reset_index()
            for name, table in zip(FILES[1:], tables, strict=True):
                write_csv(table, place / name)
            self.report(place / REPORT)

        check_folder(self.specification.votes, folder, FILES)
        write_or_keep(folder, write)

    @cached_property
    def _positions(self) -> pd.DataFrame:
        return position_table(self)

    def _account(self) -> tuple[str, list[tuple[str, str]]]:
        lines = [("Finding", finding(self, self._positions)), ("Scale", self.scale)]
        lines += [("Note", f"{each.headline} {each.text}") for each in verdicts(self)]
        return f"At the mode: {self.specification}", reworded(self.specification.votes, lines)

    def __repr__(self) -> str:
        return as_text(*self._account())

    def _repr_html_(self) -> str:
        return as_html(*self._account())


def scale_mode(
    votes: Votes | str | Path | pd.DataFrame,
    *,
    split: Any = None,
    every: Any = None,
    over: str | None = None,
    groups: Groups | None = None,
    link: str = "logit",
    abstentions: Abstentions = "missing",
    dims: int = 1,
    priors: Mapping[str, Any] | str | Path | None = None,
    anchors: AnchorChoice | None = None,
    right: str | Sequence[str] = (),
) -> ModeFit:
    """Approximate positions, or paths over periods: for exploring, and for very large data.

    It fits the bridge model without its spikes at 0, by variational EM. So a path takes a step in
    every period, and there are no probabilities of change. Nothing in it is random.

    Parameters
    ----------
    votes
        From `read_votes`, or one source for it.
    split, every, over, groups, link, abstentions, dims, priors, anchors, right
        As for `BridgeModel`. The groups must be periods.

    Examples
    --------
    >>> from idealpoint import simulate_chamber
    >>> fit = scale_mode(simulate_chamber(legislators=20, motions=100, seed=1).votes)
    >>> fit.converged, len(fit.positions())
    (True, 20)
    """
    votes = votes if isinstance(votes, Votes) else read_votes(votes, large=True)
    grouping = {"split": split, "every": every, "over": over}
    if groups is None:
        groups, grouping = group_motions(votes, **grouping), {}
    if isinstance(groups, Groups) and not groups.ordered:
        raise not_at_the_mode("Kinds of vote")
    if as_link(link) not in LINKS.values():
        raise not_at_the_mode("A link other than logit or probit")
    if anchors is not None and votes.matrix.size > limits.MAX_CELLS:
        raise InputError(
            f"{option('anchors')} takes at most {limits.MAX_CELLS:,} pairs of a legislator and a "
            f"motion. Set the direction with {option('right')}."
        )
    model = BridgeModel(
        votes,
        **grouping,
        groups=groups,
        link=link,
        abstentions=abstentions,
        dims=dims,
        priors=priors,
        change_prior="increment" if isinstance(groups, Groups) and len(groups) > 1 else None,
        anchors=anchors,
        right=right,
    )
    if shares := [name for name in model.specification.priors if name.startswith("share_")]:
        raise not_at_the_mode(f"A prior on {shares[0]}")
    return ModeFit(**vars(approximate(model.specification, model.anchors)))


def not_at_the_mode(what: str) -> InputError:
    """The refusal of a choice that only a sampled fit can follow."""
    return InputError(f"{what} cannot be used in a fit at the mode. Leave that out, or sample.")
