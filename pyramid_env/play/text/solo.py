"""`play --text`."""

from functools import partial

from pyramid_env.game import Game, Rules
from pyramid_env.play.text.human import GamePrompt
from pyramid_env.play.text.prompt import Command, Question
from pyramid_env.render.text import cards_left, count_text, ending_text


class SoloPrompt(GamePrompt):
    mode = "solo"

    def open(self, game: Game | None, rules: Rules | None) -> None:
        """On this game; or else on an unfinished one, under these `rules` if any are given; or else on a new one."""
        saved = None if game else self.context.resume_solo(rules)
        self.run(saved or self.deal(game))

    def moved(self) -> None:
        self._earned = self.finish("won" if self.session.cleared else "lost") if self.ended else []

    def show(self) -> Question:
        self.console.say("", self.heading(), "", *self.console.board(self.game), self.status_line(), "")
        if not self.ended:
            return self.ask()
        if self.game.won:
            self.console.say(f"Pyramid cleared! You win, with {self.session.score:,} points.", *self._earned, "")
            return self.ask("Type new, retry, record or quit: ")
        left = count_text(cards_left(self.game), "card")
        self.console.say(f"{ending_text(self.game)}. The game is lost, with {left} left in the pyramid.", *self._earned)
        if (losing_move := self.explain_loss()) is None:
            return self.ask("Type new, retry, undo, record or quit: ")
        back = Command(("back", "b"), "go back to before the losing move", partial(self.go_back, losing_move))
        return self.ask(f"Type back (to before move {losing_move + 1}), undo, retry, new or quit: ", back)
