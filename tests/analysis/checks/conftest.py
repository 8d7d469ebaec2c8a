import numpy as np
import pytest

import idealpoint as ip


@pytest.fixture(scope="session")
def chamber():
    """Three members jump far, at the turn of the year."""
    return ip.simulate_chamber(24, 300, changers=3, shift=(1.2, 1.5), seed=1)


@pytest.fixture(scope="session")
def model(chamber):
    return ip.BridgeModel(chamber.votes, split="2002-01-01")


@pytest.fixture(scope="session")
def planted(chamber):
    return set(chamber.votes.legislators.index[chamber.truth.changed[:, 0]])


@pytest.fixture(scope="session")
def twins(chamber):
    """The two members who stand closest: they cannot serve as anchors."""
    positions = chamber.truth.ideal_point[:, 0, 0]
    order = positions.argsort()
    first = np.diff(positions[order]).argmin()
    return list(chamber.votes.legislators.index[order[first : first + 2]])


@pytest.fixture(scope="session")
def quick():
    """Enough draws to tell a probability near 1 from one near 0."""
    return {"chains": 1, "draws": 200, "seed": 1, "cores": 1}
