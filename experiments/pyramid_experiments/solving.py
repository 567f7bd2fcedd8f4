"""Solving many deals, and saying the answers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any

from pyramid_env import Deal, Game, Rules
from pyramid_env.game import DRAW, card_name
from pyramid_env.game.board import PYRAMID_SIZE
from pyramid_env.game.step import ACTION_SOURCES, STOCK, WASTE
from pyramid_env.render.text import deal_text, render_text
from pyramid_env.solver import Limits, Solution, solve
from pyramid_experiments.executor import Executor, chunks
from pyramid_experiments.intervals import proportion

Answer = tuple[Deal, Solution]


def solve_all(
    deals: Iterable[Deal], rules: Rules, objective: str, limits: Limits, executor: Executor, chunk: int = 64
) -> Iterator[Answer]:
    """In the order of the deals, as they are ready."""
    for answers in executor.map(partial(_solve_chunk, rules, objective, limits), chunks(deals, chunk)):
        yield from answers


def _solve_chunk(rules: Rules, objective: str, limits: Limits, deals: list[Deal]) -> list[Answer]:
    return [(deal, solve(Game(deal, rules), objective, limits)) for deal in deals]


def answer_record(deal: Deal, solution: Solution) -> dict[str, Any]:
    return {
        "deal": str(deal),
        "number": deal.number,
        "winnable": solution.winnable,
        "moves": solution.moves,
        "score": solution.score,
        "seconds": round(solution.seconds, 6),
        "nodes": solution.nodes,
    }


def verdict_text(solution: Solution, objective: str) -> str:
    moves = len(solution.actions)
    if solution.winnable is None:
        return "Unknown: a limit stopped the search."
    verdict = "Winnable" if solution.winnable else "Not winnable"
    if objective == "score":
        return f"{verdict}. The highest score is {solution.score}, in {moves} moves."
    if not solution.winnable:
        return f"{verdict}."
    return f"{verdict} in {moves} moves{', and no fewer' if objective == 'shortest' else ''}."


def walkthrough(deal: Deal, solution: Solution, rules: Rules, objective: str) -> str:
    """The deal, the verdict, and steps to follow at a table."""
    game = Game(deal, rules)
    pyramid = render_text(game).split("\n\n")[0]
    stock = " ".join(map(card_name, deal.cards[PYRAMID_SIZE:]))
    lines = [f"{deal_text(game)} ({rules})", "", pyramid, "", f"Stock, top card first: {stock}", ""]
    steps = [f"{number:3}. {step}" for number, step in enumerate(_steps(game, solution.actions), 1)]
    return "\n".join([*lines, verdict_text(solution, objective), *steps, ""])


def _steps(game: Game, actions: Iterable[int]) -> Iterator[str]:
    said = []
    for action in actions:
        cards = map(card_name, game.action_cards(action))
        sources = ACTION_SOURCES[action] if action != DRAW else ()
        piles = ({WASTE: " (waste)", STOCK: " (stock)"}.get(source, "") for source in sources)
        removed = " and ".join(card + pile for card, pile in zip(cards, piles, strict=False))
        name = game.move_name(action)
        game.play(action)
        said.append((name, card_name(game.waste[-1]) if name == "draw" else removed))
    for name, run in groupby(said, key=lambda move: move[0]):
        cards_named = [cards for _, cards in run]
        if name == "draw":
            count = "a card" if len(cards_named) == 1 else f"{len(cards_named)} cards"
            yield f"Draw {count}: {cards_named[-1]} tops the waste."
        else:
            yield "Turn the waste over to make the stock." if name == "redeal" else f"Remove {cards_named[0]}."


@dataclass
class Tally:
    counts: dict[bool | None, int] = field(default_factory=lambda: {True: 0, False: 0, None: 0})

    @property
    def deals(self) -> int:
        return sum(self.counts.values())

    def __str__(self) -> str:
        won, unknown = self.counts[True], self.counts[None]
        share = proportion(won, self.deals)
        # The undecided deals are the hard ones, not a fair sample, so they widen the interval at its top.
        high = proportion(won + unknown, self.deals).high
        undecided = f", {unknown:,} unknown" if unknown else ""
        interval = f"95% interval {share.low:.2%} to {high:.2%}"
        return f"{won:,} of {self.deals:,} deals winnable{undecided}: {share.value:.2%} ({interval})"
