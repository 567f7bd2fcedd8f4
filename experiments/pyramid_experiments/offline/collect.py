"""An agent's games as a Minari data set."""

import time
from functools import partial
from importlib.metadata import version
from typing import Any

import gymnasium

from pyramid_agents.sources import resolve, rows_for, usual_rules
from pyramid_env import InputError, Rules
from pyramid_env.game import TRAINING_DEALS
from pyramid_env.game.small_boards import setting_text
from pyramid_env.support.errors import reporting_os_errors
from pyramid_experiments.evaluation.players import Player
from pyramid_experiments.extras import import_extra
from pyramid_experiments.offline.episodes import episodes_of, reference_scores
from pyramid_experiments.offline.writer import episode_writer
from pyramid_experiments.progress import progress_bar
from pyramid_experiments.workers.executor import Executor

FORMAT = 1
MAX_DEALS = 10**8
_SEEDS = len(TRAINING_DEALS) // MAX_DEALS  # each has a stretch of the training range to itself
_BATCH = 100  # games
_DESCRIPTION = """Games of Pyramid solitaire ({setting}) by {agent}. In `infos`, `action_mask` marks the legal \
actions, and `winning_actions` those after which the game can still be won. The exact solver made those labels \
seeing the hidden cards, so no fair player can match them all.{unfair}"""


def collect(
    agent: Any,
    deals: int,
    dataset_id: str,
    *,
    rows: int | None = None,
    seed: int = 0,
    observe: str = "memory",
    reward: str = "win",
    scoring: str = "timed",
    budget: int | None = None,
    policy: Any = None,
    wrapper: Any = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    **rules: Any,
) -> dict[str, Any]:
    """Write an agent's games as a Minari data set, with the solver's verdict on every action.

    The keywords that are not listed here (the rules, `rows`, `budget`, `policy`, `wrapper`, `jobs`, `scheduler` and
    `progress`) are those of `evaluate`.

    Args:
        agent: Anything that `load_agent` takes.
        deals: The number of games, on deals from the training range.
        dataset_id: The id for `minari.load_dataset`, such as "pyramid/ppo-v0".
        seed: Each seed has deals of its own.
        observe: What the observations show: "memory", "table" or "all".
        reward: What the env rewards: "win", "cards" or "score".
        scoring: What the "score" reward counts: "timed", "standard" or "microsoft".

    Returns:
        What was written: its `id`, `path`, `episodes`, `steps` and `wins`, and the `seconds` that it took.

    Raises:
        InputError: For a bad argument, an id that is taken, a failed write, or if the minari extra is missing.
    """
    if not (1 <= deals <= MAX_DEALS and 0 <= seed < _SEEDS):
        raise InputError(f"collect takes 1 to {MAX_DEALS:,} deals, and a seed from 0 to {_SEEDS - 1:,}")
    minari, _ = (import_extra(module, "minari", "collect") for module in ("minari", "h5py"))
    from pyramid_experiments.offline.folders import drafting, new_set_path  # it imports Minari

    path, wins, started = new_set_path(dataset_id), 0, time.monotonic()
    source = resolve(agent, budget=budget, policy=[policy, wrapper])
    setting, rows = Rules.asked(usual=usual_rules([source]), **rules), rows_for([source], rows)
    source.require_trained(setting)
    player, numbers = Player(source, setting, seed), TRAINING_DEALS[seed * MAX_DEALS :][:deals]
    agent = player.agent()
    options: dict[str, Any] = setting.fields | {"rows": rows, "observe": observe, "reward": reward, "scoring": scoring}
    options["dtype"] = "int8"  # TorchRL refuses that, and would read a set of floats as all zeros
    env = gymnasium.make(setting.env_id, **options)
    with (
        Executor(1 if jobs is None and deals <= _BATCH and not agent.searches else jobs, scheduler) as executor,
        drafting(path, dataset_id) as data,
        progress_bar("Collecting", deals, progress) as show,
    ):
        scores, scale = reference_scores(setting, options)
        unfair = "" if agent.fair else " The player saw those cards too."
        description = _DESCRIPTION.format(setting=setting_text(setting, rows), agent=source.name, unfair=unfair)
        about = {
            "dataset_id": dataset_id,
            "algorithm_name": source.name,
            "description": f"{description} {scale}",
            "minari_version": minari.__version__,
            "pyramid": {"format": FORMAT, "version": version("pyramid-env"), "seed": seed, "first_deal": numbers[0]},
        }
        with reporting_os_errors(f"write {path}"):
            storage = minari.dataset.minari_storage.MinariStorage.new(data, env_spec=env.spec)
            storage.update_metadata(about | scores)
        with episode_writer(storage) as write:
            for episodes in player.in_batches(executor, partial(episodes_of, player, options), numbers, _BATCH):
                with reporting_os_errors(f"write {path}"):
                    write([minari.data_collector.EpisodeBuffer(**episode) for episode in episodes])
                wins += sum(int(each["infos"]["winning_actions"][-2, each["actions"][-1]]) for each in episodes)
                show(storage.total_episodes, f"{storage.total_steps:,} steps")
        steps = storage.total_steps
    seconds = round(time.monotonic() - started, 2)
    return {"id": dataset_id, "path": str(path), "episodes": deals, "steps": steps, "wins": wins, "seconds": seconds}
