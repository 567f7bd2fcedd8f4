"""An agent's games as the env would show them, with the solver's verdict on every action."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from pyramid_agents.rollout import Played, play_games
from pyramid_env import Deal, Game
from pyramid_env.envs import PyramidVectorEnv
from pyramid_env.game import ACTIONS, DRAW, board_deal
from pyramid_env.planning import Games
from pyramid_experiments.evaluation.agent_handles import AgentHandle


class Episode(NamedTuple):
    deal: int
    actions: np.ndarray  # int64[steps]
    rewards: np.ndarray  # float64[steps]
    observations: np.ndarray  # int8[steps + 1, size]
    action_mask: np.ndarray  # int8[steps + 1, 46]
    winning_actions: np.ndarray  # int8[steps + 1, 46]: 1 for a legal action after which the game can be won


def episodes_of(handle: AgentHandle, seed: int, options: dict[str, Any], numbers: Sequence[int]) -> list[Episode]:
    """`options` are the env's."""
    deals = [board_deal(number, options["rows"]) for number in numbers]
    actions, lengths = padded_actions(play_games(handle.agent(), deals, handle.rules, seed, numbers))
    rewards, *shown = (np.stack(part, axis=1) for part in zip(*replay(deals, actions, lengths, options), strict=True))
    shown.append(_verdicts(Games(Game(deal, handle.rules) for deal in deals), actions))
    return [
        Episode(number, actions[at, :end], rewards[at, 1 : end + 1], *(part[at, : end + 1] for part in shown))
        for at, (number, end) in enumerate(zip(numbers, lengths, strict=True))
    ]


def padded_actions(games: Sequence[Played]) -> tuple[np.ndarray, np.ndarray]:
    """int64[games, moves], in which draws fill up the shorter games, and int64[games] lengths."""
    lengths = np.array([len(game.actions) for game in games])
    return np.array([list(game.actions.ljust(lengths.max(), bytes([DRAW]))) for game in games]), lengths


def replay(
    deals: Sequence[Deal], actions: np.ndarray, lengths: np.ndarray, options: dict[str, Any]
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The env's rewards, observations and masks, at the start and after each move.

    After a game's end the env deals another, which is played by any legal move. Its rewards are given as 0.
    """
    envs = PyramidVectorEnv(len(deals), **options)
    observations, info = envs.reset(options={"deal": list(deals)})
    yield np.zeros(len(deals)), observations, info["action_mask"]
    for move, played in enumerate(actions.T):
        going = move < lengths
        observations, rewards, _, _, info = envs.step(np.where(going, played, info["action_mask"].argmax(axis=1)))
        yield np.where(going, rewards, 0), observations, info["action_mask"]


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
