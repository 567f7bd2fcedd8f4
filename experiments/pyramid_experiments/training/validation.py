"""The same deals at every validation: by default from a range that neither training nor evaluation uses."""

import warnings
from functools import lru_cache

from pyramid_agents.playing import play_games
from pyramid_agents.sources import from_weights
from pyramid_agents.storage.weights import Weights
from pyramid_env import Deal, Game, Rules
from pyramid_env.envs.deal_set import DealSet, deal_set, overlap
from pyramid_env.game import VALIDATION_DEALS, board_deal
from pyramid_env.game.board import ROWS
from pyramid_env.game.deals import EVALUATION_DEALS
from pyramid_env.game.openings import opening_states
from pyramid_env.game.reader import Reading
from pyramid_env.game.small_boards import rows_of
from pyramid_env.solver import solve
from pyramid_experiments.runs.config import Config

Deals = tuple[Deal, ...]


def validation_deals(config: Config, trained_on: DealSet | None) -> Deals:
    """On the run's board. `trained_on` is its `deals`, as the env has read them."""
    given = config.validation_deals
    chosen = VALIDATION_DEALS[:given] if isinstance(given, int) else deal_set(given, Reading(rules=config.rules))
    if isinstance(given, int) and _has_games_in_progress(trained_on, config.rows):
        warnings.warn(
            f"`deals` holds games in progress, but the best weights are picked on whole games of {config.rows} rows. "
            "To pick them on games like yours, give a list or a file of those as validation_deals",
            stacklevel=2,
        )
    if overlap(chosen, EVALUATION_DEALS):
        warnings.warn(
            "validation_deals holds evaluation deals. Weights that are picked on them cannot be measured on them. "
            f"For validation, pyramid_env.game.VALIDATION_DEALS start at {VALIDATION_DEALS[0]}",
            stacklevel=2,
        )
    deals = tuple(board_deal(deal, config.rows) for deal in chosen)
    for rules in config.spec.trained_for:
        opening_states(deals, rules)  # a game in progress may not fit the rules
    return deals


def _has_games_in_progress(deals: DealSet | None, rows: int) -> bool:
    """Other than the starts of this small board."""
    listed = deals if isinstance(deals, tuple) else ()
    return any(deal.in_progress and (rows == ROWS or rows_of(deal) != rows) for deal in listed)


@lru_cache(maxsize=6)
def _winnable(rules: Rules, deals: Deals) -> list[Deal]:
    return [deal for deal in deals if solve(Game(deal, rules)).winnable]


def validate(weights: Weights, deals: Deals, device: str, scoring: str | None = None) -> dict[str, float]:
    """The figures under the weights' own rules; for a mix, also the share of the winnable deals under each.

    With a `scoring` there is a mean score too.
    """
    figures: dict[str, float] = {}
    for rules in weights.spec.trained_for:
        winnable, own = _winnable(rules, deals), rules == weights.spec.rules
        played = deals if scoring and own else winnable  # the others are lost whoever plays them, but have a score
        agent = from_weights(weights.for_rules(rules, "training"), "the policy", device)
        games = play_games(agent, played, rules, scoring=scoring or "timed")
        wins = sum(game.won for game in games)
        share = wins / max(1, len(winnable))
        if own:
            figures.update(win_rate=wins / len(deals), share_of_winnable=share, ceiling=len(winnable) / len(deals))
        if own and scoring:
            figures["mean_score"] = sum(game.score for game in games) / len(deals)
        if len(weights.spec.trained_for) > 1:
            figures[f"share_of_winnable/{rules.key}"] = share
    return figures
