"""The figures are fit for a paper."""

from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from pyramid_agents import load_agent
from pyramid_agents.storage.weights import Weights
from pyramid_experiments import evaluate, plots, report

STORED = Path(__file__).parents[1] / "release" / "format-1"
SCORER, MLP = STORED / "scorer", STORED / "mlp"


@pytest.fixture(scope="module")
def evaluation():
    agents = {"best": "solver", "greedy": "greedy", "seeds": ["random", "careful"], "net": "ppo-v1"}
    return evaluate(agents, 30, blunders=True)


def legend_colours(figure):
    (legend,) = figure.legends
    entries = zip(legend.get_texts(), legend.legend_handles, strict=True)
    return {
        text.get_text().split()[0]: to_hex(mark.get_facecolor() if hasattr(mark, "get_width") else mark.get_color())
        for text, mark in entries
    }


def test_an_agent_keeps_its_colour_across_a_report(evaluation, monkeypatch):
    figures = []
    monkeypatch.setattr(plots.style.Figure, "_repr_png_", lambda figure: figures.append(figure) or b"")
    report.report_page(evaluation)
    bars, curves, moves, kinds = figures
    colours = {
        name: to_hex(bar.get_facecolor()) for name, bar in zip(evaluation.sides, bars.axes[0].patches, strict=True)
    }
    assert len(set(colours.values())) == 4
    assert legend_colours(curves)["net"] == colours["net"]
    assert legend_colours(moves) == {name: colours[name] for name in ("greedy", "seeds", "net")}
    assert colours.items() <= legend_colours(plots.by_rules([evaluation])).items()
    _, line = plots.calibration(evaluation, {"net": "ppo-v1"}).axes[0].lines
    assert to_hex(line.get_color()) == colours["net"]
    parts = {to_hex(bar.get_facecolor()) for panel in kinds.axes[0].child_axes for bar in panel.patches}
    assert parts and not parts & set(colours.values())


@pytest.mark.parametrize("plot", [plots.win_rates, lambda evaluation: plots.by_rules([evaluation])])
def test_seeds_are_dots_and_every_bar_has_a_whisker(evaluation, plot):
    axes = plot(evaluation).axes[0]
    assert [bars.errorbar is not None for bars in axes.containers if hasattr(bars, "patches")][:4] == [1, 1, 1, 1]
    (dots,) = (marks for marks in axes.collections if hasattr(marks, "get_sizes"))
    assert dots.get_offsets()[:, 0].tolist() == [evaluation.win_rate(f"seeds/{seed}").value for seed in range(2)]


def overprinted_ticks(figure):
    figure.draw_without_rendering()
    labels = []
    for axes in (each for parent in figure.axes for each in (parent, *parent.child_axes) if each.axison):
        for axis in (axes.xaxis, axes.yaxis):
            low, high = sorted(axis.get_view_interval())
            labels += [tick.label1 for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high]
    assert len(labels) > 2
    return [
        (first.get_text(), second.get_text())
        for first, second in combinations((label for label in labels if label.get_text()), 2)
        if first.get_window_extent().overlaps(second.get_window_extent())
    ]


@pytest.mark.parametrize("width", [None, 5], ids=["own figure", "one column"])
def test_ticks_never_overprint(evaluation, width):
    history = [{"steps": steps, "share_of_winnable": 0.5} for steps in (0, 1_250_000)]
    replace(Weights.load(SCORER), history=history).save("long")
    for plot, *arguments in [
        (plots.learning_curves, {"short": SCORER, "ppo": "ppo"}),
        (plots.learning_curves, "long.json"),
        *((plot, evaluation) for plot in (plots.win_rates, plots.blunder_moves, plots.blunder_kinds)),
        (plots.by_rules, [evaluation] * 6),
        (plots.calibration, evaluation, {"net": "ppo-v1"}),
        (plots.game_estimates, evaluation.game("net", 0), load_agent("ppo-v1")),
    ]:
        axes = width and Figure((width, 3.5), layout="constrained").subplots()
        assert not overprinted_ticks(plot(*arguments, ax=axes)), plot.__name__


def test_the_axis_says_which_runs_skip_forced_moves_only_where_they_differ():
    mixed = plots.learning_curves({"scorer": SCORER, "mlp": MLP})
    assert "† skips forced moves" in mixed.axes[0].get_xlabel()
    assert [text.get_text().split(" (")[0] for text in mixed.legends[0].get_texts()][1:] == ["scorer †", "mlp"]
    for alike in ([SCORER, "ppo"], [MLP]):
        assert plots.learning_curves(*alike).axes[0].get_xlabel() == "training steps"
