"""How to play: a few lines beside the board, on a first visit and whenever asked for, and a panel with the rest."""

from collections.abc import Callable
from functools import partial

from pyramid_env.game import Rules
from pyramid_env.game.scoring import BONUS, BONUS_MIN_SECONDS, PENALTY, PENALTY_SECONDS, SCORINGS
from pyramid_env.play.record.session import Session
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.widgets import Button, Buttons, Panel, Text
from pyramid_env.render import gfx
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


def basics_panel(context: WindowContext, playing: Session | None, dismiss: Callable[[], None]) -> Panel:
    """To show it to one who waits for the first screen, and is not `playing`, does not use up the first visit."""
    options = context.options
    rules, scoring = (playing.game.rules, playing.scoring) if playing else (options.rules, options.scoring)
    if playing and not options.introduced:
        context.profile.change_options(introduced=True)
    lines = [Text(line, gfx.GOLD if line == WARNING else gfx.WHITE, 12) for line in basics(rules)]
    more = Button("Scoring and tips", partial(context.open_panel, partial(_scoring_and_tips, scoring)))
    buttons = Buttons([more, Button("Got it", dismiss, primary=True)], height=30)
    return Panel("How to play", [*lines, buttons], kind="side")


def _scoring_and_tips(scoring: str) -> Panel:
    rows = [Text(f"{scoring.capitalize()} score", gfx.GOLD), Text(scoring_text(scoring)), Text("Tips", gfx.GOLD)]
    return Panel("Scoring and tips", [*rows, *map(Text, _TIPS), Buttons([Button("Done", primary=True)])], 640)
