"""A MaskablePPO with all that a checkpoint must hold."""

import json
import sys
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.logger import Logger

from pyramid_agents.networks.own import OwnClasses, require_trusted
from pyramid_agents.sb3.model import set_tensors, tensors_of
from pyramid_agents.sb3.own_env import OwnEnv
from pyramid_agents.storage.models import make_env, make_model
from pyramid_agents.storage.weights import Weights
from pyramid_env import InputError
from pyramid_experiments.runs.config import Config, Diverged
from pyramid_experiments.runs.start_from import starting_weights
from pyramid_experiments.training.callbacks import RunCallbacks
from pyramid_experiments.training.tensorboard_log import TensorBoardLog
from pyramid_experiments.training.validation import validation_deals

_LARGEST_WEIGHT = 1e4  # far beyond any that learning needs, and short of overflowing a sum


@dataclass
class RunState:
    steps: int = 0
    seconds: float = 0  # of training and validation, without start-up
    history: list[dict[str, float]] = field(default_factory=list)  # one entry for each validation

    def fraction_done(self, config: Config) -> float:
        """From 0 to 1, by steps or by time."""
        return min(1.0, self.steps / config.steps if config.steps else self.seconds / (60 * (config.minutes or 1)))


class Learner:
    def __init__(self, config: Config, own: OwnClasses | None = None, callback: Any = None) -> None:
        """`own` has the user's classes, if the config names any. `callback` is what SB3's `learn` takes."""
        config.own_keys.require_tools(config.device)
        self.config, self.own, self.state = config, own or OwnClasses(), RunState()
        self.env: Any = make_env(config.spec, config.num_envs, own, **config.env_keys)
        self.validation_deals = validation_deals(config, self.env.get_attr("options", 0)[0].deals)
        self.model = make_model(
            config.spec, self.env, config.model_keys, True, own, seed=config.seed, device=config.device
        )
        self.callbacks = RunCallbacks(callback, config.steps)
        if config.device.startswith("cuda") and self.model.device.type == "cpu":
            print("torch finds no GPU, so this run trains on the CPU.", file=sys.stderr)
        self.model.set_logger(Logger(None, []))
        if config.wrapper:
            self._check_wrapper()

    def _check_wrapper(self) -> None:
        """Its weights will play through a new wrapper, and be labelled by `observe`."""
        self.reseed()  # so that any statistics have moved
        wrapper, used = self.config.wrapper, OwnEnv(self.env, self.env.get_attr("options", 0)[0])
        if not used.plays_like(make_env(self.config.spec, 1, self.own, **self.config.env_keys)):
            raise InputError(f"a run cannot store what {wrapper} keeps between games, such as running statistics")
        if not used.fair and self.config.observe != "all":
            raise InputError(f'{wrapper} tells the player of unseen cards: say so with observe = "all"')

    def log_to(self, log: TensorBoardLog) -> None:
        self.model.set_logger(Logger(log.writer.get_logdir(), [log]))

    def dump_logs(self) -> None:
        """Write what has been recorded. As in SB3, callbacks can read an update's figures during the next rollout."""
        logger = self.model.logger
        update = {name: value for name, value in logger.name_to_value.items() if name.startswith("train/")}
        logger.dump(self.state.steps)
        for name, value in update.items():
            logger.record(name, value, exclude="tensorboard")

    def warm_start(self) -> None:
        if (source := self.config.start_from) is None:
            return
        weights = starting_weights(source, self.config.rules)
        unnamed = {key: value for key, value in weights.spec if not getattr(self.own, key, None)}
        require_trusted(unnamed, None, source)  # a wrapper or a class of one's own is not left out in silence
        ours, theirs = (spec.model_dump(mode="json") for spec in (self.config.spec, weights.spec))
        shape = [key for key in weights.spec.shape if key not in ("features", "policy_kwargs")]
        differing = ["policy"] if ours["policy"] != theirs["policy"] else [k for k in shape if ours[k] != theirs[k]]
        if differing:
            where = {key: key if key in self.config.key_names else f"policy_kwargs.{key}" for key in differing}
            remedy = " and ".join(f"{name} = {json.dumps(theirs[key])}" for key, name in where.items())
            raise InputError(f"to start from {source}, set {remedy}, or leave that out: the network must be the same")
        set_tensors(self.model, weights.tensors)

    def learn_rollout(self) -> None:
        """Collect one rollout and update on it. The logger gets the losses, and the means of the games that ended."""
        config = self.config
        done, size = self.state.fraction_done(config), config.num_envs * config.n_steps
        decay = max(0, done - config.hold) / (1 - config.hold) if config.anneal else 0
        rate = config.learning_rate * (1 - decay) * min(1, (self.state.steps // size + 1) / config.warmup)
        self.model.lr_schedule = lambda _: rate  # SB3's own schedule would start again at every call of `learn`
        if config.ent_coef_end is not None:
            self.model.ent_coef = config.ent_coef + (config.ent_coef_end - config.ent_coef) * done
        try:
            self.model.learn(size, self.callbacks, reset_num_timesteps=False, log_interval=None)  # type: ignore[arg-type]
        except ValueError as error:  # torch's distributions refuse what is not a number
            if self._weights_are_bounded() and "invalid values" not in str(error):
                raise
            raise self._diverged() from None
        self.state.steps = self.model.num_timesteps
        if not (np.isfinite(self.model.logger.name_to_value.get("train/loss", 0)) and self._weights_are_bounded()):
            raise self._diverged()
        for name, mean in self.env.episode_means().items():
            self.model.logger.record(f"rollout/episode_{name}", mean)

    def _weights_are_bounded(self) -> bool:
        return all(weights.abs().max() < _LARGEST_WEIGHT for weights in self.model.policy.parameters())

    def _diverged(self) -> Diverged:
        return Diverged(f"training diverged at step {self.model.num_timesteps}: lower learning_rate")

    def weights(self) -> Weights:
        return Weights(self.config.spec, tensors_of(self.model), self.state.history, self.config.model_keys, self.own)

    def checkpoint(self) -> tuple[dict[str, np.ndarray], dict]:
        tensors = {f"policy/{name}": tensor for name, tensor in tensors_of(self.model).items()}
        for index, moments in self.model.policy.optimizer.state_dict()["state"].items():
            for name, value in moments.items():
                if value is not None:
                    tensors[f"optimizer/{index}/{name}"] = np.ascontiguousarray(torch.as_tensor(value).cpu().numpy())
        return tensors, asdict(self.state)

    def restore(self, tensors: dict[str, np.ndarray], notes: dict) -> None:
        self.state = RunState(**notes)
        self.model.num_timesteps = self.state.steps
        rollouts = self.state.steps // (self.config.num_envs * self.config.n_steps)
        self.model._n_updates = rollouts * self.config.n_epochs
        own = {name.removeprefix("policy/"): tensor for name, tensor in tensors.items() if name.startswith("policy/")}
        set_tensors(self.model, own)
        optimizer = self.model.policy.optimizer
        parameters = [each for group in optimizer.param_groups for each in group["params"]]
        state = optimizer.state_dict()
        for key, tensor in tensors.items():
            if key.startswith("optimizer/"):
                _, index, name = key.split("/")
                own_shape = parameters[int(index)].shape  # a moment may be stored flat
                shape = () if name == "step" else own_shape if tensor.size == own_shape.numel() else tensor.shape
                state["state"].setdefault(int(index), {})[name] = torch.tensor(tensor).reshape(shape)
        optimizer.load_state_dict(state)

    def reseed(self) -> None:
        """Seed by the step count too, so that a resumed run gets new deals. It also compiles what a rollout needs."""
        self.model.predict(self.env.reset())  # with no masks: in a mix, those of other rules would be refused
        self.env.step(get_action_masks(self.env).argmax(axis=1))
        (seed,) = np.random.SeedSequence([self.config.seed, self.state.steps]).generate_state(1)
        self.model.set_random_seed(int(seed))
