"""The same deals at every validation, from a range that neither training nor evaluation uses."""

from functools import lru_cache

from pyramid_agents.rollout import play_games
from pyramid_agents.sources import from_weights
from pyramid_agents.weights import Weights
from pyramid_env import Deal, Game, Rules
from pyramid_env.game import VALIDATION_DEALS
from pyramid_env.solver import solve


@lru_cache(maxsize=2)
def _winnable(rules: Rules, count: int) -> list[Deal]:
    deals = map(Deal.numbered, VALIDATION_DEALS[:count])
    return [deal for deal in deals if solve(Game(deal, rules)).winnable]


def validate(weights: Weights, count: int) -> dict[str, float]:
    """Only the winnable deals are played: the others are lost whoever plays them."""
    deals = _winnable(weights.spec.rules, count)
    wins = sum(game.won for game in play_games(from_weights(weights, "the policy"), deals, weights.spec.rules))
    return {"win_rate": wins / count, "share_of_winnable": wins / max(1, len(deals)), "ceiling": len(deals) / count}
