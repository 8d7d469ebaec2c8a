"""Predictive checks: do chambers simulated from the model look like the real one?"""

import numpy as np
import pandas as pd
import pymc as pm
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from idealpoint.analysis.draws import Floats, estimate, largest_parties
from idealpoint.analysis.prediction import BLOCK, Block, Parameters, blocks, variables
from idealpoint.data.votes import ABSENT, ABSTAINED, YEA
from idealpoint.errors import InputError
from idealpoint.inference.posterior import Posterior
from idealpoint.models.bridge import declare
from idealpoint.models.items import Items
from idealpoint.models.roles import roles_of
from idealpoint.models.specification import Specification

_FEWEST_DRAWS, _MOST_ROUNDS = 10, 50
_CLOSE = 0.4
_MOST_DECOMPOSED = 120  # legislators, which bounds the cost of principal components


def posterior_check(posterior: Posterior, draws: int = 200, seed: int = 0) -> pd.DataFrame:
    """Compare the votes with `draws` sets simulated from the posterior, with the same absences.

    For each statistic there are the `observed` value, the `simulated` mean with its 95% interval,
    and `p_above`, the share of simulations that exceed the observed value. Ties count half.
    """
    parameters = Parameters.drawn(posterior, _enough(draws))
    return _compare(posterior.specification, parameters, np.random.default_rng(seed))


def prior_check(specification: Specification, draws: int = 200, seed: int = 0) -> pd.DataFrame:
    """As `posterior_check`, with votes simulated from the priors alone."""
    rng = np.random.default_rng(seed)
    return _compare(specification, _from_prior(specification, _enough(draws), rng), rng)


def _enough(draws: int) -> int:
    if draws < _FEWEST_DRAWS:
        raise InputError(f"draws is {draws}. A predictive check needs {_FEWEST_DRAWS} or more.")
    return draws


def _from_prior(specification: Specification, draws: int, rng: np.random.Generator) -> Parameters:
    """Draw from the declared model, rejecting chambers with too few bridges."""
    model = declare(specification)
    roles = roles_of(model)
    if len(model.potentials) + len(model.observed_RVs) > 1 + len(roles.positions.constraints):
        raise InputError(
            "The priors cannot be drawn from, since the model was extended with terms."
        )
    wanted = [
        specification.items.by_motion(model[name])
        if "question" in model.named_vars_to_dims[name]
        else model[name]
        for name in variables(specification)
    ]
    if variables(specification)[-1] == "ideal_point":
        wanted[-1] = wanted[-1][specification.records.legislator, specification.records.group]
    seed = int(rng.integers(2**32))
    draw = pm.compile([], [*wanted, *model.potentials], random_seed=seed, mode="FAST_COMPILE")
    kept = []
    for _ in range(_MOST_ROUNDS * draws):
        values = draw()
        if np.isfinite(values[len(wanted) :]).all():
            kept.append([value.astype(np.float32) for value in values[: len(wanted)]])
        if len(kept) == draws:
            return Parameters.of(specification, list(map(np.stack, zip(*kept, strict=True))))
    raise InputError(
        "Under this prior on share_changing, hardly any chamber has the bridges that a common "
        "scale needs. Choose one that expects fewer changes."
    )


def _compare(
    specification: Specification, parameters: Parameters, rng: np.random.Generator
) -> pd.DataFrame:
    party = specification.votes.legislators.get("party", pd.Series(dtype=str))
    sides = np.array([party == name for name in largest_parties(party)], np.float32)
    totals: dict[str, Floats] = {}
    items = specification.items
    for block in blocks(specification):
        own = sides[:, block.rows] if len(sides) else None
        step = max(BLOCK // block.votes.size, 1)
        parts = [_counts(block.votes[None].astype(np.float32), own, items)] + [
            _counts(_simulate(specification, parameters[at : at + step], block, rng), own, items)
            for at in range(0, len(parameters), step)
        ]
        for name in parts[0]:
            totals[name] = totals.get(name, 0) + np.concatenate([part[name] for part in parts])
    values = np.column_stack(
        [top / np.maximum(bottom, 1e-9) for top, bottom in map(np.transpose, totals.values())]
    )
    observed, simulated = values[0], values[1:]
    above = (np.sign(simulated - observed).mean(axis=0) + 1) / 2
    columns = {"observed": observed, **estimate(simulated).columns("simulated"), "p_above": above}
    return pd.DataFrame(columns, pd.Index(list(totals), name="statistic"))


def _simulate(
    specification: Specification, parameters: Parameters, block: Block, rng: np.random.Generator
) -> NDArray[np.float32]:
    votes = specification.likelihood.draw(block.votes, *parameters.predictors(block), rng=rng)
    return np.asarray(votes, np.float32)


def _counts(answers: NDArray[np.float32], sides: Floats | None, items: Items) -> dict[str, Floats]:
    """For each set of votes, each statistic's numerator and denominator, which add over groups."""
    votes, asked = answers, answers[:1] != 0
    voters = np.count_nonzero(asked, axis=1)
    if items.ordered or items.has_absences:
        votes = answers * (answers <= YEA)
        voters = np.count_nonzero(votes, axis=1)
    margin, motions = votes.sum(axis=1), votes.shape[-1]
    minority = (voters - np.abs(margin)) / 2
    ratios = {
        "share of yeas": ((voters + margin).sum(axis=-1) / 2, voters.sum(axis=-1)),
        "share of unanimous motions": ((minority == 0).sum(axis=-1), motions),
        "share of close motions": ((minority > _CLOSE * voters).sum(axis=-1), motions),
    }
    others = {"abstentions": ABSTAINED * items.ordered, "absences": ABSENT * items.has_absences}
    for name, answer in others.items():
        if answer:
            given = np.count_nonzero(answers == answer, axis=1)
            ratios[f"share of {name}"] = given.sum(axis=-1), asked.sum()
            ratios[f"share of motions without {name}"] = (given == 0).sum(axis=-1), motions
    if sides is not None:
        opposed = (sides @ votes).prod(axis=1) < 0
        ratios["share of motions that divide the parties"] = opposed.sum(axis=-1), motions
    variances = _principal_variances(votes, asked)
    for name, variance in (("first", variances[:, -1:]), ("second", variances[:, -2:-1])):
        ratios[f"variance in the {name} component"] = variance.sum(axis=-1), variances.sum(axis=-1)
    return {name: np.column_stack(np.broadcast_arrays(*pair)) for name, pair in ratios.items()}


def _principal_variances(votes: NDArray[np.float32], asked: NDArray[np.bool_]) -> Floats:
    some, cast = (each[:, :: -(-votes.shape[1] // _MOST_DECOMPOSED)] for each in (votes, asked))
    centred = some - cast * (
        some.sum(axis=1, keepdims=True) / np.maximum(cast.sum(axis=1), 1)
    ).astype(np.float32)
    with threadpool_limits(1):  # on matrices so small, threads only wait for each other
        return np.linalg.eigvalsh(centred @ centred.mT)
