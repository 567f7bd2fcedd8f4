"""MaskablePPO as the card network trains with it.

A rollout stays on the device, and builds SB3's `info` for each game only if a callback is there to see it. The
value is a chance, so it learns by cross entropy, and so does each pyramid card's chance of being removed.

On a CPU the network runs as our own compiled code, and each thread takes whole parts of a batch. On a GPU, or with
`compile` or `bf16`, torch runs it on batches of one shape.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from operator import call
from typing import Any, NamedTuple

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback, CallbackList, ConvertCallback
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from pyramid_agents.networks.cards.cpu_training import forward_compiled
from pyramid_agents.networks.cards.inference import CompiledNetwork
from pyramid_agents.networks.cards.network import Outputs
from pyramid_agents.networks.cards.observed import PositionBatch, rule_flags
from pyramid_agents.networks.cards.policy import CardPolicy, split_by_size
from pyramid_agents.networks.cards.targets import Outcome, lambda_returns, sample_by_error
from pyramid_agents.sb3.policy import chosen_log_probabilities, entropy, sample
from pyramid_env import InputError
from pyramid_env.game import Views

_METRICS = ("policy_gradient_loss", "entropy_loss", "value_loss", "card_loss", "approx_kl", "clip_fraction")
_PARTS_PER_THREAD = 8  # of a step's positions. Small parts let the threads finish together


class _Prediction(NamedTuple):
    log_probabilities: Tensor  # [n, 46]
    chances: Tensor  # [n, 29]: of winning, then of each pyramid place's removal. A King or an empty place has 1
    has_card: Tensor  # bool[n, 28]: the other places


class _RolloutBatch(NamedTuple):
    """What the update needs of n steps, besides their positions."""

    actions: Tensor
    log_probabilities: Tensor  # of those actions, when they were taken
    advantages: Tensor
    returns: Tensor  # [n, 29]
    weights: Tensor  # importance weights

    def take(self, steps: Tensor) -> "_RolloutBatch":
        return _RolloutBatch(*(part[steps] for part in self))


class CardPPO(MaskablePPO):
    """For a `CardPolicy` on a `DecisionVecEnv`. Its own arguments are fields of `CardsKeys`."""

    policy: CardPolicy
    batch_size: int

    def __init__(
        self,
        *arguments: Any,
        card_coef: float,
        card_reward: float,
        settled: float,
        keep: float,
        compile: bool,
        bf16: bool,
        **settings: Any,
    ) -> None:
        settings["rollout_buffer_class"] = _NoBuffer
        super().__init__(*arguments, **settings)
        self.card_coef, self.card_reward, self.bf16 = card_coef, card_reward, bf16
        self.settled, self.keep = settled, keep
        self._all_torch = compile or bf16 or self.device.type != "cpu"
        self._predict: Callable = self._predict_in_torch
        self._losses: Callable = self._losses_of
        if compile:
            torch.compiler.reset()  # torch keeps eight compilations of a function in a process, and refuses a ninth
            self._predict = torch.compile(self._predict, fullgraph=True, dynamic=False)
            self._losses = torch.compile(self._losses, fullgraph=True, dynamic=False)
        self._map: Callable = map
        self._threads = 1

    def learn(self, *arguments: Any, **options: Any) -> Any:
        threads = torch.get_num_threads()
        if self._all_torch or threads == 1:
            return super().learn(*arguments, **options)
        torch.set_num_threads(1)  # single operations are too small to share
        try:
            with ThreadPoolExecutor(threads, initializer=torch.set_flush_denormal, initargs=(True,)) as pool:
                self._map, self._threads = pool.map, threads
                return super().learn(*arguments, **options)
        finally:
            self._map, self._threads = map, 1
            torch.set_num_threads(threads)

    def _excluded_save_params(self) -> list[str]:
        """So that a callback can save it, as a file that plain MaskablePPO loads."""
        working = ["_map", "_predict", "_losses", "_positions", "_batch", "rollout_buffer_class"]
        return [*super()._excluded_save_params(), *working]

    @torch.no_grad()
    def collect_rollouts(self, env: Any, callback: BaseCallback, *_: Any, **__: Any) -> bool:
        callback.on_rollout_start()
        steps, outcomes = [], []
        watched, predict = _has_work(callback), self._predictor(env)
        for n_steps in range(self.n_steps):
            positions, (log_probabilities, chances, has_card) = predict()
            actions = sample(log_probabilities)
            taken = chosen_log_probabilities(log_probabilities, actions)
            self.num_timesteps += env.num_envs
            if self.settled:
                winning = chances[:, 0].cpu().numpy()
                env.truncate_after_next_move((winning < self.settled) | (winning > 1 - self.settled / 3))
            if watched:
                step = self._step_for_callback(env, actions, chances, taken)
                new_obs, rewards, dones = step["new_obs"], step["rewards"], step["dones"]
                truncated = np.array([info.get("TimeLimit.truncated", False) for info in step["infos"]])
                callback.update_locals(step | {"n_steps": n_steps})
                if not callback.on_step():
                    return False
                self._update_info_buffer(step["infos"], dones)
            else:
                new_obs, rewards, dones, info = env.step_arrays(actions.cpu().numpy())
                truncated = dones & ~info["terminated"]
            self._last_obs, self._last_episode_starts = new_obs, dones
            steps.append((actions, taken, chances, has_card, *positions))
            outcomes.append(Outcome(*map(self._tensor, (dones, truncated, rewards, env.games.left_after_move))))
        self._store_rollout(steps, outcomes, predict()[1].chances)
        callback.on_rollout_end()
        return True

    def _store_rollout(self, steps: Sequence[tuple[Tensor, ...]], outcomes: list[Outcome], last: Tensor) -> None:
        """Keep the steps that `train` will learn from, in whole minibatches."""
        actions, taken, chances, has_card, *fields = map(torch.cat, zip(*steps, strict=True))
        by_step = chances.unflatten(0, (self.n_steps, -1))
        returns = lambda_returns(by_step, last, outcomes, self.gamma, self.gae_lambda).flatten(0, 1)
        errors = returns - chances
        errors[:, 1:] *= has_card
        advantages = errors[:, 0] + self.card_reward * errors[:, 1:].sum(1)
        advantages = advantages / (advantages.std() + 1e-8)
        size = len(actions)
        count = self.batch_size * max(1, round(size * self.keep / self.batch_size))
        if self.keep < 1 and count < size:
            kept, weights = sample_by_error(errors, count)
        else:
            kept, weights = torch.arange(size, device=self.device), torch.ones(size, device=self.device)
        self._positions = PositionBatch(*fields).take(kept)
        self._batch = _RolloutBatch(actions[kept], taken[kept], advantages[kept], returns[kept], weights)

    def _step_for_callback(self, env: Any, actions: Tensor, chances: Tensor, taken: Tensor) -> dict[str, Any]:
        """Step the games, and return what a callback finds in the `locals` of MaskablePPO's own rollout."""
        played, masks = actions.cpu().numpy(), env.action_masks()
        outcome = dict(zip(("new_obs", "rewards", "dones", "infos"), env.step(played), strict=True))
        return outcome | {
            **{"self": self, "env": env, "rollout_buffer": self.rollout_buffer, "n_rollout_steps": self.n_steps},
            **{"obs_tensor": self._tensor(self._last_obs), "action_masks": masks, "use_masking": True},
            **{"actions": played, "values": chances[:, :1], "log_probs": taken},
        }

    def _predictor(self, env: Any) -> Callable[[], tuple[PositionBatch, _Prediction]]:
        """For one rollout: a function that gives the env's positions as they stand, and the network's prediction."""

        def observed() -> tuple[Tensor, Tensor]:
            return self._tensor(self._last_obs), self._tensor(rule_flags(env.games.states))

        if self._all_torch:
            return lambda: self._predict(*observed())
        network = CompiledNetwork({name: value.numpy() for name, value in self.policy.network.state_dict().items()})

        def predict() -> tuple[PositionBatch, _Prediction]:
            views = Views.of(env.games.states, fair=env.games.options.observe != "all")
            jobs = [partial(network, part) for part in np.array_split(views.states, _PARTS_PER_THREAD * self._threads)]
            positions, *parts = self._map(call, [partial(self.policy.decoder, *observed()), *jobs])
            logits, winning, removal = (self._tensor(np.concatenate(each)) for each in zip(*parts, strict=True))
            chances = torch.cat([winning[:, None], removal], 1).float()
            return positions, _Prediction(logits.log_softmax(1).float(), chances, removal < 1)

        return predict

    def _predict_in_torch(self, observations: Tensor, rules: Tensor) -> tuple[PositionBatch, _Prediction]:
        positions = self.policy.decoder(observations, rules)
        outputs = self._forward(positions)
        removal = torch.where(outputs.has_card, outputs.removal.sigmoid(), 1.0)
        chances = torch.cat([outputs.winning.sigmoid()[:, None], removal], 1)
        return positions, _Prediction(outputs.log_probabilities, chances, outputs.has_card)

    def train(self) -> None:
        self._update_learning_rate(self.policy.optimizer)
        clip_range = self.clip_range(self._current_progress_remaining)  # type: ignore[operator]
        coefs = torch.tensor([1, self.ent_coef, self.vf_coef, self.card_coef, 0, 0], device=self.device)  # by metric
        size, totals = len(self._batch.actions), torch.zeros_like(coefs)
        learning = [parameter for parameter in self.policy.parameters() if parameter.requires_grad]
        if not learning:
            raise InputError("every layer of the network is frozen, so there is nothing to train")
        self.policy.zero_grad()  # or a layer that has just been frozen would go on along its last gradient
        for _ in range(self.n_epochs):
            for steps in torch.randperm(size, device=self.device).split(self.batch_size):
                positions, batch = self._positions.take(steps), self._batch.take(steps)
                parts = (
                    [(positions, batch)]
                    if self._all_torch
                    else [(part, batch.take(at)) for at, part in split_by_size(positions)]
                )
                found = self._map(partial(self._gradients, learning, coefs / len(steps), clip_range), parts)
                sums, *gradients = (sum(each[1:], each[0]) for each in zip(*found, strict=True))
                totals += sums
                for parameter, gradient in zip(learning, gradients, strict=True):
                    parameter.grad = gradient.contiguous()
                torch.nn.utils.clip_grad_norm_(learning, self.max_grad_norm)
                self.policy.optimizer.step()
        self._n_updates += self.n_epochs
        means = totals / (size * self.n_epochs)
        for name, mean in zip((*_METRICS, "loss"), (*means.tolist(), (means @ coefs).item()), strict=True):
            self.logger.record(f"train/{name}", mean)
        self.logger.record("train/n_updates", self._n_updates, exclude="tensorboard")
        self.logger.record("train/clip_range", clip_range)

    def _gradients(
        self, parameters: Sequence[Tensor], coefs: Tensor, clip_range: float, part: tuple[PositionBatch, _RolloutBatch]
    ) -> tuple[Tensor, ...]:
        """The sums of `_METRICS`, and then each parameter's gradient."""
        sums = self._losses(*part, clip_range)
        return sums.detach(), *torch.autograd.grad(sums @ coefs, parameters)

    def _losses_of(self, positions: PositionBatch, batch: _RolloutBatch, clip_range: float) -> Tensor:
        """Each of `_METRICS`, as a weighted sum over the positions."""
        outputs = self._forward(positions)
        log_ratio = chosen_log_probabilities(outputs.log_probabilities, batch.actions) - batch.log_probabilities
        ratio = log_ratio.exp()
        gain = torch.minimum(batch.advantages * ratio, batch.advantages * ratio.clamp(1 - clip_range, 1 + clip_range))
        value = cross_entropy(outputs.winning, batch.returns[:, 0], reduction="none")
        cards = cross_entropy(outputs.removal, batch.returns[:, 1:], reduction="none") * outputs.has_card
        approx_kl, clipped = (ratio - 1 - log_ratio).detach(), ((ratio - 1).abs() > clip_range).float()
        metrics = torch.stack([-gain, -entropy(outputs.log_probabilities), value, cards.mean(1), approx_kl, clipped])
        return (metrics * batch.weights).sum(1)

    def _forward(self, positions: PositionBatch) -> Outputs:
        if not self._all_torch:
            return forward_compiled(self.policy.network, positions)
        # On some devices, older torch refuses even an autocast that is disabled.
        with torch.autocast(self.device.type, torch.bfloat16) if self.bf16 else nullcontext():
            return self.policy.network(positions)

    def _tensor(self, array: Any) -> Tensor:
        return torch.from_numpy(array).to(self.device)


def _has_work(callback: BaseCallback) -> bool:
    """For no callback, SB3 passes an empty one."""
    if isinstance(callback, CallbackList):
        return bool(callback.callbacks)
    return not (isinstance(callback, ConvertCallback) and callback.callback is None)


class _NoBuffer:
    """In place of SB3's rollout buffer, which would lie unused on the CPU."""

    def __init__(self, *_: Any, **__: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(
            f'policy "cards" keeps no rollout_buffer, so it has no {name}: read each step from the callback\'s locals'
        )
