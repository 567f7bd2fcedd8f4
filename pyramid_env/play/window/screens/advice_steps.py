"""A game with unknown cards after each of the player's answers, and what the sidebar says of it."""

from typing import NamedTuple

from pyramid_env.play.analysis.narration import Verdict
from pyramid_env.play.analysis.partial_game import PartialGame, Recommendation, pile_name
from pyramid_env.play.window.ui.explanation import PENDING, UNKNOWN, Chance, Choice, Explanation
from pyramid_env.render import gfx
from pyramid_env.render.text import ending_text, percent, symbol_text


class Step(NamedTuple):
    """The game after a move, or after a card was named."""

    position: PartialGame
    moves: tuple[str, ...] = ()
    removed: tuple[int, ...] = ()  # by those moves
    chances: tuple[Chance | None, ...] = ()  # of winning, before each

    @property
    def can_move(self) -> bool:
        return not (self.position.to_ask or self.position.game.over)

    def after(self, action: int, advice: Recommendation | None) -> "Step":
        game = self.position.game
        return Step(
            self.position.after(action),
            (*self.moves, symbol_text(game.move_name(action))),
            (*self.removed, *game.action_cards(action)),
            (*self.chances, _chance(advice)),
        )

    def explanation(self, advice: Recommendation | None) -> Explanation:
        view, unknown = self.position.game.view(), set(self.position.candidates)
        waste, stock = ([None if card in unknown else card for card in pile] for pile in (view.waste, view.stock))
        return Explanation(
            verdict=self._verdict(advice),
            by=advice.by if advice else "",
            choices=self._choices(advice) if self.can_move else [],
            waste=waste,
            stock=stock,
            unseen=sorted(unknown.union(view.unseen)),
            estimates=[*self.chances, _chance(advice)],
            moves=self.moves,
            kinds=["undecided"] * len(self.moves),
            at=len(self.moves),
        )

    def _verdict(self, advice: Recommendation | None) -> Verdict:
        game = self.position.game
        if source := self.position.to_ask:
            return Verdict("undecided", "Which card is it?", f"Name the card on top of the {pile_name(source)}.")
        if game.over:
            return Verdict("winnable" if game.won else "lost", ending_text(game), "")
        if advice is None:
            return Verdict("undecided", "No advice yet", "")
        move = symbol_text(game.move_name(advice.action))
        if advice.exact and not advice.chance:
            return Verdict("lost", "This game cannot be won", "No order of the unknown cards lets it be cleared.")
        if advice.exact:
            return Verdict("winnable", f"Best move: {move}", "By exact chance, over every order of the unknown cards.")
        why = "Too many unknown cards for exact chances."
        return Verdict("winnable", f"Advice: {move}", f"{why} This is the choice of {advice.by}.")

    def _choices(self, advice: Recommendation | None) -> list[Choice]:
        game = self.position.game

        def choice(action: int) -> Choice:
            name = symbol_text(game.move_name(action))
            if advice is None:
                return Choice(action, name, None, "", PENDING)
            chance, advised = percent(advice.chances[action]) if advice.chances else UNKNOWN, action == advice.action
            colour = gfx.HINT if advised else None
            return Choice(action, name, advice.probabilities[action], "", chance, colour, advised)

        return [choice(action) for action in (advice.ranked if advice else game.legal_actions)]


def _chance(advice: Recommendation | None) -> Chance | None:
    return None if advice is None or advice.chance is None else Chance(advice.chance, advice.exact)
