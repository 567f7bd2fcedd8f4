import pytest

from play.driver import Driver, Greedy
from pyramid_env import Game, Rules
from pyramid_env import play as entry
from pyramid_env.play import Opponent


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """A data folder of the test's own."""
    monkeypatch.setenv("PYRAMID_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(autouse=True)
def short_reach(monkeypatch):
    """The fair solver reaches about seven unseen cards, and spends no seconds on each game that is watched."""
    monkeypatch.setattr("pyramid_env.solver.blame.NODES", 100_000)


@pytest.fixture
def drive(monkeypatch):
    """Calls an entry point with a driver in place of the window, and closes that after the test."""
    drivers = []

    def drive(open_window, *arguments, **keywords):
        with monkeypatch.context() as patch:
            patch.setattr("pyramid_env.render.display.has_display", lambda: True)
            patch.setattr(
                "pyramid_env.play.window.loop.run", lambda context, prepare: drivers.append(Driver(context, prepare))
            )
            open_window(*arguments, **keywords)
        return drivers[-1]

    yield drive
    for driver in drivers:
        driver.close()


@pytest.fixture
def solo(drive):
    def solo(deal=None, stock=None, redeals=None, adviser=Greedy, agents=None):
        agents = agents or [Opponent("greedy", Greedy)]
        return drive(entry.play, adviser, stock=stock, redeals=redeals, deal=deal, agents=agents)

    return solo


@pytest.fixture
def advised(solo):
    """A deal with ?? for the cards of its stock."""
    return lambda deal: solo(str(Game(deal).view()))


@pytest.fixture
def match(drive):
    return lambda deal=None, opponent=Greedy, **more: drive(entry.versus, opponent, Greedy, deal=deal, **more)


@pytest.fixture
def watching(drive):
    return lambda deals, agent=Greedy, **more: drive(entry.watch, agent, deals=deals, **{"rules": Rules()} | more)
