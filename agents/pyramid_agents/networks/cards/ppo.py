"""MaskablePPO as the card network trains with it.

A rollout stays on the device, and no Python loop runs over its games unless a callback is there to see them. The
value is a chance, so it learns by cross entropy. Each pyramid card's chance of being removed learns in the same way,
from the same kind of return.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback, CallbackList, ConvertCallback
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from pyramid_agents.networks.cards.network import Outputs
from pyramid_agents.networks.cards.observed import Seen
from pyramid_agents.networks.cards.policy import CardPolicy, by_parts, in_parts
from pyramid_agents.sb3.policy import entropy, of_actions, sample
from pyramid_env import InputError
from pyramid_env.game.board import PYRAMID_SIZE

_FIGURES = ("policy_gradient_loss", "entropy_loss", "value_loss", "card_loss", "approx_kl", "clip_fraction")


class _Lesson(NamedTuple):
    """What the update needs of n steps, besides their positions."""

    actions: Tensor
    log_probabilities: Tensor  # of those actions, when they were taken
    advantages: Tensor
    returns: Tensor  # [n, 29]: winning, then each pyramid place's removal

    def take(self, steps: Tensor) -> "_Lesson":
        return _Lesson(*(part[steps] for part in self))


class CardPPO(MaskablePPO):
    """For a `CardPolicy` on a `DecisionVecEnv`.

    `card_coef` weighs the per-card loss, and `card_reward` is what a pyramid card adds to the advantage of a move.
    `compile` and `bf16` are for a GPU.
    """

    policy: CardPolicy

    def __init__(
        self, *arguments: Any, card_coef: float, card_reward: float, compile: bool, bf16: bool, **settings: Any
    ) -> None:
        settings["rollout_buffer_class"] = _NoBuffer
        super().__init__(*arguments, **settings)
        self.card_coef, self.card_reward, self.bf16 = card_coef, card_reward, bf16
        self._whole = compile or self.device.type != "cpu"  # whether batches keep one shape
        self._look: Callable = self._look_at
        self._losses: Callable = self._losses_of
        if compile:
            torch.compiler.reset()  # torch keeps eight compilations of a function in a process, and refuses a ninth
            self._look = torch.compile(self._look_at, fullgraph=True, dynamic=False)
            self._losses = torch.compile(self._losses_of, fullgraph=True, dynamic=False)
        self._map: Callable = map

    def learn(self, *arguments: Any, **options: Any) -> Any:
        """On a CPU, each of torch's threads takes whole parts of a batch: single operations are too small to share."""
        threads = torch.get_num_threads()
        if self._whole or threads == 1:
            return super().learn(*arguments, **options)
        torch.set_num_threads(1)
        try:
            with ThreadPoolExecutor(threads, initializer=torch.set_flush_denormal, initargs=(True,)) as pool:
                self._map = pool.map
                return super().learn(*arguments, **options)
        finally:
            self._map = map
            torch.set_num_threads(threads)

    def _excluded_save_params(self) -> list[str]:
        """So that a callback can save it, as a file that plain MaskablePPO loads."""
        working = ["_map", "_look", "_losses", "_seen", "_lesson", "rollout_buffer_class"]
        return [*super()._excluded_save_params(), *working]

    @torch.no_grad()
    def collect_rollouts(self, env: Any, callback: BaseCallback, *_: Any, **__: Any) -> bool:
        steps, ends = [], []
        watched = _has_work(callback)
        callback.on_rollout_start()
        for n_steps in range(self.n_steps):
            seen, outputs, chances = self._look_now(env)
            actions = sample(outputs.log_probabilities)
            taken = of_actions(outputs.log_probabilities, actions)
            self.num_timesteps += env.num_envs
            if watched:
                step = self._step_for_callback(env, actions, chances, taken)
                new_obs, rewards, dones = step["new_obs"], step["rewards"], step["dones"]
                callback.update_locals(step | {"n_steps": n_steps})
                if not callback.on_step():
                    return False
                self._update_info_buffer(step["infos"], dones)
            else:
                new_obs, rewards, dones, _info = env.step_arrays(actions.cpu().numpy())
            self._last_obs, self._last_episode_starts = new_obs, dones
            steps.append((*seen, actions, taken, chances, outputs.waiting))
            ends.append([self._tensor(array) for array in (dones, rewards, env.games.left_after_move)])
        *positions, actions, taken, chances, waiting = map(torch.stack, zip(*steps, strict=True))
        returns = self._returns(chances, self._look_now(env)[2], ends)
        surprise = returns - chances
        advantages = surprise[..., 0] + self.card_reward * (surprise[..., 1:] * waiting).sum(-1)
        advantages = advantages / (advantages.std() + 1e-8)
        self._seen = Seen(*(part.flatten(0, 1) for part in positions))
        self._lesson = _Lesson(*(part.flatten(0, 1) for part in (actions, taken, advantages, returns)))
        callback.on_rollout_end()
        return True

    def _step_for_callback(self, env: Any, actions: Tensor, chances: Tensor, taken: Tensor) -> dict[str, Any]:
        """Step the games, and return what a callback finds in the `locals` of MaskablePPO's own rollout."""
        played, masks = actions.cpu().numpy(), env.action_masks()
        outcome = dict(zip(("new_obs", "rewards", "dones", "infos"), env.step(played), strict=True))
        return outcome | {
            **{"self": self, "env": env, "rollout_buffer": self.rollout_buffer, "n_rollout_steps": self.n_steps},
            **{"obs_tensor": self._tensor(self._last_obs), "action_masks": masks, "use_masking": True},
            **{"actions": played, "values": chances[:, :1], "log_probs": taken},
        }

    def train(self) -> None:
        self._update_learning_rate(self.policy.optimizer)
        clip_range = self.clip_range(self._current_progress_remaining)  # type: ignore[operator]
        weights = torch.tensor([1, self.ent_coef, self.vf_coef, self.card_coef, 0, 0], device=self.device)
        size, totals = len(self._lesson.actions), torch.zeros_like(weights)
        learning = [parameter for parameter in self.policy.parameters() if parameter.requires_grad]
        if not learning:
            raise InputError("every layer of the network is frozen, so there is nothing to train")
        self.policy.zero_grad()  # or a layer that has just been frozen would go on along its last gradient
        for _ in range(self.n_epochs):
            for steps in torch.randperm(size, device=self.device).split(self.batch_size):
                seen, lesson = self._seen.take(steps), self._lesson.take(steps)
                parts = [(seen, lesson)] if self._whole else [(part, lesson.take(at)) for at, part in in_parts(seen)]
                found = self._map(partial(self._gradients, learning, weights / len(steps), clip_range), parts)
                sums, *gradients = (sum(each[1:], each[0]) for each in zip(*found, strict=True))
                totals += sums
                for parameter, gradient in zip(learning, gradients, strict=True):
                    parameter.grad = gradient
                torch.nn.utils.clip_grad_norm_(learning, self.max_grad_norm)
                self.policy.optimizer.step()
        self._n_updates += self.n_epochs
        means = totals / (size * self.n_epochs)
        for name, mean in zip((*_FIGURES, "loss"), (*means.tolist(), (means @ weights).item()), strict=True):
            self.logger.record(f"train/{name}", mean)
        self.logger.record("train/n_updates", self._n_updates, exclude="tensorboard")
        self.logger.record("train/clip_range", clip_range)

    def _gradients(
        self, parameters: Sequence[Tensor], weights: Tensor, clip_range: float, part: tuple[Seen, _Lesson]
    ) -> tuple[Tensor, ...]:
        """The sums of `_FIGURES`, and then each parameter's gradient."""
        sums = self._losses(*part, clip_range)
        return sums.detach(), *torch.autograd.grad(sums @ weights, parameters)

    def _tensor(self, array: Any) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def _outputs(self, seen: Seen) -> Outputs:
        # On some devices, older torch refuses even an autocast that is disabled.
        with torch.autocast(self.device.type, torch.bfloat16) if self.bf16 else nullcontext():
            return self.policy.network(seen)

    def _look_now(self, env: Any) -> tuple[Seen, Outputs, Tensor]:
        return self._look(self._tensor(self._last_obs), self._tensor(env.games.states["face_up"].copy()))

    def _look_at(self, observations: Tensor, face_up: Tensor) -> tuple[Seen, Outputs, Tensor]:
        """With the chances [n, 29] of winning and of each place's removal. A card that is gone has 1."""
        seen = self.policy.reader(observations, face_up)
        outputs = self._outputs(seen) if self._whole else by_parts(torch.no_grad()(self._outputs), seen, self._map)
        removal = torch.where(outputs.waiting, outputs.removal.sigmoid(), 1.0)
        return seen, outputs, torch.cat([outputs.winning.sigmoid()[:, None], removal], 1)

    def _returns(self, chances: Tensor, last: Tensor, ends: list[list[Tensor]]) -> Tensor:
        """Lambda returns [steps, n, 29]. Only the chance of winning is discounted."""
        returns, following, future = torch.empty_like(chances), last, last
        places = torch.arange(PYRAMID_SIZE, device=self.device)
        for step, (over, won, left) in reversed(list(enumerate(ends))):
            final = torch.cat([won[:, None], 1 - (left[:, None] >> places & 1)], 1).float()
            future = following.lerp(future, self.gae_lambda)
            future[:, 0] *= self.gamma
            returns[step] = future = torch.where(over[:, None], final, future)
            following = chances[step]
        return returns

    def _losses_of(self, seen: Seen, lesson: _Lesson, clip_range: float) -> Tensor:
        """Each of `_FIGURES`, summed over the positions."""
        outputs = self._outputs(seen)
        change = of_actions(outputs.log_probabilities, lesson.actions) - lesson.log_probabilities
        ratio = change.exp()
        gain = torch.minimum(lesson.advantages * ratio, lesson.advantages * ratio.clamp(1 - clip_range, 1 + clip_range))
        value = cross_entropy(outputs.winning, lesson.returns[:, 0], reduction="none")
        cards = cross_entropy(outputs.removal, lesson.returns[:, 1:], reduction="none") * outputs.waiting
        watched = ((ratio - 1 - change).detach(), ((ratio - 1).abs() > clip_range).float())
        return torch.stack([-gain, -entropy(outputs.log_probabilities), value, cards.mean(1), *watched]).sum(1)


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
