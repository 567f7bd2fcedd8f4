"""Cards, deals, rules, scoring and the compiled step."""

from pyramid_env.game.cards import card_name, rank_of, suit_of
from pyramid_env.game.deals import TRAINING_DEALS, VALIDATION_DEALS, Deal, DealLike
from pyramid_env.game.game import Game, View
from pyramid_env.game.rules import ALL_RULES, Rules
from pyramid_env.game.small_boards import board_deal
from pyramid_env.game.step import ACTIONS, DRAW
from pyramid_env.game.views import Views

__all__ = [
    "ACTIONS",
    "ALL_RULES",
    "DRAW",
    "TRAINING_DEALS",
    "VALIDATION_DEALS",
    "Deal",
    "DealLike",
    "Game",
    "Rules",
    "View",
    "Views",
    "board_deal",
    "card_name",
    "rank_of",
    "suit_of",
]
