import pytest

from badgelink.app.simulator import simulate
from tests.linkage.harness import link


@pytest.fixture(scope="session")
def crowd(made_once):
    """A simulated portfolio large enough to have namesakes."""
    return made_once("crowd", lambda to: simulate(to, rows=20_000, seed=3))


@pytest.fixture(scope="session")
def linked_crowd(crowd):
    return link(crowd / "data")
