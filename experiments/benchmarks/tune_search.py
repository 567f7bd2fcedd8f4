"""Tune `search` on positions, not on games: python experiments/benchmarks/tune_search.py [--decisions N]

It stores decisions of `ppo` on validation deals where the network is unsure and the fair solver is out of reach. Each
move gets a value from playouts that run until an exact solver can take over, and, from other samples, all that `search`
would learn of it. Any setting can then be tried in seconds. The best one's figure flatters it, so the pick is
also made on half of the deals, and judged on the rest. A stopped run goes on from its file.
"""

import argparse
import json
import time
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

import numpy as np
from records import FORMAT, RESULTS, stored_records

from pyramid_agents import Advice, load_agent
from pyramid_agents.players.search import SearchAgent
from pyramid_env import Game, Rules
from pyramid_env.game import VALIDATION_DEALS, View
from pyramid_env.solver.fair.api import best_fair_move, worth_trying

FILE, RULES = RESULTS / "search-decisions.jsonl", Rules("face-down", 1)
LOGIT_MARGIN, LOPSIDED, SHUFFLES, EXACT_FROM = 4, 0.05, 2, 6
GRID = {
    "horizon": (2, 3, 4, 5),
    "solver_weight": (0.2, 0.4, 0.6),
    "prior_weight": (0.0015, 0.004, 0.01),
    "playout_margin": (0.005, 0.01, 0.02, 0.04),
}
UNTUNED = {"horizon": 3, "solver_weight": 0.4, "prior_weight": 0.0015, "playout_margin": 0.01}
MOST_TIME = 2.5  # for playouts, as a multiple of the untuned ones'. That keeps a game within a second


def decisions(first_deal: int) -> Iterator[dict[str, Any]]:
    search: Any = load_agent("search", RULES)
    for deal in range(first_deal, VALIDATION_DEALS[-1]):
        game, rng = Game(deal, RULES), np.random.default_rng(deal)
        while not game.over and len((view := game.view()).unseen) > EXACT_FROM:
            advice = search.network.advise(view, rng)
            log_odds = np.log(advice.probabilities / advice.probabilities.max() + 1e-30)
            moves = np.argsort(-log_odds)[: (log_odds > -LOGIT_MARGIN).sum()]
            unsure = len(moves) > 1 and LOPSIDED < advice.win_estimate < 1 - LOPSIDED
            if unsure and not best_fair_move(view, moves.tolist(), worth_trying(view, search.fair_nodes)):
                found = {"log_odds": log_odds[moves], "chance": advice.win_estimate} | valued(search, view, moves, rng)
                about = {"format": FORMAT, "deal": deal, "actions": bytes(game.actions).hex(), "moves": moves.tolist()}
                yield about | {name: np.round(value, 4).tolist() for name, value in found.items()}
            game.play(advice.action)


def valued(search: Any, view: View, moves: np.ndarray, rng: np.random.Generator) -> dict[str, Any]:
    """`values` judge the moves. The rest is what `search` can know: every horizon sees the same shuffle."""
    playouts, seconds, seed = [], [], rng.integers(2**32)
    for search.horizon in GRID["horizon"]:
        started = time.thread_time()
        playouts.append(search._mean_playout_values(view, moves, np.random.default_rng(seed)))
        seconds.append((time.thread_time() - started) / len(moves))
    search.horizon = len(view.unseen) - EXACT_FROM
    values = np.mean([search._mean_playout_values(view, moves, rng) for _ in range(SHUFFLES)], axis=0)
    solver = search._successive_elimination(view, moves, np.zeros(len(moves)), rng)
    return {"values": values, "solver": solver, "playouts": playouts, "seconds": seconds}


class Replayed(SearchAgent):
    """It reads its samples from a stored decision, which takes the place of the view. Moves are indices into that."""

    def __init__(self, setting: dict[str, Any]) -> None:
        vars(self).update(setting)
        self.seconds = 0.0

    def _successive_elimination(self, view: Any, actions: np.ndarray, prior: np.ndarray, rng: Any) -> np.ndarray:
        return view["solver"] + prior - max(view["solver"] + prior)

    def _mean_playout_values(self, view: Any, actions: np.ndarray, rng: Any) -> np.ndarray:
        at = GRID["horizon"].index(self.horizon)
        self.seconds += view["seconds"][at] * len(actions)
        return np.array(view["playouts"][at])[actions]

    def regret(self, decision: Any) -> float:
        log_odds, chance, rng = np.array(decision["log_odds"]), decision["chance"], np.random.default_rng(0)
        advice = self._weigh(decision, np.arange(len(log_odds)), log_odds, chance, Advice(0, log_odds, chance), rng)
        return max(decision["values"]) - decision["values"][advice.action]


def report(stored: list[dict[str, Any]]) -> None:
    settings = [dict(zip(GRID, values, strict=True)) for values in product(*GRID.values())]
    agents, deals = [Replayed(setting) for setting in settings], np.array([each["deal"] for each in stored])
    regrets = 100 * np.array([[agent.regret(each) for each in stored] for agent in agents])
    seconds, untuned = np.array([agent.seconds for agent in agents]) / len(stored), settings.index(UNTUNED)
    affordable, held_out = seconds <= MOST_TIME * seconds[untuned], deals % 2 == 1
    by_half, by_all = (
        np.where(affordable, part.mean(axis=1), np.inf).argmin() for part in (regrets[:, ~held_out], regrets)
    )
    alone = 100 * np.array([max(each["values"]) - each["values"][0] for each in stored])
    print(f"{len(stored):,} decisions, {held_out.sum():,} of them held out. Points of chance a decision:\n")
    print("| setting | regret | less the untuned | seconds of playouts |\n|---|---|---|---|")
    for name, regret, cost, judged in (
        ("the network alone", alone, 0, slice(None)),
        (f"untuned: {UNTUNED}", regrets[untuned], seconds[untuned], slice(None)),
        (f"the best on all: {settings[by_all]}", regrets[by_all], seconds[by_all], slice(None)),
        (f"the best on half, judged on the rest: {settings[by_half]}", regrets[by_half], seconds[by_half], held_out),
    ):
        change = (regret - regrets[untuned])[judged]
        margin = 1.96 * change.std(ddof=1) / len(change) ** 0.5
        print(f"| {name} | {regret[judged].mean():.2f} | {change.mean():+.2f} ± {margin:.2f} | {cost:.3f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decisions", type=int, default=2000)
    wanted, stored = parser.parse_args().decisions, stored_records(FILE)
    first_deal = stored[-1]["deal"] + 1 if stored else VALIDATION_DEALS[0]
    for decision in islice(decisions(first_deal), max(0, wanted - len(stored))):
        with FILE.open("a") as file:
            print(json.dumps(decision, separators=(",", ":")), file=file)
    report(stored_records(FILE))


if __name__ == "__main__":
    main()
