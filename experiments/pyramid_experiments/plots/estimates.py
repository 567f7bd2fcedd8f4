"""What an agent believed of its chances."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from pyramid_agents import Agent
from pyramid_agents.sources import resolve
from pyramid_env import Game, InputError
from pyramid_env.game.small_boards import rows_of, setting_text
from pyramid_env.solver import last_winnable
from pyramid_experiments.evaluation.agent_list import list_agents
from pyramid_experiments.evaluation.results import Evaluation
from pyramid_experiments.intervals import proportion
from pyramid_experiments.plots.style import CEILING, GREY, Figure, PlotArea, agent_style, error_bars, line_style
from pyramid_experiments.tables import SEES_ALL, marked

_FIRST_MOVES = 30  # the same for all games: a move picked by the length of its game would tell how that game ended


def calibration(evaluation: Evaluation, *agents: Any, policy: Any = None, ax: Axes | None = None) -> Figure:
    """Plot each agent's estimates of winning against how often it then won.

    Every game gives one of its first 30 positions, so that the points are independent and their intervals hold.

    Args:
        evaluation: What `evaluate` returned, without `skip_unwinnable`.
        *agents: Some of its agents, given as `evaluate` got them.
        policy: Your own policy or wrapper class, or a list of them, if a run needs it.

    Raises:
        InputError: If an agent did not play every deal of the evaluation, or gives no estimate.
    """
    area = PlotArea(ax, f"Estimates of winning, on {evaluation.sample} ({evaluation.setting})", 4.6, "xy")
    axes = area.axes
    entries: list[tuple[Any, str]] = [(axes.plot([0, 1], [0, 1], **CEILING)[0], "perfect")]
    for each in list_agents(agents):
        source, rng = resolve(each.agent, policy=policy), np.random.default_rng(0)
        name, agent = each.name or source.name, source.make(evaluation.rules)
        if evaluation[name].mean_score is None:
            raise InputError("calibration needs the unwinnable deals too: evaluate without skip_unwinnable")
        found = []
        for index in range(len(evaluation.deals)):
            game, move = evaluation.game(name, index), int(rng.integers(_FIRST_MOVES))
            if move < len(game.actions):
                found.append((*_estimates(agent, game, range(move, move + 1), rng), game.won))
        estimates, won = np.array(found).reshape(-1, 2).T
        tenths = np.minimum(estimates * 10, 9).astype(int)
        bins = [tenths == tenth for tenth in np.unique(tenths)]
        rates = [proportion(int(won[inside].sum()), int(inside.sum())) for inside in bins]
        means, values = [estimates[inside].mean() for inside in bins], [rate.value for rate in rates]
        style = agent_style(evaluation, name)
        points = axes.errorbar(means, values, error_bars(rates), marker="o", markersize=4, **style)
        entries.append((points, evaluation.label(name)))
    axes.set(xlabel="estimate, in tenths", ylabel="games won, with 95% intervals", xlim=(0, 1), ylim=(0, 1.01))
    area.legend(entries)
    return area.figure


def game_estimates(game: Game, agent: Agent, *, ax: Axes | None = None) -> Figure:
    """Plot the estimates of winning that `agent` gives through the moves of `game`, beside the solver's verdict.

    Raises `InputError` if the agent gives no estimate.
    """
    title = f"What the agent believed, and what the solver knew ({setting_text(game.rules, rows_of(game.deal))})"
    area, moves = PlotArea(ax, title, 3.2, "y"), range(len(game.actions))
    axes, estimates = area.axes, _estimates(agent, game, moves, np.random.default_rng(0))
    label = marked("estimate of winning", {SEES_ALL: not agent.fair, "searches": agent.searches})
    entries: list[tuple[Any, str]] = [(axes.plot(estimates, marker=".", **line_style(0))[0], label)]
    if (last := last_winnable(game)) is not None:
        entries.append((axes.axvspan(-0.5, last + 0.5, color=GREY, alpha=0.3, linewidth=0), "still winnable"))
    axes.set(xlabel="moves played", xlim=(-0.5, len(moves)), ylim=(0, 1.02))
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    area.legend(entries)
    return area.figure


def _estimates(agent: Agent, game: Game, moves: range, rng: np.random.Generator) -> list[Any]:
    """Before each of `moves`. A player with a memory is shown the earlier positions too."""
    player = agent.for_game()
    shown = moves if player is agent else range(moves.stop)
    found = [player.advise(game.copy(move).view(agent.fair), rng).win_estimate for move in shown]
    if None in found:
        raise InputError(f"{agent.name} gives no estimate of winning")
    return found[len(found) - len(moves) :]
