"""`versus --text`."""

from pyramid_env.errors import InputError
from pyramid_env.game import Game, Rules, card_name
from pyramid_env.play.outcome import SOLVER_NOTE, agent_game, ceiling, result_of, result_table, result_title
from pyramid_env.play.player import Opponent
from pyramid_env.play.record.session import Session
from pyramid_env.play.text.human import HumanGame
from pyramid_env.play.text.prompt import Command, Stay, Turn, confirmed
from pyramid_env.render.text import FACE_DOWN, ending_text, pass_text, symbol_text


class VersusGame(HumanGame):
    """The agent makes a move for each of the person's, and the rest once they are done."""

    mode = "versus"

    def open(self, game: Game | None, rules: Rules | None, opponent: Opponent | None) -> None:
        """As a solo game opens."""
        roster = self.context.roster
        saved, notice = (None, "") if game else self.context.resume_match(rules, opponent)
        self._opponent = opponent or roster.usual((saved and saved.opponent) or self.keeper.options.opponent)
        if notice:
            self.console.say(notice)
        self.run(saved or self.deal(game))

    def begin(self, session: Session) -> None:
        name = self._opponent.name
        session.opponent, self._done = name, False  # whether the person has left the rest to the agent
        self._rival = agent_game(session.game, self._opponent)
        self.console.say(
            "",
            f"{name} plays the same deal, one move for each of yours. A cleared pyramid wins, then the higher score. "
            "Type end to stop and let it finish.",
        )
        super().begin(session)

    def moved(self) -> None:
        self._done = self.game.won

    def play(self) -> None:
        super().play()
        if self.console.piped and self.ended and not self._done:  # a pipe has no more to say, and cannot play on
            self._end()
            self.show()

    def require_playable(self) -> None:
        self.require_undoable()
        super().require_playable()

    def require_undoable(self) -> None:
        if self._done:
            raise InputError("This match is over. Type new, retry, record or quit.")

    def move(self, typed: str) -> Stay:
        return self._end() if self.ended and not typed else super().move(typed)

    def show(self) -> Turn:
        if self._done:
            self._show_result()
            return self.turn("Type new, retry, record or quit: ")
        self._show_boards(self._rival_after(len(self.game.actions)))
        end = Command(("end", "e"), "end your game here, and let the opponent finish", self._end)
        if not self.ended:
            return self.turn(None, end)
        self.console.say(f"{ending_text(self.game)}.")
        return self.turn("Press Enter to finish the match, or type undo: ", end)

    def _end(self) -> Stay:
        self.require_undoable()
        if not self.ended and not confirmed(self.console, "You can still play. End your game here?"):
            return True
        self._done = self.session.started = True
        return None

    def _rival_after(self, moves: int | None) -> Game:
        """Its game after this many moves, or at its end."""
        line = self._rival
        while not line.complete and (moves is None or len(line) < moves):
            line.extend(self.context.jobs, len(line) + 1)
            self.context.wait()
        if line.error is not None:
            raise InputError(f"the opponent cannot play: {line.error}")
        return line.game.copy(moves)

    def _show_boards(self, theirs: Game) -> None:
        """The agent may have drawn further than the person: those cards lie face down."""
        hidden = self.game.unseen

        def side(name: str, game: Game) -> list[str]:
            lines = [name, "", *self.console.board(game, hidden), f"{pass_text(game)}   Score {game.score()}"]
            if game.over:
                return [*lines, ending_text(game)]
            if not game.actions:
                return lines
            last = " ".join(FACE_DOWN if word in map(card_name, hidden) else word for word in game.moves[-1].split())
            return [*lines, f"Last move: {symbol_text(last)}"]

        self.console.say("", self.heading(), "")
        self.console.beside(side("You", self.game), side(self._rival.name, theirs))
        self.console.say("")

    def _show_result(self) -> None:
        theirs = self._rival_after(None)
        earned = self.finish(result_of(self.game, theirs))
        self._show_boards(theirs)
        self.console.say(result_title(self.game, self._rival), *earned, "")
        header, *rows = result_table(self.session, self._rival, ceiling(self.game.copy(0), self.context.jobs.closing))
        self.console.table(header, rows)
        self.console.say(SOLVER_NOTE)
        if self.ended and not self.game.won:
            self.explain_loss()
        else:
            self.console.say("")
