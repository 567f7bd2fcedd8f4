"""The entry points. Each loads pygame only when it is called.

Whichever screen a window opens on, it leads to the other two. There `adviser` gives hints and reviews games, and
`agents` are those to choose from, the easiest first. Deals that are given as numbers, text or a `Path` are read with
`reading` once the window is open, because that may have to be compiled.

With `text`, or at a terminal with no display, the game is at a prompt instead. It reads standard input, so it also
works in a pipe and in a notebook cell.
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from pyramid_env.errors import InputError
from pyramid_env.game import Deal, DealLike, Game, Rules
from pyramid_env.game.board import ROWS
from pyramid_env.game.reading import USUAL, Reading
from pyramid_env.play.context import Context
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.narration import told
from pyramid_env.play.player import Factory, Opponent, Roster, nobody
from pyramid_env.play.programme import Played, Programme, deals_from, first_deal
from pyramid_env.play.record.store import Store
from pyramid_env.play.situation import has_unknown_cards
from pyramid_env.play.text.console import at_terminal
from pyramid_env.play.text.context import TextContext
from pyramid_env.play.text.solo import SoloGame
from pyramid_env.play.text.versus import VersusGame
from pyramid_env.play.text.watching import Watching
from pyramid_env.render.toolkit import require_pygame

if TYPE_CHECKING:
    from pyramid_env.play.app import Opening


def play(
    adviser: Factory,
    *,
    stock: str | None = None,
    redeals: int | None = None,
    deal: DealLike | Path | None = None,
    agents: Sequence[Opponent] = (),
    reading: Reading = USUAL,
    text: bool = False,
) -> None:
    """Play alone. None is the remembered option. An unfinished game resumes unless another is asked for."""

    def prepare(desk: Context) -> "Opening":
        _, asked = _asked(desk, stock, redeals, None)
        rules = desk.keeper.options.rules
        found = None if deal is None else first_deal(deal, replace(desk.reading(rules), unknown=True))
        if found and has_unknown_cards(found):
            return lambda tabs: tabs.advise(found, rules)
        game = Game(found, rules) if found else None
        return lambda tabs: tabs.solo(game, asked)

    roster = Roster(adviser, agents)
    if text or _falls_back_to_text(deal, reading):
        with closing(TextContext(Store(), roster, reading)) as context:
            SoloGame(context).open(*_asked(context, stock, redeals, deal))
    else:
        _open(roster, reading, prepare)


def versus(
    opponent: Factory | Opponent | None,
    adviser: Factory,
    *,
    stock: str | None = None,
    redeals: int | None = None,
    deal: DealLike | Path | None = None,
    agents: Sequence[Opponent] = (),
    reading: Reading = USUAL,
    text: bool = False,
) -> None:
    """Play the same deal as an agent, side by side. With no `opponent`, a match against any of `agents` may resume."""

    def match(context: Context) -> tuple[Game | None, Rules | None, Opponent | None]:
        game, rules = _asked(context, stock, redeals, deal)
        return game, rules, opponent and context.roster.add(_named(opponent, context.keeper.options.rules))

    def prepare(desk: Context) -> "Opening":
        asked = match(desk)
        return lambda tabs: tabs.versus(*asked)

    roster = Roster(adviser, agents)
    if text or _falls_back_to_text(deal, reading):
        with closing(TextContext(Store(), roster, reading)) as context:
            VersusGame(context).open(*match(context))
    else:
        _open(roster, reading, prepare)


def watch(
    opponent: Factory | Opponent,
    *,
    rules: Rules,
    deals: Iterable[Deal] | DealLike | Path | None = None,
    rows: int = ROWS,
    seed: int = 0,
    record: Path | None = None,
    adviser: Factory | None = None,
    agents: Sequence[Opponent] = (),
    reading: Reading = USUAL,
    text: bool = False,
) -> None:
    """Watch an agent play deal after deal: with no `deals`, those from 1 on that can be won.

    `record` writes the first game as a GIF instead, and needs no display.
    """
    if seed < 0:
        raise InputError(f"a seed is 0 or more, not {seed}")
    roster = Roster(adviser or (opponent.make if isinstance(opponent, Opponent) else opponent), agents)

    def plan(reading_for: Callable[[Rules], Reading]) -> Programme:
        if deals is None:
            return Programme.winnable(1, roster.add(_named(opponent, rules)), rules, seed, rows)
        entries = deals_from(deals, reading_for(rules)) if isinstance(deals, Deal | int | str | Path) else deals
        return Programme(entries, roster.add(_named(opponent, rules)), rules, seed, rows=rows)

    _show(roster, reading, plan, record, text)


def replay(games: Sequence[Game], names: Sequence[str], *, record: Path | None = None) -> None:
    """`watch` for games that are already played. `names` says who played each."""
    if len(games) != len(names):
        raise InputError(f"each game needs a name: there are {len(games)} games and {len(names)} names")
    replay_each(zip(names, games, strict=True), record)


def replay_each(
    games: Iterable[tuple[str, Game]],
    record: Path | None,
    adviser: Factory | None = None,
    agents: Sequence[Opponent] = (),
    text: bool = False,
) -> None:
    """`replay` for names and games that are read as they are reached. `adviser` comments on them."""
    roster, entries = Roster(adviser or nobody, agents), (Played(*each) for each in games)
    commenting = adviser and roster.adviser
    _show(roster, USUAL, lambda _: Programme(entries, roster.usual(""), Rules(), adviser=commenting), record, text)


def _named(opponent: Factory | Opponent, rules: Rules) -> Opponent:
    if isinstance(opponent, Opponent):
        return opponent
    make = cache(opponent)
    with suppress(Exception):  # it is reported when the agent is to move
        return Opponent(make(rules).name, make)
    return Opponent("The agent", make)


def _asked(
    desk: Context, stock: str | None, redeals: int | None, deal: DealLike | Path | None
) -> tuple[Game | None, Rules | None]:
    """The game and the rules, if any were asked for. Those rules override the options for this run."""
    keeper, asked = desk.keeper, None
    if stock is not None or redeals is not None:
        asked = Rules(stock or keeper.options.stock, redeals)
        keeper.options = keeper.options.changed(stock=asked.stock, redeals=asked.redeals)
    rules = keeper.options.rules
    return None if deal is None else Game(first_deal(deal, desk.reading(rules)), rules), asked


def _has_display() -> bool:
    require_pygame()
    from pyramid_env.render.display import has_display

    return has_display()


def _falls_back_to_text(deal: DealLike | Path | None, reading: Reading) -> bool:
    """Whether there is no display. Then a person must be at a terminal: a script would wait at the prompt for ever."""
    if _has_display():
        return False
    if not at_terminal():
        if deal is not None:
            first_deal(deal, reading)  # a bad one is named first
        raise InputError("there is no display to open a window on: set DISPLAY, or give --text (in Python, text=True)")
    print("There is no display, so the game is played as text.", file=sys.stderr)
    return True


def _open(roster: Roster, reading: Reading, prepare: Callable[[Context], "Opening"]) -> None:
    from pyramid_env.play.ui.desk import Desk
    from pyramid_env.play.window import run

    desk = Desk(Store(), roster, reading)
    run(desk, partial(prepare, desk))


def _show(
    roster: Roster,
    reading: Reading,
    plan: Callable[[Callable[[Rules], Reading]], Programme],
    record: Path | None,
    text: bool,
) -> None:
    def prepare(desk: Context) -> "Opening":
        programme = plan(desk.reading).started()
        return lambda tabs: tabs.watch_programme(programme)

    if record is not None:
        require_pygame()
    elif not text and _has_display():
        _open(roster, reading, prepare)
        return
    elif text or at_terminal():
        with closing(TextContext(Store(), roster, reading)) as context:
            Watching(context, plan(context.reading).started()).run()
        return
    programme = plan(lambda rules: replace(reading, rules=rules)).started()
    line = programme.line()
    if programme.skipped:
        print(f"{programme.skipped}.", file=sys.stderr)
    with closing(Jobs()) as jobs:
        if record is not None:
            from pyramid_env.play.filming import record_gif

            record_gif(line, jobs, record)
        else:
            print("There is no display, so the game is shown as text.", file=sys.stderr)
            for said in told(line, jobs):
                print(said, flush=True)
