"""The same deals at every validation, from a range that neither training nor evaluation uses."""

from functools import lru_cache

from pyramid_agents.rollout import play_games
from pyramid_agents.sources import from_weights
from pyramid_agents.weights import Weights
from pyramid_env import Deal, Game, Rules
from pyramid_env.game import VALIDATION_DEALS
from pyramid_env.solver import solve


@lru_cache(maxsize=6)
def _winnable(rules: Rules, count: int) -> list[Deal]:
    deals = map(Deal.numbered, VALIDATION_DEALS[:count])
    return [deal for deal in deals if solve(Game(deal, rules)).winnable]


def validate(weights: Weights, count: int, device: str, scoring: str | None = None) -> dict[str, float]:
    """The figures under the weights' own rules; for a mix, also the share of the winnable deals under each.

    With a `scoring` there is a mean score too.
    """
    rules, each = weights.spec.rules, weights.spec.trained_for
    wins = {rules: _wins(weights.under(rules, "training"), count, device) for rules in each}
    shares = {rules: wins[rules] / max(1, len(_winnable(rules, count))) for rules in each}
    own = {
        "win_rate": wins[rules] / count,
        "share_of_winnable": shares[rules],
        "ceiling": len(_winnable(rules, count)) / count,
    }
    if scoring:
        deals = list(map(Deal.numbered, VALIDATION_DEALS[:count]))
        games = play_games(from_weights(weights, "the policy", device), deals, rules, scoring=scoring)
        own["mean_score"] = sum(game.score for game in games) / count
    return own | {f"share_of_winnable/{rules.key}": shares[rules] for rules in each if len(each) > 1}


def _wins(weights: Weights, count: int, device: str) -> int:
    """Only the winnable deals are played: the others are lost whoever plays them."""
    rules = weights.spec.rules
    agent = from_weights(weights, "the policy", device)
    return sum(game.won for game in play_games(agent, _winnable(rules, count), rules))
