"""The flags that every fitting command shares."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from idealpoint.errors import InputError

if TYPE_CHECKING:
    from idealpoint.api.bridge_model import BridgeModel
    from idealpoint.api.models import Models, Which
    from idealpoint.data.votes import Votes
    from idealpoint.inference.engine import Settings

NOT_CONVERGED = 3

type Names = Annotated[tuple[str, ...], Parameter(negative="")]


@Parameter(name="*", group="Fitting")
@dataclass(frozen=True)
class Fitting:
    """How to fit.

    Parameters
    ----------
    link
        The logit link is less swayed by a few odd votes.
    abstentions
        Whether an abstention is no vote, or an answer between nay and yea.
    absence
        With `strategic`, who stays away from a motion depends on their position.
    dims
        Dimensions of the policy space. By default the bridge model has one, and the break model one
        or two, as the votes need.
    priors
        A TOML file of priors that replace the defaults.
    change_prior
        In the bridge model, whether a new position is an independent draw (the default for two
        groups and for kinds of vote) or the old one plus an increment (the default otherwise).
    anchor
        A name or id that fixes the scale; give one more than there are dimensions. The first is put
        at -1 and the second at +1, or write NAME=PLACE.
    bridge
        A legislator known not to have changed.
    changer
        A legislator known to have changed.
    explain
        Columns that describe legislators, with commas. They are fitted as covariates of who
        changes and of the shift; in scale, of positions.
    right
        The party to put on the right. By default the Republicans, or as names such as Left say.
    chains
        Markov chains.
    draws
        Kept draws per chain. By default, sampling goes on until it has converged.
    seed
        The same seed gives the same results.
    cores
        Cores to use; by default all.
    """

    link: Literal["logit", "probit"] = "logit"
    abstentions: Literal["missing", "middle"] = "missing"
    absence: Literal["ignorable", "strategic"] = "ignorable"
    dims: int | None = None
    priors: Path | None = None
    change_prior: Literal["independent", "increment"] | None = None
    anchor: Names = ()
    bridge: Names = ()
    changer: Names = ()
    explain: Names = ()
    right: Names = ()
    chains: int = 4
    draws: int | None = None
    seed: int | None = None
    cores: int | None = None

    def model(self, votes: "Votes", **grouping: Any) -> "BridgeModel":
        """The bridge model that the flags describe."""
        bridge = self.models(votes, "bridge", **grouping).bridge
        assert bridge is not None
        return bridge

    def models(self, votes: "Votes", which: "Which", **grouping: Any) -> "Models":
        """Either model that the flags describe, or both."""
        from idealpoint.api.models import make_models

        return make_models(
            votes,
            which,
            **grouping,
            link=self.link,
            abstentions=self.abstentions,
            absence=self.absence,
            dims=self.dims,
            priors=self.priors,
            change_prior=self.change_prior,
            anchors=self.anchors(),
            bridges=self.bridge,
            changers=self.changer,
            explain=self.explain,
            right=self.right,
        )

    def settings(self) -> "Settings":
        """The sampling settings that the flags describe."""
        from idealpoint.inference.engine import Settings

        return Settings(self.chains, self.draws, self.seed, self.cores)

    def anchors(self) -> tuple[str, ...] | dict[str, list[float]] | None:
        """Their names, with any places."""
        if not any("=" in text for text in self.anchor):
            return self.anchor or None
        try:
            pairs = [text.rsplit("=", 1) for text in self.anchor]
            return {name: [float(number) for number in place.split(",")] for name, place in pairs}
        except ValueError as error:
            raise InputError(
                "Give every --anchor a place or none, as in --anchor Daschle=-1 --anchor Lott=1. "
                "With two dimensions a place is written -1,0."
            ) from error
