"""The entry points. Each loads pygame only when it is called, and reads a deal only once the window is open."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyramid_env.game import Deal, DealLike, Game, Rules
from pyramid_env.game.board import ROWS
from pyramid_env.game.reader.reading import DEFAULT_READING, Reading
from pyramid_env.game.rules import given_rules
from pyramid_env.play.agents import AgentFactory, AgentRegistry, Opponent, no_agent
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.analysis.narration import transcript
from pyramid_env.play.analysis.partial_game import has_unknown_cards
from pyramid_env.play.context import Context
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.playlist import Playlist, deals_from, first_deal
from pyramid_env.play.record.store import Store
from pyramid_env.play.text.console import at_terminal
from pyramid_env.play.text.context import TextContext
from pyramid_env.play.text.human import GamePrompt
from pyramid_env.play.text.solo import SoloPrompt
from pyramid_env.play.text.versus import VersusPrompt
from pyramid_env.play.text.watch import WatchPrompt
from pyramid_env.render.toolkit import require_pygame
from pyramid_env.support.errors import InputError

if TYPE_CHECKING:
    from pyramid_env.play.window.app import ShowFirstScreen

_NO_DISPLAY = "there is no display to open a window on: set DISPLAY, or give --text (in Python, text=True)"
_Prepare = Callable[[Context], "ShowFirstScreen"]  # runs in the background once the window is open
_Prompt = Callable[[TextContext], None]
_Plan = Callable[[Reading], Playlist]


def play(
    adviser: AgentFactory,
    *,
    deal: DealLike | Path | None = None,
    agents: Sequence[Opponent] = (),
    reading: Reading = DEFAULT_READING,
    text: bool = False,
    **rules: Any,
) -> None:
    """Play alone, in a window that also leads to the other screens. An unfinished game resumes.

    Args:
        adviser: Makes, for given `Rules`, the agent that gives hints and reviews games.
        deal: A deal or a deal file, to start a new game on. A position with `??` opens the Advice tab.
        agents: The agents in the window's menus, the easiest first.
        reading: How a typed deal is read.
        text: Play at a prompt, which also works in a pipe or a notebook. A terminal with no display does so anyway.
        **rules: Fields of `Rules`, such as `stock`, for this run. By default the deal's own, or else the options.

    Raises:
        InputError: If the deal or the rules are invalid, or there is neither a display nor a terminal.
    """
    _sit_down(SoloPrompt, AgentRegistry(adviser, agents), deal, None, _with_flags(reading, rules), text)


def versus(
    opponent: AgentFactory | Opponent | None,
    adviser: AgentFactory,
    *,
    deal: DealLike | Path | None = None,
    agents: Sequence[Opponent] = (),
    reading: Reading = DEFAULT_READING,
    text: bool = False,
    **rules: Any,
) -> None:
    """Play the same deal as an agent, side by side. The other arguments, and the errors, are those of `play`.

    Args:
        opponent: With None, an unfinished match against any of `agents` resumes, or the one last chosen plays.
    """
    _sit_down(VersusPrompt, AgentRegistry(adviser, agents), deal, opponent, _with_flags(reading, rules), text)


def watch(
    opponent: AgentFactory | Opponent,
    *,
    rules: Rules | Mapping[str, Any] | None = None,
    deals: Iterable[Deal] | DealLike | Path | None = None,
    rows: int = ROWS,
    seed: int = 0,
    record: Path | None = None,
    adviser: AgentFactory | None = None,
    agents: Sequence[Opponent] = (),
    reading: Reading = DEFAULT_READING,
    text: bool = False,
) -> None:
    """Watch an agent play deal after deal. `adviser`, `agents`, `reading` and `text` are as for `play`.

    Args:
        opponent: The agent to watch.
        rules: The rules that it plays under, or some of their fields. By default each deal's own, or else `Rules()`.
        deals: Deals, a deal file, or the deal to start from. By default, the winnable ones from 1 on.
        rows: The rows of the pyramid, from 4 to 7.
        seed: For the agent's random choices; 0 or more.
        record: Write the first game to this GIF file instead. That needs no display.

    Raises:
        InputError: If an argument or the first deal is invalid, or the file cannot be written.
    """
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")
    registry = AgentRegistry(adviser or (opponent.make if isinstance(opponent, Opponent) else opponent), agents)
    reading = _with_flags(reading, rules)
    usual = reading.rules_under()

    def plan(told: Reading) -> Playlist:
        agent = registry.add(_as_opponent(opponent, usual))
        if deals is None:
            return Playlist.winnable(1, agent, usual, seed, rows)
        return Playlist(deals_from(deals, replace(told, usual=usual)), agent, usual, seed, rows=rows)

    _show(registry, reading, plan, record, text)


def replay(games: Sequence[Game], names: Sequence[str], *, record: Path | None = None) -> None:
    """Step through `games` that are already played, as in `watch`; or write the first to the GIF file `record`.

    Raises `InputError` if there is no game, if `names` lacks a player for each, or if the file cannot be written.
    """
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
    registry = AgentRegistry(adviser or no_agent, agents)
    items = (AnalysedGame(game.copy(), name, adviser and registry.adviser) for name, game in games)
    _show(registry, DEFAULT_READING, lambda _: Playlist(items, registry.get_or_default(""), Rules()), record, text)


def _as_opponent(opponent: AgentFactory | Opponent, rules: Rules) -> Opponent:
    if isinstance(opponent, Opponent):
        return opponent
    make = cache(opponent)
    with suppress(Exception):  # it is reported when the agent is to move
        return Opponent(make(rules).name, make)
    return Opponent("The agent", make)


def _with_flags(reading: Reading, rules: Rules | Mapping[str, Any] | None) -> Reading:
    return replace(reading, rules=given_rules(reading.rules) | given_rules(rules))


def _has_display() -> bool:
    require_pygame()
    from pyramid_env.render.display import has_display

    return has_display()


def _sit_down(
    kind: type[GamePrompt],
    registry: AgentRegistry,
    deal: DealLike | Path | None,
    opponent: AgentFactory | Opponent | None,
    reading: Reading,
    text: bool,
) -> None:
    """With no display a person must be at a terminal: a script would wait at the prompt for ever."""

    def opening(context: Context, deal: DealLike | Path | None) -> tuple[Game | None, Opponent | None]:
        game = None if deal is None else context.read_game(deal)
        return game, opponent and registry.add(_as_opponent(opponent, (game or context.options).rules))

    def prepare(context: Context) -> "ShowFirstScreen":
        found = None if deal is None else first_deal(deal, replace(context.reading, unknown=kind.mode == "solo"))
        if found and has_unknown_cards(found):
            return lambda tabs: tabs.advise(found)
        asked = opening(context, found)
        return lambda tabs: tabs.play(kind.mode, *asked)

    if not (text or _has_display()):
        if not at_terminal():
            if deal is not None:
                first_deal(deal, reading)  # a bad one is named first
            raise InputError(_NO_DISPLAY)
        print("There is no display, so the game is played as text.", file=sys.stderr)
        text = True
    _run(registry, reading, prepare, lambda context: kind(context).run(*opening(context, deal)), text)


def _run(registry: AgentRegistry, reading: Reading, prepare: _Prepare, prompt: _Prompt, text: bool) -> None:
    if text:
        with closing(TextContext(Store(), registry, reading)) as context:
            prompt(context)
        return
    from pyramid_env.play.window.loop import run
    from pyramid_env.play.window.ui.context import WindowContext

    window = WindowContext(Store(), registry, reading)
    run(window, partial(prepare, window))


def _show(registry: AgentRegistry, reading: Reading, plan: _Plan, record: Path | None, text: bool) -> None:
    def prepare(context: Context) -> "ShowFirstScreen":
        playlist = plan(context.reading).started()
        return lambda tabs: tabs.watch_playlist(playlist)

    def prompt(context: TextContext) -> None:
        WatchPrompt(context, plan(reading).started()).run()

    if record is None and (text or _has_display() or at_terminal()):
        _run(registry, reading, prepare, prompt, text or not _has_display())
        return
    require_pygame()
    playlist = plan(reading).started()
    analysed = playlist.current()
    if playlist.skipped:
        print(f"{playlist.skipped}.", file=sys.stderr)
    with closing(Jobs()) as jobs:
        if record is not None:
            from pyramid_env.play.window.gif import gif_frames
            from pyramid_env.render.pictures import save_gif

            save_gif(gif_frames(analysed, jobs), record)
        else:
            print("There is no display, so the game is shown as text.", file=sys.stderr)
            for row in transcript(analysed, jobs):
                print(row, flush=True)
