"""The tuned engine: chains of the compound step, side by side, in rounds."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import prod
from threading import Event
from typing import Any

import numpy as np
import pytensor.tensor as pt
from numpy.typing import NDArray
from pytensor.graph.replace import vectorize_graph

from idealpoint.inference.compound.chain import empty_draws, point_arrays
from idealpoint.inference.compound.families import compile_target
from idealpoint.inference.compound.modes import strays
from idealpoint.inference.compound.requirements import movable
from idealpoint.inference.compound.target import POSITIONS, Target
from idealpoint.inference.compound.warmup import LAST_TUNING, THREADS, warm_up
from idealpoint.inference.engine import OCCASIONS, Sample, Settings
from idealpoint.inference.moves.state import Draws
from idealpoint.inference.structure import Structure
from idealpoint.internals.distributions import uncompiled
from idealpoint.progress import progress_bar
from idealpoint.wording import listing

# Kept draws per chain. When the store is full, every other draw goes and thinning doubles.
MOST_KEPT, MOST_SWEEPS = 2000, 64_000
_VOTES_BETWEEN_UPDATES = 20_000_000
# A mode is given up if it fits worse by this, beyond what the best one's further changes cost.
_MODE_MARGIN = 100.0
_COST = 4.0  # of a coordinate that the votes pin to a fiftieth of its prior's range


def run(structure: Structure, settings: Settings, seed: int) -> Iterator[Sample]:
    """Yield the draws so far after each round."""
    with THREADS.limit(limits=1):
        with progress_bar("Compiling (slow only the first time)", None, show=settings.progress):
            target = compile_target(structure, movable(structure))
        chains = _Chains(target, settings, seed)
        chains.warm_up()
        while not (sample := chains.extend(settings.draws or target.round)).is_last:
            if not chains.reunite(sample) and sample.motions.shape[1] >= target.first_look:
                yield sample
        yield sample


class _Chains:
    """Chains on threads. The moves release the interpreter's lock, so no process is needed."""

    def __init__(self, target: Target, settings: Settings, seed: int) -> None:
        self._target, self._settings = target, settings
        self._seconds = self._cpu_seconds = 0.0
        self._thin, self._kept, self._restarts = 1 if settings.draws else target.thin, 0, ""
        self._reunions, self._disputed = target.reunions, np.zeros(target.motions, bool)
        self._store = empty_draws(target, settings.chains, settings.draws or MOST_KEPT)
        generators = np.random.default_rng(seed).spawn(settings.chains)
        self._chains = [target.chain(target, rng) for rng in generators]
        starts = [chain.disperse(number) for number, chain in enumerate(self._chains)]
        self._started_changed = np.array([each.changed for each in starts])
        self._spacing = -(-(settings.draws or MOST_KEPT) // OCCASIONS)
        self._occasional: list[list[list[NDArray[np.float32]]]] = [[] for _ in self._chains]
        rare = [target.structure.own(each) for each in target.structure.roles.positions.occasional]
        graphs = [graph.astype("float32") for graph in target.coordinates.express(rare)]
        self._rare = [each.name for each in rare]
        self._look = [uncompiled(list(target.structure.symbols), graphs) for _ in rare and starts]

    def warm_up(self) -> None:
        """Warm all chains up. Any that end in a far worse mode start again, as the best one did."""
        fits = self._warm_up("Warming up", range(len(self._chains)))
        best = int(fits.argmax())
        costs = np.array(
            [
                _COST * chain.changes() * self._target.dims - chain.current.legislator_prior.sum()
                for chain in self._chains
            ]
        )
        gaps = fits[best] - fits
        behind = np.flatnonzero(gaps > _MODE_MARGIN + np.maximum(costs[best] - costs, 0))
        if not len(behind) or self._target.couples_legislators or self._target.couples_motions:
            return
        for at in behind.tolist():
            self._chains[at] = self._target.chain(self._target, self._chains[at].rng)
            self._chains[at].disperse(2 * (len(fits) + at) + best % 2)
        self._warm_up("Warming up again", behind.tolist())
        self._restarts = (
            f"{len(behind)} of {len(fits)} chains first settled in a mode whose log-likelihood is "
            f"about {gaps[behind].mean():,.0f} lower, and were started again."
        )

    def _warm_up(self, title: str, numbers: Sequence[int]) -> NDArray[np.float64]:
        """Return each chain's log-likelihood at the end."""
        length = self._target.warm_up
        fits = np.zeros((len(self._chains), length))
        sweeps = {at: warm_up(self._chains[at], length) for at in numbers}

        def work(at: int) -> Iterator[int]:
            for sweep, draws in enumerate(sweeps[at]):
                fits[at, sweep] = draws.log_likelihood[0]
                yield 1

        self._on_threads(title, numbers, length, work)
        return np.asarray(fits[:, int(LAST_TUNING * length) :].mean(axis=1))

    def reunite(self, sample: Sample) -> bool:
        """Start any chains that strayed again from the best one's point, and drop all draws."""
        if not self._reunions:
            return False
        best, apart = strays(self._target.specification, sample)
        if not (numbers := np.flatnonzero(apart.any(axis=1)).tolist()):
            return False
        for at in numbers:
            self._chains[at] = self._target.chain(self._target, self._chains[at].rng)
            self._chains[at].follow(self._chains[best])
        self._warm_up("Warming up again", numbers)
        self._kept, self._occasional = 0, [[] for _ in self._chains]
        self._reunions, self._disputed = self._reunions - 1, self._disputed | apart.any(axis=0)
        return True

    def extend(self, draws: int) -> Sample:
        """Keep so many more draws of each chain, and return all so far."""
        if self._kept == MOST_KEPT:
            self._kept, self._thin = self._kept // 2, self._thin * 2
            for own in (own for part in self._store for own in part):
                own[: self._kept] = own[1::2]  # NumPy copies what overlaps, so a chain at a time
            self._occasional = [each[1::2] for each in self._occasional]
        end, votes = self._kept + draws, int(np.count_nonzero(self._target.structure.votes))
        stride = max(_VOTES_BETWEEN_UPDATES // (votes * self._thin), 1)
        if self._rare:  # a stride must not pass over an occasion
            stride = max(
                n for n in range(1, min(stride, self._spacing) + 1) if not self._spacing % n
            )

        def work(at: int) -> Iterator[int]:
            for start in range(self._kept, end, stride):
                rows = slice(start, min(start + stride, end))
                into = Draws._make(part[at, rows] for part in self._store)
                self._chains[at].advance(into, thin=self._thin)
                if self._rare and rows.stop % self._spacing == 0:
                    self._occasional[at].append(
                        self._look[at](*point_arrays(self._chains[at].current))
                    )
                yield len(into.hypers)

        title = f"Sampling to {end * self._thin:,} sweeps a chain"
        self._on_threads(title, range(len(self._chains)), draws, work)
        self._kept = end
        return self._sample()

    def _sample(self) -> Sample:
        draws = Draws._make(part[:, : self._kept] for part in self._store)
        derived = self._derived(draws.derived)
        return Sample(
            motions=draws.motions,
            positions=derived.pop(POSITIONS, draws.positions),
            relevant=draws.relevant,
            variables=self._hyperparameters(draws.hypers) | derived,
            occasional={
                name: np.array([[each[at] for each in chain] for chain in self._occasional])
                for at, name in enumerate(self._rare)
            },
            spacing=self._spacing,
            statistics={
                "acceptance_rate": draws.acceptance,
                "diverging": draws.diverging,
                "total_log_likelihood": draws.log_likelihood,
            },
            started_changed=self._started_changed,
            attributes={
                "engine": "the compound step",
                "sampling_time": self._seconds,
                "sampling_cpu_time": self._cpu_seconds,
                "tuning_steps": self._target.warm_up,
                "thin": self._thin,
                "restarts": f"{self._restarts} {self._dispute()}".strip(),
            },
            is_last=bool(self._settings.draws) or self._kept * self._thin >= MOST_SWEEPS,
        )

    def _dispute(self) -> str:
        specification = self._target.specification
        motions = specification.items.motion[self._disputed[specification.items.of_column]]
        names = listing(specification.votes.motions.index[np.unique(motions)])
        return names and (
            f"The chains first settled on different accounts of a few motions ({names}). Some were "
            "started again from the one that fitted best, and the results rest on its account."
        )

    def _hyperparameters(self, hypers: NDArray[np.float64]) -> dict[str, NDArray[Any]]:
        structure, rows = self._target.structure, pt.matrix()
        natural = self._target.coordinates.express(structure.hyperparameters)
        function = uncompiled([rows], vectorize_graph(natural, {structure.symbols.hypers: rows}))
        arrays = function(hypers.reshape(prod(hypers.shape[:2]), -1))
        return {
            variable.name: array.reshape(*hypers.shape[:2], *array.shape[1:])
            for variable, array in zip(structure.hyperparameters, arrays, strict=True)
        }

    def _derived(self, flat: NDArray[np.float32]) -> dict[str, NDArray[Any]]:
        shapes = self._target.derived_shapes
        parts = np.split(flat, np.cumsum([prod(shape) for shape in shapes.values()], dtype=int), 2)
        pairs = zip(shapes.items(), parts, strict=False)
        return {name: part.reshape(*flat.shape[:2], *shape) for (name, shape), part in pairs}

    def _on_threads(
        self, title: str, numbers: Sequence[int], each: int, work: Callable[[int], Iterator[int]]
    ) -> None:
        """Run `work(chain number)` to its end for these chains; it yields its progress."""
        stop, wall, cpu = Event(), time.perf_counter(), time.process_time()

        def follow(at: int) -> None:
            for done in work(at):
                if stop.is_set():
                    return
                advance(done)

        with (
            progress_bar(title, len(numbers) * each, show=self._settings.progress) as advance,
            ThreadPoolExecutor(self._settings.threads) as pool,
        ):
            try:
                list(pool.map(follow, numbers))
            finally:
                stop.set()  # after Ctrl-C, the other chains give up at their next update
        self._seconds += time.perf_counter() - wall
        self._cpu_seconds += time.process_time() - cpu
