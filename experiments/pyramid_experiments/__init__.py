"""Training, evaluation, sweeps and reports. docs/experiments.md is the manual.

Names load on first use, so that `pyramid --help` waits for none of them.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyramid_experiments import plots
    from pyramid_experiments.evaluation.benchmarking.playing import benchmark
    from pyramid_experiments.evaluation.benchmarking.results import BenchmarkResult, leaderboard
    from pyramid_experiments.evaluation.evaluate import evaluate, load_evaluation
    from pyramid_experiments.evaluation.results import Evaluation
    from pyramid_experiments.offline.collect import collect
    from pyramid_experiments.training.loop import Run, resume, train

__all__ = [
    "BenchmarkResult",
    "Evaluation",
    "Run",
    "benchmark",
    "collect",
    "evaluate",
    "leaderboard",
    "load_evaluation",
    "plots",
    "resume",
    "train",
]

_MODULES = {
    "collect": "offline.collect",
    "benchmark": "evaluation.benchmarking.playing",
    **dict.fromkeys(("BenchmarkResult", "leaderboard"), "evaluation.benchmarking.results"),
    **dict.fromkeys(("evaluate", "load_evaluation"), "evaluation.evaluate"),
    "Evaluation": "evaluation.results",
    **dict.fromkeys(("Run", "resume", "train"), "training.loop"),
}


def __getattr__(name: str) -> Any:
    if name == "plots":
        return importlib.import_module(f"{__name__}.plots")
    if name in _MODULES:
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
