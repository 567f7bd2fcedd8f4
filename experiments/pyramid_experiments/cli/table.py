"""The commands that open the card table, and those that move the player's record."""

from itertools import chain, count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from pyramid_experiments.cli import options
from pyramid_experiments.cli.options import Budget, OneDeal, Redeals, Seed, Stock

if TYPE_CHECKING:
    from pyramid_env import Deal

Opponent = Annotated[str | None, Argument(metavar="[AGENT]", help=f"ppo by default. Or {options.AGENT_HELP}")]
DealFile = Annotated[Path | None, Option("--deal-file", "--deals-file", metavar="FILE", help="Deals in a file.")]
_MOST_REPLAYED = 200

record = typer.Typer(help="Move your record and saved games to or from a file.", rich_markup_mode=None)


def play(deal: OneDeal = None, deal_file: DealFile = None, stock: Stock = None, redeals: Redeals = None) -> None:
    """Play in a window."""
    options.start()
    from pyramid_agents import load_agent
    from pyramid_env import Rules, play

    Rules.asked(stock, redeals)
    play.play(
        lambda rules: load_agent("ppo-lookahead", rules), stock=stock, redeals=redeals, deal=_one(deal, deal_file)
    )


def versus(
    agent: Opponent = None,
    deal: OneDeal = None,
    deal_file: DealFile = None,
    stock: Stock = None,
    redeals: Redeals = None,
    budget: Budget = None,
) -> None:
    """Play the same deal as an agent, side by side."""
    options.start()
    from pyramid_agents import load_agent
    from pyramid_agents.sources import resolve, rules_for
    from pyramid_env import play

    source = resolve(agent or "ppo", budget=budget)
    rules = rules_for([source], stock, redeals)
    source.make(rules)  # a bad one is refused before the window opens
    if source.trained_for:
        stock, redeals = rules.stock, rules.redeals
    play.versus(
        source.make,
        lambda rules: load_agent("ppo-lookahead", rules),
        stock=stock,
        redeals=redeals,
        deal=_one(deal, deal_file),
    )


def watch(
    agent: Opponent = None,
    deal: OneDeal = None,
    deal_file: DealFile = None,
    games: Annotated[Path | None, Option(metavar="FILE", help="Replay the games that `evaluate` wrote.")] = None,
    game: Annotated[int, Option(metavar="N", min=1, max=10**9, help="Start at this one of those (of AGENT's).")] = 1,
    record: Annotated[Path | None, Option(metavar="FILE.gif", help="Write the first game as a GIF.")] = None,
    stock: Stock = None,
    redeals: Redeals = None,
    seed: Seed = 0,
    budget: Budget = None,
) -> None:
    """Watch an agent play. With no display it plays in the terminal."""
    options.at_most_one(deal=deal, deal_file=deal_file, games=games)
    if games is None and game != 1:
        raise typer.TyperException("--game picks one of the games in --games FILE; for a deal, use --deal")
    options.check_output(record, deal_file, games, agent)
    options.start()
    from pyramid_agents.sources import resolve, rules_for
    from pyramid_env import Deal, play
    from pyramid_env.game.deals import MAX_DEAL
    from pyramid_env.game.reader import read_deals
    from pyramid_experiments.evaluation.games_file import read_games

    if games is not None:
        found = list(islice(read_games(games, agent, game - 1), _MOST_REPLAYED))
        if not found:
            raise typer.TyperException(f"{games} has no game {game}{f' of {agent}' if agent else ''}")
        play.replay([played for _, played in found], [name for name, _ in found], record=record)
        return
    source = resolve(agent or "ppo", budget=budget)
    rules = rules_for([source], stock, redeals)
    player = source.make(rules)
    first = Deal.of(deal or 1)
    later = () if first.number is None else (Deal.numbered(n % (MAX_DEAL + 1)) for n in count(first.number + 1))
    deals = read_deals(deal_file) if deal_file else chain([first], later)
    play.watch(lambda _: player, rules=rules, deals=deals, seed=seed, record=record)


@record.command("export")
def export_record(file: Annotated[Path, Argument(metavar="FILE")]) -> None:
    """Write your record, games and initials as one JSON file."""
    from pyramid_env import play

    print(f"Wrote your record to {file} (games: {play.export_record(file):,}).")


@record.command("import")
def import_record(file: Annotated[Path, Argument(metavar="FILE")]) -> None:
    """Add an exported file to your record."""
    from pyramid_env import play

    print(f"Imported {file} (new games: {play.import_record(file):,}).")


def _one(deal: str | None, file: Path | None) -> "Deal | None":
    from pyramid_env import Deal
    from pyramid_env.game.reader import read_deals

    options.at_most_one(deal=deal, deal_file=file)
    if file is not None:
        return next(read_deals(file))
    return None if deal is None else Deal.of(deal)
