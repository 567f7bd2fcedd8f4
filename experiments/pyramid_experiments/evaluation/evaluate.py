"""Every agent plays the same deals, and the solver says which could be won."""

import os
import time
from collections.abc import Iterable
from functools import partial
from itertools import compress, islice
from pathlib import Path
from typing import Any

import numpy as np

from pyramid_agents.playing import GameResult, play_games
from pyramid_agents.sources import resolve, rows_for, usual_rules
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.game import DealLike
from pyramid_env.game.board import ROWS
from pyramid_env.game.reader import Reading, read_deals
from pyramid_env.game.scoring import SCORINGS
from pyramid_env.game.small_boards import board_deal, rows_of
from pyramid_env.solver import solve
from pyramid_env.support.errors import require_choice
from pyramid_experiments.evaluation.agent_handles import AgentHandle, make_handles
from pyramid_experiments.evaluation.agent_list import list_agents
from pyramid_experiments.evaluation.blunders import Blunder, find_blunder
from pyramid_experiments.evaluation.results import UNPLAYED, Evaluation, Result
from pyramid_experiments.progress import progress_bar
from pyramid_experiments.workers.executor import Executor, chunks

MAX_DEALS = 1_000_000
# Games in a task. They never depend on the number of workers, so neither can any result.
_CHUNK, _SEARCH_CHUNK = 500, 25
_FAIR_SOLVER, _FAIR_ROWS = "solver-fair", 5  # the largest board on which it reaches the whole game


def evaluate(
    agents: Any,
    deals: int | Path | str | Iterable[DealLike] = 1000,
    *,
    rows: int | None = None,
    other_rules: bool = False,
    seed: int = 0,
    scoring: str = "standard",
    blunders: bool = False,
    skip_unwinnable: bool = False,
    fair_ceiling: bool = True,
    budget: int | None = None,
    device: str = "cpu",
    policy: Any = None,
    wrapper: Any = None,
    stock_order: str | None = None,
    layout: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **rules: Any,
) -> Evaluation:
    """Play agents on the same deals, and compare them with the solver.

    Args:
        agents: One agent or a list: names, runs, run or sweep folders, `Agent`s or SB3 models. A dict names
            them, and makes a group of each list in it. Objects play in this process, and the others on the workers.
        deals: A count N for deals 1 to N, a file, or the deals themselves. At most a million.
        rows: 4, 5 or 6 for a small board. By default the board that the runs were trained on, or else 7.
        other_rules: Let an agent play rules that it was not trained for. Its result is labelled so.
        seed: With a game's place in the list, it makes that game's own random stream.
        scoring: "standard" or "timed", for the scores.
        blunders: Also find the move that lost each winnable game.
        skip_unwinnable: Count unwinnable deals as lost, unplayed. Win rates are the same, and there is no mean score.
        fair_ceiling: On 4 and 5 rows, let the fair solver play too. False saves that time.
        budget: Solver nodes for one move of `search` or `solver-fair`.
        device: Where networks run: "cpu", "cuda", "cuda:N", "mps" or "auto".
        policy: Your own policy class or "module:Class", or a list of them, if a run was trained with one.
        wrapper: Likewise, for a run with a wrapper.
        stock_order: "top-first" or "top-last", for typed deals that do not say.
        layout: "rows", "base-first" or "diagonals", for typed pyramids that do not say.
        jobs: The number of worker processes; by default one for each core. No result depends on it.
        scheduler: The address of a Dask cluster to use instead.
        progress: Show progress on stderr.
        **rules: Fields of `Rules`, such as `stock="face-down"`. By default those that the deals name, or else those
            that the first run or model was trained for, or else `Rules()`.

    Returns:
        Every game, with win rates and their intervals.

    Raises:
        InputError: For a bad argument, agent or deal, deals of several rules, or an agent trained for others.
    """
    require_choice("scoring", scoring, SCORINGS)
    if seed < 0:
        raise InputError(f"a seed is 0 or more, not {seed}")
    listed = list_agents(agents)
    sources = [resolve(each.agent, budget=budget, device=device, policy=[policy, wrapper]) for each in listed]
    reading, rows = Reading(stock_order, layout, rules=rules, usual=usual_rules(sources)), rows_for(sources, rows)
    deal_list = _deal_list(deals, reading)
    setting = reading.one_setting(deal_list)
    deal_list = [board_deal(deal, rows).under(setting) for deal in deal_list]
    handles = make_handles(listed, sources, setting, other_rules)
    results = [_empty_result(handle) for handle in handles]  # a bad agent is refused before any game
    count, boards = len(deal_list), set(map(rows_of, deal_list))
    if rows == ROWS and len(boards) == 1:  # the deals may be a small board's themselves
        rows = max(boards)
    if jobs is None and scheduler is None and count <= 2 * _SEARCH_CHUNK:
        jobs = 1
    winnable: list[bool] = []
    total = count * (len(handles) + 1)  # solving, and then each agent's games

    def play(stage: int, handle: AgentHandle, result: Result, only_winnable: bool, blunders: bool) -> Result:
        chosen = compress(enumerate(deal_list), winnable) if only_winnable else enumerate(deal_list)
        tasks = map(dict, chunks(chosen, _SEARCH_CHUNK if result.searches else _CHUNK))
        run = executor.map if handle.source.portable else map
        result.games = [UNPLAYED] * count
        for games, found, seconds in run(partial(_play, handle, result.fair, seed, scoring, blunders), tasks):
            for index, game in games.items():
                result.games[index] = game
            result.blunders |= found
            result.seconds += seconds
            show(stage * count + max(games) + 1, f"{handle.name}: {max(games) + 1:,} games")
        return result

    with Executor(jobs, scheduler) as executor, progress_bar("Evaluating", total, progress) as show:
        for verdict in executor.map_in_chunks(partial(_is_winnable, setting), deal_list, _CHUNK):
            winnable.append(verdict)
            show(len(winnable), "solving the deals")
        for stage, (handle, result) in enumerate(zip(handles, results, strict=True), 1):
            play(stage, handle, result, skip_unwinnable, blunders)
        fair_won = next((result.won for result in results if result.origin == _FAIR_SOLVER), None)
        if fair_won is None and fair_ceiling and max(boards) <= _FAIR_ROWS:
            handle = AgentHandle("the fair ceiling", resolve(_FAIR_SOLVER), setting)
            fair_won = play(len(handles), handle, _empty_result(handle), only_winnable=True, blunders=False).won
    return Evaluation(setting, deal_list, np.array(winnable), results, scoring, seed, blunders, rows, fair_won)


def _empty_result(handle: AgentHandle) -> Result:
    agent = handle.agent()
    about = (handle.name, agent.fair, agent.searches, handle.source.name, handle.group)
    return Result(*about, handle.is_seed, other_rules=handle.other_rules, notes=handle.notes)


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


def _is_winnable(rules: Rules, deal: Deal) -> bool:
    return bool(solve(Game(deal, rules)).winnable)


def _play(
    handle: AgentHandle, fair: bool, seed: int, scoring: str, blunders: bool, chunk: dict[int, Deal]
) -> tuple[dict[int, GameResult], dict[int, Blunder], float]:
    """The games, their blunders and the CPU seconds. Each dict is keyed by the deal's index in the whole list."""
    agent, started = handle.agent(), time.thread_time()
    played = play_games(agent, list(chunk.values()), handle.rules, seed, list(chunk), scoring, fair)
    games, seconds, found_blunders = dict(zip(chunk, played, strict=True)), time.thread_time() - started, {}
    for index, game in games.items():
        if blunders and not game.won and (blunder := find_blunder(Game(chunk[index], handle.rules, game.actions))):
            found_blunders[index] = blunder
    return games, found_blunders, seconds
