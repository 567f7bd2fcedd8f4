"""The same deals at every validation: by default from a range that neither training nor evaluation uses."""

import warnings
from functools import lru_cache

from pyramid_agents.playing import play_games
from pyramid_agents.sources import from_weights
from pyramid_agents.storage.weights import Weights
from pyramid_env import Deal, Game, InputError, Rules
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
_UNLIKE = "`deals` holds games in progress, and this run would pick its best weights on whole games"


def require_like_validation(config: Config) -> None:
    """For a new run. A stored one goes on with the deals that its curve and its best weights rest on."""
    quiet = Reading(notify=lambda notice: None, rules=config.rules)  # the env notifies
    if _is_unlike(config, config.deals and deal_set(config.deals, quiet)):
        raise InputError(f"{_UNLIKE}: set validation_deals to a list or a file of games like them, not among `deals`")


def chosen_deals(config: Config) -> DealSet:
    given = config.validation_deals
    return VALIDATION_DEALS[:given] if isinstance(given, int) else deal_set(given, Reading(rules=config.rules))


def validation_deals(config: Config, trained_on: DealSet | None) -> Deals:
    """On the run's board. `trained_on` is its `deals`, as the env has read them."""
    chosen = chosen_deals(config)
    if _is_unlike(config, trained_on):
        warnings.warn(f"{_UNLIKE}. To change that, train a new run with start_from and validation_deals", stacklevel=2)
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


def _is_unlike(config: Config, trained_on: object) -> bool:
    """Whether it trains on games in progress, other than the starts of its small board, and validates on whole ones."""
    listed = trained_on if isinstance(trained_on, tuple) and isinstance(config.validation_deals, int) else ()
    return any(deal.in_progress and (config.rows == ROWS or rows_of(deal) != config.rows) for deal in listed)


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
