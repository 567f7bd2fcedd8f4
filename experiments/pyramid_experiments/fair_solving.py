"""Exact fair chances for many positions, and saying them."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from pyramid_env import Deal, Game, Rules, View
from pyramid_env.render.text import pass_text, render_text
from pyramid_env.solver import FairSolution, Limits, solve_fair
from pyramid_env.solver.fair.api import unseen_besides_kings
from pyramid_experiments.executor import Executor, chunks
from pyramid_experiments.intervals import mean_with_interval

_TOO_MANY_UNSEEN = 12  # unseen cards, from which a search may not end


class FairAnswer(NamedTuple):
    number: int | None
    view: View
    solution: FairSolution


def solve_all_fair(
    deals: Iterable[Deal], rules: Rules, limits: Limits, executor: Executor, chunk: int
) -> Iterator[FairAnswer]:
    """In the order of the deals, as they are ready."""
    for answers in executor.map(partial(_solve_chunk, limits), chunks(_views(deals, rules, limits), chunk)):
        yield from answers


def _views(deals: Iterable[Deal], rules: Rules, limits: Limits) -> Iterator[tuple[int | None, View]]:
    warn = limits.nodes is None and limits.seconds is None
    for deal in deals:
        view = View.of(deal, rules)
        if warn and unseen_besides_kings(view) >= _TOO_MANY_UNSEEN:
            warn = False
            warnings.warn(
                f"with {len(view.unseen)} unseen cards the exact chance is mostly out of reach, and this may not end. "
                "Ctrl-C stops it, --max-seconds sets a limit, and `pyramid advise` gives an estimate",
                stacklevel=1,
            )
        yield deal.number, view


def _solve_chunk(limits: Limits, views: list[tuple[int | None, View]]) -> list[FairAnswer]:
    return [FairAnswer(number, view, solve_fair(view, limits)) for number, view in views]


def named_chances(view: View, solution: FairSolution) -> dict[str, float] | None:
    chances = solution.chances
    return None if chances is None else {view.move_name(action): chance for action, chance in chances.items()}


def chance_text(chance: float) -> str:
    """Only what is certain reads as 0% or 100%."""
    return "over 99.9%" if 0.999 < chance < 1 else "under 0.1%" if 0 < chance < 0.001 else f"{chance:.1%}"


@dataclass
class FairReport:
    """What `pyramid solve --objective fair` says of each answer, and of all that it has been given."""

    chances: list[float] = field(default_factory=list)
    deals: int = 0

    def add(self, answer: FairAnswer) -> None:
        self.deals += 1
        if answer.solution.chance is not None:
            self.chances.append(answer.solution.chance)

    def record(self, answer: FairAnswer) -> dict[str, Any]:
        number, view, solution = answer
        return {
            "deal": "Pyramid: " + " / ".join(str(view).splitlines()),
            "number": number,
            "chance": solution.chance,
            "chances": named_chances(view, solution),
            "seconds": round(solution.seconds, 6),
            "nodes": solution.nodes,
        }

    def line(self, answer: FairAnswer) -> str:
        if answer.solution.chance is None:
            return "Unknown: a limit stopped the search."
        return f"Chance of winning with best play: {chance_text(answer.solution.chance)} (exact)."

    def in_full(self, answer: FairAnswer) -> str:
        number, view, solution = answer
        pyramid, piles = render_text(Game.at(view.state)).split("\n\n")
        title = f"{'Position' if number is None else f'Deal {number}'} ({view.rules}), {len(view.unseen)} cards unseen"
        moves = [f"  {move:7} {chance_text(each):>10}" for move, each in (named_chances(view, solution) or {}).items()]
        table = [title, "", pyramid, "", f"{piles.splitlines()[0]}   {pass_text(view)}", ""]
        return "\n".join([*table, self.line(answer), *moves, ""])

    def __str__(self) -> str:
        if (unknown := self.deals - len(self.chances)) or self.deals < 2:
            low, high = (chance_text((sum(self.chances) + each) / max(1, self.deals)) for each in (0, unknown))
            return f"{self.deals:,} deals, {unknown:,} unknown: their mean chance lies between {low} and {high}"
        mean = mean_with_interval(self.chances)
        interval = f"95% interval {mean.low:.2%} to {min(mean.high, 1):.2%}"
        return f"{self.deals:,} deals have a mean chance of {mean.value:.2%} ({interval})"
