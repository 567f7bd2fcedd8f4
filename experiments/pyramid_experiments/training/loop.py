"""The training loop."""

import signal
import sys
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from stable_baselines3.common.utils import get_device

from pyramid_agents.networks.own import is_own, require_trusted
from pyramid_env import InputError
from pyramid_env.game.board import ROWS
from pyramid_env.support.terminal import quoted
from pyramid_experiments.progress import progress_bar
from pyramid_experiments.runs.config import Config, load_config
from pyramid_experiments.runs.run_folder import RunFolder, new_folder
from pyramid_experiments.training.learner import Learner, RunState
from pyramid_experiments.training.tensorboard_log import TensorBoardLog
from pyramid_experiments.training.validation import require_like_validation, validate

CHECKPOINT_SECONDS = 30
_PROGRESS = {
    "win_rate": "wins {win_rate:.1%} ({share_of_winnable:.1%} of winnable)",
    "mean_score": "scores {mean_score:,.0f}",
}
_TRAINING_LOCK = threading.Lock()  # torch's and NumPy's random state belongs to the whole process


@dataclass(frozen=True)
class Run:
    """A training run, as `train` and `resume` return it. Pass it, or its `path`, to `evaluate`.

    Attributes:
        path: The run folder.
        steps: The steps trained so far.
        steps_per_second: Over training and validation, without start-up.
        interrupted: Whether Ctrl-C, SIGTERM or a callback stopped it early.
        history: For each validation: `steps`, `seconds`, `win_rate`, `share_of_winnable` and `ceiling`.
        policy: Your own policy, if it has one. Whatever is given this `Run` need not be told it again.
        rows: The rows of the board that it trains and validates on.
        best_steps: The step count of the best weights, which play when the folder is given as an agent.
        wrapper: Its wrapper, if it has one, which need not be named again either.
    """

    path: Path
    steps: int
    steps_per_second: float
    interrupted: bool
    history: list[dict[str, float]]
    policy: Any = None
    rows: int = ROWS
    best_steps: int | None = None
    wrapper: Any = None

    def __fspath__(self) -> str:
        return str(self.path)


def train(
    config: Config | str | Path | None = None,
    out: str | Path | None = None,
    *,
    progress: bool = False,
    callback: Any = None,
    **changes: Any,
) -> Run:
    """Train an agent with MaskablePPO, in a new run folder.

    Args:
        config: A TOML file, or the name of a shipped config. By default five minutes of the move scorer.
        out: A new or empty folder. By default one is made under runs/.
        progress: Show progress on stderr.
        callback: What SB3's `learn` takes.
        **changes: Config keys, which override the file's. `policy` and `wrapper` can be your own classes.

    Returns:
        The run. After Ctrl-C, SIGTERM or a callback that returned False, it is saved and `interrupted`.

    Raises:
        InputError: For a bad config, a folder that is not empty, a failed write, or training that diverges.
    """
    config = config.changed(changes) if isinstance(config, Config) else load_config(config, **changes)
    require_like_validation(config)
    with _TRAINING_LOCK, _torch_settings(config.threads):
        named = [changes.get(key, getattr(config, key)) for key in ("policy", "wrapper")]
        learner = Learner(config, require_trusted(dict(config), named, "the config"), callback)
        learner.warm_start()  # a bad `device` or `start_from` is refused before there is a folder
        board = "" if config.rows == ROWS else f"{config.rows}-rows-"
        folder = RunFolder(new_folder(out, board + config.rules.key))
        with folder.writing():
            if folder.exists:
                raise InputError(f"{folder.path} has just been taken by another run")
            folder.write_config(config)
            return _run(learner, folder, 1.0, progress)


def resume(
    path: str | Path, *, progress: bool = False, until: float = 1.0, callback: Any = None, **changes: Any
) -> Run:
    """Continue a run from its last complete checkpoint, on new deals.

    Args:
        path: The run folder, or a `Run`.
        progress: Show progress on stderr.
        until: Pause once this fraction of the run is done.
        callback: What SB3's `learn` takes.
        **changes: A new total of `steps` or `minutes`, or another `device` or number of `threads`. Your own `policy`
            and `wrapper` must be named again. On a CPU, `compile` and `bf16` are off unless they are set here.

    Returns:
        The run, as `train` returns it.

    Raises:
        InputError: If another key would change, the folder is damaged or in use, or training fails as in `train`.
    """
    folder = RunFolder(path)
    stored = folder.read_config()
    keys = [key for key in ("policy", "wrapper") if is_own(getattr(stored, key))]
    named = [(changes.pop(key, None), getattr(path, key, None)) for key in keys]
    own = require_trusted(dict(stored), named, str(folder.path))
    config = stored.changed(changes)
    for key in changes.keys() - {"steps", "minutes", "device", "threads", *config.own_keys.for_gpu}:
        if getattr(config, key) != getattr(stored, key):
            raise InputError(f"a resumed run keeps its {key} ({getattr(stored, key)}): start a new one with start_from")
    with _TRAINING_LOCK, _torch_settings(config.threads), folder.writing():
        learner = Learner(_for_device(config, changes) if folder.has_weights else config, own, callback)
        _restore(learner, folder, until)
        if config != stored:
            folder.write_config(config)
        return _run(learner, folder, until, progress)


def _for_device(config: Config, asked: Collection[str]) -> Config:
    """Without what is only for a GPU, if the run goes on without one. The stored config keeps that for the next GPU."""
    dropped = [key for key in config.own_keys.for_gpu if getattr(config, key) and key not in asked]
    if not dropped or get_device(config.device).type != "cpu":
        return config
    keys = " and ".join(dropped)
    print(f"This run resumes on the CPU, so it drops what is meant for a GPU: {keys}.", file=sys.stderr)
    return config.changed(dict.fromkeys(dropped, False))


def _restore(learner: Learner, folder: RunFolder, until: float) -> None:
    """Bring the learner to where the run stands, or refuse if going on would overwrite what it has learnt."""
    last = folder.weights("last") or folder.weights("best")
    if last and last.spec != learner.config.spec:
        raise InputError(f"the config.toml in {folder.path} no longer describes its weights: restore it")
    if checkpoint := folder.load_checkpoint():
        learner.restore(*checkpoint)
    elif not folder.has_weights:
        learner.warm_start()
    else:
        if last and last.history:
            learner.state = RunState(int(last.history[-1]["steps"]), last.history[-1]["seconds"], [*last.history])
        if learner.state.fraction_done(learner.config) < until:
            remedy = f"To go on from its weights, train a new run with --set start_from={quoted(folder.path)}"
            raise InputError(f"{folder.path} has no checkpoints to resume from. {remedy}")


def _run(learner: Learner, folder: RunFolder, until: float, progress: bool) -> Run:
    config = learner.config
    if learner.state.fraction_done(config) < until:
        with _stop_requests() as stop:
            _learn(learner, folder, until, stop, progress)
    state = learner.state
    policy, wrapper = learner.own.policy, learner.own.wrapper
    speed, interrupted = state.steps / (state.seconds or 1), state.fraction_done(config) < until
    best_steps = best.steps if (best := folder.weights("best")) else None
    return Run(folder.path, state.steps, speed, interrupted, state.history, policy, config.rows, best_steps, wrapper)


def _learn(learner: Learner, folder: RunFolder, until: float, stop: threading.Event, progress: bool) -> None:
    config, state = learner.config, learner.state
    folder.record_start(config, state.steps, learner.callbacks.fingerprint)
    log = TensorBoardLog(folder.path / "tensorboard", state.steps + 1 if state.history else 0)
    learner.log_to(log)
    if not state.history:
        folder.save_checkpoint(0, *learner.checkpoint())  # so that weights without a checkpoint mean a loss
        log.writer.add_text("config", f"```\n{config.model_dump_json(indent=2, exclude_none=True)}\n```")
        _validate(learner, folder, log)
        _save(learner, folder)
    learner.reseed()
    started, saved = time.monotonic() - state.seconds, time.monotonic()
    with progress_bar("Training", 1.0, progress) as show:
        while state.fraction_done(config) < until and not (stop.is_set() or learner.callbacks.stopped):
            stage = int(state.fraction_done(config) * config.validations)
            log.step = state.steps + config.num_envs * config.n_steps
            learner.learn_rollout()
            state.seconds = time.monotonic() - started
            learner.model.logger.record("time/steps_per_second", state.steps / state.seconds)
            learner.dump_logs()
            if validating := int(state.fraction_done(config) * config.validations) > stage or learner.callbacks.stopped:
                _validate(learner, folder, log)
            if validating or time.monotonic() - saved > CHECKPOINT_SECONDS:
                _save(learner, folder)
                saved = time.monotonic()
            wins = _PROGRESS[config.measure].format(**state.history[-1])
            show(state.fraction_done(config), f"{state.steps:,} steps, {state.steps / state.seconds:,.0f}/s, {wins}")
    _save(learner, folder)
    learner.callbacks.finish()
    learner.dump_logs()


def _validate(learner: Learner, folder: RunFolder, log: TensorBoardLog) -> None:
    config, state = learner.config, learner.state
    scoring = config.scoring if config.measure == "mean_score" or config.reward == "score" else None
    result, measure = validate(learner.weights(), learner.validation_deals, config.device, scoring), config.measure
    best = folder.weights("best")  # it may be newer than the checkpoint that this start went on from
    is_best = best is None or result[measure] >= best.history[-1].get(measure, 0)
    state.history.append({"steps": state.steps, "seconds": round(state.seconds, 1), **result})
    log.add_scalars({f"validation/{name}": value for name, value in result.items()}, state.steps)
    if is_best:
        learner.weights().save(folder.path / "best")


def _save(learner: Learner, folder: RunFolder) -> None:
    learner.weights().save(folder.path / "last")
    folder.save_checkpoint(learner.state.steps, *learner.checkpoint())


@contextmanager
def _torch_settings(threads: int) -> Iterator[None]:
    """Adam's moments of rare features sink into denormal numbers, which are many times slower."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(before)


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """Turn Ctrl-C and SIGTERM into an event, so that the run stops between two rollouts. A second one acts at once."""
    stop = threading.Event()
    main = threading.current_thread() is threading.main_thread()
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM) if main}

    def request(number: int, _frame: Any) -> None:
        stop.set()
        signal.signal(number, before[signal.Signals(number)])

    for number in before:
        signal.signal(number, request)
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
