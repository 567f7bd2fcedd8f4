"""One position of a line, on a board and explained beside it."""

from pygame import Rect

from pyramid_env.game import DRAW, card_name
from pyramid_env.game.board import ROW
from pyramid_env.play.line import Line
from pyramid_env.play.narration import tone_of, verdict_at
from pyramid_env.play.player import Opinion
from pyramid_env.play.ui.sidebar import COLOURS, MOVES_LISTED, Choice, Explanation, Sidebar
from pyramid_env.render import ink
from pyramid_env.render.board import Board, Marks
from pyramid_env.render.canvas import Canvas
from pyramid_env.render.motion import action_slots
from pyramid_env.render.scene import Status
from pyramid_env.render.tables import Theme
from pyramid_env.render.text import deal_text, figures, percent, symbol_text

_FEAR = 0.05  # by which a card's chance must fall short of that of the cards over it


def most_feared(chances: dict[int, float]) -> int | None:
    """Of the cards at these places, the one that is likeliest to be uncovered and then to stay."""

    def drop(place: int) -> float:
        covering = (place + ROW[place] + 1, place + ROW[place] + 2)
        return min(chances.get(other, 1) for other in covering) - chances[place]

    return max((place for place in chances if drop(place) >= _FEAR), key=drop, default=None)


class Lesson:
    """`game` is the line after `at` moves. Call `arrange` after any change, and before painting."""

    def __init__(self, line: Line, at: int = 0) -> None:
        self.line, self.game = line, line.game.copy(at)
        self.board = Board(Rect(0, 0, 800, 500), spread=True)
        self.board.show(self.game)

    @property
    def at(self) -> int:
        return len(self.game.actions)

    @property
    def at_end(self) -> bool:
        return self.line.complete and self.at == len(self.line)

    def go_to(self, moves: int, now: float, seconds: float) -> None:
        self.line.bring(self.game, min(max(moves, 0), len(self.line)))
        self.board.show(self.game, now, seconds)

    def status(self, scoring: str, more: str = "") -> Status:
        moves, _, score = figures(self.game, scoring, None)
        unfair = self.line.plays and not all(opinion.fair for opinion in self.line.opinions[:1])
        name = self.line.name + " (sees every card)" * unfair
        return Status(name, f"{deal_text(self.game)} · {self.game.rules}{more}", [moves, score])

    def arrange(self, area: Rect, window: tuple[int, int], overlay: bool = True) -> None:
        """With `overlay`, the cards show their chances of being removed, where the agent gives any."""
        self.sidebar = Sidebar(area, window)
        self.board.place(Rect(area.x, area.y, self.sidebar.rect.x - area.x, area.h))
        opinion, lit, pyramid = self.line.opinion(self.at), self._lit(), self.game.pyramid
        known = () if opinion is None or opinion.card_chances is None else opinion.card_chances.tolist()
        chances = {place: chance for place, chance in enumerate(known) if pyramid[place] is not None}
        glows = {slot: colour for action, (_, colour) in lit.items() for slot in action_slots(self.game, action)}
        if overlay and chances:
            self.marks = Marks(glows=glows, chances=chances, feared=most_feared(chances))
        else:
            self.marks = Marks(glows=glows, labels=self._labels(opinion) if opinion else {})
        self._draw = (self.game.move_name(DRAW).capitalize(), lit[DRAW][1]) if DRAW in lit else None
        self.explanation = self._explain(opinion, self._choices(opinion, lit), chances)

    def paint_sidebar(self, surface: Canvas, theme: Theme) -> None:
        self.sidebar.paint(surface, self.explanation, theme)

    def paint_board(self, surface: Canvas, now: float, theme: Theme) -> None:
        marks = self.marks
        if self.board.moving(now):
            marks = Marks(chances=marks.chances, feared=marks.feared)
        elif self._draw:
            (word, colour), layout = self._draw, self.board.layout
            ink.put(
                surface, ink.pill(word, max(layout.card[0] * 0.15, 10), ink.DARK, colour), center=layout.draw.center
            )
        self.board.paint(surface, now, theme, marks)

    def _explain(self, opinion: Opinion | None, choices: list[Choice], chances: dict[int, float]) -> Explanation:
        line, view, fear = self.line, self.game.view(opinion.fair if opinion else True), ""
        if (place := most_feared(chances)) is not None and (card := view.pyramid[place]) is not None:
            fear = f"Most feared: {symbol_text(card_name(card))}, {percent(chances[place])} to be removed"
        estimates = [each.estimate for each in line.opinions]
        if line.game.over and len(estimates) == len(line) and any(estimates):
            estimates.append(float(line.game.won))
        return Explanation(
            verdict=verdict_at(line, self.at),
            by=line.opinions[0].by if line.opinions else "",
            choices=choices,
            fear=fear,
            waste=view.waste,
            stock=view.stock,
            unseen=view.unseen,
            estimates=estimates,
            tones=[tone_of(line, move) for move in range(len(line))],
            at=self.at,
        )

    def _lit(self) -> dict[int, tuple[str, str]]:
        """The move that comes next and, at the blunder, one that wins: a word and a colour for each."""
        line, at = self.line, self.at
        if at == len(line):
            return {}
        if at == line.blunder and line.blame:
            wins = dict.fromkeys(line.blame.win[:1], ("would have won", ink.GREEN))
            return wins | {line.game.actions[at]: ("played, and lost", COLOURS[tone_of(line, at)])}
        return {line.game.actions[at]: ("played", ink.GOLD)}

    def _choices(self, opinion: Opinion | None, lit: dict[int, tuple[str, str]]) -> list[Choice]:
        """The likeliest moves, and those that are lit."""
        shares = {
            action: float(opinion.probabilities[action]) if opinion else None for action in self.game.legal_actions
        }
        ranked = sorted(shares, key=lambda action: -(shares[action] or 0))
        listed = sorted(ranked, key=lambda action: action not in lit)[:MOVES_LISTED]
        return [
            Choice(symbol_text(self.game.move_name(action)), shares[action], *lit.get(action, ("", None)))
            for action in ranked
            if action in listed
        ]

    def _labels(self, opinion: Opinion) -> dict[int, str]:
        """For the card in each slot, the probability of the moves that remove it."""
        shares: dict[int, float] = {}
        for action in self.game.legal_actions:
            for slot in action_slots(self.game, action) if action != DRAW else ():
                shares[slot] = shares.get(slot, 0) + opinion.probabilities[action]
        return {slot: percent(share) for slot, share in shares.items()}
