"""How to play: a few lines under the board, on a first visit and whenever asked for, and a panel with the rest."""

from pygame import Rect

from pyramid_env.game import Rules
from pyramid_env.game.scoring import BONUS, BONUS_MIN_SECONDS, PENALTY, PENALTY_SECONDS, SCORINGS
from pyramid_env.play.record.session import Session
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.widgets import Button, Buttons, Panel, Placed, Row, Text, play_area
from pyramid_env.render import gfx
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.layout import unit_of
from pyramid_env.render.scene import darken
from pyramid_env.render.text import goal_text

WARNING = "Clicking the face-up stock card first draws it. To pair it, click its partner first, or drag."
_REDEALS = (
    "There is no redeal: you go through the stock only once.",
    "You may redeal once: the waste becomes the stock, in the same order.",
    "You may redeal twice: the waste becomes the stock, in the same order.",
)
_TIPS = (
    "Remove a King at once. Of two cards of one rank, take the one that frees more.",
    "Before you take a pair, look up the pyramid: a card that buries its other partners may need one of the two.",
    "You need not take every pair that you see, and some deals cannot be won at all.",
)
_LINE, _MARGIN = 18, 12


def basics(rules: Rules) -> list[str]:
    piles = "top cards of the waste and of the stock" if rules.face_up else "top card of the waste"
    return [
        f"To win, clear {goal_text(rules)}: click two uncovered cards that add up to 13.",
        "An Ace is 1, a Jack 11 and a Queen 12. A King is removed alone.",
        *(["A card also pairs with one that it covers, if no other card covers that one."] if rules.overlap else []),
        f"You can use the {piles} too. H gives a hint.",
        f"No pair? Draw. {_REDEALS[rules.redeals]}",
        *([WARNING] if rules.face_up else []),
    ]


def scoring_text(name: str) -> str:
    scoring = SCORINGS[name]
    text = f"A pair earns {scoring.pair} points, and a King {scoring.king}."
    if any(scoring.rows):
        text += f" A cleared row adds, from the base up: {', '.join(map(str, reversed(scoring.rows)))}."
    if not scoring.timed:
        return f"{text} Time and draws cost nothing."
    bonus = f"{BONUS:,} divided by your seconds, which count as at least {BONUS_MIN_SECONDS}"
    return f"{text} Every {PENALTY_SECONDS} seconds cost {PENALTY}. A win adds {bonus}."


class HowToPlay:
    """It stays until it is dismissed or the window is closed, and the game can be played meanwhile."""

    def __init__(self, context: WindowContext) -> None:
        self._context = context
        self._wanted, self.shown = not context.options.introduced, False

    def offer(self, playing: Session | None, waiting: bool) -> None:
        """It is shown where a person plays, and to one who waits for the first screen, which does not use it up."""
        options = self._context.options
        self._rules, self._scoring = (
            (playing.game.rules, playing.scoring) if playing else (options.rules, options.scoring)
        )
        self.shown = self._context.piles_labelled = self._wanted and bool(playing or waiting)
        self.lines = basics(self._rules) if self.shown else []
        if self.shown and playing and not options.introduced:
            self._context.profile.change_options(introduced=True)

    @property
    def rect(self) -> Rect:
        area = play_area(self._context.size)
        height = round((len(self.lines) * _LINE + _MARGIN) * unit_of(self._context.size)) if self.shown else 0
        return Rect(0, area.bottom - height, area.w, height)

    @property
    def tool(self) -> Button:
        return Button("How to play", self._toggle, "i", "help", chosen=self.shown)

    @property
    def buttons(self) -> Placed:
        unit = unit_of(self._context.size)
        upper = Rect(self.rect.centerx + 245 * unit, self.rect.centery - 35 * unit, 130 * unit, 32 * unit)
        more = Button("Scoring and tips", lambda: self._context.open_panel(self._more))
        return (
            [(more, upper), (Button("Got it", self._toggle, primary=True), upper.move(0, 38 * unit))]
            if self.shown
            else []
        )

    def paint(self, surface: DrawTarget) -> None:
        rect, unit = self.rect, unit_of(surface.size)
        if not self.shown:
            return
        darken(surface, rect)
        for index, line in enumerate(self.lines):
            words = gfx.text_image(line, 13 * unit, gfx.GOLD if line == WARNING else gfx.WHITE)
            gfx.blit_at(surface, words, topleft=(rect.centerx - 375 * unit, rect.y + (7 + index * _LINE) * unit))

    def _more(self) -> Panel:
        topics = {
            "Redeals": [_REDEALS[self._rules.redeals]],
            f"{self._scoring.capitalize()} score": [scoring_text(self._scoring)],
            "Tips": _TIPS,
        }
        rows: list[Row] = []
        for title, sentences in topics.items():
            rows += [Text(title, gfx.GOLD), *(Text(sentence, size=13) for sentence in sentences)]
        return Panel("How to play", [*rows, Buttons([Button("Done", self._context.close_panel, primary=True)])], 640)

    def _toggle(self) -> None:
        self._wanted = not self._wanted
