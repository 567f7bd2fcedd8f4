"""The answers of `pyramid solve` with every card seen, as JSON and as text."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from pyramid_env import Deal, Game
from pyramid_env.game import DRAW, card_name
from pyramid_env.game.board import PYRAMID_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.scoring import SCORINGS
from pyramid_env.render.text import count_text, deal_text, pyramid_text
from pyramid_env.solver import Limits, Solution, solve
from pyramid_experiments.intervals import proportion

_MOST_STANDARD = DECK * SCORINGS["standard"].king
_MADE_UP = "\nNo suits were given. These are made up, to tell the cards of one rank apart."


class Answer(NamedTuple):
    deal: Deal
    objective: str
    challenge: dict[str, Any]  # the arguments `scoring`, `rank` and `target` of `solve`, where given
    solution: Solution
    clearing: Solution | None  # for a lost game, if asked for: the line that removes the most pyramid cards

    @property
    def outcome(self) -> bool | None:
        return self.solution.winnable

    def record(self) -> dict[str, Any]:
        deal, _, _, solution, clearing = self
        return {
            "deal": str(Game.at(solution.start.state).deal if deal.in_progress else replace(deal, rules=None)),
            "number": deal.number,
            **solution.start.rules.fields,
            "winnable": solution.winnable,
            "moves": solution.moves,
            "score": solution.score,
            "achieved": solution.achieved,
            "seconds": round(solution.seconds, 6),
            "nodes": solution.nodes,
            "most_cleared": clearing and clearing.cleared,
            "clearing_moves": clearing and clearing.moves,
        }

    def verdict(self) -> str:
        _, objective, _, solution, clearing = self
        moves = len(solution.actions)
        if solution.winnable is None:
            return "Unknown: a limit stopped the search."
        if solution.winnable and solution.achieved is None:
            return f"Winnable in {moves} moves{', and no fewer' if objective == 'shortest' else ''}."
        text = "Winnable." if solution.winnable else "Not winnable."
        if clearing:
            left = PYRAMID_SIZE - solution.start.pyramid.count(None)
            some = f" At most {clearing.cleared} of the {left} pyramid cards can go."
            text += some if clearing.cleared < left else " The pyramid can go, but not all of the stock and the waste."
        return text if solution.achieved is None else f"{text} {self._achievement(solution.achieved)}"

    def _achievement(self, achieved: int) -> str:
        target, rank = self.challenge.get("target"), self.challenge.get("rank")
        moves = f"in {count_text(len(self.solution.actions), 'move')}{'' if target is None else ', and no fewer'}."
        cards = f"{count_text(achieved, 'card')} of rank {str(rank).upper()} can go"
        scoring = self.challenge.get("scoring", "standard").replace("microsoft", "Microsoft")
        if target is not None and achieved >= target:
            return f"{cards if rank else f'The {scoring} score can reach {achieved}'} {moves}"
        best = f"At most {cards}" if rank else f"The highest {scoring} score is {achieved}"
        if scoring == "standard" and (target or 0) > _MOST_STANDARD:
            moves += f" No standard score is above {_MOST_STANDARD}: for Microsoft's, give --scoring microsoft."
        return f"{'' if target is None else f'The target of {target} is out of reach. '}{best}, {moves}"

    def walkthrough(self) -> str:
        """The deal, the verdict, and steps to follow with real cards."""
        game = Game(self.deal)
        piles = [f"Stock, top card first: {_names(game.view(fair=False).stock)}"]
        if self.deal.in_progress:
            piles += [f"Waste, top card last: {_names(game.waste)}", f"Redeals left: {game.redeals_left}"]
        title = f"{deal_text(game)} ({game.rules}){'' if self.deal.suited else _MADE_UP}"
        line = self.clearing if self.clearing and self.solution.achieved is None else self.solution
        steps = [f"{number:3}. {step}" for number, step in enumerate(_steps(game, line.moves), 1)]
        return "\n".join([title, "", pyramid_text(game), "", *piles, "", self.verdict(), *steps, ""])


def answer(objective: str, challenge: dict[str, Any], limits: Limits, with_clearing: bool, deal: Deal) -> Answer:
    game = Game(deal)
    solution, clearing = solve(game, objective, limits, **challenge), None
    if solution.winnable is False and (with_clearing or objective == "clear"):
        clearing = solution if objective == "clear" else solve(game, "clear", limits)
    return Answer(deal, objective, challenge, solution, clearing if clearing and clearing.winnable is False else None)


def move_text(game: Game, action: int) -> str:
    """A legal action, as a sentence."""
    if action == DRAW:
        return "Draw a card." if game.stock else "Turn the waste over to make the stock."
    piles = ("" if pile == "pyramid" else f" ({pile})" for pile in game.action_piles(action))
    cards = zip(game.action_cards(action), piles, strict=True)
    return f"Remove {' and '.join(card_name(card) + pile for card, pile in cards)}."


def _steps(game: Game, moves: Iterable[str]) -> Iterator[str]:
    """Only draws come several in a row."""
    for move, run in groupby(moves):
        text, played = move_text(game, game.action_of(move)), [*run]
        game = Game.at(game.state, moves=played)
        cards = "a card" if len(played) == 1 else f"{len(played)} cards"
        yield f"Draw {cards}: {card_name(game.waste[-1])} tops the waste." if move == "draw" else text


def _names(cards: Iterable[Any]) -> str:
    return " ".join(map(card_name, cards)) or "none"


def summary(outcomes: Counter) -> str:
    won, unknown, deals = outcomes[True], outcomes[None], outcomes.total()
    share = proportion(won, deals)
    # The undecided deals are the hard ones, not a fair sample, so they widen the interval at its top.
    interval = f"95% interval {share.low:.2%} to {proportion(won + unknown, deals).high:.2%}"
    undecided = f", {unknown:,} unknown" if unknown else ""
    return f"{won:,} of {deals:,} deals winnable{undecided}: {share.value:.2%} ({interval})"
