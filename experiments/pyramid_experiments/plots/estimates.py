"""What an agent believed of its chances."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pyramid_agents import Agent
from pyramid_agents.sources import resolve
from pyramid_env import Game, InputError
from pyramid_env.solver import last_winnable
from pyramid_experiments.evaluation.agent_list import list_agents
from pyramid_experiments.evaluation.results import Evaluation
from pyramid_experiments.intervals import proportion
from pyramid_experiments.plots.style import CEILING, Figure, PlotArea, colour, error_bars, line_style

_FIRST_MOVES = 30  # the same for all games: a move picked by the length of its game would tell how that game ended


def calibration(evaluation: Evaluation, *agents: Any, policy: Any = None, ax: Axes | None = None) -> Figure:
    """Each agent's estimates of winning, against how often it then won. Give the agents as `evaluate` got them.

    Every game gives one of its first 30 positions, so that the points are independent and their intervals hold.
    """
    area = PlotArea(ax, f"Estimates of winning, on {len(evaluation.deals):,} deals ({evaluation.rules})", 4.6)
    axes = area.axes
    entries: list[tuple[Any, str]] = [(axes.plot([0, 1], [0, 1], **CEILING)[0], "perfect")]
    for index, each in enumerate(list_agents(agents)):
        source, rng = resolve(each.agent, policy=policy), np.random.default_rng(0)
        name, agent = each.name or source.name, source.make(evaluation.rules)
        if evaluation[name].mean_score is None:
            raise InputError("calibration needs the unwinnable deals too: evaluate without skip_unwinnable")
        games = (evaluation.game(name, number) for number in range(len(evaluation.deals)))
        moments = ((game, int(rng.integers(_FIRST_MOVES))) for game in games)
        found = [
            (*_estimates(agent, game, range(move, move + 1), rng), game.won)
            for game, move in moments
            if move < len(game.actions)
        ]
        estimates, won = np.array(found).reshape(-1, 2).T
        tenths = np.minimum(estimates * 10, 9).astype(int)
        bins = [tenths == tenth for tenth in np.unique(tenths)]
        rates = [proportion(int(won[inside].sum()), int(inside.sum())) for inside in bins]
        means, values = [estimates[inside].mean() for inside in bins], [rate.value for rate in rates]
        entries.append(
            (axes.errorbar(means, values, error_bars(rates), marker="o", markersize=4, **line_style(index)), name)
        )
    axes.set(xlabel="estimate, in tenths", ylabel="games won, with 95% intervals", xlim=(0, 1), ylim=(0, 1.01))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    area.legend(entries)
    return area.figure


def game_estimates(game: Game, agent: Agent, *, ax: Axes | None = None) -> Figure:
    """An agent's estimate of winning through one game, beside the solver's verdict."""
    area, moves = PlotArea(ax, "What the agent believed, and what the solver knew", 3.2), range(len(game.actions))
    axes, estimates = area.axes, _estimates(agent, game, moves, np.random.default_rng(0))
    entries: list[tuple[Any, str]] = [(axes.plot(moves, estimates, ".-", color=colour(0))[0], "estimate of winning")]
    if (last := last_winnable(game)) is not None:
        entries.append((axes.axvspan(-0.5, last + 0.5, color=colour(2), alpha=0.15, linewidth=0), "still winnable"))
    axes.set(xlabel="moves played", xlim=(-0.5, len(moves)), ylim=(0, 1.02))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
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
