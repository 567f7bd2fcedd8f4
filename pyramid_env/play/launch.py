"""The entry points. Each loads pygame only when it is called."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pyramid_env.errors import InputError
from pyramid_env.game import Deal, Game, Rules
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.player import Factory, Line, remembering
from pyramid_env.play.record.store import Store
from pyramid_env.render import Viewer
from pyramid_env.render.toolkit import require_pygame


def play(adviser: Factory, *, stock: str | None = None, redeals: int | None = None, deal: Deal | None = None) -> None:
    """Play in a window. None is the remembered option. An unfinished game resumes unless another is asked for."""
    require_pygame()
    from pyramid_env.play.screens.solo import SoloScreen
    from pyramid_env.play.window import run

    _require_display()
    run(SoloScreen(Store(), adviser, stock, redeals, deal))


def versus(
    opponent: Factory,
    adviser: Factory,
    *,
    stock: str | None = None,
    redeals: int | None = None,
    deal: Deal | None = None,
) -> None:
    """Play the same deal as an agent, side by side. The keywords are those of `play`."""
    require_pygame()
    from pyramid_env.play.screens.versus import MatchScreen
    from pyramid_env.play.window import run

    _require_display()
    run(MatchScreen(Store(), opponent, adviser, stock=stock, redeals=redeals, deal=deal))


def watch(opponent: Factory, *, rules: Rules, deals: Iterable[Deal], seed: int = 0, record: Path | None = None) -> None:
    """Watch an agent play deal after deal. `record` writes the first game as a GIF instead, and needs no display."""
    if seed < 0:
        raise InputError(f"a seed is 0 or more, not {seed}")
    factory = remembering(opponent)
    _show((Line(Game(deal, rules), factory, (seed, index)) for index, deal in enumerate(deals)), record)


def replay(games: Sequence[Game], names: Sequence[str], *, record: Path | None = None) -> None:
    """`watch` for games that are already played. `names` says who played each."""
    if len(games) != len(names):
        raise InputError(f"each game needs a name: there are {len(games)} games and {len(names)} names")
    _show((Line(game.copy(), None, name=name) for game, name in zip(games, names, strict=True)), record)


def _require_display() -> None:
    from pyramid_env.render.display import has_display

    if not has_display():
        raise InputError("there is no display to open a window on: run this on a desktop, or set DISPLAY")


def _show(lines: Iterator[Line], record: Path | None) -> None:
    require_pygame()
    from pyramid_env.play.filming import record_gif
    from pyramid_env.play.screens.watch import WatchScreen
    from pyramid_env.play.window import run
    from pyramid_env.render.display import has_display

    first = next(lines, None)
    if first is None:
        raise InputError("there is no game to show")
    if record is not None:
        record_gif(first, record)
    elif has_display():
        run(WatchScreen(Store(), first, lines))
    else:
        _print(first)


def _print(line: Line) -> None:
    """With no display a viewer says so and prints each position."""
    jobs, viewer, shown = Jobs(), Viewer(), 0
    try:
        while shown <= len(line):
            line.extend(jobs, shown + 1)
            jobs.wait()
            jobs.poll()
            if line.error is not None:
                raise InputError(line.error)
            viewer.show(line.game.copy(shown))
            shown += 1
    finally:
        jobs.close()
