"""Advice on a game at another table, whose cards become known as they are turned."""

from itertools import permutations
from operator import contains
from typing import Any

import numpy as np

from pyramid_agents import Advice, Agent
from pyramid_agents.search import Searcher, exactly
from pyramid_env import Game, InputError
from pyramid_env.game.openings import position_text
from pyramid_env.game.reader import cards_named
from pyramid_env.game.step import DRAW, STOCK
from pyramid_env.play.situation import Situation, pile_name
from pyramid_env.render.text import ending_text, pass_text, render_text
from pyramid_env.terminal import printable
from pyramid_experiments.fair_solving import chance_text
from pyramid_experiments.solving import move_text

_ORDERS = 8  # of the cards that were turned and are not known, such as those under the top of the waste
_UNDO, _QUIT = ("u", "undo"), ("q", "quit", "exit")
_HELP = "At each turn, press Enter for the advised move or type the one that you made. Or type undo, or quit."


def _advice(situation: Situation, player: Agent, rng: np.random.Generator) -> Advice:
    """A view cannot hide a card that has been turned, so such cards are tried in several orders."""
    if source := situation.to_ask:
        other = ", or give --stock face-down" if source == STOCK else ""
        raise InputError(f"the top card of the {pile_name(source)} lies face up: type it in place of ??{other}")
    if situation.unknown and not player.fair:
        raise InputError(f"{player.name} sees every card, so it cannot advise while some are unknown")
    games = [situation.game]
    if situation.forgotten:
        games = [situation.reshuffled(rng) for _ in range(_ORDERS)]
    advices = [player.advise(game.view(player.fair), rng) for game in games]
    if len(advices) == 1:
        return advices[0]
    probabilities = np.mean([advice.probabilities for advice in advices], axis=0)
    chances = [advice.win_estimate for advice in advices if advice.win_estimate is not None]
    return Advice(int(probabilities.argmax()), probabilities, float(np.mean(chances)) if chances else None)


def advice_record(situation: Situation, player: Agent, seed: int) -> dict[str, Any]:
    """The move, and each legal move's probability, best first; with `exact`, also each one's chance under best play.

    A game that is over has no move. An agent that sees every card gives its own estimate, which is no fair chance.
    """
    game, rng = situation.game, np.random.default_rng(seed)
    if game.over and not situation.to_ask:
        ended = {"win_estimate": float(game.won), "exact": True, "chances": {}}
        return {"agent": player.name, "move": None, "probabilities": {}, **ended}
    chances = situation.exact_chances() if player.fair else None
    if chances and isinstance(player, Searcher):  # it would search no further than this
        advice = _advice(situation, player.network, rng)
        best = max(chances, key=lambda action: (chances[action], advice.probabilities[action]))
        advice = exactly(advice, best, chances[best])
    else:
        advice = _advice(situation, player, rng)
    ranked = sorted(game.legal_actions, key=lambda action: (action != advice.action, -advice.probabilities[action]))
    chance = max(chances.values()) if chances else advice.win_estimate
    return {
        "agent": player.name,
        "move": game.move_name(advice.action),
        "probabilities": {game.move_name(action): float(advice.probabilities[action]) for action in ranked},
        "win_estimate": None if chance is None else float(chance),
        "exact": bool(chances),
        "chances": chances and {game.move_name(action): each for action, each in chances.items()},
    }


def advice_text(game: Game, record: dict[str, Any], player: Agent) -> str:
    pyramid, piles = render_text(game).split("\n\n")
    lines = [pyramid, "", f"{piles.splitlines()[0]}   {pass_text(game)}", ""]
    if record["move"] is None:
        return "\n".join([*lines, f"{ending_text(game)}."])
    who = printable(player.name) + ", which sees every card," * (not player.fair)
    lines.append(f"{who} advises: {move_text(game, game.action_of(record['move']))}")
    figures = record["chances"] if record["exact"] else record["probabilities"]
    lines.append("Each move's exact chance of winning:" if record["exact"] else "How much it favours each move:")
    for rank, move in enumerate(sorted(record["probabilities"], key=lambda move: -figures[move]), 1):
        figure = chance_text(figures[move]) if record["exact"] else f"{figures[move]:.1%}"
        lines.append(f"  {rank}. {move:7} {figure:>6}")
    if record["win_estimate"] is None:
        return "\n".join([*lines, "Chance of winning: this agent gives no estimate."])
    whose = "exact, with best play" if record["exact"] else "by its own estimate"
    return "\n".join([*lines, f"Chance of winning: {chance_text(record['win_estimate'])}, {whose}."])


def follow(now: Situation, player: Agent, seed: int) -> None:
    """Advise move by move, until the game is over, the person quits or the input ends."""
    earlier: list[Situation] = []  # before each answer
    print(_HELP)
    while True:
        advised = ""
        if not now.to_ask:
            record = advice_record(now, player, seed)
            print(f"\n{advice_text(now.game, record, player)}")
            if (advised := record["move"]) is None:
                return
        try:
            answered = _ask(now, advised)
        except EOFError:
            print(f"\nTo go on later, save this position:\n\n{position_text(now.game.state, now.candidates)}")
            return
        if answered:
            earlier.append(now)
        now = answered or (earlier.pop() if earlier else now)


def _ask(now: Situation, advised: str) -> Situation | None:
    """The situation after a person's answer, or None to take back the last. To quit is to end the input."""
    source = now.to_ask
    question = f"Which card is on top of the {pile_name(source)}? " if source else f"Your move [{advised}]: "
    while True:
        typed = input(question).strip()
        if typed.lower() in _QUIT:
            raise EOFError
        if typed.lower() in _UNDO:
            return None
        try:
            return now.showing(source, typed) if source else now.after(_action(now.game, typed or advised))
        except InputError as error:
            print(printable(str(error)))


def _action(game: Game, typed: str) -> int:
    """A move whose cards are spelled in any way that the reader takes."""
    if typed.lower() in ("d", "draw", "r", "redeal") and DRAW in game.legal_actions:
        return DRAW
    named = cards_named(typed)
    fitting = [action for action in game.legal_actions if named and _fits(game.action_cards(action), named)]
    if len(fitting) != 1:
        moves = ", ".join(map(game.move_name, fitting or game.legal_actions))
        raise InputError(f"{typed!r} {'could be any of' if fitting else 'is none of the legal moves'}: {moves}")
    return fitting[0]


def _fits(cards: tuple[int, ...], named: list[set[int]]) -> bool:
    return len(cards) == len(named) and any(all(map(contains, named, order)) for order in permutations(cards))
