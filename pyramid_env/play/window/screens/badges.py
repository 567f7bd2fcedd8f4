"""The figures on the cards of a watched position, and the legend that says whose they are."""

from pyramid_env.game import DRAW, Game, card_name
from pyramid_env.game.board import ROW
from pyramid_env.play.agents import CheckedAdvice
from pyramid_env.render.board import Marks
from pyramid_env.render.motion import action_slots
from pyramid_env.render.text import as_estimate, percent, spelled

SAFE = 0.95  # a card whose chance is higher gets no badge
_MIN_DROP = 0.05  # by which a card's chance must fall short of that of the cards over it


def hardest_card(chances: dict[int, float]) -> int | None:
    """Of the cards at these places, the one that is likeliest to be uncovered and then to stay."""

    def drop(place: int) -> float:
        covering = (place + ROW[place] + 1, place + ROW[place] + 2)
        return min(chances.get(other, 1) for other in covering) - chances[place]

    return max((place for place in chances if drop(place) >= _MIN_DROP), key=drop, default=None)


def card_badges(game: Game, advice: CheckedAdvice, by: str) -> tuple[Marks, str]:
    """Each card's chance of being removed.

    A win removes every card, so none has less than the agent's chance of winning, although a network estimates these
    apart. Where the pyramid is all that must go, the apex has just that chance.
    """
    pyramid, known = game.pyramid, [] if advice.card_chances is None else advice.card_chances.tolist()
    if advice.estimate is not None:
        known = [max(chance, advice.estimate) for chance in known]
        known[0] = advice.estimate if game.rules.win == "pyramid" else known[0]
    chances = {place: as_estimate(chance) for place, chance in enumerate(known) if pyramid[place] is not None}
    legend = f"Figures: {by}'s estimated chance to remove each card"
    if (hardest := hardest_card(chances)) is not None and (card := pyramid[hardest]) is not None:
        legend += f". Red: the {spelled(game, card_name(card))} holds up those above it"
    shown = {place: chance for place, chance in chances.items() if chance <= SAFE}
    return Marks(chances=shown, hardest=hardest), legend if shown else ""


def move_badges(game: Game, advice: CheckedAdvice, by: str) -> tuple[Marks, str]:
    """For the card in each slot, the probability of the moves that remove it."""
    shares: dict[int, float] = {}
    for action in set(game.legal_actions) - {DRAW}:
        for slot in action_slots(game, action):
            shares[slot] = shares.get(slot, 0) + advice.probabilities[action]
    legend = f"Figures: the probability that {by} removes each card with this move"
    return Marks(labels={slot: percent(share) for slot, share in shares.items()}), legend
