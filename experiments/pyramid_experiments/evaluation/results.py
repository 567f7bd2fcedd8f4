"""What an evaluation found."""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from pyramid_agents.rollout import Played
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_experiments.evaluation.blunders import Blunder
from pyramid_experiments.intervals import Estimate, mean_over_seeds, paired_difference, proportion
from pyramid_experiments.tables import Table

UNPLAYED = Played(b"", False, 0)  # an unwinnable deal that was skipped


@dataclass
class Result:
    """One agent's games, in the order of the deals."""

    agent: str
    fair: bool
    searches: bool
    recipe: str | None  # equal for runs that differ only in their seed
    games: list[Played] = field(default_factory=list, repr=False)
    blunders: dict[int, Blunder] = field(default_factory=dict, repr=False)  # by the index of the deal
    seconds: float = 0  # of CPU, for all games

    @property
    def won(self) -> np.ndarray:
        return np.array([game.won for game in self.games])

    @property
    def played(self) -> list[Played]:
        return [game for game in self.games if game != UNPLAYED]

    @property
    def mean_score(self) -> float | None:
        """None if deals were skipped."""
        return sum(game.score for game in self.games) / len(self.games) if UNPLAYED not in self.games else None

    @property
    def label(self) -> str:
        """The name, with what a reader must know to judge the result."""
        if not self.fair:
            return f"{self.agent} ({'ceiling' if self.agent == 'solver' else 'sees all cards'})"
        return f"{self.agent} (searches)" if self.searches else self.agent


@dataclass(repr=False)
class Evaluation:
    """It prints, and displays in Jupyter, as its tables. `evaluation["ppo"]` is one agent's `Result`."""

    rules: Rules
    deals: list[Deal]
    winnable: np.ndarray  # bool, for each deal
    results: list[Result]
    scoring: str
    seed: int
    has_blunders: bool

    def __getitem__(self, agent: str) -> Result:
        for result in self.results:
            if result.agent == agent:
                return result
        raise InputError(f"{agent!r} did not play here (these did: {', '.join(r.agent for r in self.results)})")

    @property
    def ceiling(self) -> Estimate:
        return proportion(int(self.winnable.sum()), len(self.deals))

    def win_rate(self, agent: str) -> Estimate:
        return proportion(int(self[agent].won.sum()), len(self.deals))

    def share_of_winnable(self, agent: str) -> Estimate | None:
        return proportion(int(self[agent].won.sum()), int(self.winnable.sum())) if self.winnable.any() else None

    def difference(self, agent: str, other: str) -> Estimate:
        """The first agent's win rate less the other's, paired by deal."""
        return paired_difference(self[agent].won, self[other].won)

    def over_seeds(self) -> dict[str, tuple[list[str], Estimate]]:
        """For each group of runs that differ only in their seed: the runs, and their mean win rate."""
        groups = defaultdict(list)
        for result in self.results:
            groups[result.recipe].append(result.agent)
        found = {}
        for runs in (runs for recipe, runs in groups.items() if recipe and len(runs) > 1):
            name = os.path.commonprefix(runs) + "*"  # noqa: RUF071
            rates = [self.win_rate(run).value for run in runs]
            found[", ".join(runs) if name in found else name] = runs, mean_over_seeds(rates)
        return found

    def game(self, agent: str, index: int) -> Game:
        """A finished game, by the index of its deal."""
        return Game(self.deals[index], self.rules, self[agent].games[index].actions)

    def records(self) -> list[dict[str, Any]]:
        """One for each agent: the lines of `pyramid evaluate --json`."""
        records = {result.agent: self._record(result) for result in self.results}
        for before, agent in pairwise(records):
            gap = self.difference(agent, before)
            records[agent]["difference"] = {"from": before, "win_rate": gap.value, "interval": gap.interval}
        for runs, mean in self.over_seeds().values():
            for run in runs:
                records[run]["over_seeds"] = {"runs": runs, "win_rate": mean.value, "interval": mean.interval}
        return list(records.values())

    def tables(self) -> list[Table]:
        tables = (self._main_table(), self._seed_table(), self._difference_table(), self._blunder_table())
        return [table for table in tables if table.rows]

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.tables()))

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self.tables())

    def _record(self, result: Result) -> dict[str, Any]:
        rate, share = self.win_rate(result.agent), self.share_of_winnable(result.agent)
        return {
            "agent": result.agent,
            "deals": len(self.deals),
            "wins": int(result.won.sum()),
            "winnable": int(self.winnable.sum()),
            "win_rate": rate.value,
            "interval": rate.interval,
            "share_of_winnable": share and share.value,
            "share_interval": share and share.interval,
            "mean_score": result.mean_score,
            "scoring": self.scoring,
            "stock": self.rules.stock,
            "redeals": self.rules.redeals,
            "seed": self.seed,
            "fair": result.fair,
            "searches": result.searches,
            "played": len(result.played),
            "mean_moves": sum(len(game.actions) for game in result.games) / max(1, len(result.played)),
            "seconds": round(result.seconds, 3),
        }

    def _main_table(self) -> Table:
        rows = [
            (
                result.label,
                str(self.win_rate(result.agent)),
                str(self.share_of_winnable(result.agent) or "-"),
                "-" if result.mean_score is None else f"{result.mean_score:,.0f}",
            )
            for result in self.results
        ]
        if all(result.agent != "solver" for result in self.results):
            rows.append(("solver (ceiling)", str(self.ceiling), "100%" if self.winnable.any() else "-", "-"))
        count = len(self.deals)
        numbered = all(deal.number == number for number, deal in enumerate(self.deals, 1))
        title = f"{f'Deals 1 to {count:,}' if numbered else f'{count:,} deals'} ({self.rules}), with 95% intervals"
        return Table(title, ("agent", "win rate", "share of winnable", f"mean score ({self.scoring})"), rows)

    def _seed_table(self) -> Table:
        ceiling = self.ceiling.value or 1
        rows = [
            (name, str(len(runs)), str(mean), str(Estimate(*(min(1, rate / ceiling) for rate in mean))))
            for name, (runs, mean) in self.over_seeds().items()
        ]
        return Table("Means over seeds, with 95% intervals", ("runs", "seeds", "win rate", "share of winnable"), rows)

    def _difference_table(self) -> Table:
        rows = []
        for before, after in pairwise(self.results):
            if before.recipe is None or after.recipe != before.recipe:
                gap, low, high = (100 * value for value in self.difference(after.agent, before.agent))
                rows.append((f"{after.agent} - {before.agent}", f"{gap:+.1f}", f"{low:+.1f} to {high:+.1f}"))
        return Table("Differences in win rate, paired by deal", ("agents", "points", "95% interval"), rows)

    def _blunder_table(self) -> Table:
        passes, rows = range(1, self.rules.passes + 1), []
        for result in self.results if self.has_blunders else ():
            found = result.blunders.values()
            counts = (
                len(found),
                *(sum(blunder.in_pass == number for blunder in found) for number in passes),
                sum(blunder.kind in ("draw", "redeal") for blunder in found),
                sum(blunder.kind not in ("draw", "redeal") for blunder in found),
                sum(blunder.stock_seen for blunder in found),
            )
            rows.append((result.agent, *(f"{count:,}" for count in counts)))
        header = ("agent", "lost", *(f"in pass {n}" for n in passes), "by drawing", "by removing", "with stock seen")
        return Table("Winnable games lost, by the move that lost them", header, rows)
