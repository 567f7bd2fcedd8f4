"""`pyramid advise`."""

import sys
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice
from typing import Annotated

import typer
from typer import Argument, Option

from pyramid_experiments.cli import options
from pyramid_experiments.cli.options import NO_RULE_FLAGS


def advise(
    file: Annotated[str | None, Argument(metavar="[FILE|-]", help="A position, with ?? for each unknown card.")] = None,
    deal: options.OneDeal = None,
    agent: Annotated[str, Option("--agent", metavar="AGENT", help=f"Who advises: {options.AGENT_HELP}")] = "search",
    rules: options.RuleFlags = NO_RULE_FLAGS,
    stock_order: options.StockOrder = None,
    layout: options.PyramidLayout = None,
    follow: Annotated[
        bool | None, Option("--follow/--once", help="Advise move by move (default at a terminal), or give one move.")
    ] = None,
    budget: options.Budget = None,
    policy: options.Policy = None,
    seed: options.Seed = 0,
    json: options.Json = False,
) -> None:
    """Suggest a move for a position, and give its chance of winning."""
    options.at_most_one(FILE=file, deal=deal)
    options.at_most_one(follow=follow or None, json=json or None)
    if file is None and deal is None and sys.stdin.isatty():
        raise typer.TyperException("give a FILE with the position, - to type it, or --deal")
    options.start()
    from pyramid_agents.sources import resolve, usual_rules
    from pyramid_env import Deal
    from pyramid_env.game.reader import Reading, read_deals
    from pyramid_env.play.analysis.partial_game import PartialGame
    from pyramid_env.play.playlist import board_notice, on_board
    from pyramid_experiments.answers import advising

    source = resolve(agent, budget=budget, policy=policy)
    reading = Reading(stock_order, layout, rules=rules, unknown=True, usual=usual_rules([source]))
    make = cache(source.make)
    deals = read_deals(file or "-", reading) if deal is None else iter([Deal.of(deal, reading)])

    def position_of(deal: Deal) -> PartialGame:
        deal = on_board(deal, source.trained_rows)
        if notice := board_notice(deal, source.name, source.trained_rows):
            reading.notify(notice)
        return PartialGame.of(deal, reading.rules_under(deal.rules))

    positions: Iterator[PartialGame] = map(position_of, deals)
    if follow or (follow is None and not json and sys.stdin.isatty() and sys.stdout.isatty()):
        first = list(islice(positions, 2))
        if len(first) == 1:
            return advising.follow(first[0], make(first[0].game.rules).for_game(), seed)
        if follow:
            raise typer.TyperException("--follow takes one position, and there are more")
        positions = chain(first, positions)
    for position in positions:
        player = make(position.game.rules)
        record = advising.advice_record(position, player.for_game(), seed)
        if json:
            options.print_json(record)
        else:
            print(advising.advice_text(position, record, player), end="\n\n")
