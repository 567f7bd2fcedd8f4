"""An agent under one setting, in a form that can travel to a worker."""

import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pyramid_agents import Agent
from pyramid_agents.base import settings_text
from pyramid_agents.playing import GameResult, play_games
from pyramid_agents.sources import Source
from pyramid_env import Deal, InputError, Rules
from pyramid_env.support.terminal import printable
from pyramid_experiments.evaluation.results import Result
from pyramid_experiments.runs.run_folder import first_weights_note
from pyramid_experiments.workers.executor import Executor, chunks

_SEARCH_BATCH = 25
_TRIED = "and is tried here under other rules"
_threads = threading.local()


@dataclass(frozen=True)
class Player:
    source: Source
    rules: Rules
    seed: int = 0
    scoring: str = "standard"
    warm_up: bool = False  # whether a worker first plays one game untimed, so that compiling does not count
    key: uuid.UUID = field(default_factory=uuid.uuid4)

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise InputError(f"a seed is 0 or more, not {self.seed}")

    def agent(self) -> Agent:
        """Made once for each thread of a worker, and not for each batch."""
        if getattr(_threads, "key", None) != self.key:
            _threads.agent, _threads.key = self.source.make_for_any(self.rules), self.key
        return _threads.agent

    def empty_result(self, other_rules: bool) -> Result:
        """Refuses rules that it was not trained for, unless `other_rules` allows them."""
        source, notes = self.source, []
        try:
            source.require_trained(self.rules)
        except InputError as error:
            if not other_rules:
                raise InputError(f"{error}. To try it anyway, pass --other-rules (Python: other_rules=True)") from None
            notes.append(printable(f"{source.name} was trained for {settings_text(source.trained_for)}, {_TRIED}."))
        agent, untrained, path = self.agent(), bool(notes), Path(source.name)
        if source.weights and source.weights.steps == 0 and (path.is_dir() or path.stem == "best"):
            notes.append(first_weights_note(path if path.is_dir() else path.parent))
        return Result(source.name, agent.fair, agent.searches, source.name, other_rules=untrained, notes=tuple(notes))

    def in_batches(self, executor: Executor, function: Callable, games: Iterable, size: int) -> Iterator:
        """On the workers, if the agent can travel. No batch depends on their number, so neither can any result."""
        run = executor.map if self.source.portable else map
        return run(function, chunks(games, _SEARCH_BATCH if self.agent().searches else size))

    def play(
        self, executor: Executor, deals: Iterable[tuple[int, Deal]], size: int = 500
    ) -> Iterator[tuple[dict[int, GameResult], float]]:
        """Each batch's games and CPU seconds. A deal comes with an index, which picks its random stream."""
        return self.in_batches(executor, partial(self._play, self.agent().fair), deals, size)

    def _play(self, fair: bool | None, batch: list[tuple[int, Deal]]) -> tuple[dict[int, GameResult], float]:
        indices, deals = zip(*batch, strict=True)
        agent = self.agent()
        if self.warm_up and getattr(_threads, "warm", None) != self.key:
            play_games(agent, deals[:1], self.rules, fair=fair)
            _threads.warm = self.key
        started = time.thread_time()
        games = play_games(agent, deals, self.rules, self.seed, indices, self.scoring, fair)
        return dict(zip(indices, games, strict=True)), time.thread_time() - started
