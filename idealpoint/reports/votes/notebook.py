"""A fit in a few lines, as text and as HTML."""

from idealpoint.analysis.dimensions import stored_check
from idealpoint.data.account import as_html, as_text
from idealpoint.inference.posterior import Posterior
from idealpoint.reports.votes.findings import finding, leading_rows, untested

_ROWS = 10


def fit_as_text(posterior: Posterior) -> str:
    """The model, the finding and the verdict on the chains."""
    return as_text(*_account(posterior))


def fit_as_html(posterior: Posterior) -> str:
    """The same, with the head of the main table."""
    classes = ["tex2jax_ignore", "mathjax_ignore"]
    rows = leading_rows(posterior, _ROWS).to_html(index=False, border=0, classes=classes)
    return as_html(*_account(posterior)) + str(rows)


def _account(posterior: Posterior) -> tuple[str, list[tuple[str, str]]]:
    sizes, specification = posterior.draws.sizes, posterior.specification
    lines = [("Finding", finding(posterior))]
    if len(specification.groups) > 1:
        lines += [("", sentence) for sentence in untested(posterior)]
    if check := stored_check(posterior):
        lines.append(("Dimensions", str(check)))
    draws = f"{sizes['chain']} x {sizes['draw']:,} draws, seed {posterior.draws.attrs['seed']}"
    lines.append(("Chains", f"{draws}. {posterior.convergence}"))
    return f"Fit: {specification}", lines
