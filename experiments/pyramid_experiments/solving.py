"""Solving many deals, and saying the answers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from pyramid_env import Deal, Game, Rules
from pyramid_env.game import DRAW, card_name
from pyramid_env.game.board import PYRAMID_SIZE
from pyramid_env.game.step import ACTION_SOURCES, STOCK, WASTE
from pyramid_env.render.text import deal_text, render_text
from pyramid_env.solver import Limits, Solution, solve
from pyramid_experiments.executor import Executor, chunks
from pyramid_experiments.intervals import proportion


class Answer(NamedTuple):
    deal: Deal
    solution: Solution
    clearing: Solution | None  # for a lost game, if asked for: the line that removes the most pyramid cards


def solve_all(
    deals: Iterable[Deal],
    rules: Rules,
    objective: str,
    limits: Limits,
    executor: Executor,
    chunk: int = 64,
    clearing: bool = False,
) -> Iterator[Answer]:
    """In the order of the deals, as they are ready."""
    for answers in executor.map(partial(_solve_chunk, rules, objective, limits, clearing), chunks(deals, chunk)):
        yield from answers


def _solve_chunk(rules: Rules, objective: str, limits: Limits, clearing: bool, deals: list[Deal]) -> list[Answer]:
    answers = []
    for deal in deals:
        game = Game(deal, rules)
        solution, most = solve(game, objective, limits), None
        if solution.winnable is False and (clearing or objective == "clear"):
            most = solution if objective == "clear" else solve(game, "clear", limits)
        answers.append(Answer(deal, solution, most if most and most.winnable is False else None))
    return answers


def answer_record(answer: Answer) -> dict[str, Any]:
    deal, solution, clearing = answer
    return {
        "deal": str(Game.at(solution.start.state).deal if deal.in_progress else deal),
        "number": deal.number,
        "winnable": solution.winnable,
        "moves": solution.moves,
        "score": solution.score,
        "seconds": round(solution.seconds, 6),
        "nodes": solution.nodes,
        "most_cleared": clearing and clearing.cleared,
        "clearing_moves": clearing and clearing.moves,
    }


def verdict_text(answer: Answer, objective: str) -> str:
    _, solution, clearing = answer
    moves = len(solution.actions)
    if solution.winnable is None:
        return "Unknown: a limit stopped the search."
    verdict = "Winnable" if solution.winnable else "Not winnable"
    if solution.winnable and objective != "score":
        return f"{verdict} in {moves} moves{', and no fewer' if objective == 'shortest' else ''}."
    sentences = [verdict]
    if clearing:
        left = PYRAMID_SIZE - solution.start.pyramid.count(None)
        sentences.append(f"At most {clearing.cleared} of the {left} pyramid cards can go")
    if objective == "score":
        sentences.append(f"The highest score is {solution.score}, in {moves} moves")
    return ". ".join(sentences) + "."


def walkthrough(answer: Answer, rules: Rules, objective: str) -> str:
    """The deal, the verdict, and steps to follow at a table."""
    game = Game(answer.deal, rules)
    piles = [f"Stock, top card first: {_names(game.view(fair=False).stock)}"]
    if answer.deal.in_progress:
        piles += [f"Waste, top card last: {_names(game.waste)}", f"Redeals left: {game.redeals_left}"]
    lines = [f"{deal_text(game)} ({rules})", "", render_text(game).split("\n\n")[0], "", *piles, ""]
    line = answer.solution if objective == "score" else answer.clearing or answer.solution
    steps = [f"{number:3}. {step}" for number, step in enumerate(_steps(game, line.actions), 1)]
    return "\n".join([*lines, verdict_text(answer, objective), *steps, ""])


def move_text(game: Game, action: int) -> str:
    """A legal action, as a sentence."""
    if action == DRAW:
        return "Draw a card." if game.stock else "Turn the waste over to make the stock."
    piles = ({WASTE: " (waste)", STOCK: " (stock)"}.get(source, "") for source in ACTION_SOURCES[action])
    cards = zip(game.action_cards(action), piles, strict=False)
    return f"Remove {' and '.join(card_name(card) + pile for card, pile in cards)}."


def _steps(game: Game, actions: Iterable[int]) -> Iterator[str]:
    said = []
    for action in actions:
        draws, text = game.move_name(action) == "draw", move_text(game, action)
        game.play(action)
        said.append((draws, card_name(game.waste[-1]) if draws else text))
    for draws, run in groupby(said, key=lambda move: move[0]):
        texts = [text for _, text in run]
        if draws:
            yield f"Draw {'a card' if len(texts) == 1 else f'{len(texts)} cards'}: {texts[-1]} tops the waste."
        else:
            yield from texts


def _names(cards: Iterable[Any]) -> str:
    return " ".join(map(card_name, cards)) or "none"


@dataclass
class Report:
    """What `pyramid solve` says of each answer, and of all that it has been given."""

    rules: Rules
    objective: str
    counts: dict[bool | None, int] = field(default_factory=lambda: {True: 0, False: 0, None: 0})

    def add(self, answer: Answer) -> None:
        self.counts[answer.solution.winnable] += 1

    def record(self, answer: Answer) -> dict[str, Any]:
        return answer_record(answer)

    def line(self, answer: Answer) -> str:
        return verdict_text(answer, self.objective)

    def in_full(self, answer: Answer) -> str:
        return walkthrough(answer, self.rules, self.objective)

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
