"""What an evaluation found."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np

from pyramid_agents.playing import GameResult
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.game.board import ROWS
from pyramid_env.game.small_boards import setting_text
from pyramid_experiments import intervals
from pyramid_experiments.evaluation.blunders import COLUMNS, Blunder
from pyramid_experiments.evaluation.summary import summary_tables
from pyramid_experiments.extras import import_extra
from pyramid_experiments.intervals import TOP_SCORES, Estimate, ScoreEstimate, proportion
from pyramid_experiments.tables import SEES_ALL, Table, formatted, marked

UNPLAYED = GameResult(b"", False, 0)  # an unwinnable deal that was skipped
_CEILINGS: dict[tuple, str] = {  # by the origin, and whether it is fair
    ("solver", False): "ceiling",
    ("solver-score", False): "ceiling for standard score",
    ("solver-fair", True): "fair ceiling",
}


@dataclass
class Result:
    """One agent's games, in the order of the deals."""

    agent: str
    fair: bool | None  # None if a games file does not say
    searches: bool
    origin: str  # the AGENT, whatever it is called here
    group: str | None = None
    is_seed: bool = False  # whether its group differs in nothing but the seed
    games: list[GameResult] = field(default_factory=list, repr=False)
    blunders: dict[int, Blunder] = field(default_factory=dict, repr=False)  # by the index of the deal
    seconds: float = 0  # of CPU, for all games; 0 for those of a file
    other_rules: bool = False  # whether it played rules that it was not trained for
    notes: tuple[str, ...] = ()  # for under the table

    @property
    def won(self) -> np.ndarray:
        return np.array([game.won for game in self.games])

    def stopped_by(self, cause: str) -> int:
        return sum(game.stopped == cause for game in self.games)

    @property
    def played(self) -> list[GameResult]:
        return [game for game in self.games if game != UNPLAYED]

    @property
    def mean_score(self) -> float | None:
        """None if deals were skipped."""
        return sum(game.score for game in self.games) / len(self.games) if UNPLAYED not in self.games else None


@dataclass(repr=False)
class Evaluation:
    """What `evaluate` found, or `load_evaluation` read. It prints, and displays in Jupyter, as its tables.

    A method's `agent` is the name of an agent or of a group, and an unknown name raises `InputError`. A figure is a
    named tuple `(value, low, high)`, with its 95% interval. A group's is the mean over its members, with an interval
    that holds both the luck of seeds and the sampling of deals.

    `evaluation["ppo"]` is one agent's result: `won` (bool[deals]), `games`, and `blunders` by the index of the deal.

    Attributes:
        rules: The rules that were played.
        deals: The deals, in order.
        winnable: bool[deals]: whether the solver can win each.
        results: One for each agent, in the order given.
        scoring: "standard" or "timed".
        seed: The seed of the agents' random choices.
        has_blunders: Whether the losing moves were looked for.
        rows: The rows of the board.
        fair_won: On 4 and 5 rows, bool[deals]: whether `solver-fair` won each. Else None.
    """

    rules: Rules
    deals: list[Deal]
    winnable: np.ndarray
    results: list[Result]
    scoring: str = "standard"
    seed: int = 0
    has_blunders: bool = False
    rows: int = ROWS
    fair_won: np.ndarray | None = None

    def __getitem__(self, agent: str) -> Result:
        for result in self.results:
            if result.agent == agent:
                return result
        raise InputError(f"{agent!r} did not play here (these did: {', '.join(r.agent for r in self.results)})")

    @property
    def setting(self) -> str:
        """For titles: the rules, and the board if it is a small one."""
        return setting_text(self.rules, self.rows)

    @property
    def sample(self) -> str:
        """For titles: the number of deals. A benchmark's are all winnable, which raises every win rate."""
        count = len(self.deals)
        return f"{count:,} {'winnable ' * bool(self.winnable.all())}deal{'s' * (count > 1)}"

    @property
    def ceiling(self) -> Estimate:
        """The share of the deals that the solver wins, seeing every card."""
        return proportion(int(self.winnable.sum()), len(self.deals))

    @property
    def fair_ceiling(self) -> Estimate | None:
        """The win rate of perfect fair play on these deals, where that is in reach."""
        return None if self.fair_won is None else proportion(int(self.fair_won.sum()), len(self.deals))

    @property
    def sides(self) -> dict[str, list[Result]]:
        """What is compared: each group and each agent outside one, by name and in the order given."""
        found = defaultdict(list)
        for result in self.results:
            found[result.agent if result.group is None else result.group].append(result)
        return dict(found)

    def label(self, name: str, counted: bool = True) -> str:
        """The `name` with marks such as "searches" or "sees all cards"; and a group's size, if `counted`."""
        first, *others = members = self._members(name)
        if not others and (first.origin, first.fair) in _CEILINGS:
            return marked(name, {_CEILINGS[first.origin, first.fair]: True})
        marks = {
            f"mean of {len(members)}": counted and others,
            SEES_ALL: any(each.fair is False for each in members),
            "searches": any(each.searches for each in members),
            "trained for other rules": any(each.other_rules for each in members),
        }
        return marked(name, marks)

    def win_rate(self, agent: str) -> Estimate:
        """The share of all deals that `agent` won, from 0 to 1."""
        return self._rate(agent, len(self.deals))

    def share_of_winnable(self, agent: str) -> Estimate | None:
        """The share of the winnable deals that `agent` won. None if no deal is winnable."""
        return self._rate(agent, int(self.winnable.sum())) if self.winnable.any() else None

    def mean_score(self, agent: str) -> ScoreEstimate | None:
        """The mean score of `agent`. None if deals were skipped, or if a single agent played only one."""
        first, *others = members = self._members(agent)
        if first.mean_score is None or not (others or len(self.deals) > 1):
            return None
        scores, top = np.array([[game.score for game in each.games] for each in members]), TOP_SCORES[self.scoring]
        return intervals.score_over_seeds(scores, top) if others else intervals.mean_with_interval(list(scores[0]))

    def difference(self, agent: str, other: str) -> Estimate:
        """The win rate of `agent` minus that of `other`, paired by deal."""
        wins = (np.array([each.won for each in self._members(name)]) for name in (agent, other))
        return intervals.group_difference(*wins)

    def over_seeds(self) -> dict[str, tuple[list[str], Estimate]]:
        """For each group, such as runs that differ only in their seed: its members, and their mean win rate."""
        groups = {name: members for name, members in self.sides.items() if len(members) > 1}
        return {name: ([each.agent for each in members], self.win_rate(name)) for name, members in groups.items()}

    def game(self, agent: str, index: int) -> Game:
        """The game that `agent` (not a group) played on `deals[index]`, with all its moves."""
        return Game(self.deals[index], self.rules, self[agent].games[index].actions)

    def records(self) -> list[dict[str, Any]]:
        """A dict for each agent: the lines of `pyramid evaluate --json`."""
        records = {result.agent: self._record(result) for result in self.results}
        before = None
        for name, members in self.sides.items():
            runs = [each.agent for each in members]
            group = {"name": name, "runs": runs, "are_seeds": members[0].is_seed, **self._figures(name)}
            for earlier, run in pairwise([before, *runs]):
                records[str(run)] |= self._difference_record(str(run), earlier)
                if len(runs) > 1:
                    records[str(run)]["over_seeds"] = group | self._difference_record(name, before)
            before = name
        return list(records.values())

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each game that was played. Raises `InputError` if pandas is not installed.

        Its columns are `agent`, `group`, `index`, `number`, `won`, `winnable`, `score`, `moves` and any `blunder_*`.
        `game(agent, index)` gives a row's game.
        """
        return import_extra("pandas", "notebooks", "to_pandas").DataFrame(
            {"agent": each.agent, "group": each.group or each.agent, "index": at, "moves": len(each.games[at].actions)}
            | outcome
            for each, at, outcome in self.outcomes()
        )

    def tables(self) -> list[Table]:
        """The tables that it prints: agents, groups, differences and blunders, without those that are empty."""
        return summary_tables(self)

    def to_markdown(self) -> str:
        """Its tables as Markdown."""
        return formatted(self.tables(), "markdown")

    def to_latex(self) -> str:
        """Its tables as LaTeX, which needs the package booktabs."""
        return formatted(self.tables(), "latex")

    def outcomes(self) -> Iterator[tuple[Result, int, dict[str, Any]]]:
        """For each game that was played, agent by agent: its result, the index of its deal, and how it went."""
        for result in self.results:
            for index, (deal, game) in enumerate(zip(self.deals, result.games, strict=True)):
                outcome = {"won": game.won, "winnable": bool(self.winnable[index]), "score": game.score}
                blunder = zip_longest(COLUMNS, result.blunders.get(index, ())) if self.has_blunders else ()
                if game != UNPLAYED:
                    yield result, index, outcome | {"number": deal.number} | dict(blunder)

    def __repr__(self) -> str:
        return formatted(self.tables(), "text")

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self.tables())

    def _members(self, name: str) -> list[Result]:
        return self.sides.get(name) or [self[name]]

    def _rate(self, name: str, deals: int) -> Estimate:
        return intervals.mean_over_seeds([each.won.sum() / deals for each in self._members(name)], deals)

    def _difference_record(self, name: str, other: str | None) -> dict[str, Any]:
        if other is None:
            return {}
        difference = self.difference(name, other)
        return {"difference": {"from": other, "win_rate": difference.value, "interval": difference.interval}}

    def _figures(self, name: str) -> dict[str, Any]:
        rate, share, score = self.win_rate(name), self.share_of_winnable(name), self.mean_score(name)
        return {
            "win_rate": rate.value,
            "interval": rate.interval,
            "share_of_winnable": share and share.value,
            "share_interval": share and share.interval,
            "mean_score": score.value if score else self._members(name)[0].mean_score,
            "score_interval": score and score.interval,
        }

    def _record(self, result: Result) -> dict[str, Any]:
        return {
            "agent": result.agent,
            "deals": len(self.deals),
            "wins": int(result.won.sum()),
            "winnable": int(self.winnable.sum()),
            "fair_ceiling": self.fair_ceiling and self.fair_ceiling.value,
            **self._figures(result.agent),
            "scoring": self.scoring,
            **self.rules.fields,
            "rows": self.rows,
            "seed": self.seed,
            "fair": result.fair,
            "searches": result.searches,
            "other_rules": result.other_rules,
            "played": len(result.played),
            "illegal": result.stopped_by("illegal"),
            "cut_short": result.stopped_by("wrapper"),
            "mean_moves": sum(len(game.actions) for game in result.games) / max(1, len(result.played)),
            "seconds": round(result.seconds, 3) if result.seconds else None,
        }
