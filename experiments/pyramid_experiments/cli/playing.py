"""The commands that open the window, and those that export and import the player's record."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from pyramid_experiments.cli import options
from pyramid_experiments.cli.options import NO_RULE_FLAGS

if TYPE_CHECKING:
    from pyramid_agents import Agent
    from pyramid_env import Game, Rules
    from pyramid_env.play import Opponent

AnyAgent = Annotated[str | None, Argument(metavar="[AGENT]", help=f"The agent that plays: {options.AGENT_HELP}")]
DealFile = Annotated[Path | None, Option("--deal-file", metavar="FILE", help="Use a file's deals.")]
Text = Annotated[bool, Option("--text", help="Use the terminal and typed commands, not a window.")]
GameNumber = Annotated[int, Option(metavar="N", min=1, max=10**9, help="Start at the Nth game of --games (of AGENT).")]
ADVISER = "ppo-lookahead"
# The agents in the window's menu. A stored match against one of these resumes by itself.
OPPONENTS = {
    "random": ("Beginner", "any legal move"),
    "greedy": ("Easy", "takes every pair it can"),
    "careful": ("Medium", "avoids pairs that block the pyramid"),
    "ppo-v1": ("Good", "the first trained network"),
    "ppo": ("Hard", "the newest network"),
    "ppo-lookahead": ("Expert", "that network, with a small search"),
    "search": ("Master", "that network, with a deeper search"),
    "solver": ("Unfair", "sees every card"),
}

record = typer.Typer(help="Move your record and saved games to or from a file.", rich_markup_mode=None)


def play(
    deal: options.OneDeal = None,
    deal_file: DealFile = None,
    rules: options.RuleFlags = NO_RULE_FLAGS,
    stock_order: options.StockOrder = None,
    layout: options.PyramidLayout = None,
    text: Text = False,
) -> None:
    """Play in a window, or at the terminal if there is no display."""
    options.at_most_one(deal=deal, deal_file=deal_file)
    options.start()
    from pyramid_env import play

    play.play(**rules, deal=deal_file or deal, text=text, **window_arguments(stock_order, layout))


def versus(
    agent: AnyAgent = None,
    deal: options.OneDeal = None,
    deal_file: DealFile = None,
    rules: options.RuleFlags = NO_RULE_FLAGS,
    stock_order: options.StockOrder = None,
    layout: options.PyramidLayout = None,
    budget: options.Budget = None,
    policy: options.Policy = None,
    text: Text = False,
) -> None:
    """Play the same deal as an agent, side by side. With no AGENT, your last opponent."""
    options.at_most_one(deal=deal, deal_file=deal_file)
    options.start()
    from pyramid_env import play

    opponent, usual = (None, None) if agent is None else _opponent(agent, budget, policy, rules)
    play.versus(opponent, **rules, deal=deal_file or deal, text=text, **window_arguments(stock_order, layout, usual))


def watch(
    agent: AnyAgent = None,
    deal: options.OneDeal = None,
    deal_file: DealFile = None,
    games: Annotated[Path | None, Option(metavar="FILE", help="Replay a file from evaluate --games.")] = None,
    game: GameNumber = 1,
    record: Annotated[Path | None, Option(metavar="FILE.gif", help="Write the first game as a GIF.")] = None,
    rules: options.RuleFlags = NO_RULE_FLAGS,
    rows: options.Rows = None,
    stock_order: options.StockOrder = None,
    layout: options.PyramidLayout = None,
    seed: options.Seed = 0,
    budget: options.Budget = None,
    policy: options.Policy = None,
    text: Text = False,
) -> None:
    """Watch an agent (ppo by default) play, with its reasons.

    With no deal named, it skips those that cannot be won. With no display it runs at the terminal, or prints one line
    a move in a pipe.
    """
    options.at_most_one(deal=deal, deal_file=deal_file, games=games)
    options.at_most_one(record=record, text=text or None)
    options.at_most_one(games=games, rows=rows)  # a recorded game has its board
    if games is None and game != 1:
        raise typer.TyperException("--game picks one of the games in --games FILE; for a deal, use --deal")
    options.check_output(record, deal_file, games, agent)
    options.start()
    from pyramid_env.play import launch

    if games is not None:
        window = window_arguments()
        launch.replay_each(_recorded(games, agent, game), record, window["adviser"], window["agents"], text)
        return
    player, usual = _opponent(agent or "ppo", budget, policy, rules)
    window, rows = window_arguments(stock_order, layout, usual), player.rows if rows is None else rows
    launch.watch(player, rules=rules, rows=rows, deals=deal_file or deal, seed=seed, record=record, text=text, **window)


@record.command("export")
def export_record(file: Annotated[Path, Argument(metavar="FILE", help="The file to write.")]) -> None:
    """Write your record, games and initials as one JSON file."""
    from pyramid_env import play

    print(f"Wrote your record to {file} (games: {play.export_record(file):,}).")


@record.command("import")
def import_record(file: Annotated[Path, Argument(metavar="FILE", help="A file from record export.")]) -> None:
    """Add an exported file to your record."""
    from pyramid_env import play

    print(f"Imported {file} (new games: {play.import_record(file):,}).")


def window_arguments(
    stock_order: str | None = None, layout: str | None = None, usual: "Rules | None" = None
) -> dict[str, Any]:
    """What every window is given, whichever screen it opens on."""
    from pyramid_env.game.reader import Reading
    from pyramid_env.play import Opponent

    agents = [Opponent(name, partial(_built_in, name), *words) for name, words in OPPONENTS.items()]
    return {
        "adviser": partial(_built_in, ADVISER),
        "agents": agents,
        "reading": Reading(stock_order, layout, usual=usual),
    }


def _built_in(name: str, rules: "Rules") -> "Agent":
    from pyramid_agents import load_agent  # in the background, so that the window need not wait for it

    return load_agent(name, rules)


def _opponent(
    agent: str, budget: int | None, policy: list[str] | None, flags: options.RuleFlags
) -> "tuple[Opponent, Rules | None]":
    """The agent, and the rules that it was trained for if any."""
    from pyramid_env import Rules
    from pyramid_env.play import Opponent

    if agent in OPPONENTS and budget is None:
        return Opponent(agent, partial(_built_in, agent)), None
    from pyramid_agents.sources import resolve, usual_rules

    source = resolve(agent, budget=budget, policy=policy)
    usual = usual_rules([source])
    source.make(Rules.asked(usual=usual, **flags)).for_game()  # any refusal comes before the window opens
    name = f"{source.name} --budget {budget}" if budget and agent == "search" else source.name
    return Opponent(name, source.make, rows=source.trained_rows), source.usual


def _recorded(file: Path, agent: str | None, first: int) -> "Iterator[tuple[str, Game]]":
    from pyramid_env import InputError
    from pyramid_experiments.evaluation.games_file import read_games

    games = read_games(file, agent, first - 1)
    if (game := next(games, None)) is None:
        raise InputError(f"{file} has no game {first}{f' of {agent}' if agent else ''}")
    yield game
    yield from games
