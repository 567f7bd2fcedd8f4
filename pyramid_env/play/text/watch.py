"""`watch` at a terminal: a game a move at a time, with its board."""

import sys

from pyramid_env.game import Game
from pyramid_env.play.analysis.narration import verdict_at
from pyramid_env.play.playlist import Playlist
from pyramid_env.play.text.context import TextContext
from pyramid_env.play.text.prompt import Command, Question, run_prompt
from pyramid_env.render.text import deal_text, ending_text, pass_text, percent, symbol_text
from pyramid_env.support.errors import InputError

_LIKELIEST = 4
_HELP = (
    "Press Enter for the next move, or type the number of a move to go to it. The cards in [brackets] are uncovered."
)


class WatchPrompt:
    def __init__(self, context: TextContext, playlist: Playlist) -> None:
        """The `playlist` stands at its first game."""
        self._context, self._playlist = context, playlist
        self._begin()

    def run(self) -> None:
        self._context.console.say("Press Enter for each move. Or type back, end, why, next, help or quit.")
        run_prompt(self._context.console, self._show)

    def _begin(self) -> None:
        """From now on the player knows what the solver knows of the deal."""
        self._analysed, self._at = self._playlist.current(), 0
        self._context.profile.note_solved(self._analysed.game.deal)
        self._context.wait()
        if self._playlist.skipped:
            self._context.console.say(f"{self._playlist.skipped}.")

    def _show(self) -> Question:
        analysed, console = self._analysed, self._context.console
        analysed.wait_for(self._context.jobs, self._at + 1)
        self._at = at = min(self._at, len(analysed))
        game, verdict = analysed.game.copy(at), verdict_at(analysed, at)
        console.say(
            "",
            f"{analysed.name}: {deal_text(game)}, {game.rules}",
            "",
            *console.board(game),
            f"{pass_text(game)}   Moves {game.move_count}   Standard score {game.score()}",
            "",
            *self._next_move(game),
            f"{verdict.title}. {verdict.text}",
            "",
        )
        commands = [
            Command(("back", "b"), "go back a move", lambda: self._go_to(max(at - 1, 0))),
            Command(("end", "e"), "go to the end of the game", lambda: self._go_to(sys.maxsize)),
            Command(("why", "w"), "go to the move that loses the game", self._find_loss),
            Command(("next", "n"), "watch the next game", self._next_game),
        ]
        if at < len(analysed):
            return Question("Press Enter to play it: ", self._step, commands, [_HELP])
        lost = "" if analysed.blunder is None else "why, "
        return Question(f"Type {lost}back, next or quit: ", self._step, commands, [_HELP])

    def _next_move(self, game: Game) -> list[str]:
        analysed, at = self._analysed, self._at
        if at == len(analysed):
            return [] if game.won else [f"{ending_text(game)}." if game.over else "The recorded game stops here."]
        lines = [f"Move {at + 1}: {analysed.move_names[at]}"]
        if advice := analysed.advice_at(at):
            ranked = sorted(game.legal_actions, key=lambda action: -advice.probabilities[action])[:_LIKELIEST]
            shares = (f"{symbol_text(game.move_name(each))} {percent(advice.probabilities[each])}" for each in ranked)
            lines.append(f"Move probabilities of {advice.by}: {', '.join(shares)}")
            if advice.estimate is not None:
                whose = "Its exact chance to win" if advice.exact else "Its own estimate of its chance to win"
                lines.append(f"{whose}: {percent(advice.estimate)}")
        return lines

    def _go_to(self, moves: int) -> None:
        self._at = moves

    def _step(self, typed: str) -> None:
        if typed.isdecimal():
            self._go_to(max(int(typed) - 1, 0))
        elif typed:
            raise InputError(f"{typed!r} is not a command. Press Enter for the next move, or type help.")
        elif self._at < len(self._analysed):
            self._go_to(self._at + 1)
        else:
            raise InputError("This game is over. Type next for another.")

    def _find_loss(self) -> None:
        analysed = self._analysed
        analysed.wait_for(self._context.jobs, sys.maxsize)
        if analysed.blunder is not None:
            self._go_to(analysed.blunder)
        elif analysed.winnable[0] is False:
            raise InputError("No move loses this game: it cannot be won from the start.")
        else:
            raise InputError("The solver finds no move that loses this game.")

    def _next_game(self) -> None:
        if not self._playlist.forward():
            raise InputError("That was the last game.")
        self._begin()
