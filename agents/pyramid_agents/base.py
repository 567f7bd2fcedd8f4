"""The interface that every agent implements."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pyramid_agents.choices import only_candidate
from pyramid_env import InputError, Rules
from pyramid_env.game import ACTIONS, View, Views
from pyramid_env.game.board import PYRAMID_SIZE, ROWS
from pyramid_env.game.position import stock_known
from pyramid_env.game.soundness import require_one, require_sound


@dataclass(frozen=True)
class Advice:
    """An agent's move, with what it thinks of the position.

    Attributes:
        action: The move, from 0 to 45.
        probabilities: float[46], which sums to 1 over the legal actions.
        win_estimate: Its chance of winning from here, or None if it has no estimate.
        card_chances: float[28], each pyramid card's chance of being removed, or 1 where it is gone. Only the card
            network gives these, and only on a CPU.
        exact: Whether a solver has shown that no move is better, and that `win_estimate` is the true chance.
    """

    action: int
    probabilities: np.ndarray
    win_estimate: float | None = None
    card_chances: np.ndarray | None = None
    exact: bool = False


@dataclass(frozen=True)
class BatchAdvice:
    """`Advice` for n games, as arrays. `advice[i]` is the `Advice` for one of them.

    Attributes:
        actions: int64[n]. A finished game has -1, which `Games.step` ignores.
        probabilities: float[n, 46]. A finished game has zeros.
        win_estimates: float[n], or NaN where the agent has no estimate. A finished game has 1 or 0.
        card_chances: float[n, 28], or None.
        exact: bool[n], which `advise_batch` always gives. A finished game has True.
    """

    actions: np.ndarray
    probabilities: np.ndarray
    win_estimates: np.ndarray
    card_chances: np.ndarray | None = None
    exact: np.ndarray | None = None

    def __getitem__(self, game: int) -> Advice:
        estimate = float(self.win_estimates[game])
        cards = None if self.card_chances is None else self.card_chances[game]
        action, exact = int(self.actions[game]), self.exact is not None and bool(self.exact[game])
        return Advice(action, self.probabilities[game], None if np.isnan(estimate) else estimate, cards, exact)


def require_trained(who_was: str, trained_for: Sequence[Rules], rules: Rules) -> None:
    if trained_for and rules not in trained_for:
        raise InputError(f"{who_was} trained for {settings_text(trained_for)}, not for {rules}")


def settings_text(settings: Sequence[Rules]) -> str:
    """Several go by their keys, since the printed rules have commas of their own."""
    return " and ".join(map(str, settings)) if len(settings) < 3 else ", ".join(rules.key for rules in settings)


class Agent:
    """A player. Subclass it and write `choose`; the rest has defaults.

    One agent plays many games at once, on any thread, so it keeps no state between moves except through `for_game`.

    Attributes:
        name: Its name in tables. A subclass that sets none goes by its class name.
        fair: If False, it is shown every card, and tables say so. Changing it during play is an error.
        searches: Whether it searches at play time. Tables say so.
        trained_for: If not empty, it is evaluated under the first of these `Rules`, and refused under any but these.
        trained_rows: The board that it is evaluated on, unless another is asked for.
    """

    name = "agent"
    fair = True
    searches = False
    trained_for: tuple[Rules, ...] = ()
    trained_rows = ROWS

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls):
            cls.name = cls.__name__

    def for_game(self) -> "Agent":
        """Returns the player of one game, before its first move: `self`, or a new agent if it is to have a memory."""
        return self

    def choose(self, view: View, rng: np.random.Generator) -> int:
        """Returns one of `view.legal_actions`. The `view` is all that a player knows of an unfinished game.

        `rng` is that game's own generator. With all randomness from it, no result depends on batching or on jobs.
        """
        raise NotImplementedError

    def choose_batch(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        """Returns int64[n]: `choose` for the `views` of n unfinished games and their `rngs`. Override it for speed."""
        return np.array([self.choose(view, rng) for view, rng in zip(views, rngs, strict=True)])

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        """Returns the move of `choose(view, rng)`, with move probabilities and any estimate of winning.

        Raises `InputError` if the game is over, or its state was edited into one that the rules do not allow.
        """
        require_one(view.state, unfinished=True)
        action = self.choose(view, rng)
        return Advice(action, np.eye(ACTIONS)[action])

    def advise_batch(self, views: Views, rngs: Sequence[np.random.Generator] | None = None) -> BatchAdvice:
        """Returns advice for n games, finished ones included. A network gives it in one forward pass.

        Args:
            views: From `games.views()`, or `games.views(fair=False)` for an agent that sees every card.
            rngs: A generator for each game. By default each gets one with seed 0.

        Raises:
            InputError: The views are not of that kind, a state is invalid or has rules outside `trained_for`, or `rngs`
                has another length.
        """
        if not isinstance(views, Views):
            raise InputError(f"advise_batch takes the views of games, as games.views(), not {type(views).__name__}")
        if rngs is not None and len(rngs) != len(views):
            raise InputError(f"rngs has {len(rngs)} entries for {len(views)} games")
        states = self._trained_states(require_sound(views.states))
        live = np.flatnonzero(states["legal"]).tolist()
        if not self.fair and not stock_known(states[live]).all():
            raise InputError(f"{self.name} sees every card: give it games.views(fair=False)")
        advice = self._advise_unfinished(Views(states[live]), None if rngs is None else [rngs[game] for game in live])
        actions, probabilities = np.full(len(states), -1), np.zeros((len(states), ACTIONS))
        estimates, cards, exact = states["won"].astype(float), None, np.ones(len(states), bool)
        actions[live], probabilities[live], estimates[live] = advice.actions, advice.probabilities, advice.win_estimates
        exact[live] = False if advice.exact is None else advice.exact
        if advice.card_chances is not None:
            cards = 1.0 - (states["left"][:, None] >> np.arange(PYRAMID_SIZE) & 1)
            cards[live] = advice.card_chances
        return BatchAdvice(actions, probabilities, estimates, cards, exact)

    def tried_under(self, rules: Rules) -> Self:
        """Returns a copy that also plays `rules`, though it was not trained for them."""
        agent = copy.copy(self)
        agent.trained_for = self.trained_for and (rules, *self.trained_for)
        return agent

    def _trained_states(self, states: np.ndarray) -> np.ndarray:
        """What it has learnt of some rules says nothing true of others."""
        for rules in Views(states).settings if self.trained_for else ():
            require_trained(f"{self.name} was", self.trained_for, rules)
        return states

    def _advise_unfinished(self, views: Views, rngs: Sequence[np.random.Generator] | None) -> BatchAdvice:
        """For valid, unfinished games, of which there may be none."""
        generators = rngs or (np.random.default_rng(0) for _ in range(len(views)))
        each = [self.advise(view, rng) for view, rng in zip(views, generators, strict=True)]
        cards = [advice.card_chances for advice in each if advice.card_chances is not None]
        return BatchAdvice(
            np.array([advice.action for advice in each], np.int64),
            np.array([advice.probabilities for advice in each], float).reshape(-1, ACTIONS),
            np.array([advice.win_estimate for advice in each], float),  # None becomes NaN
            np.array(cards) if cards and len(cards) == len(each) else None,
            np.array([advice.exact for advice in each], bool),
        )


class BatchAgent(Agent):
    """An agent that chooses for many games at once. It writes `_choose_unfinished`, whose states have been checked."""

    def choose(self, view: View, rng: np.random.Generator) -> int:
        return int(self.choose_batch(Views(view.state), [rng]).item())

    def choose_batch(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        require_sound(views.states, unfinished=True)
        return self._choose_unfinished(views, rngs)

    def _choose_unfinished(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        raise NotImplementedError


class PolicyAgent(BatchAgent):
    """An agent that also advises on many games at once. It writes `_advise_unfinished` too."""

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        return self._advise_unfinished(Views(self._trained_states(require_one(view.state, unfinished=True))), None)[0]


class SearchingAgent(Agent):
    """An agent that writes a costly `advise`, and plays a forced move without it."""

    searches = True

    def choose(self, view: View, rng: np.random.Generator) -> int:
        forced = only_candidate(view)
        return forced if forced >= 0 else self.advise(view, rng).action
