"""A MaskablePPO with all that a checkpoint must hold."""

import json
from dataclasses import asdict, dataclass, field

import numpy as np
import torch
from stable_baselines3.common.logger import Logger

from pyramid_agents.sb3.model import make_env, make_model, set_tensors, tensors_of
from pyramid_agents.weights import Weights
from pyramid_env import InputError
from pyramid_env.game import ALL_RULES
from pyramid_experiments.runs.config import Config, Diverged

_PPO_KEYS = {
    *("n_steps", "batch_size", "n_epochs", "gamma", "gae_lambda", "clip_range"),
    *("ent_coef", "vf_coef", "max_grad_norm", "seed", "device"),
}


@dataclass
class RunState:
    steps: int = 0
    seconds: float = 0  # of training and validation, without start-up
    history: list[dict[str, float]] = field(default_factory=list)  # one entry for each validation

    def done(self, config: Config) -> float:
        """The part of the run that is over, from 0 to 1."""
        return min(1.0, self.steps / config.steps if config.steps else self.seconds / (60 * (config.minutes or 1)))


class Learner:
    def __init__(self, config: Config) -> None:
        self.config, self.standing = config, RunState()
        self.env = make_env(config.spec, config.num_envs, config.reward)
        self.model = make_model(config.spec, self.env, **config.model_dump(include=_PPO_KEYS))
        self.model.set_logger(Logger(None, []))

    def warm_start(self) -> None:
        if (source := self.config.start_from) is not None:
            shipped = {rules.key: rules for rules in ALL_RULES}
            weights = Weights.load("ppo", shipped[source]) if source in shipped else Weights.load(source)
            for key in ("policy", "hidden"):
                if (theirs := weights.spec.model_dump(mode="json")[key]) != self.config.model_dump(mode="json")[key]:
                    raise InputError(f"to start from {source}, set {key} = {json.dumps(theirs)}")
            set_tensors(self.model, weights.tensors)

    def learn_rollout(self) -> dict[str, float]:
        """Collect one rollout and update on it. Returns the losses."""
        config = self.config
        rate = config.learning_rate * (1 - self.standing.done(config) * config.anneal)
        self.model.lr_schedule = lambda _: rate  # SB3's own schedule would start again at every call of `learn`
        self.model.learn(config.num_envs * config.n_steps, reset_num_timesteps=False, log_interval=None)  # type: ignore[arg-type]
        self.standing.steps = self.model.num_timesteps
        losses = {name: float(value) for name, value in self.model.logger.name_to_value.items()}
        if not np.isfinite(losses["train/loss"]):
            raise Diverged(f"the loss is not a number at step {self.standing.steps}: lower learning_rate")
        return losses

    def weights(self) -> Weights:
        return Weights(self.config.spec, tensors_of(self.model), self.standing.history)

    def checkpoint(self) -> tuple[dict[str, np.ndarray], dict]:
        tensors = {f"policy/{name}": tensor for name, tensor in tensors_of(self.model).items()}
        for index, moments in self.model.policy.optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{name}": value.cpu().numpy().reshape(-1) for name, value in moments.items()}
        return tensors, asdict(self.standing)

    def restore(self, tensors: dict[str, np.ndarray], notes: dict) -> None:
        self.standing = RunState(**notes)
        self.model.num_timesteps = self.standing.steps
        own = {name.removeprefix("policy/"): tensor for name, tensor in tensors.items() if name.startswith("policy/")}
        set_tensors(self.model, own)
        optimizer = self.model.policy.optimizer
        parameters, state = optimizer.param_groups[0]["params"], optimizer.state_dict()
        for key, tensor in tensors.items():
            if key.startswith("optimizer/"):
                _, index, name = key.split("/")
                shape = () if name == "step" else parameters[int(index)].shape
                state["state"].setdefault(int(index), {})[name] = torch.tensor(tensor).reshape(shape)
        optimizer.load_state_dict(state)

    def reseed(self) -> None:
        """Seed by the step count too, so that a resumed run gets new deals. It also compiles what a rollout needs."""
        observations = self.env.reset()
        self.model.predict(observations, action_masks=self.env.env_method("action_masks"))  # type: ignore[arg-type]
        self.env.step(np.argmax(self.env.env_method("action_masks"), axis=1))
        self.model.set_random_seed(
            int(np.random.SeedSequence([self.config.seed, self.standing.steps]).generate_state(1)[0])
        )
