"""The probability of each vote, worked out a block at a time so that memory stays bounded."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from idealpoint.analysis.draws import (
    Floats,
    is_break_model,
    pooled,
    posterior_mean,
    record_means,
    record_positions,
    variable,
)
from idealpoint.inference.posterior import Posterior
from idealpoint.models.dynamics.breaks import paths_of
from idealpoint.models.dynamics.paths import Paths
from idealpoint.models.specification import Specification

BLOCK = 2_000_000  # probabilities held at once


@dataclass(frozen=True)
class Parameters:
    """What the votes depend on, each with draws along its first axis.

    Attributes
    ----------
    position, stance
        The records' ideal points; or, with the break model's `paths`, their points and the stances.
    others, habits
        The parameters of abstentions and absences by name, and the specification's habits.
    record
        That of each legislator in each group.
    """

    intercept: Floats
    discrimination: Floats
    position: Floats
    stance: Floats | None = None
    paths: Paths | None = None
    others: Mapping[str, Floats] = field(default_factory=dict)
    habits: Floats | None = None
    record: NDArray[np.int64] | None = None

    @classmethod
    def drawn(cls, posterior: Posterior, most: int) -> Self:
        """At most so many draws, evenly spaced; of a break fit, among those that kept stances."""
        specification, names = posterior.specification, variables(posterior.specification)
        if "stance" not in names:
            arrays = [pooled(posterior, name, most) for name in names[:-1]]
            return cls.of(specification, [*arrays, record_positions(posterior, most)])
        stance = variable(posterior, "stance")
        chains, kept = stance.shape[:2]
        places = np.linspace(0, chains * kept - 1, min(most, chains * kept)).astype(int)
        chain, occasion = np.divmod(places, kept)
        draw = posterior.draws.indexes["draw"].get_indexer(stance["draw"].values[occasion])
        arrays = [posterior.draws[name].values[chain, draw] for name in names[:-1]]
        return cls.of(specification, [*arrays, stance.values[chain, occasion]])

    @classmethod
    def mean(cls, posterior: Posterior) -> Self:
        """The posterior means, as one draw."""
        names = variables(posterior.specification)
        means = (
            record_means(posterior) if name == "ideal_point" else posterior_mean(posterior, name)
            for name in names
        )
        return cls.of(posterior.specification, [mean[None].astype(np.float32) for mean in means])

    @classmethod
    def of(cls, specification: Specification, arrays: Sequence[Floats]) -> Self:
        """From draws of the `variables`, with the ideal points by record."""
        others = dict(zip(variables(specification), arrays, strict=True))
        stance = others.pop("stance", None)
        paths = None if stance is None else paths_of(specification)
        names = "intercept", "discrimination", "path" if paths else "ideal_point"
        intercept, discrimination, position = map(others.pop, names)
        fixed = specification.habits, specification.records.of
        return cls(intercept, discrimination, position, stance, paths, others, *fixed)

    def __len__(self) -> int:
        return len(self.intercept)

    def __getitem__(self, draws: slice) -> Self:
        stance = None if self.stance is None else self.stance[draws]
        parts = self.intercept[draws], self.discrimination[draws], self.position[draws]
        others = {name: values[draws] for name, values in self.others.items()}
        return type(self)(*parts, stance, self.paths, others, self.habits, self.record)

    def positions(self, block: "Block") -> Floats:
        """By draw, legislator, motion (or 1, if they are alike) and dimension."""
        if self.paths is None or self.stance is None:
            assert self.record is not None
            return self.position[:, self.record[block.rows, block.group], None]
        paths = self.paths
        stretch, bill = (each.of_motion[block.columns] for each in (paths.stretches, paths.bills))
        positions = self.position.take(paths.points.of[np.ix_(block.rows, stretch)], axis=1)
        place = np.full((len(paths.cast), len(paths.bills)), -1)
        place[paths.stances] = np.arange(self.stance.shape[1])
        own = place[np.ix_(block.rows, bill)]
        positions += self.stance.take(own, axis=1) * (own >= 0)[..., None]
        return positions

    def predictor(self, block: "Block") -> Floats:
        """By draw, legislator and motion: the linear predictor of a yea."""
        positions, slopes = self.positions(block), self.discrimination[:, block.columns]
        predictor = self.intercept[:, None, block.columns]
        for dim in range(positions.shape[-1]):
            predictor = predictor + positions[..., dim] * slopes[:, None, :, dim]
        return predictor

    def predictors(self, block: "Block") -> tuple[Floats, Floats | None, Floats | None]:
        """Shaped alike: that, the abstentions' widths and the predictor of an absence, if any."""
        predictor, width, absence = self.predictor(block), self.width(block.columns), None
        if width is not None:
            width = np.broadcast_to(width[:, None], predictor.shape)
        if self.habits is not None:
            own = {name: self.others[f"absence_{name}"] for name in ("intercept", "discrimination")}
            absence = replace(self, **own).predictor(block)  # type: ignore[arg-type]
            absence += self.habits[np.ix_(block.rows, block.columns)]
        return predictor, width, absence

    def width(self, motions: NDArray[np.intp] | NDArray[np.bool_]) -> Floats | None:
        """By draw and motion: that of the band of abstention, if abstentions count."""
        widths = self.others.get("abstention_width")
        return None if widths is None else widths[:, motions]


def variables(specification: Specification) -> tuple[str, ...]:
    """The names of the variables that make up `Parameters`."""
    of_positions = ("path", "stance") if is_break_model(specification) else ("ideal_point",)
    others = ["abstention_width"] * specification.items.ordered
    others += ["absence_intercept", "absence_discrimination"] * specification.items.has_absences
    return ("intercept", "discrimination", *others, *of_positions)


@dataclass(frozen=True)
class Block:
    """Some motions of one group, the legislators who voted in that group, and their votes."""

    group: int
    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    votes: NDArray[np.int8]


def blocks(specification: Specification, draws: int | None = None) -> Iterator[Block]:
    """Cover all the votes: with whole groups, or in pieces small enough for so many `draws`."""
    for group, present in enumerate(specification.records.occupied.T):
        rows = np.flatnonzero(present)
        motions = np.flatnonzero(specification.groups.of_motion == group)
        width = max(BLOCK // (draws * len(rows)), 1) if draws else len(motions)
        for start in range(0, len(motions), width):
            columns = motions[start : start + width]
            yield Block(group, rows, columns, specification.votes.matrix[np.ix_(rows, columns)])
