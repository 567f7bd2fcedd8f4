"""An evaluation as tables."""

from collections import Counter
from itertools import pairwise
from typing import Any

from pyramid_env import Game
from pyramid_env.game import board_deal
from pyramid_env.game.board import ROWS
from pyramid_env.game.small_boards import rows_of
from pyramid_experiments.intervals import proportion
from pyramid_experiments.tables import Table

_FOR_SCORE = "The solver's ceiling is for wins. That for score is solver-score, with standard scoring."
_VERDICTS = '"exact" counts the verdicts that rest on exact chances. The others rest on sampled stocks, and can err.'
_FAIR = (
    "The fair ceiling is perfect play without seeing the unseen cards. No fair agent does better on average, though "
    "one can be luckier on these deals."
)


def tables_of(found: Any) -> list[Table]:
    """`found` is an `Evaluation`."""
    return [table for table in (_agents(found), _groups(found), _differences(found), _blunders(found)) if table.rows]


def _agents(found: Any) -> Table:
    rows = [(result.label, *_figures(found, result.agent)) for result in found.results]
    scores = {result.origin: result.mean_score or 0 for result in found.results}
    outscored = "solver" in scores and scores["solver"] < max(scores.values())
    if found.fair_ceiling and "solver-fair" not in scores:
        share = proportion(int(found.fair_won.sum()), int(found.winnable.sum())) if found.winnable.any() else "-"
        rows.append(("solver-fair (fair ceiling)", str(found.fair_ceiling), str(share), "-"))
    if "solver" not in scores:
        rows.append(("solver (ceiling)", str(found.ceiling), "100%" if found.winnable.any() else "-", "-"))
    count = len(found.deals)
    numbered = all((deal.number, rows_of(deal)) == (number, found.rows) for number, deal in enumerate(found.deals, 1))
    deals = f"Deals 1 to {count:,}" if numbered else f"{count:,} deal{'s' * (count > 1)}"
    title = f"{deals} ({found.setting}), with 95% intervals"
    notes = [note for result in found.results for note in result.notes]
    if outscored:
        notes.append(_FOR_SCORE)
    if found.fair_ceiling:
        notes.append(_FAIR)
    if found.rows != ROWS:
        start = Game(board_deal(1, found.rows)).score()
        notes.append(f"On {found.rows} rows a score starts at {start}: the cards left out count as removed.")
    return Table(title, ("agent", *_header(found)), rows, notes)


def _groups(found: Any) -> Table:
    rows = [(name, str(len(runs)), *_figures(found, name)) for name, (runs, _) in found.over_seeds().items()]
    return Table("Means over seeds, with 95% intervals", ("runs", "seeds", *_header(found)), rows)


def _header(found: Any) -> tuple[str, ...]:
    return "win rate", "share of winnable", f"mean score ({found.scoring})"


def _figures(found: Any, name: str) -> list[str]:
    score = found.mean_score(name)
    if len(found.deals) == 1 and not score and found[name].played:
        score = f"{found[name].mean_score:,.0f}"
    return [str(figure or "-") for figure in (found.win_rate(name), found.share_of_winnable(name), score)]


def _differences(found: Any) -> Table:
    rows = []
    for before, after in pairwise(found.sides):
        gap, low, high = (100 * value for value in found.difference(after, before))
        rows.append((f"{after} - {before}", f"{gap:+.1f}", f"{low:+.1f} to {high:+.1f}"))
    return Table("Differences in win rate, paired by deal", ("agents", "points", "95% interval"), rows)


def _blunders(found: Any) -> Table:
    passes, rows = range(1, found.rules.passes + 1), []
    for result in found.results if found.has_blunders else ():
        blunders = result.blunders.values()
        verdicts = Counter(blunder.verdict for blunder in blunders)
        drawn = sum(blunder.kind in ("draw", "redeal") for blunder in blunders)
        counts = (
            *(len(blunders), verdicts["mistake"], verdicts["bad-luck"], verdicts["unclear"]),
            sum(blunder.cost is not None for blunder in blunders),
            *(sum(blunder.in_pass == number for blunder in blunders) for number in passes),
            *(drawn, len(blunders) - drawn, sum(blunder.stock_seen for blunder in blunders)),
        )
        rows.append((result.agent, *(f"{count:,}" for count in counts)))
    header = ("agent", "lost", "mistakes", "bad luck", "unclear", "exact", *(f"in pass {n}" for n in passes))
    title = "Winnable games lost, by the move that lost them"
    return Table(title, (*header, "by drawing", "by removing", "with stock seen"), rows, [_VERDICTS])
