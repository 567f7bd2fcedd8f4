"""An agent plays a list of deals, all at once."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pyramid_agents.base import Agent
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.game import Views
from pyramid_env.game.agent_rng import game_rng
from pyramid_env.game.openings import opening_states
from pyramid_env.game.position import Position
from pyramid_env.game.step import MOST_MOVES, step_all


class GameResult(NamedTuple):
    actions: bytes  # one for each move
    won: bool
    score: int
    stopped: str = ""  # what lost it before its end, if anything: an "illegal" move, or a model's "wrapper"


def play_games(
    agent: Agent,
    deals: Sequence[Deal],
    rules: Rules,
    seed: int = 0,
    places: Sequence[int] | None = None,
    scoring: str = "timed",
    fair: bool | None = None,
) -> list[GameResult]:
    """Play each deal to its end. `places` are the deals' indices in a longer list, which pick their generators.

    `fair` is what the agent is labelled as, by default what it says now. It cannot change that in play.
    """
    states, fair = opening_states(deals, rules), agent.fair if fair is None else fair
    rngs = [game_rng(seed, place) for place in places or range(len(deals))]
    if getattr(agent, "own_env", None):
        return _play_in_own_env(agent, [Game(deal, rules) for deal in deals], rngs, scoring)
    players = [agent.for_game() for _ in deals]
    if not all(isinstance(player, Agent) for player in players):
        raise InputError(f"{agent.name}.for_game must return an Agent")
    batched = all(player is agent for player in players)
    moves_made, first_moves = np.zeros((len(deals), MOST_MOVES), np.uint8), states["moves"].tolist()
    while len(live := np.flatnonzero(states["legal"])):
        batch = states[live]
        views, live_rngs = Views.of(batch, fair), [rngs[game] for game in live.tolist()]
        if batched:
            actions = np.asarray(agent.choose_batch(views, live_rngs))
        else:
            actions = np.array([players[game].choose(views[at], live_rngs[at]) for at, game in enumerate(live)])
        if agent.fair != fair:
            raise InputError(f"{agent.name} changed `fair` during play: set it in the class or in __init__")
        if actions.shape != live.shape or actions.dtype.kind not in "iu":
            raise InputError(f"{agent.name} must choose one whole number for each game, not {actions.ravel()[:1]}")
        moves_made[live, batch["moves"]] = actions
        illegal = step_all(batch, actions.astype(np.int64))
        if illegal >= 0:
            legal = Position(batch[[illegal]]).legal_actions
            raise InputError(f"{agent.name} chose action {actions[illegal]}, which is not legal there (legal: {legal})")
        states[live] = batch
    ends = (Position(states[game : game + 1]) for game in range(len(deals)))
    return [
        GameResult(moves[first : end.move_count].tobytes(), end.won, end.score(scoring))
        for moves, first, end in zip(moves_made, first_moves, ends, strict=True)
    ]


def _play_in_own_env(agent: Any, games: list[Game], rngs: list[np.random.Generator], scoring: str) -> list[GameResult]:
    illegal = agent.own_env.play(games, [int(rng.integers(2**31)) for rng in rngs], agent.predict, agent.fair)
    stops = ("illegal" if wrong else "" if game.over else "wrapper" for game, wrong in zip(games, illegal, strict=True))
    return [GameResult(bytes(game.actions), game.won, game.score(scoring), next(stops)) for game in games]
