import pytest

from idealpoint.analysis.text.sample import labelled_sample
from idealpoint.data.speech.read import read_corpus
from idealpoint.data.speech.simulate import simulate_speeches


@pytest.fixture(scope="session")
def speeches():
    return simulate_speeches(seats=40, periods=4)


@pytest.fixture(scope="session")
def corpus(speeches):
    return read_corpus(speeches)


@pytest.fixture(scope="session")
def rows(corpus):
    return labelled_sample(corpus).rows()
