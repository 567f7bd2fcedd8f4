"""One HTML page that needs no other file and no network. Its text and style are in report.html.jinja."""

import base64
from importlib.metadata import version
from pathlib import Path

import jinja2

from pyramid_agents.sources import is_stored
from pyramid_agents.storage.shipped import FILES
from pyramid_env import InputError
from pyramid_experiments import plots
from pyramid_experiments.evaluation.results import Evaluation
from pyramid_experiments.plots.style import Figure
from pyramid_experiments.plots.training import validation_curve


def report_page(*evaluations: Evaluation) -> str:
    """One evaluation, with its blunders and learning curves; or the results of several, one for each setting."""
    text = Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    helpers = {"plots": plots, "training": _training, "png": lambda plot: base64.b64encode(plot._repr_png_()).decode()}
    template = jinja2.Template(text, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    return template.render(evaluations=evaluations, version=version("pyramid-env"), **helpers)


def _training(evaluation: Evaluation) -> tuple[Figure | None, dict[str, InputError]]:
    """The learning curves, and why any cannot be drawn: that must not lose the finished evaluation."""
    drawn, failed = {}, {}
    for name, members in evaluation.sides.items():
        runs = [result.origin for result in members]
        if all(run in FILES or is_stored(run) for run in runs):
            try:
                for run in runs:
                    validation_curve(run, evaluation.rules)
                drawn[name] = runs
            except InputError as error:
                failed[name] = error
    return plots.learning_curves(drawn, evaluation=evaluation, rules=evaluation.rules) if drawn else None, failed
