"""An agent plays a list of deals, all at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyramid_agents.base import Agent
from pyramid_env import Deal, InputError, Rules
from pyramid_env.game import Views
from pyramid_env.game.chance import game_rng
from pyramid_env.game.game import opening_states
from pyramid_env.game.position import Position
from pyramid_env.game.step import MOST_MOVES, step_all


class Played(NamedTuple):
    actions: bytes  # one for each move
    won: bool
    score: int


def play_games(
    agent: Agent,
    deals: Sequence[Deal],
    rules: Rules,
    seed: int = 0,
    places: Sequence[int] | None = None,
    scoring: str = "timed",
    fair: bool | None = None,
) -> list[Played]:
    """`places` are those of the deals in the whole list of games, which pick their random streams.

    `fair` is what the agent is labelled as, by default what it says now. It cannot change that in play.
    """
    states, fair = opening_states(deals, rules), agent.fair if fair is None else fair
    rngs = [game_rng(seed, place) for place in places or range(len(deals))]
    players = [agent.for_game() for _ in deals]
    if not all(isinstance(player, Agent) for player in players):
        raise InputError(f"{agent.name}.for_game must return an Agent")
    batched = all(player is agent for player in players)
    lines, firsts = np.zeros((len(deals), MOST_MOVES), np.uint8), states["moves"].tolist()
    while len(going := np.flatnonzero(states["legal"])):
        batch = states[going]
        views, streams = Views.of(batch, fair), [rngs[game] for game in going.tolist()]
        if batched:
            actions = np.asarray(agent.choose_batch(views, streams))
        else:
            actions = np.array([players[game].choose(views[at], streams[at]) for at, game in enumerate(going)])
        if agent.fair != fair:
            raise InputError(f"{agent.name} changed `fair` during play: set it in the class or in __init__")
        if actions.shape != going.shape or actions.dtype.kind not in "iu":
            raise InputError(f"{agent.name} must choose one whole number for each game, not {actions.ravel()[:1]}")
        lines[going, batch["moves"]] = actions
        illegal = step_all(batch, actions.astype(np.int64))
        if illegal >= 0:
            legal = Position(batch[[illegal]]).legal_actions
            raise InputError(f"{agent.name} chose action {actions[illegal]}, which is not legal there (legal: {legal})")
        states[going] = batch
    ends = (Position(states[game : game + 1]) for game in range(len(deals)))
    return [
        Played(line[first : end.move_count].tobytes(), end.won, end.score(scoring))
        for line, first, end in zip(lines, firsts, ends, strict=True)
    ]
