import pytest

from play.driver import Driver, Greedy
from pyramid_env import Deal
from pyramid_env.play.record.store import Store
from pyramid_env.play.screens.solo import SoloScreen
from pyramid_env.play.screens.versus import MatchScreen


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """A data folder of the test's own."""
    monkeypatch.setenv("PYRAMID_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def drive():
    """Puts a driver on a screen, and closes the screen after the test."""
    drivers = []

    def drive(screen):
        drivers.append(Driver(screen))
        return drivers[-1]

    yield drive
    for driver in drivers:
        driver.close()


@pytest.fixture
def solo(drive):
    def solo(deal=None, stock=None, redeals=None, adviser=Greedy):
        return drive(SoloScreen(Store(), adviser, stock, redeals, None if deal is None else Deal.of(deal)))

    return solo


@pytest.fixture
def match(drive):
    def match(deal=None, opponent=Greedy, **rules):
        return drive(MatchScreen(Store(), opponent, Greedy, deal=None if deal is None else Deal.of(deal), **rules))

    return match
