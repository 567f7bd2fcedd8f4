"""`versus --text`."""

from pyramid_env.game import Game, card_name
from pyramid_env.play.match import SOLVER_NOTE
from pyramid_env.play.text.human import GamePrompt
from pyramid_env.play.text.prompt import Command, Question, Unchanged, confirmed
from pyramid_env.render.text import FACE_DOWN, ending_text, pass_text, spelled
from pyramid_env.support.errors import InputError


class VersusPrompt(GamePrompt):
    """The agent makes a move for each of the person's, and the rest once they are done."""

    mode = "versus"

    def began(self) -> None:
        self.context.say(
            f"{self.opponent.name} plays the same deal, one move for each of yours. A win comes first, then the "
            "higher score. Type end to stop and let it finish"
        )

    def converse(self) -> None:
        super().converse()
        if self.console.piped and self.ended and not self.done:  # a pipe has no more to say, and cannot play on
            self._end()
            self.show()

    def require_playable(self) -> None:
        self.require_undoable()
        super().require_playable()

    def require_undoable(self) -> None:
        if self.done:
            raise InputError("This match is over. Type new, retry, record or quit.")

    def move(self, typed: str) -> Unchanged:
        return self._end() if self.ended and not typed else super().move(typed)

    def show(self) -> Question:
        if self.done:
            self._show_result()
            return self.ask("Type new, retry, record or quit: ")
        self._show_boards(self._agent_game_after(len(self.game.actions)))
        end = Command(("end", "e"), "end your game here, and let the opponent finish", self._end)
        if not self.ended:
            return self.ask(None, end)
        self.console.say(f"{ending_text(self.game)}.")
        return self.ask("Press Enter to finish the match, or type undo: ", end)

    def _end(self) -> Unchanged:
        self.require_undoable()
        if not self.ended and not confirmed(self.console, "You can still play. End your game here?"):
            return True
        self.end()
        return None

    def _agent_game_after(self, moves: int | None) -> Game:
        """Its game after this many moves, or at its end."""
        analysed = self.match.theirs
        while not analysed.complete and (moves is None or len(analysed) < moves):
            analysed.request_advice(self.context.jobs, len(analysed) + 1)
            self.context.wait()
        if analysed.error is not None:
            raise InputError(f"the opponent cannot play: {analysed.error}")
        return analysed.game.copy(moves)

    def _show_boards(self, theirs: Game) -> None:
        """The agent may have drawn further than the person: those cards lie face down."""
        hidden = self.game.unseen

        def side(name: str, game: Game) -> list[str]:
            lines = [name, "", *self.console.board(game, hidden), f"{pass_text(game)}   Standard score {game.score()}"]
            if game.over:
                return [*lines, ending_text(game)]
            if not game.actions:
                return lines
            last = " ".join(FACE_DOWN if word in map(card_name, hidden) else word for word in game.moves[-1].split())
            return [*lines, f"Last move: {spelled(game, last)}"]

        self.console.say("", self.heading(), "")
        self.console.beside(side("You", self.game), side(self.opponent.name, theirs))
        self.console.say("")

    def _show_result(self) -> None:
        theirs = self._agent_game_after(None)
        self.finish(self.match.result)
        self.context.wait()
        self._show_boards(theirs)
        self.console.say(self.match.title, *self.earned_lines(), "")
        header, *rows = self.match.table
        self.console.table(header, rows)
        self.console.say(SOLVER_NOTE)
        if self.ended and not self.game.won:
            self.explain_loss()
        else:
            self.console.say("")
