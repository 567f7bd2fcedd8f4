"""One position of a line, on a board and explained beside it."""

from collections.abc import Sequence
from dataclasses import replace

from pygame import Rect
from pygame.typing import Point

from pyramid_env.game import DRAW
from pyramid_env.play.line import Line
from pyramid_env.play.narration import tone_of, verdict_at
from pyramid_env.play.player import Opinion
from pyramid_env.play.screens.badges import card_badges, move_badges
from pyramid_env.play.ui.explanation import COLOURS, PENDING, UNKNOWN, Chance, Choice, Explanation
from pyramid_env.play.ui.sidebar import Sidebar
from pyramid_env.render import ink
from pyramid_env.render.board import Board, Marks
from pyramid_env.render.canvas import Canvas
from pyramid_env.render.motion import action_slots
from pyramid_env.render.scene import Status
from pyramid_env.render.tables import Theme
from pyramid_env.render.text import deal_text, figures, percent, symbol_text

_OUTCOMES = {True: "wins", False: "loses", None: UNKNOWN}


class Lesson:
    """`game` is the line after `at` moves. Call `arrange` after any change, and before painting."""

    def __init__(self, line: Line, at: int = 0) -> None:
        self.line, self.game = line, line.game.copy(at)
        self.board, self.sidebar = Board(Rect(0, 0, 800, 500), spread=True), Sidebar()
        self.pointed: int | None = None  # a legal move that the player is looking at
        self._show(0, 0)

    @property
    def at(self) -> int:
        return len(self.game.actions)

    @property
    def at_end(self) -> bool:
        return self.line.complete and self.at == len(self.line)

    def go_to(self, moves: int, now: float, seconds: float) -> None:
        """Going back to where a variation began leaves it."""
        if self.line.fork is not None and moves <= self.line.fork:
            self.line.bring(self.game, self.line.fork)
            self._turn_to(self.line.main)
        self.line.bring(self.game, min(max(moves, 0), len(self.line)))
        self._show(now, seconds)

    def explore(self, actions: Sequence[int], name: str) -> None:
        """Turn to a variation that goes on from here with these moves."""
        self._turn_to(self.line.variation(self.at, actions, name))

    def status(self, scoring: str, more: str = "") -> Status:
        """`scoring` is for a line that has none of its own."""
        moves, _, score = figures(self.game, self.line.scoring or scoring, None)
        unfair = self.line.plays and not all(opinion.fair for opinion in self.line.opinions[:1])
        name = f"{self.line.name} (sees every card)" if unfair else self.line.name
        return Status(name, f"{deal_text(self.game)} · {self.game.rules}{more}", [moves, score])

    def arrange(self, area: Rect, window: tuple[int, int], overlay: bool = True) -> None:
        """With `overlay`, the cards show their chances of being removed, where the agent gives any."""
        opinion, lit = self.line.opinion(self.at), self._lit()
        self.explanation = self._explain(opinion, lit)
        self.sidebar.place(area, window, self.explanation)
        self.board.place(Rect(area.x, area.y, self.sidebar.rect.x - area.x, area.h))
        marks, self.legend = self._badges(opinion, overlay)
        if self.pointed is not None:
            lit = {self.pointed: ink.HINT}
        self.marks = replace(marks, glows={slot: lit[action] for action in lit for slot in self._slots[action]})
        self._draw = lit.get(DRAW)

    def paint_board(
        self, surface: Canvas, now: float, theme: Theme, lifted: int | None = None, dragged_to: Point | None = None
    ) -> None:
        marks = replace(self.marks, lifted=lifted, dragged_to=dragged_to)
        if self.board.moving(now) or lifted is not None:
            marks = replace(marks, glows={}, labels={})
        elif self._draw:
            pill = ink.pill(self._names[DRAW], max(self.board.layout.card[0] * 0.15, 10), ink.DARK, self._draw)
            ink.put(surface, pill, center=self.board.layout.draw.center)
        self.board.paint(surface, now, theme, marks)

    def _turn_to(self, line: Line) -> None:
        self.line.leave()
        self.line = line

    def _show(self, now: float, seconds: float) -> None:
        game = self.game
        self.board.show(game, now, seconds)
        self._names = {action: symbol_text(game.move_name(action)) for action in game.legal_actions}
        self._slots = {action: action_slots(game, action) for action in self._names}

    def _badges(self, opinion: Opinion | None, overlay: bool) -> tuple[Marks, str]:
        if opinion is None:
            return Marks(), ""
        if not overlay or opinion.card_chances is None:
            return move_badges(self._slots, opinion)
        if (chance := self._chance(self.at)) and chance.exact:
            return Marks(), "The chance of winning is exact here, so the cards show no estimates"
        return card_badges(self.game, opinion)

    def _explain(self, opinion: Opinion | None, lit: dict[int, str]) -> Explanation:
        line, fair = self.line, all(each.fair for each in self.line.opinions[:1])
        view = self.game.view(fair)
        return Explanation(
            verdict=verdict_at(line, self.at),
            by=line.opinions[0].by if line.opinions else "",
            choices=self._choices(opinion, lit),
            waste=view.waste,
            stock=view.stock,
            unseen=view.unseen,
            estimates=[self._chance(at) for at in range(len(line) + 1)],
            moves=line.move_names,
            tones=[tone_of(line, move) for move in range(len(line))],
            at=self.at,
            fork=line.fork,
            pointed=self.pointed,
            fair=fair,
        )

    def _chance(self, at: int) -> Chance | None:
        """An agent that plays is shown with its own estimate. One that only comments gives way to the exact chance."""
        line, opinion, analysis = self.line, self.line.opinion(at), self.line.analyses.get(at)
        if at == len(line) and line.game.over:
            return Chance(float(line.game.won), True)
        if analysis and analysis.chances and not line.main.plays:
            return Chance(max(analysis.chances.values()), True)
        return Chance(opinion.estimate, opinion.exact) if opinion and opinion.estimate is not None else None

    def _lit(self) -> dict[int, str]:
        """The colour of the move that comes next and, at the blunder, of each one that wins."""
        line, at = self.line, self.at
        if at == len(line):
            return {}
        if at == line.blunder and line.blame:
            wins = dict.fromkeys([*line.analyses[at].lines, *line.blame.win[:1]], ink.GREEN)
            return wins | {line.game.actions[at]: COLOURS[tone_of(line, at)]}
        return {line.game.actions[at]: ink.GOLD}

    def _choices(self, opinion: Opinion | None, lit: dict[int, str]) -> list[Choice]:
        """The agent's favourite first."""
        analysis, following = self.line.analyses.get(self.at), self.line.game.actions[self.at : self.at + 1]

        def choice(action: int) -> Choice:
            outcome = chance = PENDING
            if analysis:
                outcome = _OUTCOMES[analysis.wins[action]]
                chance = percent(analysis.chances[action]) if analysis.chances else UNKNOWN
            probability = float(opinion.probabilities[action]) if opinion else None
            name = self._names[action]
            return Choice(action, name, probability, outcome, chance, lit.get(action), action in following)

        return sorted(map(choice, self._names), key=lambda each: -(each.probability or 0))
