"""A solver's line of play, as a list for a person to follow."""

import threading
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple

from pyramid_env.game import Game, rank_of
from pyramid_env.game.cards import RANKS
from pyramid_env.render.text import count_text, goal_text, move_labels, symbol_text
from pyramid_env.solver import solve
from pyramid_env.solver.blame import SOLVER_LIMITS
from pyramid_env.support.errors import InputError

UNDECIDED = f"the solver could not decide this in {SOLVER_LIMITS.seconds} seconds."


class LineMove(NamedTuple):
    action: int
    name: str
    row: int


class Line(NamedTuple):
    title: str
    text: str
    rows: list[str]  # draws that follow each other share one
    moves: dict[bytes, LineMove | None]  # by the key of each position on the way. The last has none

    @classmethod
    def of(cls, title: str, text: str, start: Game, actions: Sequence[int], suitless: Collection[int]) -> "Line":
        game, named, line = Game.at(start.state), [], cls(title, text, [], {})
        for action in actions:
            named.append((game.key, action, symbol_text(move_labels(game, suitless)[action])))
            game.play(action)
        for _, group in groupby(named, lambda move: move[2] == "Draw" or move):
            run = list(group)
            for count, (key, action, name) in enumerate(run, 1):
                line.moves[key] = LineMove(action, f"{name} {count} of {len(run)}" if run[1:] else name, len(line.rows))
            line.rows.append(f"{name} {len(run)} cards" if run[1:] else name)
        line.moves[game.key] = None
        return line

    def __str__(self) -> str:
        return "\n".join(f"{number}. {row}" for number, row in enumerate(self.rows, 1))


class Goal(NamedTuple):
    """A win, or one of Microsoft's challenges. The fields are arguments of `solve`."""

    objective: str = "shortest"
    rank: str | None = None
    target: int | None = None

    def after(self, removed: Sequence[int]) -> "Goal":
        """What is left of it once these cards are gone."""
        done = sum(RANKS[rank_of(card) - 1].replace("T", "10") == self.rank for card in removed)
        return self._replace(target=self.target and max(self.target - done, 0))

    def line(self, game: Game, suitless: Collection[int], cancel: threading.Event) -> Line:
        """Where no win is left, the one that removes the most pyramid cards."""
        objective, rank, target = self
        found = solve(game, objective, SOLVER_LIMITS, cancel, scoring="microsoft", rank=rank, target=target)
        if objective == "shortest" and found.winnable is False:
            found = solve(game, "clear", SOLVER_LIMITS, cancel)
        if found.winnable is None:
            raise InputError(UNDECIDED)
        moves = count_text(len(found.actions), "move")
        if found.achieved is not None:
            got = f"{count_text(found.achieved, 'card')} of rank {rank}" if rank else f"{found.achieved:,} points"
            reached = target is not None and found.achieved >= target
            title = "Target" if reached else "Out of reach" if target else "Most cards" if rank else "Best score"
            text = f"{got} in {moves}. No line {'reaches the target sooner' if reached else 'gets more'}."
        elif found.winnable:
            title, text = "Winning line", f"It clears {goal_text(game.rules)} in {moves}, and none is shorter."
        else:
            title, text = "No win is left", f"At most {count_text(found.cleared, 'more pyramid card')} can go."
        return Line.of(title, text, game, found.actions, suitless)
