"""A solver's line beside a board. It waits for each move, made by its button or on the cards."""

import re
from collections.abc import Callable
from functools import partial

from pyramid_env.game.cards import COPIES
from pyramid_env.play.analysis.lines import Goal, Line, LineMove
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.entry import Entry
from pyramid_env.play.window.ui.menus import copy_button, digit_keys
from pyramid_env.play.window.ui.widgets import Button, Buttons, Panel, Row, Steps, Text
from pyramid_env.render.cards import RANK_LABELS


def solution_panel(
    context: WindowContext, line: Line, move: LineMove | None, play: Callable[[int], None], other: Button
) -> Panel:
    """Before this `move` of the line, or at its end."""
    step = Button("No move is left to make", keys="space", enabled=False)
    if move:
        step = Button(f"Next: {move.name}", partial(play, move.action), "space", primary=True)
    buttons = Buttons([step], height=30), Buttons([copy_button(context, line, "list", ""), other], height=24)
    steps = Steps(line.rows, move.row if move else len(line.rows))
    return Panel(line.title, [Text(line.text, size=12), *buttons, steps], kind="side")


def choose_goal(context: WindowContext, aim: Callable[[Goal], None]) -> None:
    entry = Entry(prompt="A target, if any: points, or cards", limit=4, clean=lambda text: re.sub("[^0-9]", "", text))

    def panel() -> Panel:
        target = int(entry.text) if entry.text else None
        score = "The best score" if target is None else f"{target:,} points in the fewest moves"
        count = target if target and target <= COPIES else None
        cards = f"{count} of one rank in the fewest moves" if count else "the most cards of one rank"
        win = Button("Just win", partial(aim, Goal()))
        rows: list[Row] = [
            entry,
            digit_keys(entry),
            Buttons([win, Button(score, partial(aim, Goal("score", None, target)), primary=True)]),
            Text(f"Or remove {cards}:"),
            Buttons([Button(rank, partial(aim, Goal("rank", rank, count))) for rank in RANK_LABELS]),
        ]
        return Panel("Microsoft's challenges", rows, 600)

    context.open_panel(panel)
