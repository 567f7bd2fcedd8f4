"""`play --text`."""

from functools import partial

from pyramid_env.play.text.human import GamePrompt
from pyramid_env.play.text.prompt import Command, Question
from pyramid_env.render.text import ending_text, left_text


class SoloPrompt(GamePrompt):
    mode = "solo"

    def show(self) -> Question:
        self.console.say("", self.heading(), "", *self.console.board(self.game), self.status_line(), "")
        if not self.ended:
            return self.ask()
        if self.game.won:
            won = f"{ending_text(self.game)}! You win, with {self.session.score:,} points."
            self.console.say(won, *self.earned_lines(), "")
            return self.ask("Type new, retry, record or quit: ")
        lost = f"{ending_text(self.game)}. The game is lost, with {left_text(self.game)}."
        self.console.say(lost, *self.earned_lines())
        if (losing_move := self.explain_loss()) is None:
            return self.ask("Type new, retry, undo, record or quit: ")
        back = Command(("back", "b"), "go back to before the losing move", partial(self.go_back, losing_move))
        return self.ask(f"Type back (to before move {losing_move + 1}), undo, retry, new or quit: ", back)
