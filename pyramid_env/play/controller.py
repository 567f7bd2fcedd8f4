"""A person's game, alone or in a match. The window's board and the text prompt are its two faces."""

from copy import copy
from functools import partial

from pyramid_env.game import Game
from pyramid_env.game.board import ROWS
from pyramid_env.play.agents import AgentRunner, Opponent
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.analysis.dead_end import is_dead_end
from pyramid_env.play.context import Context
from pyramid_env.play.match import Match
from pyramid_env.play.playlist import board_notice, on_board
from pyramid_env.play.record.saved import MAX_SECONDS, Mode, Result, SavedGame, Scoring
from pyramid_env.play.record.session import Session
from pyramid_env.play.record.stats import achievements
from pyramid_env.render.text import spelled


def review_of(session: Session, context: Context) -> AnalysedGame:
    """It shows no timed score, since the time of each move is not kept."""
    scoring = "standard" if session.scoring == "timed" else session.scoring
    return AnalysedGame(session.game, "Your game", context.registry.adviser, scoring=scoring)


class Controller:
    """Each move makes a new `game`, so another thread may keep the old one, and Ctrl-C cannot save half a move."""

    mode: Mode
    match: Match  # in versus, once a game has begun

    def __init__(self, context: Context) -> None:
        self.context, self.profile = context, context.profile
        self.opponent = context.registry.get_or_default(context.options.opponent)  # of the next match
        self.session = Session(Game(0), self.mode, self.next_scoring)  # until the first deal, which may take a search
        self.dealing = True
        self.ended = False  # no card can be removed any more
        self.done = False  # the player has left the rest to an opponent
        self.undone: list[int] = []  # the next to redo comes last
        self._clock_started = False  # by a move or an undo since the game was dealt or resumed
        self._hinted = False  # in this position
        self._search: object = None  # the one for a winnable deal whose result is wanted

    def began(self) -> None:
        """Called for each new game, before `changed`."""

    def changed(self, just_ended: bool) -> None:
        """Called after every change of position."""

    @property
    def game(self) -> Game:
        return self.session.game

    @property
    def leaving_loses(self) -> bool:
        return self.session.under_way and not self.session.practice

    @property
    def next_scoring(self) -> Scoring:
        return self.context.options.scoring if self.mode == "solo" else "standard"

    # From one game to the next.

    def open(self, game: Game | None = None, opponent: Opponent | None = None) -> None:
        """On this game; or else on an unfinished one that fits the rules and the opponent asked for; or on a new one.

        A match resumes only against its own opponent.
        """
        context, known, missing = self.context, self.context.registry.opponents, []

        def fits(saved: SavedGame) -> bool:
            if saved.opponent not in ("", *known):
                missing.append(saved.opponent)
            same_rules = not context.rules_asked or saved.rules == context.options.rules
            return same_rules and saved.opponent in ("", *([opponent.name] if opponent else known))

        saved = None if game else self.profile.resume(self.mode, fits)
        self.opponent = known.get(saved.opponent if saved else "", opponent or self.opponent)
        if saved:
            self.resume(saved)
        else:
            self.start(game)
        if missing:
            waiting = "You have another unfinished match. To resume it, name its opponent to"
            context.say(f"{waiting} pyramid versus: {missing[0]}", 10)

    def resume(self, session: Session) -> None:
        self.abandon()
        self.begin(session)
        what = "unfinished game" if self.mode == "solo" else f"match against {session.opponent}"
        self.context.say(f"Resumed your {what}")

    def start(self, game: Game | None = None) -> None:
        """Give up the game in progress for this one, or else for a random deal."""
        options = self.context.options
        self.abandon()
        random_game = partial(self.context.random_game, options.rules, self._rows)
        if game or not options.winnable_only:
            self._deal(game or random_game())
            return

        def found(game: Game) -> None:
            if self._search is random_game and self.dealing:
                self._deal(game)

        def failed(cause: str) -> None:
            found(random_game())
            self.context.say(f"This deal may not be winnable: {cause}", 10)

        self._search, self.dealing = random_game, True
        self.context.jobs.run("solver", partial(random_game, winnable_only=True), found, failed)

    def begin(self, session: Session) -> None:
        self.session, self.undone = session, []
        self.dealing = self.ended = self.done = self._clock_started = False
        self.adviser = AgentRunner(self.context.registry.adviser, fair=True)
        if self.mode == "versus":
            session.opponent, self.match = self.opponent.name, Match(session, self.opponent)
        self.began()
        self._refresh()
        if notice := board_notice(self.game.deal, self.opponent.name, self._rows):
            self.context.say(notice, 10)

    def abandon(self) -> None:
        """A game that is left for another is lost."""
        if self.session.under_way:
            self.finish("lost")

    # Within a game.

    def play(self, action: int) -> None:
        game = copy(self.game)
        game.play(action)
        self.undone = self.undone[:-1] if self.undone[-1:] == [action] else []
        self._go_to(game)

    def go_back(self, moves: int) -> None:
        """Undo until this many moves are left."""
        self.undone += reversed(self.game.actions[moves:])
        self.session.result, self.session.demonstrated = None, False
        self._go_to(self.game.copy(moves))

    def run_clock(self, seconds: float) -> None:
        if self._clock_started and self.session.under_way and not (self.ended or self.done):
            self.session.seconds = min(self.session.seconds + seconds, MAX_SECONDS)

    def give_hint(self, action: int) -> str:
        """The adviser's own move, be it a draw, in words. It counts once in a position, however often it is given."""
        self.session.hints += not self._hinted
        self._hinted = True
        self.save()
        return f"Hint: {spelled(self.game, self.game.move_name(action))}"

    def note_solved(self) -> None:
        """The player has been told what the solver knows of this deal."""
        self.profile.note_solved(self.game.deal)
        self.save()

    def save(self) -> None:
        if self.session.result is None:
            self.profile.save(self.session)

    def end(self) -> None:
        """Leave the rest of the match to the opponent."""
        self.done = self.session.started = True
        self.match.ask_solver(self.context.jobs)
        self.changed(False)

    def finish(self, result: Result) -> None:
        """Enter the game in the record."""
        self.earned, self.session.result = achievements(self.session, self.profile.record), result
        self.profile.save(self.session)

    @property
    def _rows(self) -> int:
        return self.opponent.rows if self.mode == "versus" else ROWS

    def _deal(self, game: Game) -> None:
        game = Game(on_board(game.deal, self._rows), game.rules)
        self.begin(Session(game, self.mode, self.next_scoring, practice="joined" if game.deal.in_progress else None))

    def _go_to(self, game: Game) -> None:
        self.session.game, self.session.started, self._clock_started = game, True, True
        self._refresh()

    def _refresh(self) -> None:
        ended_before, self.ended, self._hinted = self.ended, is_dead_end(self.game.view()), False
        self.save()
        if self.mode == "solo" and self.ended:
            self.finish("won" if self.session.cleared else "lost")
        if self.mode == "versus" and self.game.won:
            self.end()
        else:
            self.changed(self.ended and not ended_before)
