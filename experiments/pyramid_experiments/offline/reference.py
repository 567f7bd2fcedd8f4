"""The reference scores, between which `minari.get_normalized_score` puts a return."""

from typing import Any

import numpy as np

from pyramid_agents import load_agent
from pyramid_agents.playing import play_games
from pyramid_env import Rules
from pyramid_env.game import board_deal
from pyramid_experiments.offline.episodes import padded_actions, replay

REFERENCE_DEALS = 1000
_DESCRIPTION = """A normalized score of 0 is the mean return of `random`, which plays any legal move, on deals 1 to \
{deals:,}. A score of 1 is that of `{expert}`, which sees the hidden cards."""


def reference_scores(rules: Rules, options: dict[str, Any]) -> tuple[dict[str, Any], str]:
    """Minari's metadata for an env with these `options`, and two sentences that say what it means.

    The deals are always the same, so that all the sets of one env share a scale, however few games they hold.
    """
    deals = [board_deal(number, options["rows"]) for number in range(1, REFERENCE_DEALS + 1)]
    expert = "solver-score" if (options["reward"], options["scoring"]) == ("score", "standard") else "solver"

    def mean_return(agent: str) -> float:
        actions, lengths = padded_actions(play_games(load_agent(agent, rules), deals, rules))
        rewards = (reward for reward, _, _ in replay(deals, actions, lengths, options))
        return float(sum(map(np.sum, rewards)) / len(deals))

    scores = {"ref_min_score": mean_return("random"), "ref_max_score": mean_return(expert)}
    return scores | {"num_episodes_average_score": len(deals)}, _DESCRIPTION.format(deals=len(deals), expert=expert)
