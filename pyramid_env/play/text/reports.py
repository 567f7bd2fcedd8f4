"""The record, and the end of a game, in words."""

from pyramid_env.game import Game
from pyramid_env.play.analysis import find_loss, judge_loss
from pyramid_env.play.narration import fault, reasons
from pyramid_env.play.player import Factory, opinion_if_any
from pyramid_env.play.record.saved import Record
from pyramid_env.play.record.standings import HEADER, cells, razed, standings
from pyramid_env.play.text.console import Console
from pyramid_env.render.text import symbol_text

AWARD = "the award Pyramid razed"


def show_record(record: Record, console: Console) -> None:
    """A table for each kind of scoring and each opponent."""
    tables: dict[str, list[tuple[str, ...]]] = {}
    for heading, row in standings(record).items():
        solo, versus = f"Solo, {heading.scoring} scoring", f"Versus {heading.opponent or 'an unrecorded opponent'}"
        tables.setdefault(solo if heading.mode == "solo" else versus, []).append(cells(heading, row))
    for title, rows in tables.items():
        console.say("", title)
        console.table(HEADER, rows)
    if not tables:
        console.say("No games yet. Finish one and it will appear here.")
    console.say(*(["", f"You have {AWARD}."] if razed(record) else []), "")


def show_loss(game: Game, adviser: Factory, console: Console) -> int | None:
    """The move that lost a game, with its board and the verdict on it. Returns its index, if there is one."""
    if (loss := find_loss(game)) is None:
        console.say("", "It could not have been won: no line clears it, even with every card in sight.", "")
        return None
    before, moves = loss.before, len(loss.before.actions)
    found = judge_loss(loss, opinion_if_any(adviser, before))
    console.say(
        "",
        f"It could be won until move {moves + 1} ({symbol_text(game.moves[moves])}), which you played here:",
        "",
        *console.board(before),
        "",
        f"{fault(found).capitalize()}. {reasons(before, found, here=True)}",
        "The solver has now been used on this deal, so further tries at it set no best.",
        "",
    )
    return moves
