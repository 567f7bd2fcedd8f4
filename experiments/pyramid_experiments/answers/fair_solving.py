"""The answers of `pyramid solve --objective fair`, as JSON and as text."""

from collections import Counter
from typing import Any, NamedTuple

from pyramid_env import Deal, Game, Rules, View
from pyramid_env.game.openings import deal_at
from pyramid_env.play.analysis.partial_game import PartialGame
from pyramid_env.render.text import pass_text, piles_text, pyramid_text
from pyramid_env.solver import FairSolution, Limits, solve_fair
from pyramid_env.solver.fair.pool import Pool
from pyramid_experiments.intervals import mean_with_interval

_MORE = "To search further, raise --max-nodes or --max-seconds."


class FairAnswer(NamedTuple):
    deal: Deal
    view: View
    hidden: list[int]  # the cards whose places the player does not know
    solution: FairSolution

    @property
    def outcome(self) -> float | None:
        return self.solution.chance

    def record(self) -> dict[str, Any]:
        chances = self.solution.chances
        return {
            "deal": str(deal_at(self.view.state, self.hidden)),
            "number": self.deal.number,
            **self.view.rules.fields,
            "chance": self.solution.chance,
            "chances": chances and {self.view.move_name(action): chance for action, chance in chances.items()},
            "seconds": round(self.solution.seconds, 6),
            "nodes": self.solution.nodes,
        }

    def verdict(self) -> str:
        if self.solution.chance is None:
            return f"Unknown after {self.solution.nodes:,} nodes. {_MORE}"
        return f"Chance of winning with best play: {chance_text(self.solution.chance)} (exact)."

    def walkthrough(self) -> str:
        """The position, the verdict, and each move's chance."""
        number, view = self.deal.number, self.view
        title = f"{'Position' if number is None else f'Deal {number}'} ({view.rules}), {len(self.hidden)} cards unseen"
        moves = [f"  {move:7} {chance_text(each):>10}" for move, each in (self.record()["chances"] or {}).items()]
        return "\n".join([title, "", position_text(Game.at(view.state)), "", self.verdict(), *moves, ""])


def answer(limits: Limits, deal: Deal) -> FairAnswer:
    game, unknown, _ = PartialGame.of(deal, deal.rules or Rules())
    pool = Pool(game, unknown)
    return FairAnswer(deal, View(pool.state), pool.cards, solve_fair(game, limits, unknown=unknown))


def position_text(game: Game) -> str:
    """The pyramid and the piles, without the moves and points so far."""
    return f"{pyramid_text(game)}\n\n{piles_text(game)}   Removed {len(game.removed)}   {pass_text(game)}"


def chance_text(chance: float) -> str:
    """Only what is certain reads as 0% or 100%."""
    return "over 99.9%" if 0.999 < chance < 1 else "under 0.1%" if 0 < chance < 0.001 else f"{chance:.1%}"


def summary(outcomes: Counter) -> str:
    chances, deals = [chance for chance in outcomes.elements() if chance is not None], outcomes.total()
    if (unknown := outcomes[None]) or deals < 2:
        least, most = chance_text(sum(chances) / deals), chance_text((sum(chances) + unknown) / deals)
        return f"{deals:,} deals, {unknown:,} unknown: their mean chance lies between {least} and {most}. {_MORE}"
    mean, low, high = mean_with_interval(chances)
    return f"{deals:,} deals have a mean chance of {mean:.2%} (95% interval {low:.2%} to {min(high, 1):.2%})"
