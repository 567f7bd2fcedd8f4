"""The record, and the end of a game, in words."""

from pyramid_env.game import Game
from pyramid_env.play.analysis.narration import verdict_kind, verdict_text
from pyramid_env.play.record.saved import Record
from pyramid_env.play.record.stats import HEADER, cells, has_award, stats_by_category
from pyramid_env.play.text.console import Console
from pyramid_env.render.text import spelled
from pyramid_env.solver.blame import SOLVER_LIMITS, before_loss, blame

AWARD = "the award Pyramid razed"


def show_record(record: Record, console: Console) -> None:
    """A table for each kind of scoring and each opponent."""
    tables: dict[str, list[tuple[str, ...]]] = {}
    for category, row in stats_by_category(record).items():
        tables.setdefault(category.title + (" scoring" if category.mode == "solo" else ""), []).append(
            cells(category, row)
        )
    for title, rows in tables.items():
        console.say("", title)
        console.table(HEADER, rows)
    if not tables:
        console.say("No games yet. Finish one and it will appear here.")
    console.say(*(["", f"You have {AWARD}."] if has_award(record) else []), "")


def show_loss(game: Game, console: Console) -> int | None:
    """The move that lost a game, with its board and the verdict on it. Returns its index, if there is one."""
    if (before := before_loss(game)) is None:
        console.say("", "It could not have been won: no moves clear it, even if you know every card.", "")
        return None
    moves = len(before.actions)
    found = blame(before, game.actions[moves], limits=SOLVER_LIMITS)
    console.say(
        "",
        f"It could be won until move {moves + 1} ({spelled(game, game.moves[moves])}), which you played here:",
        "",
        *console.board(before),
        "",
        f"{verdict_kind(found).capitalize()}. {verdict_text(found, here=True)}",
        "This used the solver, so further tries at this deal cannot set a best score or time.",
        "",
    )
    return moves
