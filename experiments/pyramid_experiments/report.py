"""One HTML page that needs no other file and no network."""

import base64
from collections.abc import Sequence
from html import escape
from importlib.metadata import version

from pyramid_agents.sources import is_stored
from pyramid_agents.storage.shipped import FILES
from pyramid_env import InputError
from pyramid_experiments import plots
from pyramid_experiments.evaluation.results import Evaluation
from pyramid_experiments.plots.style import Figure
from pyramid_experiments.plots.training import validation_curve

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff }
body { max-width: 920px; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 2em; border-bottom: 1px solid #ddd }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .3em .7em; border-bottom: 1px solid #eee }
th { border-color: #999 }
td:first-child { min-width: 8em; overflow-wrap: anywhere }
td + td { white-space: nowrap }
img { display: block; max-width: 100%; margin: 1.5em 0 }
footer { margin-top: 3em; color: #666; font-size: .85em }
"""
_RESULTS = """Every agent played the same deals. The solver sees every card, so no player can pass its ceiling. An agent
marked "searches" tries its moves on sampled stocks as it plays, with the solver and its network."""
_BLUNDERS = """For each winnable game that was lost, the solver found the move after which no win was left. It was a
mistake if another move had a better chance, given what the agent knew. It was bad luck if the move was sound, and the
unseen cards lay badly. Where neither exact chances nor sampled stocks could tell, it is unclear."""


def report_page(evaluation: Evaluation) -> str:
    """The evaluation must have its blunders."""
    *results, blunders = (table._repr_html_() for table in evaluation.tables())
    sections = [_section("Results", _RESULTS, [results[0], _image(plots.win_rates(evaluation)), *results[1:]])]
    if training := _training(evaluation):
        sections.append(_section("Training", "Each run is validated on deals that it never trains on.", training))
    pictures = (_image(plot(evaluation)) for plot in (plots.blunder_moves, plots.blunder_kinds))
    sections.append(_section("Where games were lost", _BLUNDERS, [blunders, *pictures]))
    title = f"Pyramid solitaire: {evaluation.setting}"
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><style>{_STYLE}</style></head>
<body><h1>{title}</h1>
{"".join(sections)}
<footer>Made by pyramid-env {version("pyramid-env")}, with seed {evaluation.seed}.</footer></body></html>
"""


def _training(evaluation: Evaluation) -> list[str]:
    """The learning curves. One that cannot be drawn gets a note, so that the finished evaluation is not lost."""
    drawn, notes = {}, []
    for name, members in evaluation.sides.items():
        runs = [result.origin for result in members]
        if all(run in FILES or is_stored(run) for run in runs):
            try:
                for run in runs:
                    validation_curve(run, evaluation.rules)
                drawn[name] = runs
            except InputError as error:
                notes.append(f"<p>No learning curve for {escape(name)}: {escape(str(error))}.</p>")
    if not drawn:
        return notes
    return [_image(plots.learning_curves(drawn, rules=evaluation.rules, evaluation=evaluation)), *notes]


def _section(title: str, text: str, parts: Sequence[str]) -> str:
    return "\n".join([f"<h2>{title}</h2>", f"<p>{text}</p>", *parts])


def _image(plot: Figure) -> str:
    data = base64.b64encode(plot._repr_png_()).decode()
    return f'<img alt="{escape(plot.get_suptitle())}" src="data:image/png;base64,{data}">'
