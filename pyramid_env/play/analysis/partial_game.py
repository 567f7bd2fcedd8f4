"""A game with real cards, which become known as they are turned, and the move to advise in it."""

from typing import Any, NamedTuple

import numpy as np

from pyramid_env.game import Deal, Game, Rules, card_name, rank_of
from pyramid_env.game.cards import DECK
from pyramid_env.game.openings import opening_states, position_text
from pyramid_env.game.reader import cards_named
from pyramid_env.game.step import STOCK, WASTE, place_in_play, settle
from pyramid_env.play.agents import Player, checked_advice
from pyramid_env.render.text import as_estimate, suitless_cards, without_suits
from pyramid_env.solver import solve_fair
from pyramid_env.solver.fair.api import worth_trying
from pyramid_env.solver.fair.pool import Pool
from pyramid_env.solver.verdicts import sampled_move
from pyramid_env.support.errors import InputError

_ORDERS = 32  # that an agent is shown, of the cards that were turned and are not known
_EXACT_NODES = 3_000_000  # for the exact chances: about a second


class PartialGame(NamedTuple):
    """A game in which some places hold stand-ins: the cards that they may be, in any order."""

    game: Game
    unknown: tuple[int, ...]
    suitless: frozenset[int] = frozenset()  # the cards whose suits are made up

    @classmethod
    def of(cls, deal: Deal, rules: Rules) -> "PartialGame":
        places = deal.progress.unknown if deal.progress else 0
        state = opening_states([deal], rules, allow_unknown=True)
        unknown = _in_doubt([place for place in range(DECK) if places >> place & 1])
        return cls(Game.at(state), unknown, suitless_cards(deal))

    @property
    def candidates(self) -> list[int]:
        return self.game.state["cards"][0, list(self.unknown)].tolist()

    @property
    def to_ask(self) -> int | None:
        """The source, waste or stock, that shows a card which is not known."""
        shown = (source for source in (WASTE, STOCK) if place_in_play(self.game.state, source) in self.unknown)
        return None if self.game.won else next(shown, None)

    @property
    def forgotten(self) -> bool:
        """Whether some card that has been turned is not known."""
        return bool(self.unknown) and self.unknown[0] < DECK - len(self.game.unseen)

    def exact_chances(self) -> dict[int, float] | None:
        """Each move's, best first, if they are in reach."""
        return solve_fair(self.game, worth_trying(self.game, _EXACT_NODES, self.unknown), unknown=self.unknown).chances

    def showing(self, source: int, typed: str) -> "PartialGame":
        """Once a person has said which card this source shows. Only its rank has to fit.

        Unless that settles which unknown card it is, none of its rank has a suit from now on.
        """
        named, *more = cards_named(typed) or [set()]
        of_rank = {card for card in self.candidates if rank_of(card) in map(rank_of, named)}
        if more or not of_rank:
            names = without_suits(" ".join(map(card_name, sorted(self.candidates))), self.suitless)
            raise InputError(f"{typed!r} is not one of the unknown cards: {names}")
        card = min(named & of_rank or of_rank)
        suitless = self.suitless if named & of_rank == {card} else self.suitless | of_rank
        place = place_in_play(self.game.state, source)
        others = [other for other in self.unknown if other != place]
        cards = [card, *(other for other in self.candidates if other != card)]
        return PartialGame(self._with([place, *others], cards), _in_doubt(others), suitless)

    def after(self, action: int) -> "PartialGame":
        return self._replace(game=Game.at(self.game.state, moves=[action]))

    def answered(self, answer: str) -> "PartialGame":
        """After the card that is asked for, or else a move, by its name."""
        source = self.to_ask
        return self.showing(source, answer) if source else self.after(self.game.action_of(answer))

    def possible_games(self, rng: np.random.Generator) -> list[Game]:
        """What to show an agent. A view cannot hide a card that has been turned, so those are put in several orders."""
        if not self.forgotten:
            return [self.game]
        return [self._with(list(self.unknown), rng.permutation(self.candidates)) for _ in range(_ORDERS)]

    def __str__(self) -> str:
        """As people type it, with ?? for each unknown card. The reader takes suits on all cards or on none."""
        return without_suits(position_text(self.game.state, self.candidates), range(DECK) if self.suitless else ())

    def _with(self, places: list[int], cards: Any) -> Game:
        state = self.game.state.copy()
        state["cards"][0, places] = cards
        settle(state[0])
        return Game.at(state)


def _in_doubt(places: list[int]) -> tuple[int, ...]:
    """One unknown card leaves no doubt."""
    return tuple(places) if len(places) > 1 else ()


def has_unknown_cards(deal: Deal) -> bool:
    return bool(deal.progress and deal.progress.unknown)


def pile_name(source: int) -> str:
    return "waste" if source == WASTE else "stock"


class Recommendation(NamedTuple):
    by: str
    ranked: list[int]  # the legal actions, best first
    probabilities: list[float]  # the adviser's, by action
    chances: dict[int, float] | None  # by action, if they are in reach
    chance: float | None  # of winning
    exact: bool  # or else `chance` is an estimate

    @property
    def action(self) -> int:
        return self.ranked[0]


def recommend(
    position: PartialGame, player: Player, tie_breaker: Player | None, seed: int = 0, fair: bool = True
) -> Recommendation:
    """The `player`'s move: the mean over the orders that are tried, where a card that has been turned is not known.

    With a `tie_breaker`, the solvers choose the move: by exact chances where they are in reach, and else, if a turned
    card is not known, by sampled orders. It chooses among equals, and helps with the estimate, since the solver's share
    of those orders is optimistic. A player that is not `fair` gives its own estimate, which is no fair chance.
    """
    rng, chances = np.random.default_rng(seed), position.exact_chances() if fair else None
    asked = tie_breaker if tie_breaker and (chances or position.forgotten) else player
    decisive = chances if chances and tie_breaker else {}
    advices = [checked_advice(asked, player.name, game, fair, rng) for game in position.possible_games(rng)]
    probabilities = np.mean([advice.probabilities for advice in advices], axis=0).tolist()
    estimates = [advice.estimate for advice in advices if advice.estimate is not None]
    chosen = None if position.forgotten else advices[0].action
    ranked = sorted(
        position.game.legal_actions,
        key=lambda action: (-round(decisive.get(action, 0), 12), action != chosen, -probabilities[action]),
    )
    chance = max(chances.values()) if chances else float(np.mean(estimates)) if estimates else None
    if tie_breaker and position.forgotten and not chances:
        best, share = sampled_move(Pool(position.game, position.unknown), ranked, rng)
        for overruled in ranked[: ranked.index(best)]:
            probabilities[best], probabilities[overruled] = probabilities[best] + probabilities[overruled], 0.0
        ranked.sort(key=lambda action: action != best)
        chance = share if chance is None else min(share, (share + chance) / 2)
    exact = bool(chances) or (advices[0].exact and not position.forgotten)
    chance = chance if exact or chance is None else as_estimate(chance)
    return Recommendation(player.name, ranked, probabilities, chances, chance, exact)
