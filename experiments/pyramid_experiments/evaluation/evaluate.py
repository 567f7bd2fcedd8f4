"""Every agent plays the same deals, and the solver says which could be won."""

import os
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import compress, islice
from pathlib import Path
from typing import Any

import numpy as np

from pyramid_agents.playing import GameResult
from pyramid_agents.sources import resolve, rows_for, usual_rules
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.game import DealLike
from pyramid_env.game.board import ROWS
from pyramid_env.game.reader import Reading, read_deals
from pyramid_env.game.scoring import SCORINGS
from pyramid_env.game.small_boards import board_deal, rows_of
from pyramid_env.solver import solve
from pyramid_env.support.errors import require_choice
from pyramid_experiments.evaluation.agent_list import ListedAgent, list_agents
from pyramid_experiments.evaluation.blunders import Blunder, find_blunder
from pyramid_experiments.evaluation.players import Player
from pyramid_experiments.evaluation.results import UNPLAYED, Evaluation, Result
from pyramid_experiments.progress import progress_bar
from pyramid_experiments.workers.executor import Executor

MAX_DEALS = 1_000_000
FAIR_SOLVER, FAIR_ROWS = "solver-fair", 5  # the largest board on which it reaches the whole game
_FEW_DEALS = 50  # not worth starting workers for


def evaluate(
    agents: Any,
    deals: int | Path | str | Iterable[DealLike] | None = None,
    *,
    rows: int | None = None,
    other_rules: bool = False,
    task: str | None = None,
    seed: int | None = None,
    scoring: str | None = None,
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
            A games file stands for the agents in it, which do not play again.
        deals: A count N for deals 1 to N, a file, or the deals themselves. At most a million. By default those of
            the games files, which then give the rules, `rows`, `seed` and `scoring` too; or else 1,000.
        rows: 4, 5 or 6 for a small board. By default the board that the runs were trained on, or else 7.
        other_rules: Let an agent play rules that it was not trained for. Its result is labelled so.
        task: Which task of a benchmark's file to take.
        seed: With a game's place in the list, it makes that game's own random stream. By default 0.
        scoring: "standard" (the default), "timed" or "microsoft", for the scores.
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
    listed = list_agents(agents, task)
    if not listed:
        raise InputError("name at least one agent")
    files = {index: each.agent for index, each in enumerate(listed) if isinstance(each.agent, Evaluation)}
    opened = partial(resolve, budget=budget, device=device, policy=[policy, wrapper])
    sources = {index: opened(each.agent) for index, each in enumerate(listed) if index not in files}
    if longest := max(files.values(), key=lambda each: len(each.deals), default=None):
        usual, rows = longest, rows or max(map(rows_of, longest.deals))
    else:
        usual = Evaluation(usual_rules([*sources.values()]), [], np.zeros(0, bool), [])
    seed, scoring = usual.seed if seed is None else seed, scoring or usual.scoring
    require_choice("scoring", scoring, SCORINGS)
    reading, rows = Reading(stock_order, layout, rules=rules, usual=usual.rules), rows_for([*sources.values()], rows)
    deal_list = _deal_list((usual.deals or 1000) if deals is None else deals, reading)
    setting = reading.one_setting(deal_list)
    deal_list = [board_deal(deal, rows).under(setting) for deal in deal_list]
    count, boards = len(deal_list), set(map(rows_of, deal_list))
    if rows == ROWS and len(boards) == 1:  # the deals may be a small board's themselves
        rows = max(boards)
    blunders = blunders or (not sources and all(each.has_blunders for each in files.values()))
    found = Evaluation(setting, deal_list, usual.winnable, [], scoring, seed, blunders, rows)
    players = {index: Player(source, setting, seed, scoring) for index, source in sources.items()}
    for index, each in enumerate(listed):  # a bad agent is refused before any game
        result = players[index].empty_result(other_rules) if index in players else files[index].results[0]
        found.results.append(_as_listed(result, each, found.results, listed))

    def play(stage: int, player: Player, result: Result, only_winnable: bool) -> Result:
        result.games = [UNPLAYED] * count
        chosen = compress(enumerate(deal_list), found.winnable) if only_winnable else enumerate(deal_list)
        for games, seconds in player.play(executor, chosen):
            for index, game in games.items():
                result.games[index] = game
            result.seconds += seconds
            show(stage * count + max(games) + 1, f"{result.agent}: {max(games) + 1:,} games")
        return result

    def each_deal(stage: int, doing: str, function: Any, items: dict[int, Any], size: int) -> Iterator[tuple[int, Any]]:
        for index, answer in zip(items, executor.map_in_chunks(function, items.values(), size), strict=True):
            show(stage * count + index + 1, doing)
            yield index, answer

    with (
        Executor(1 if jobs is None and scheduler is None and count <= _FEW_DEALS else jobs, scheduler) as executor,
        progress_bar("Evaluating", count * (1 + len(listed) * (1 + blunders)), progress) as show,
    ):
        if (deal_list, setting) != (usual.deals, usual.rules):
            solved = each_deal(0, "solving the deals", partial(_is_winnable, setting), dict(enumerate(deal_list)), 500)
            found.winnable = np.array([verdict for _, verdict in solved])
        for index, recorded in files.items():
            _take_games(recorded, found, found.results[index])
        for stage, (index, player) in enumerate(players.items(), 1 + len(files)):
            play(stage, player, found.results[index], skip_unwinnable)
        found.fair_won = next((result.won for result in found.results if result.origin == FAIR_SOLVER), None)
        if found.fair_won is None and fair_ceiling and players and max(boards) <= FAIR_ROWS:
            player = Player(resolve(FAIR_SOLVER), setting, seed, scoring)
            found.fair_won = play(len(listed), player, player.empty_result(False), only_winnable=True).won
        for stage, result in enumerate(found.results if blunders else (), 1 + len(listed)):
            lost = set(np.flatnonzero(found.winnable & ~result.won).tolist()) - set(result.blunders)
            games = {index: (deal_list[index], result.games[index]) for index in sorted(lost)}
            judged = each_deal(stage, f"{result.agent}: blunders", partial(_blunder, setting), games, 25)
            result.blunders |= {index: blunder for index, blunder in judged if blunder}
    return found


def load_evaluation(*files: Any, task: str | None = None, **options: Any) -> Evaluation:
    """Returns the `Evaluation` in games files, from `evaluate --games` or `benchmark`. No agent plays.

    Args:
        *files: Paths, or dicts that name and group them as for `evaluate`. They must share their rules and deals.
        task: Which task of a benchmark's file to take, if it has several.
        **options: Keywords of `evaluate`, such as `blunders=True` or `deals=500` for the first 500.

    Raises:
        InputError: If a file cannot be read, has an illegal move, or lacks a winnable deal that another has.
    """
    return evaluate(list_agents(files, task, only_files=True), **options)


def _as_listed(result: Result, entry: ListedAgent, earlier: list[Result], listed: list[ListedAgent]) -> Result:
    """Under the caller's name for it, with a number if that name is taken."""
    name = result.agent if entry.name is None else entry.name
    if taken := any(name == other.agent for other in earlier) or any(name == other.group for other in listed):
        name = f"{name} ({len(earlier) + 1})"
    notes = (*filter(None, [entry.note]), *result.notes)
    return replace(result, agent=name, group=entry.group, is_seed=entry.is_seed and not taken, notes=notes)


def _take_games(recorded: Evaluation, found: Evaluation, result: Result) -> None:
    """Give `result` the file's game for each deal of `found`. An unwinnable deal may have none."""
    if recorded.rules != found.rules:
        raise InputError(f"{result.agent}'s games were played under {recorded.rules}, not under {found.rules}")
    (own,), places = recorded.results, defaultdict[Deal, deque](deque)
    for place, deal in enumerate(recorded.deals):
        places[deal].append(place)
    result.games, result.blunders = [UNPLAYED] * len(found.deals), {}
    for index, deal in enumerate(found.deals):
        if places[deal]:
            game = own.games[place := places[deal].popleft()]
            result.games[index] = game._replace(score=Game(deal, found.rules, game.actions).score(found.scoring))
            result.blunders |= {index: own.blunders[place]} if place in own.blunders else {}
        elif found.winnable[index]:
            name = f"deal {deal.number}" if deal.number else f"the deal at place {index + 1}"
            raise InputError(f"{result.agent}'s file has no game of {name}: all must play the same deals (see --deals)")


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


def _blunder(rules: Rules, played: tuple[Deal, GameResult]) -> Blunder | None:
    deal, game = played
    return find_blunder(Game(deal, rules, game.actions), game.stopped)


def _is_winnable(rules: Rules, deal: Deal) -> bool:
    return bool(solve(Game(deal, rules)).winnable)
