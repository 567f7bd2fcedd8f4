"""An agent's games as the env would show them, with the solver's verdict on every action, and reference scores."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pyramid_agents import load_agent
from pyramid_agents.playing import GameResult, play_games
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.envs import PyramidVectorEnv
from pyramid_env.game import ACTIONS, DRAW, board_deal
from pyramid_env.planning import Games
from pyramid_experiments.evaluation.players import Player

REFERENCE_DEALS = 1000
_DESCRIPTION = """A normalized score of 0 is the mean return of `random`, which plays any legal move, on deals 1 to \
{deals:,}. A score of 1 is that of `{expert}`, which sees the hidden cards."""


def episodes_of(player: Player, options: dict[str, Any], numbers: Sequence[int]) -> list[dict]:
    """For each deal, the arguments of Minari's `EpisodeBuffer`. `options` are the env's."""
    deals = [board_deal(number, options["rows"]) for number in numbers]
    games = play_games(player.agent(), deals, player.rules, player.seed, numbers)
    if any(game.stopped for game in games):
        raise InputError("a data set holds whole games, and an illegal move or a wrapper stopped one before its end")
    actions, lengths = _padded_actions(games)
    steps = _replay(deals, actions, lengths, options)
    rewards, observations, masks = (np.stack(part, axis=1) for part in zip(*steps, strict=True))
    winning = _winning_actions(Games(Game(deal, player.rules) for deal in deals), actions)
    return [
        {
            "options": {"deal": number},
            "observations": observations[game, : length + 1],
            "actions": actions[game, :length],
            "rewards": rewards[game, 1 : length + 1],
            "terminations": np.arange(length) == length - 1,
            "truncations": np.zeros(length, bool),
            "infos": {"action_mask": masks[game, : length + 1], "winning_actions": winning[game, : length + 1]},
        }
        for game, (number, length) in enumerate(zip(numbers, lengths, strict=True))
    ]


def reference_scores(rules: Rules, options: dict[str, Any]) -> tuple[dict[str, Any], str]:
    """Minari's metadata for an env with these `options`, and two sentences that say what it means.

    The deals are always the same, so that all the sets of one env share a scale, however few games they hold.
    """
    deals = [board_deal(number, options["rows"]) for number in range(1, REFERENCE_DEALS + 1)]
    expert = "solver-score" if (options["reward"], options["scoring"]) == ("score", "standard") else "solver"

    def mean_return(agent: str) -> float:
        actions, lengths = _padded_actions(play_games(load_agent(agent, rules), deals, rules))
        rewards = (reward for reward, _, _ in _replay(deals, actions, lengths, options))
        return float(sum(map(np.sum, rewards)) / len(deals))

    scores = {"ref_min_score": mean_return("random"), "ref_max_score": mean_return(expert)}
    return scores | {"num_episodes_average_score": len(deals)}, _DESCRIPTION.format(deals=len(deals), expert=expert)


def _padded_actions(games: Sequence[GameResult]) -> tuple[np.ndarray, np.ndarray]:
    """int64[games, moves], in which draws fill up the shorter games, and int64[games] lengths."""
    lengths = np.array([len(game.actions) for game in games])
    return np.array([list(game.actions.ljust(lengths.max(), bytes([DRAW]))) for game in games]), lengths


def _replay(
    deals: Sequence[Deal], actions: np.ndarray, lengths: np.ndarray, options: dict[str, Any]
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The env's rewards and observations, and the legal actions, at the start and after each move.

    A finished game has no legal action, in the sets of every release, where the env's own mask allows them all.
    After a game's end the env deals another, which is played by any legal move. Its rewards are given as 0.
    """
    envs = PyramidVectorEnv(len(deals), **options)
    observations, info = envs.reset(options={"deal": list(deals)})
    yield np.zeros(len(deals)), observations, info["action_mask"]
    for move, played in enumerate(actions.T):
        going = move < lengths
        observations, rewards, over, _, info = envs.step(np.where(going, played, info["action_mask"].argmax(axis=1)))
        yield np.where(going, rewards, 0), observations, info["action_mask"] * ~over[:, None]


def _winning_actions(games: Games, actions: np.ndarray) -> np.ndarray:
    """int8[games, moves + 1, 46]: 1 for a legal action after which the game can be won. A lost game is not searched."""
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
