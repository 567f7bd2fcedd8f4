"""A person's game at the prompt: moves, hints, undo, the clock and the record. Solo and versus build on it."""

import time
from abc import ABC, abstractmethod

from pyramid_env.game import DRAW, Game
from pyramid_env.play.agents import AgentRunner
from pyramid_env.play.analysis.hints import hint_from, hint_text, is_dead_end
from pyramid_env.play.jobs import error_text
from pyramid_env.play.record.saved import Mode, Result
from pyramid_env.play.record.session import Session
from pyramid_env.play.text.context import TextContext
from pyramid_env.play.text.prompt import Command, Question, Unchanged, confirmed, run_prompt, typed_action
from pyramid_env.play.text.reports import AWARD, show_loss, show_record
from pyramid_env.render.text import clock_text, deal_text, pass_text
from pyramid_env.support.errors import InputError

_RULES = (
    "Clear the pyramid: remove two uncovered cards that add up to 13, or a King.",
    "A is 1, J 11 and Q 12. You can use the cards in [brackets], the top of the",
    "waste, and the top of the stock if it is face up.",
    "Type a pair (6d 7c, or just 6 7), a King (K), or d to draw.",
)
_LETTERS = "T is 10. The suits are c, d, h and s: clubs, diamonds, hearts and spades."
_MORE = "A draw moves the top of the stock to the waste. With no stock left, d turns the waste over for a new pass."


class GamePrompt(ABC):
    mode: Mode
    session: Session

    def __init__(self, context: TextContext) -> None:
        self.context, self.console, self.profile = context, context.console, context.profile
        self.ended = False  # no card can be removed any more
        self._hinted = False  # in this position
        self._clock_read: float | None = None  # when the clock was last read. It waits for the first move of a sitting

    @property
    def game(self) -> Game:
        return self.session.game

    @abstractmethod
    def show(self) -> Question:
        """Print the position, and return what to ask."""

    @abstractmethod
    def moved(self) -> None:
        """Called after every change of position."""

    def play(self) -> None:
        run_prompt(self.console, self.show)

    def run(self, session: Session) -> None:
        """However it ends, the game is saved."""
        self.console.say(*_RULES, *([] if self.console.symbols else [_LETTERS]), "Or type hint, undo, help or quit.")
        self.begin(session)
        try:
            self.play()
        finally:
            self._update_clock()
            self._save()
            if self.session.under_way and self.context.saving:
                command = "play" if self.session.mode == "solo" else "versus"
                self.console.say(f"Your game is saved. pyramid {command} resumes it, here or in the window.")

    def deal(self, game: Game | None = None) -> Session:
        """For this game, or else a random deal."""
        options = self.profile.options
        game = game or self.context.random_game(options.rules, options.winnable_only)
        return Session.new(game, self.mode, options.scoring)

    def begin(self, session: Session) -> None:
        self.session, self._clock_read = session, None
        self._runner = AgentRunner(self.context.registry.adviser, fair=True)
        if session.started:
            self.console.say("", "Resumed your unfinished game.")
        self._refresh()

    def finish(self, result: Result) -> list[str]:
        """Enter the game in the record. Returns what it has earned."""
        earned = self.profile.finish(self.session, result)
        self.context.wait()
        return list(filter(None, [f"You have unlocked {AWARD}." if earned.award else "", earned.note]))

    def explain_loss(self) -> int | None:
        """Returns the index of the losing move. From now on the player knows what the solver knows of the deal."""
        self.profile.note_solved(self.game.deal)
        self.context.wait()
        return show_loss(self.game, self.context.registry.adviser, self.console)

    # What is shown and asked.

    def heading(self) -> str:
        caveat = f" ({self.session.caveat})" if self.session.caveat else ""
        return f"{deal_text(self.game)}, {self.game.rules}{caveat}"

    def status_line(self) -> str:
        game, session = self.game, self.session
        clock, score = clock_text(session.seconds), f"{session.score:,} ({session.scoring})"
        return f"{pass_text(game)}   Moves {game.move_count}   Time {clock}   Score {score}"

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
        return Question(question, self.move, commands, [*_RULES, _LETTERS, _MORE])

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
        after = self.game.copy()  # so that Ctrl-C cannot leave half a move to be saved
        after.play(typed_action(after, typed))
        self._go_to(after)
        return None

    def go_back(self, moves: int) -> None:
        """Undo until this many moves are left."""
        self._go_to(self.game.copy(moves))

    def _undo(self) -> None:
        self.require_undoable()
        if not self.game.actions:
            raise InputError("There is no move to undo.")
        self.go_back(len(self.game.actions) - 1)

    def _hint(self) -> Unchanged:
        self.require_playable()
        self._update_clock()
        try:
            hint = hint_from(self.game, self._runner)
        except Exception as error:  # the adviser may be anybody's
            raise InputError(f"No hint: {error_text(error)}") from error
        finally:  # the first hint loads the adviser, so the wait is not on the player's clock
            self._clock_read = None if self._clock_read is None else time.monotonic()
        self.session.hints += not self._hinted
        self._hinted = True
        self._save()
        self.console.say(hint_text(self.game, hint))
        return True

    def _new(self, number: str | None = None) -> Unchanged:
        return self._leave_for(self.context.read_game(number) if number else None)

    def _leave_for(self, game: Game | None) -> Unchanged:
        if self.session.under_way:
            if not self.session.practice and not confirmed(self.console, "This game will count as lost. Leave it?"):
                return True
            self._update_clock()
            self.finish("lost")
        self.begin(self.deal(game))
        return None

    def _record(self) -> Unchanged:
        self.profile.read_record()  # a window may have added to it
        show_record(self.profile.record, self.console)
        return True

    def _go_to(self, game: Game) -> None:
        self._update_clock()
        self.session.game, self.session.started, self.session.result = game, True, None
        self._clock_read = time.monotonic()
        self._refresh()

    def _refresh(self) -> None:
        self.ended, self._hinted = is_dead_end(self.game.view()), False
        self._save()
        self.moved()

    def _update_clock(self) -> None:
        if self._clock_read is not None and not self.ended:
            before, self._clock_read = self._clock_read, time.monotonic()
            self.session.run_clock(self._clock_read - before)

    def _save(self) -> None:
        self.profile.save_progress(self.session)
        self.context.wait()
