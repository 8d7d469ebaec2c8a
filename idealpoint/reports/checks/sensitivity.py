"""The result of a sensitivity analysis."""

import pandas as pd
from matplotlib.figure import Figure

from idealpoint.analysis.changes import LIKELY
from idealpoint.analysis.checks.runner import AS_SPECIFIED, BREAK, BRIDGE
from idealpoint.analysis.checks.sensitivity import DEPENDS, ROBUST, SensitivityStudy
from idealpoint.inference.convergence import MAX_MCSE
from idealpoint.models.regression import INTERCEPT
from idealpoint.reports.checks.check import Check, headed, on_model
from idealpoint.reports.checks.grid import MOST_ROWS, probability_grid
from idealpoint.reports.page import Block, Chart, Details, Section, Verdict
from idealpoint.reports.votes.covariates import coefficients_listed
from idealpoint.wording import counted, listing

_WORTH_SHOWING, _FEWEST_ROWS = 0.3, 5
_OWN_CHOICES = {
    BRIDGE: "wide hyperpriors, Normal(0, 5²) on the ideal points' mean and InverseGamma(2, 25) on "
    "their variance; or whether a new position is an independent draw or the old one plus an "
    "increment. Increments may be small, so under them a change is a weaker claim.",
    BREAK: "the typical size of a break, fixed at 0.25 or 1; Student-t stances, which are "
    "more often extreme; or a year's drift, fixed at 0.03 or 0.3. Sizes are in standard deviations "
    "of the chamber. The less that drift and stances can explain, the more counts as a break.",
}


class Sensitivity(SensitivityStudy, Check):
    """The result of `sensitivity`."""

    title = "Does the result depend on the model?"

    @property
    def figure(self) -> Figure:
        """The probabilities under each choice, for those whose verdict is or could be a change."""
        table = self.table
        count = max((table["highest"] > _WORTH_SHOWING).sum(), _FEWEST_ROWS)
        priority = table["highest"] + (table["verdict"] == DEPENDS)
        rows = table.loc[priority.nlargest(min(count, MOST_ROWS)).index.sort_values()]
        grid = rows.set_index("label")[list(self.choices)]
        above = grid.to_numpy() > LIKELY
        differs = (above != above[:, :1]) & grid.notna().to_numpy()
        return probability_grid(grid, differs, "verdict differs from the model as specified", [1])

    def _finding(self) -> str:
        robust, depends = self.with_verdict(ROBUST), self.with_verdict(DEPENDS)
        found = int((self.table[AS_SPECIFIED] > LIKELY).sum())
        if robust.empty and depends.empty:
            return (
                f"Nobody more likely than not changed, under any of {len(self.choices)} versions "
                f"of the {self.model} model."
            )
        names = f": {listing(robust['label'], 15)}" if len(robust) else ""
        return (
            f"The {self.model} model as specified finds {counted(found, 'changers')}. "
            f"{len(robust)} of them {'is' if len(robust) == 1 else 'are'} above 0.5 under all "
            f"{len(self.choices)} models{names}."
        )

    def _judgements(self) -> list[Verdict]:
        depends = self.with_verdict(DEPENDS)
        if depends.empty:
            text = "Every legislator stays on the same side of 0.5."
            return [
                Verdict("good", "No verdict depends on the choices tried.", text),
                on_model(self),
            ]
        found, by_choice = depends[AS_SPECIFIED] > LIKELY, self._by_choice().set_index("choice")
        boxes = []
        for rows, column, headline in (
            (depends[found], "lost", "Some choices lose {}."),
            (depends[~found], "gained", "Some choices add {}."),
        ):
            if len(rows):
                counts = by_choice[column].sort_values(ascending=False, kind="stable")
                causes = [f"{name}: {count}" for name, count in counts.items() if count]
                cases = [f"{r.label} {r.lowest:.2f} to {r.highest:.2f}" for r in rows.itertuples()]
                text = f"By choice, {listing(causes)}. Report the range: {listing(cases, 10)}."
                changers = counted(len(rows), "changers")
                boxes.append(Verdict("warning", headline.format(changers), text))
        return [*boxes, on_model(self)]

    def _by_choice(self) -> pd.DataFrame:
        each, own = self.table[list(self.choices)], self.table[AS_SPECIFIED]
        columns = {
            "changers": (each > LIKELY).sum(),
            "expected": each.sum(),
            "gained": (each[own <= LIKELY] > LIKELY).sum(),
            "lost": (each[own > LIKELY] <= LIKELY).sum(),
            "largest": each.sub(own, axis=0).abs().max(),
        }
        return pd.DataFrame(columns).rename_axis("choice").reset_index()

    def _sections(self) -> list[Section]:
        headings = {"label": "Legislator", "from": "From", "to": "To", "verdict": "Verdict"}
        headings |= {name: name for name in self.choices} | {"depends_on": "Depends on"}
        legislators: list[Block] = [
            Chart(
                self.figure,
                "The probability of a change under each choice; dark cells are above 0.5. In a "
                f"converged fit each has a Monte Carlo error under {MAX_MCSE}, so one very near "
                "0.5 can cross it by chance.",
                "A grid of probabilities by legislator and modelling choice.",
            ),
            headed(self.table, headings, "Every legislator who could be tested"),
        ]
        if len(self.specification.groups) > 2:
            legislators.append(Details("By pair of groups", [headed(self.changes, headings, "")]))
        sections = [Section("Legislators", legislators), self._choices()]
        if not self.covariates.empty:
            sections.append(self._covariates())
        return sections if self.anchors.empty else [*sections, self._anchors()]

    def _choices(self) -> Section:
        headings = {
            "choice": "Model",
            "changers": "Changers",
            "expected": "Expected changers",
            "gained": "Gained",
            "lost": "Lost",
            "largest": "Largest difference",
        }
        text = (
            "Each built-in model changes one choice, where yours has it: the link; the Beta "
            f"prior on the share who change; {_OWN_CHOICES[self.model]}"
        )
        table = headed(self._by_choice(), headings, "Against the model as specified")
        return Section("Choices", [text, table])

    def _covariates(self) -> Section:
        table = self.covariates[self.covariates["term"] != INTERCEPT]
        side = (table["low"] > 0).astype(int) - (table["high"] < 0)
        sides = side.groupby([table["term"], table["target"]], sort=False).nunique()
        unsure = [f"{term} on {target}" for term, target in sides.index[sides > 1]]
        text = "Whether a coefficient's 95% interval leaves out zero depends on the choice for "
        text += f"these: {listing(unsure, 20)}." if unsure else "none of them."
        table = table.sort_values(["target", "term"], kind="stable").drop(columns="model")
        return Section("Covariates", [text, coefficients_listed(table)])

    def _anchors(self) -> Section:
        text = (
            "Anchors only restate the draws on another scale, so they need no new fit and should "
            "change no probability. As a check, each probability was counted again from the "
            "restated positions."
        )
        headings = {"anchors": "Anchors", "largest_difference": "Largest difference"}
        table = headed(self.anchors, headings, "", {"largest_difference": ".4f"})
        return Section("Anchors", [text, table])

    def _files(self) -> dict[str, pd.DataFrame]:
        return {
            "sensitivity.csv": self.table,
            "sensitivity_changes.csv": self.changes,
            "anchors.csv": self.anchors,
        } | ({} if self.covariates.empty else {"sensitivity_covariates.csv": self.covariates})
