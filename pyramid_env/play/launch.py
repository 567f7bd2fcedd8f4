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
from pyramid_env.play.agents import AgentFactory, AgentRegistry, Opponent, no_agent
from pyramid_env.play.context import Context
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.narration import transcript
from pyramid_env.play.playlist import Playlist, RecordedGame, deals_from, first_deal
from pyramid_env.play.record.store import Store
from pyramid_env.play.situation import has_unknown_cards
from pyramid_env.play.text.console import at_terminal
from pyramid_env.play.text.context import TextContext
from pyramid_env.play.text.solo import SoloPrompt
from pyramid_env.play.text.versus import VersusPrompt
from pyramid_env.play.text.watch import WatchPrompt
from pyramid_env.render.toolkit import require_pygame

if TYPE_CHECKING:
    from pyramid_env.play.app import ShowFirstScreen


def play(
    adviser: AgentFactory,
    *,
    stock: str | None = None,
    redeals: int | None = None,
    deal: DealLike | Path | None = None,
    agents: Sequence[Opponent] = (),
    reading: Reading = USUAL,
    text: bool = False,
) -> None:
    """Play alone. None is the remembered option. An unfinished game resumes unless another is asked for."""

    def prepare(context: Context) -> "ShowFirstScreen":
        _, asked = _requested(context, stock, redeals, None)
        rules = context.profile.options.rules
        found = None if deal is None else first_deal(deal, replace(context.reading(rules), unknown=True))
        if found and has_unknown_cards(found):
            return lambda tabs: tabs.advise(found, rules)
        game = Game(found, rules) if found else None
        return lambda tabs: tabs.solo(game, asked)

    registry = AgentRegistry(adviser, agents)
    if text or _falls_back_to_text(deal, reading):
        with closing(TextContext(Store(), registry, reading)) as context:
            SoloPrompt(context).open(*_requested(context, stock, redeals, deal))
    else:
        _open(registry, reading, prepare)


def versus(
    opponent: AgentFactory | Opponent | None,
    adviser: AgentFactory,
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
        game, rules = _requested(context, stock, redeals, deal)
        return game, rules, opponent and context.registry.add(_as_opponent(opponent, context.profile.options.rules))

    def prepare(context: Context) -> "ShowFirstScreen":
        asked = match(context)
        return lambda tabs: tabs.versus(*asked)

    registry = AgentRegistry(adviser, agents)
    if text or _falls_back_to_text(deal, reading):
        with closing(TextContext(Store(), registry, reading)) as context:
            VersusPrompt(context).open(*match(context))
    else:
        _open(registry, reading, prepare)


def watch(
    opponent: AgentFactory | Opponent,
    *,
    rules: Rules,
    deals: Iterable[Deal] | DealLike | Path | None = None,
    rows: int = ROWS,
    seed: int = 0,
    record: Path | None = None,
    adviser: AgentFactory | None = None,
    agents: Sequence[Opponent] = (),
    reading: Reading = USUAL,
    text: bool = False,
) -> None:
    """Watch an agent play deal after deal: with no `deals`, those from 1 on that can be won.

    `record` writes the first game as a GIF instead, and needs no display.
    """
    if seed < 0:
        raise InputError(f"a seed is 0 or more, not {seed}")
    registry = AgentRegistry(adviser or (opponent.make if isinstance(opponent, Opponent) else opponent), agents)

    def plan(reading_for: Callable[[Rules], Reading]) -> Playlist:
        if deals is None:
            return Playlist.winnable(1, registry.add(_as_opponent(opponent, rules)), rules, seed, rows)
        items = deals_from(deals, reading_for(rules)) if isinstance(deals, Deal | int | str | Path) else deals
        return Playlist(items, registry.add(_as_opponent(opponent, rules)), rules, seed, rows=rows)

    _show(registry, reading, plan, record, text)


def replay(games: Sequence[Game], names: Sequence[str], *, record: Path | None = None) -> None:
    """`watch` for games that are already played. `names` says who played each."""
    if len(games) != len(names):
        raise InputError(f"each game needs a name: there are {len(games)} games and {len(names)} names")
    replay_each(zip(names, games, strict=True), record)


def replay_each(
    games: Iterable[tuple[str, Game]],
    record: Path | None,
    adviser: AgentFactory | None = None,
    agents: Sequence[Opponent] = (),
    text: bool = False,
) -> None:
    """`replay` for names and games that are read as they are reached. `adviser` comments on them."""
    registry, items = AgentRegistry(adviser or no_agent, agents), (RecordedGame(*each) for each in games)
    commenting = adviser and registry.adviser
    _show(
        registry,
        USUAL,
        lambda _: Playlist(items, registry.get_or_default(""), Rules(), adviser=commenting),
        record,
        text,
    )


def _as_opponent(opponent: AgentFactory | Opponent, rules: Rules) -> Opponent:
    if isinstance(opponent, Opponent):
        return opponent
    make = cache(opponent)
    with suppress(Exception):  # it is reported when the agent is to move
        return Opponent(make(rules).name, make)
    return Opponent("The agent", make)


def _requested(
    context: Context, stock: str | None, redeals: int | None, deal: DealLike | Path | None
) -> tuple[Game | None, Rules | None]:
    """The game and the rules, if any were asked for. Those rules override the options for this run."""
    profile, asked = context.profile, None
    if stock is not None or redeals is not None:
        asked = Rules(stock or profile.options.stock, redeals)
        profile.options = profile.options.changed(stock=asked.stock, redeals=asked.redeals)
    rules = profile.options.rules
    return None if deal is None else Game(first_deal(deal, context.reading(rules)), rules), asked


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


def _open(registry: AgentRegistry, reading: Reading, prepare: Callable[[Context], "ShowFirstScreen"]) -> None:
    from pyramid_env.play.ui.context import WindowContext
    from pyramid_env.play.window import run

    context = WindowContext(Store(), registry, reading)
    run(context, partial(prepare, context))


def _show(
    registry: AgentRegistry,
    reading: Reading,
    plan: Callable[[Callable[[Rules], Reading]], Playlist],
    record: Path | None,
    text: bool,
) -> None:
    def prepare(context: Context) -> "ShowFirstScreen":
        playlist = plan(context.reading).started()
        return lambda tabs: tabs.watch_playlist(playlist)

    if record is not None:
        require_pygame()
    elif not text and _has_display():
        _open(registry, reading, prepare)
        return
    elif text or at_terminal():
        with closing(TextContext(Store(), registry, reading)) as context:
            WatchPrompt(context, plan(context.reading).started()).run()
        return
    playlist = plan(lambda rules: replace(reading, rules=rules)).started()
    analysed = playlist.current()
    if playlist.skipped:
        print(f"{playlist.skipped}.", file=sys.stderr)
    with closing(Jobs()) as jobs:
        if record is not None:
            from pyramid_env.play.filming import record_gif

            record_gif(analysed, jobs, record)
        else:
            print("There is no display, so the game is shown as text.", file=sys.stderr)
            for row in transcript(analysed, jobs):
                print(row, flush=True)
