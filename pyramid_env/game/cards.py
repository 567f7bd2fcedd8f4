"""A card is a number from 0 to 51: Ac, Ad, Ah, As, 2c, ... Ks."""

RANKS = "A23456789TJQK"
SUITS = "cdhs"
DECK = 52
KING = 13
COPIES = len(SUITS)  # of each rank


def rank_of(card: int) -> int:
    """Returns the rank of a card (0 to 51): 1 for an Ace up to 13 for a King."""
    return card // 4 + 1


def suit_of(card: int) -> int:
    """Returns the suit of a card (0 to 51): 0 for clubs, then diamonds, hearts and spades."""
    return card % 4


def card_name(card: int) -> str:
    """Returns the name of a card (0 to 51), such as "Th"."""
    return RANKS[rank_of(card) - 1] + SUITS[suit_of(card)]
