"""Every agent plays the same deals, and the solver says which could be won."""

import os
import time
from collections.abc import Iterable
from functools import partial
from itertools import compress, islice
from pathlib import Path
from typing import Any

import numpy as np

from pyramid_agents.ceiling import FairSolverAgent
from pyramid_agents.rollout import Played, play_games
from pyramid_agents.sources import resolve, rows_for, rules_for
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.errors import require_choice
from pyramid_env.game import DealLike
from pyramid_env.game.board import ROWS
from pyramid_env.game.reader import Reading, read_deals
from pyramid_env.game.scoring import SCORINGS
from pyramid_env.game.small_boards import board_deal, rows_of
from pyramid_env.solver import solve
from pyramid_experiments.evaluation.agent_handles import AgentHandle, make_handles
from pyramid_experiments.evaluation.agent_list import list_agents
from pyramid_experiments.evaluation.blunders import Blunder, find_blunder
from pyramid_experiments.evaluation.results import UNPLAYED, Evaluation, Result
from pyramid_experiments.executor import Executor, chunks
from pyramid_experiments.progress import progress_bar

MAX_DEALS = 1_000_000
# Games in a task. They never depend on the number of workers, so neither can any result.
_CHUNK, _SEARCH_CHUNK = 500, 25
_FAIR_ROWS = 5  # the largest board on which the fair solver reaches the whole game

Chunk = dict[int, Deal]  # by their places in the whole list


def evaluate(
    agents: Any,
    deals: int | Path | str | Iterable[DealLike] = 1000,
    *,
    stock: str | None = None,
    redeals: int | None = None,
    rows: int | None = None,
    other_rules: bool = False,
    seed: int = 0,
    scoring: str = "timed",
    blunders: bool = False,
    skip_unwinnable: bool = False,
    fair_ceiling: bool = True,
    budget: int | None = None,
    device: str = "cpu",
    policy: Any = None,
    stock_order: str | None = None,
    layout: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Evaluation:
    """Compare one agent or a list of them: names, run or sweep folders, `Agent`s or MaskablePPO models.

    A dict names them, and makes a group of each list in it. A run with your own policy needs that named in `policy`.

    `deals` is a count (deals 1..N), a file, or the deals themselves. With `blunders` the solver also finds the move
    that lost each winnable game. Agents that are passed as objects play in this process, the others on the executor.

    An agent is refused under rules that it was not trained for. With `other_rules` it plays, and is labelled so.

    `rows` of 4, 5 or 6 deals them for a small board. Like the rules, it defaults to what a run was trained on. On 4
    and 5 rows the fair solver plays too, for the fair ceiling, unless `fair_ceiling` is False.

    With `skip_unwinnable`, the deals that nobody can win count as lost without being played. The win rates are the
    same, and there is no mean score.
    """
    require_choice("scoring", scoring, SCORINGS)
    if seed < 0:
        raise InputError(f"a seed is 0 or more, not {seed}")
    given = list_agents(agents)
    sources = [resolve(each.agent, budget=budget, device=device, policy=policy) for each in given]
    rules, rows = rules_for(sources, stock, redeals), rows_for(sources, rows)
    handles = make_handles(given, sources, rules, other_rules)
    results = [_empty_result(handle) for handle in handles]  # a bad agent is refused before any game
    deal_list = [board_deal(deal, rows) for deal in _deal_list(deals, Reading(stock_order, layout, rules=rules))]
    if rows == ROWS and len(boards := set(map(rows_of, deal_list))) == 1:  # the deals may be a small board's themselves
        rows = boards.pop()
    if jobs is None and scheduler is None and len(deal_list) <= 2 * _SEARCH_CHUNK:
        jobs = 1
    total, done = len(deal_list) * (len(handles) + 1), 0
    with Executor(jobs, scheduler) as executor, progress_bar("Evaluating", total, progress) as show:
        winnable: list[bool] = []
        for verdicts in executor.map(partial(_winnable, rules), _split(enumerate(deal_list), _CHUNK)):
            winnable += verdicts
            show(done := done + len(verdicts), "solving the deals")
        chosen = [(index, deal) for index, deal in enumerate(deal_list) if winnable[index] or not skip_unwinnable]
        for handle, result in zip(handles, results, strict=True):
            run = executor.map if handle.source.portable else map
            tasks = _split(chosen, _SEARCH_CHUNK if result.searches else _CHUNK)
            result.games, done = [UNPLAYED] * len(deal_list), done + len(deal_list) - len(chosen)
            for games, found_blunders, seconds in run(
                partial(_play, handle, result.fair, seed, scoring, blunders), tasks
            ):
                for index, game in games.items():
                    result.games[index] = game
                result.blunders |= found_blunders
                result.seconds += seconds
                show(done := done + len(games), f"{handle.name}: {max(games) + 1:,} games")
        fair_won = next((result.won for result in results if result.origin == FairSolverAgent.name), None)
        if fair_won is None and fair_ceiling and all(rows_of(deal) <= _FAIR_ROWS for deal in deal_list):
            fair_won, tasks = (
                np.zeros(len(deal_list), bool),
                _split(compress(enumerate(deal_list), winnable), _SEARCH_CHUNK),
            )
            for wins in executor.map(partial(_fair_wins, rules), tasks):
                fair_won[list(wins)] = list(wins.values())
                show(done, f"the fair ceiling: {max(wins) + 1:,} games")
    return Evaluation(rules, deal_list, np.array(winnable), results, scoring, seed, blunders, rows, fair_won)


def _empty_result(handle: AgentHandle) -> Result:
    agent = handle.agent()
    about = (handle.name, agent.fair, agent.searches, handle.source.name, handle.group)
    return Result(*about, other_rules=handle.other_rules, notes=handle.notes)


def _deal_list(deals: int | Path | str | Iterable[DealLike], reading: Reading) -> list[Deal]:
    if isinstance(deals, int | np.integer):
        if not 1 <= deals <= MAX_DEALS:
            raise InputError(f"the number of deals must lie between 1 and {MAX_DEALS:,}, not {deals}")
        deals = range(1, deals + 1)
    given = read_deals(deals, reading) if isinstance(deals, str | os.PathLike) else deals
    deal_list = [Deal.of(deal, reading) for deal in islice(given, MAX_DEALS + 1)]
    if not 1 <= len(deal_list) <= MAX_DEALS:
        raise InputError(f"an evaluation takes between 1 and {MAX_DEALS:,} deals")
    return deal_list


def _split(deals: Iterable[tuple[int, Deal]], size: int) -> Iterable[Chunk]:
    return map(dict, chunks(deals, size))


def _winnable(rules: Rules, chunk: Chunk) -> list[bool]:
    return [bool(solve(Game(deal, rules)).winnable) for deal in chunk.values()]


def _fair_wins(rules: Rules, chunk: Chunk) -> dict[int, bool]:
    played = play_games(FairSolverAgent(), list(chunk.values()), rules)
    return {index: game.won for index, game in zip(chunk, played, strict=True)}


def _play(
    handle: AgentHandle, fair: bool, seed: int, scoring: str, blunders: bool, chunk: Chunk
) -> tuple[dict[int, Played], dict[int, Blunder], float]:
    agent, started = handle.agent(), time.thread_time()
    played = play_games(agent, list(chunk.values()), handle.rules, seed, list(chunk), scoring, fair)
    games, seconds, found_blunders = dict(zip(chunk, played, strict=True)), time.thread_time() - started, {}
    for index, game in games.items():
        if blunders and not game.won and (blunder := find_blunder(Game(chunk[index], handle.rules, game.actions))):
            found_blunders[index] = blunder
    return games, found_blunders, seconds
