"""A game with unknown cards after each of the player's answers, and what the sidebar says of it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from pyramid_env.game import Deal, Rules
from pyramid_env.game.progress import UNPLAYED
from pyramid_env.play.analysis.narration import Verdict
from pyramid_env.play.analysis.partial_game import PartialGame, Recommendation
from pyramid_env.play.window.ui.explanation import PENDING, UNKNOWN, Chance, Choice, Explanation
from pyramid_env.render import gfx
from pyramid_env.render.text import ending_text, move_labels, percent, symbol_text


class Step(NamedTuple):
    """The game after a move, or after a card was named."""

    deal: Deal
    position: PartialGame
    answers: tuple[str, ...] = ()  # as `PartialGame.answered` takes them
    moves: tuple[str, ...] = ()
    removed: tuple[int, ...] = ()  # by those moves
    chances: tuple[Chance | None, ...] = ()  # of winning, before each

    @property
    def can_move(self) -> bool:
        return not (self.position.to_ask or self.position.game.over)

    def after(self, action: int, advice: Recommendation | None = None) -> "Step":
        game, _, suitless = self.position
        return Step(
            self.deal,
            self.position.after(action),
            (*self.answers, game.move_name(action)),
            (*self.moves, symbol_text(game.move_name(action), suitless)),
            (*self.removed, *game.action_cards(action)),
            (*self.chances, _chance(advice)),
        )

    def named(self, card: str) -> "Step":
        return self._replace(position=self.position.answered(card), answers=(*self.answers, card))

    def explanation(self, advice: Recommendation | None) -> Explanation:
        view, unknown = self.position.game.view(), set(self.position.candidates)
        waste, stock = ([None if card in unknown else card for card in pile] for pile in (view.waste, view.stock))
        names = {
            key: symbol_text(name) for key, name in move_labels(self.position.game, self.position.suitless).items()
        }
        return Explanation(
            verdict=self._verdict(advice, names),
            by="the computer",
            choices=self._choices(advice, names),
            waste=waste,
            stock=stock,
            unseen=sorted(unknown.union(view.unseen)),
            estimates=[*self.chances, _chance(advice)],
            moves=self.moves,
            kinds=["undecided"] * len(self.moves),
            at=len(self.moves),
            suitless=self.position.suitless,
        )

    def _verdict(self, advice: Recommendation | None, names: dict[int, str]) -> Verdict:
        game = self.position.game
        if game.over:
            return Verdict("winnable" if game.won else "lost", ending_text(game), "")
        if advice is None:
            return Verdict("undecided", "No advice yet", "")
        move = names[advice.action]
        if advice.exact and not advice.chance:
            return Verdict("lost", "This game cannot be won", "No order of the unknown cards lets it be cleared.")
        if advice.exact:
            return Verdict("winnable", f"Best move: {move}", "By exact chance, over every order of the unknown cards.")
        why = "Too many unknown cards for exact chances. This is what the computer would play."
        return Verdict("winnable", f"Advice: {move}", why)

    def _choices(self, advice: Recommendation | None, names: dict[int, str]) -> list[Choice]:
        def choice(action: int) -> Choice:
            name = names[action]
            if advice is None:
                return Choice(action, name, None, "", PENDING)
            chance, advised = percent(advice.chances[action]) if advice.chances else UNKNOWN, action == advice.action
            colour = gfx.HINT if advised else None
            share = None if advice.chances else advice.probabilities[action]  # exact chances overrule the computer
            return Choice(action, name, share, "", chance, colour, advised)

        return [choice(action) for action in (advice.ranked if advice else names)]


def steps_of(deal: Deal, rules: Rules, answers: Iterable[str] = ()) -> list[Step]:
    """The player knows every card that the deal gives, turned or not."""
    known = replace(deal, progress=(deal.progress or UNPLAYED)._replace(unseen=0))
    steps = [Step(deal, PartialGame.of(known, rules))]
    for answer in answers:
        last = steps[-1]
        steps.append(last.named(answer) if last.position.to_ask else last.after(last.position.game.action_of(answer)))
    return steps


def _chance(advice: Recommendation | None) -> Chance | None:
    return None if advice is None or advice.chance is None else Chance(advice.chance, advice.exact)
