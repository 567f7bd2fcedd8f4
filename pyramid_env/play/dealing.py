"""The game of a player who asked for no deal, in the window and at the prompt."""

import random
import threading

from pyramid_env.game import Game, Rules
from pyramid_env.play.player import Opponent, Roster
from pyramid_env.play.record.keeper import Keeper
from pyramid_env.play.record.saved import SavedGame
from pyramid_env.play.record.session import Session
from pyramid_env.solver import Limits, solve

RANDOM_DEALS = range(1, 10**7)  # short enough to pass on to a friend
_QUICK = Limits(seconds=0.5)  # a deal that takes longer to decide is passed over


def random_game(rules: Rules, winnable_only: bool, rng: random.Random, cancel: threading.Event) -> Game:
    while True:
        game = Game(rng.choice(RANDOM_DEALS), rules)
        if not winnable_only or solve(game, "win", _QUICK).winnable or cancel.is_set():
            return game


def resume_match(
    keeper: Keeper, roster: Roster, rules: Rules | None, opponent: Opponent | None
) -> tuple[Session | None, str]:
    """An unfinished match, under these rules and against this opponent if they are given; and a notice, or "".

    A match resumes only against its own opponent, so the roster must have that one. The notice names one that it lacks.
    """
    known, strangers = [opponent.name] if opponent else roster.opponents, []

    def fits(saved: SavedGame) -> bool:
        if saved.opponent not in ("", *roster.opponents):
            strangers.append(saved.opponent)
        return rules in (None, saved.rules) and saved.opponent in ("", *known)

    session, waiting = keeper.resume("versus", fits), "A match is waiting. To resume it, give its opponent to"
    return session, f"{waiting} pyramid versus: {strangers[0]}" if strangers else ""
