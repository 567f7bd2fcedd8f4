"""An agent's games as the env would show them, with the solver's verdict on every action."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pyramid_agents.rollout import play_games
from pyramid_env import Game
from pyramid_env.envs import PyramidVectorEnv
from pyramid_env.game import ACTIONS, DRAW, board_deal
from pyramid_env.planning import Games
from pyramid_experiments.evaluation.entrants import Entrant


class Episode(NamedTuple):
    deal: int
    actions: np.ndarray  # int64[steps]
    rewards: np.ndarray  # float64[steps]
    observations: np.ndarray  # int8[steps + 1, size]
    action_mask: np.ndarray  # int8[steps + 1, 46]
    winning_actions: np.ndarray  # int8[steps + 1, 46]: 1 for a legal action after which the game can be won


def episodes_of(entrant: Entrant, seed: int, options: dict[str, Any], numbers: Sequence[int]) -> list[Episode]:
    """`options` are the env's."""
    deals = [board_deal(number, options["rows"]) for number in numbers]
    lines = [game.actions for game in play_games(entrant.agent(), deals, entrant.rules, seed, numbers)]
    actions = np.array([list(line.ljust(max(map(len, lines)), bytes([DRAW]))) for line in lines])
    envs = PyramidVectorEnv(len(deals), **options)  # it deals again after a game's end, and that part is cut off
    observation, info = envs.reset(options={"deal": deals})
    steps = [(np.zeros(len(deals)), observation, info["action_mask"])]
    for turn in actions.T:
        observation, reward, _, _, info = envs.step(turn)
        steps.append((reward, observation, info["action_mask"]))
    rewards, *shown = (np.stack(part, axis=1) for part in zip(*steps, strict=True))
    shown.append(_verdicts(Games(Game(deal, entrant.rules) for deal in deals), actions))
    return [
        Episode(number, actions[at, :end], rewards[at, 1 : end + 1], *(part[at, : end + 1] for part in shown))
        for at, (number, end) in enumerate(zip(numbers, map(len, lines), strict=True))
    ]


def _verdicts(games: Games, actions: np.ndarray) -> np.ndarray:
    """int8[games, moves + 1, 46]. A game that is lost stays lost, so it needs no more search."""
    found = np.zeros((len(games), actions.shape[1] + 1, ACTIONS), np.int8)
    winnable = games.solve().winnable
    for move, played in enumerate(actions.T):
        masks = games.action_masks & winnable[:, None]
        found[:, move] = masks  # a winnable game's only move wins
        choosing, tried = np.nonzero(masks & (masks.sum(axis=1) > 1)[:, None])
        after = games[choosing]
        after.step(tried)
        found[choosing, move, tried] = after.solve().winnable
        winnable = found[np.arange(len(games)), move, played] == 1
        games.step(played)
    return found
