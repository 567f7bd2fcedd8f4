"""Every agent plays the same deals, and the solver says which could be won."""

import os
import time
from collections.abc import Iterable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from pyramid_agents.rollout import Played, play_games
from pyramid_agents.weights import Weights
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.errors import require_choice
from pyramid_env.game import DealLike
from pyramid_env.game.reader import read_deals
from pyramid_env.game.scoring import SCORINGS
from pyramid_env.solver import solve
from pyramid_experiments.evaluation.blunders import Blunder, find_blunder
from pyramid_experiments.evaluation.entrants import Entrant, enter, rules_for
from pyramid_experiments.evaluation.results import Evaluation, Result
from pyramid_experiments.executor import Executor
from pyramid_experiments.progress import progress_bar

MAX_DEALS = 1_000_000
# Games in a task. They never depend on the number of workers, so neither can any result.
_CHUNK, _SEARCH_CHUNK = 500, 25

Chunk = tuple[int, list[Deal]]  # the place of the first deal in the whole list, and the deals


def evaluate(
    agents: Any,
    deals: int | Path | str | Iterable[DealLike] = 1000,
    *,
    stock: str | None = None,
    redeals: int | None = None,
    seed: int = 0,
    scoring: str = "timed",
    blunders: bool = False,
    budget: int | None = None,
    device: str = "cpu",
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Evaluation:
    """Compare one agent or a list of them: names, run or sweep folders, `Agent`s or MaskablePPO models.

    `deals` is a count (deals 1..N), a file, or the deals themselves. With `blunders` the solver also finds the move
    that lost each winnable game. Agents that are passed as objects play in this process, the others on the executor.
    """
    require_choice("scoring", scoring, SCORINGS)
    if seed < 0:
        raise InputError(f"a seed is 0 or more, not {seed}")
    sources = list(agents) if isinstance(agents, list | tuple) else [agents]
    rules = rules_for(sources, stock, redeals)
    entrants = enter(sources, rules, budget, device)
    results = [_blank_result(entrant) for entrant in entrants]  # a bad agent is refused before any game
    listed = _listed(deals)
    if jobs is None and scheduler is None and len(listed) <= 2 * _SEARCH_CHUNK:
        jobs = 1
    total, done = len(listed) * (len(entrants) + 1), 0
    with Executor(jobs, scheduler) as executor, progress_bar("Evaluating", total, progress) as show:
        winnable: list[bool] = []
        for verdicts in executor.map(partial(_winnable, rules), _split(listed, _CHUNK)):
            winnable += verdicts
            show(done := done + len(verdicts), "solving the deals")
        for entrant, result in zip(entrants, results, strict=True):
            run = executor.map if isinstance(entrant.source, str | Weights) else map
            tasks = _split(listed, _SEARCH_CHUNK if result.searches else _CHUNK)
            for games, mistakes, seconds in run(partial(_play, entrant, seed, scoring, blunders), tasks):
                result.games += games
                result.blunders |= mistakes
                result.seconds += seconds
                show(done := done + len(games), f"{entrant.name}: {len(result.games):,} games")
    return Evaluation(rules, listed, np.array(winnable), results, scoring, seed, blunders)


def _blank_result(entrant: Entrant) -> Result:
    agent = entrant.agent()
    return Result(entrant.name, agent.fair, agent.searches, entrant.recipe)


def _listed(deals: int | Path | str | Iterable[DealLike]) -> list[Deal]:
    if isinstance(deals, int | np.integer):
        if not 1 <= deals <= MAX_DEALS:
            raise InputError(f"the number of deals must lie between 1 and {MAX_DEALS:,}, not {deals}")
        deals = range(1, deals + 1)
    given = read_deals(deals) if isinstance(deals, str | os.PathLike) else deals
    listed = [Deal.of(deal) for deal in islice(given, MAX_DEALS + 1)]
    if not 1 <= len(listed) <= MAX_DEALS:
        raise InputError(f"an evaluation takes between 1 and {MAX_DEALS:,} deals")
    return listed


def _split(deals: list[Deal], size: int) -> Iterable[Chunk]:
    return ((first, deals[first : first + size]) for first in range(0, len(deals), size))


def _winnable(rules: Rules, chunk: Chunk) -> list[bool]:
    return [bool(solve(Game(deal, rules)).winnable) for deal in chunk[1]]


def _play(
    entrant: Entrant, seed: int, scoring: str, blunders: bool, chunk: Chunk
) -> tuple[list[Played], dict[int, Blunder], float]:
    (first, deals), agent, started = chunk, entrant.agent(), time.thread_time()
    games = play_games(agent, deals, entrant.rules, seed, first, scoring)
    seconds, mistakes = time.thread_time() - started, {}
    for index, (deal, game) in enumerate(zip(deals, games, strict=True), first):
        if blunders and not game.won and (blunder := find_blunder(Game(deal, entrant.rules, game.actions))):
            mistakes[index] = blunder
    return games, mistakes, seconds
