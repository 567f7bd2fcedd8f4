"""A person's game at the prompt. Solo and versus build on it."""

import time
from abc import abstractmethod

from pyramid_env.game import DRAW, Game, Rules
from pyramid_env.play.agents import Opponent
from pyramid_env.play.controller import Controller
from pyramid_env.play.jobs import error_text
from pyramid_env.play.text.context import TextContext
from pyramid_env.play.text.prompt import Command, Question, Unchanged, confirmed, run_prompt, typed_action
from pyramid_env.play.text.reports import AWARD, show_loss, show_record
from pyramid_env.render.text import deal_text, goal_text, pass_text, status_numbers, suitless_cards
from pyramid_env.support.errors import InputError

_LETTERS = "T is 10. The suits are c, d, h and s: clubs, diamonds, hearts and spades."
_MORE = "A draw moves the top of the stock to the waste. With no stock left, d turns the waste over for a new pass."


def _how_to_play(rules: Rules) -> list[str]:
    return [
        f"Clear {goal_text(rules)}: remove two uncovered cards that add up to 13, or a King.",
        "A is 1, J 11 and Q 12. You can use the cards in [brackets], the top of the",
        "waste, and the top of the stock if it is face up.",
        *(["A card in [brackets] also pairs with one that it alone covers."] if rules.overlap else []),
        "Type a pair (6d 7c, or just 6 7), a King (K), or d to draw.",
    ]


class GamePrompt(Controller):
    context: TextContext

    def __init__(self, context: TextContext) -> None:
        super().__init__(context)
        self.console, self._clock_read = context.console, time.monotonic()

    @abstractmethod
    def show(self) -> Question:
        """Print the position, and return what to ask."""

    def converse(self) -> None:
        def show() -> Question:
            self.context.wait()
            return self.show()

        run_prompt(self.console, show)

    def run(self, game: Game | None, opponent: Opponent | None = None) -> None:
        """The arguments are those of `open`. However it ends, the game is saved."""
        self.open(game, opponent)
        try:
            self.context.wait()
            letters = [] if self.console.symbols else [_LETTERS]
            self.console.say(*_how_to_play(self.game.rules), *letters, "Or type hint, undo, help or quit.")
            self.converse()
        finally:
            self._update_clock()
            self.save()
            self.context.jobs.finish_saves()
            if self.session.under_way and self.context.saving:
                command = "play" if self.mode == "solo" else "versus"
                self.console.say(f"Your game is saved. pyramid {command} resumes it, here or in the window.")

    def earned_lines(self) -> list[str]:
        return list(filter(None, [f"You have unlocked {AWARD}." if self.earned.award else "", self.earned.note]))

    def explain_loss(self) -> int | None:
        """Returns the index of the losing move."""
        self.note_solved()
        self.context.wait()
        return show_loss(self.game, self.console)

    # What is shown and asked.

    def heading(self) -> str:
        caveat = f" ({self.session.caveat})" if self.session.caveat else ""
        return f"{deal_text(self.game)}, {self.game.rules}{caveat}"

    def status_line(self) -> str:
        game, session = self.game, self.session
        numbers = status_numbers(game, session.scoring, session.seconds)
        return "   ".join([pass_text(game), *map(" ".join, numbers)])

    def ask(self, question: str | None = None, *more: Command) -> Question:
        """By default it asks for a move."""
        may_redeal = not self.game.stock and DRAW in self.game.legal_actions
        question = question or ("Your move (d turns the waste over): " if may_redeal else "Your move: ")
        commands = [
            Command(("hint", "h"), "get a hint, from an agent that sees no hidden card", self._hint),
            Command(("undo", "u"), "take back a move", self._undo),
            *more,
            Command(("retry",), "start this deal again", lambda: self._leave_for(self.game.copy(0))),
            Command(("new", "n"), "start a new game, on a random deal or this one", self._new, "[NUMBER]"),
            Command(("record",), "see your record", self._record),
        ]
        return Question(question, self.move, commands, [*_how_to_play(self.game.rules), _LETTERS, _MORE])

    # What the answers do.

    def require_playable(self) -> None:
        if self.ended:
            raise InputError("There is nothing left to play in this game. Type help for what you can do.")

    def require_undoable(self) -> None:
        if self.session.cleared:
            raise InputError("A game that you have won stays won. Type new, retry or quit.")

    def move(self, typed: str) -> Unchanged:
        self.require_playable()
        if not typed:
            raise InputError("Type a pair, a King, or d to draw. Or type help.")
        self._update_clock()
        self.play(typed_action(self.game, typed, suitless_cards(self.game.deal)))
        return None

    def go_back(self, moves: int) -> None:
        self._update_clock()
        super().go_back(moves)

    def _undo(self) -> None:
        self.require_undoable()
        if not self.game.actions:
            raise InputError("There is no move to undo.")
        self.go_back(len(self.game.actions) - 1)

    def _hint(self) -> Unchanged:
        self.require_playable()
        self._update_clock()
        try:
            hint = self.adviser.advise(self.game)
        except Exception as error:  # the adviser may be anybody's
            raise InputError(f"No hint: {error_text(error)}") from error
        finally:  # the first hint loads the adviser, so the wait is not on the player's clock
            self._clock_read = time.monotonic()
        self.console.say(self.give_hint(hint.action))
        self.context.wait()
        return True

    def _new(self, number: str | None = None) -> Unchanged:
        return self._leave_for(self.context.read_game(number) if number else None)

    def _leave_for(self, game: Game | None) -> Unchanged:
        if self.leaving_loses and not confirmed(self.console, "This game will count as lost. Leave it?"):
            return True
        self._update_clock()
        self.start(game)
        return None

    def _record(self) -> Unchanged:
        self.profile.read_record()  # a window may have added to it
        show_record(self.profile.record, self.console)
        return True

    def _update_clock(self) -> None:
        before, self._clock_read = self._clock_read, time.monotonic()
        self.run_clock(self._clock_read - before)
