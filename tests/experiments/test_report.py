"""A report needs no more of a run folder than the weights that play."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from pyramid_agents.storage.weights import Weights
from pyramid_experiments import plots

STORED = Path(__file__).parents[1] / "release" / "format-1" / "scorer"


@pytest.fixture(autouse=True)
def best_alone(own_folder):
    Path("run").mkdir()
    for file in STORED.glob("best.*"):
        shutil.copyfile(file, Path("run", file.name))


def report(pyramid):
    answer = pyramid("report run --deals 3 --jobs 1 --out page.html")
    assert answer.status == 0, answer.err
    return Path("page.html").read_text(encoding="utf-8")


def test_the_best_weights_alone_give_the_curve_up_to_them(pyramid):
    assert 'alt="Learning curves' in report(pyramid)
    curve = plots.learning_curves("run").axes[0].lines[-1]
    assert list(curve.get_xdata()) == [point["steps"] for point in Weights.load("run").history]


def test_weights_that_were_never_validated_get_a_note(pyramid):
    replace(Weights.load("run"), history=[]).save(Path("run/best"))
    assert "No learning curve for run: run has no validations" in report(pyramid)


def test_damaged_last_weights_get_a_note(pyramid):
    Path("run/last.json").write_text("{")
    assert "last.json is damaged" in report(pyramid)
