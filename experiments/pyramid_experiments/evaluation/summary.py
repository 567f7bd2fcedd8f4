"""An evaluation as tables."""

from collections import Counter
from itertools import pairwise, zip_longest
from typing import Any

from pyramid_env import Game
from pyramid_env.game import board_deal
from pyramid_env.game.board import ROWS
from pyramid_env.game.small_boards import rows_of
from pyramid_experiments.evaluation.blunders import DRAWS, REMOVALS
from pyramid_experiments.intervals import proportion
from pyramid_experiments.tables import Table

_FOR_SCORE = "The solver's ceiling is for wins. That for score is solver-score, with standard scoring."
_VERDICTS = '"exact" counts the verdicts that rest on exact chances. The others rest on sampled stocks, and can err.'
_FAIR = (
    "The fair ceiling is perfect play without seeing the unseen cards. No fair agent does better on average, though "
    "one can be luckier on these deals."
)


def summary_tables(evaluation: Any) -> list[Table]:
    """`evaluation` is an `Evaluation`."""
    tables = (make(evaluation) for make in (_agents, _groups, _differences, _blunders))
    return [table for table in tables if table.rows]


def _agents(evaluation: Any) -> Table:
    rows = [(evaluation.label(result.agent), *_figures(evaluation, result.agent)) for result in evaluation.results]
    scores = {result.origin: result.mean_score or 0 for result in evaluation.results}
    outscored = "solver" in scores and any(scores["solver"] < (each.mean_score or 0) for each in evaluation.results)
    count, winnable = len(evaluation.deals), int(evaluation.winnable.sum())
    if evaluation.fair_ceiling and "solver-fair" not in scores:
        share = proportion(int(evaluation.fair_won.sum()), winnable) if winnable else "-"
        rows.append(("solver-fair (fair ceiling)", str(evaluation.fair_ceiling), str(share), "-"))
    if "solver" not in scores:
        rows.append(("solver (ceiling)", str(evaluation.ceiling), "100%" if winnable else "-", "-"))
    numbered = all((deal.number, rows_of(deal)) == (n, evaluation.rows) for n, deal in enumerate(evaluation.deals, 1))
    deals = f"Deals 1 to {count:,}" if numbered else evaluation.sample
    title = f"{deals} ({evaluation.setting}), with 95% intervals"
    notes = [note for result in evaluation.results for note in result.notes]
    if outscored:
        notes.append(_FOR_SCORE)
    if evaluation.fair_ceiling:
        notes.append(_FAIR)
    if evaluation.rows != ROWS:
        start = Game(board_deal(1, evaluation.rows)).score()
        notes.append(f"On {evaluation.rows} rows a score starts at {start}: the cards left out count as removed.")
    header = ("agent", *_header(evaluation))
    for cause, heading in (("illegal", "lost by an illegal move"), ("wrapper", "cut short by a wrapper")):
        if any(counts := [result.stopped_by(cause) for result in evaluation.results]):
            cells = zip_longest(rows, map("{:,}".format, counts), fillvalue="-")
            header, rows = (*header, heading), [(*row, cell) for row, cell in cells]
    return Table(title, header, rows, notes)


def _groups(evaluation: Any) -> Table:
    rows = []
    for name in evaluation.over_seeds():
        members = evaluation.sides[name]
        size = f"{len(members)} {'seeds' if all(each.is_seed for each in members) else 'agents'}"
        rows.append((evaluation.label(name, counted=False), size, *_figures(evaluation, name)))
    return Table("Means of groups, with 95% intervals", ("group", "mean of", *_header(evaluation)), rows)


def _header(evaluation: Any) -> tuple[str, ...]:
    return "win rate", "share of winnable", f"mean score ({evaluation.scoring})"


def _figures(evaluation: Any, name: str) -> list[str]:
    score = evaluation.mean_score(name)
    if len(evaluation.deals) == 1 and not score and evaluation[name].played:
        score = f"{evaluation[name].mean_score:,.0f}"
    return [str(figure or "-") for figure in (evaluation.win_rate(name), evaluation.share_of_winnable(name), score)]


def _differences(evaluation: Any) -> Table:
    rows = []
    for before, after in pairwise(evaluation.sides):
        difference, low, high = (100 * value for value in evaluation.difference(after, before))
        pair = " - ".join(evaluation.label(name, counted=False) for name in (after, before))
        rows.append((pair, f"{difference:+.1f}", f"{low:+.1f} to {high:+.1f}"))
    return Table("Differences in win rate, paired by deal", ("agents", "points", "95% interval"), rows)


def _blunders(evaluation: Any) -> Table:
    passes, rows = range(1, evaluation.rules.passes + 1), []
    for result in evaluation.results if evaluation.has_blunders else ():
        blunders = result.blunders.values()
        verdicts = Counter(blunder.verdict for blunder in blunders)
        counts = (
            *(len(blunders), verdicts["mistake"], verdicts["bad-luck"], verdicts["unclear"]),
            sum(blunder.cost is not None for blunder in blunders),
            *(sum(blunder.in_pass == number for blunder in blunders) for number in passes),
            *(sum(blunder.kind in kinds for blunder in blunders) for kinds in (DRAWS, REMOVALS)),
            sum(blunder.stock_seen for blunder in blunders),
        )
        rows.append((evaluation.label(result.agent), *(f"{count:,}" for count in counts)))
    header = ("agent", "lost", "mistakes", "bad luck", "unclear", "exact", *(f"in pass {n}" for n in passes))
    title = "Winnable games lost, by the move that lost them"
    return Table(title, (*header, "by drawing", "by removing", "with stock seen"), rows, [_VERDICTS])
