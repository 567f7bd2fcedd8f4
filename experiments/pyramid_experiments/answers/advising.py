"""Advice on a game that is played elsewhere, whose cards become known as they are turned."""

from typing import Any

import numpy as np

from pyramid_agents import Agent
from pyramid_agents.players.search import SearchAgent
from pyramid_env import InputError
from pyramid_env.game.step import ACTIONS, STOCK
from pyramid_env.play.analysis.partial_game import PartialGame, pile_name, recommend
from pyramid_env.play.text.console import Console
from pyramid_env.play.text.prompt import Command, Question, run_prompt, typed_action
from pyramid_env.render.text import as_estimate, ending_text, move_labels, without_suits
from pyramid_env.support.terminal import printable
from pyramid_experiments.answers.fair_solving import chance_text, position_text
from pyramid_experiments.answers.solving import move_text

_HELP = (
    "At each turn, press Enter for the advised move or type the one that you made. Or type undo, or quit.",
    "A move is a pair (6d 7c, or just 6 7), a King (K), or d to draw. When you are asked for a card, its rank will do.",
)


def advice_record(position: PartialGame, player: Agent, seed: int) -> dict[str, Any]:
    """The move, and each legal move's probability, best first; with `exact`, also each one's chance under best play.

    A game that is over has no move.
    """
    if source := position.to_ask:
        other = ", or give --stock face-down" if source == STOCK else ""
        raise InputError(f"the top card of the {pile_name(source)} lies face up: type it in place of ??{other}")
    if (game := position.game).over:
        ended = {"win_estimate": float(game.won), "exact": True, "chances": {}}
        return {"agent": player.name, "move": None, "probabilities": {}, **ended}
    if position.unknown and not player.fair:
        raise InputError(f"{player.name} sees every card, so it cannot advise while some are unknown")
    network = player.network if isinstance(player, SearchAgent) else None  # exact chances leave nothing to search for
    advice = recommend(position, player, network, seed, player.fair)
    shares = np.eye(ACTIONS)[advice.action] if network and advice.chances else advice.probabilities
    return {
        "agent": player.name,
        "move": game.move_name(advice.action),
        "probabilities": {game.move_name(action): float(shares[action]) for action in advice.ranked},
        "win_estimate": advice.chance if advice.chances or advice.chance is None else as_estimate(advice.chance),
        "exact": bool(advice.chances),
        "chances": advice.chances and {game.move_name(action): each for action, each in advice.chances.items()},
    }


def advice_text(position: PartialGame, record: dict[str, Any], player: Agent) -> str:
    game, _, suitless = position
    lines = [without_suits(position_text(game), suitless, " "), ""]
    if record["move"] is None:
        return "\n".join([*lines, f"{ending_text(game)}."])
    if player.fair and not position.unknown and len(game.unseen) > 1:
        lines.append("This ignores the order of the stock's unseen cards. To use it, run pyramid solve.")
    who = printable(player.name) + ("" if player.fair else ", which sees every card,")
    advised, labels = game.action_of(record["move"]), move_labels(game, suitless)
    lines.append(f"{who} advises: {without_suits(move_text(game, advised), suitless)}")
    width = max(7, *map(len, labels.values()))
    figures = record["chances"] if record["exact"] else record["probabilities"]
    lines.append("Each move's exact chance of winning:" if record["exact"] else "How much it favours each move:")
    for rank, move in enumerate(sorted(record["probabilities"], key=lambda move: -figures[move]), 1):
        figure = chance_text(figures[move]) if record["exact"] else f"{figures[move]:.1%}"
        lines.append(f"  {rank}. {labels[game.action_of(move)]:{width}} {figure:>6}")
    if record["win_estimate"] is None:
        return "\n".join([*lines, "Chance of winning: this agent gives no estimate."])
    whose = "exact, with best play" if record["exact"] else "by its own estimate"
    return "\n".join([*lines, f"Chance of winning: {chance_text(record['win_estimate'])}, {whose}."])


def follow(first: PartialGame, player: Agent, seed: int) -> None:
    """Advise move by move, until the game is over. However else it ends, the position is printed to be saved."""
    console, history = Console(), [first]  # the position after each answer

    def undo() -> None:
        if len(history) == 1:
            raise InputError("There is no answer to undo.")
        history.pop()

    commands = [Command(("undo", "u"), "take back your last answer", undo)]

    def show() -> Question | None:
        now = history[-1]
        if source := now.to_ask:
            text, not_a_queen = f"Which card is on top of the {pile_name(source)}? ", ("quit", "exit")
            return Question(text, lambda card: history.append(now.showing(source, card)), commands, _HELP, not_a_queen)
        record = advice_record(now, player, seed)
        console.say("", *advice_text(now, record, player).split("\n"))
        if record["move"] is None:
            return None
        advised = move_labels(now.game, now.suitless)[now.game.action_of(record["move"])]

        def move(typed: str) -> None:
            history.append(now.after(typed_action(now.game, typed or advised, now.suitless)))

        return Question(f"Your move [{advised}]: ", move, commands, _HELP)

    console.say(_HELP[0])
    try:
        run_prompt(console, show)
    finally:
        if (last := history[-1]).to_ask or not last.game.over:
            print(f"\nTo go on later, save this position:\n\n{last}")
