"""`pyramid demo`: a first look, in words that need no manual."""

import shutil
import sys
from dataclasses import replace
from functools import partial
from typing import Annotated

from typer import Option

from pyramid_experiments.cli import options, playing
from pyramid_experiments.cli.options import NO_RULE_FLAGS
from pyramid_experiments.cli.training import Out, stop_if_interrupted

_GAME = """Pyramid solitaire: clear a pyramid of 28 cards by removing uncovered pairs that add up to 13.
A is 1, J 11 and Q 12, and a King goes alone. Turn the other 24 cards, the stock, to find partners."""
_TO_CLEAR_ALL = "\nUnder these rules, the stock's cards must be removed too."
_OVERLAP = "\nA card may also pair with one that it covers, if no other card covers that one."
_LEGEND = """random, greedy and careful follow simple rules. yours was trained just now, and ppo for far longer.
The solver sees the hidden cards, so it wins every deal that can be won: that is the ceiling.
A score is 5 points for each card removed. yours, ppo and the solver play to win, not for points."""


def demo(
    minutes: Annotated[float, Option(metavar="M", help="Train for this many minutes.")] = 1,
    deals: Annotated[int, Option(metavar="N", min=1, max=10**6, help="Compare on deals 1 to N.")] = 1000,
    out: Out = None,
    rules: options.RuleFlags = NO_RULE_FLAGS,
) -> None:
    """Train for a minute, compare with the solver, and show a game."""
    options.start()
    from pyramid_agents import load_agent
    from pyramid_env import play
    from pyramid_env.render.text import line_text
    from pyramid_env.support.terminal import printable, quoted
    from pyramid_experiments.runs.config import load_config

    config = load_config(minutes=minutes, **rules)
    print(_GAME + _TO_CLEAR_ALL * (config.rules.win == "all") + _OVERLAP * config.rules.overlap, flush=True)
    from pyramid_experiments import evaluate, train

    told = "which pairs would block the pyramid" if config.policy == "scorer" else "only where the cards lie"
    _step(f"1/3 Training a small neural network to play. It is told {told}.")
    run = train(config, out, progress=True)
    first, last = run.history[0]["win_rate"], run.history[-1]["win_rate"]
    print(
        f"\nOf {config.validation_deals:,} validation deals, it won {first:.0%} before training and {last:.0%} after."
    )
    print(f"It is saved in {printable(str(run.path))}.", flush=True)
    stop_if_interrupted(run)

    _step("2/3 Comparing it with other players, on new deals.")
    agents = ["random", "greedy", "careful", {"yours": run}, "ppo", "solver"]
    evaluation = evaluate(agents, deals, scoring="standard", progress=True)

    shown, gif = int(evaluation["yours"].won.argmax()), run.path / "game.gif"
    which = "The first game that it won" if evaluation["yours"].won.any() else "Its first game"
    _step(f"3/3 {which}. It is also saved as {printable(str(gif))}.")
    watch = partial(play.watch, partial(load_agent, run.path), rules=evaluation.rules, deals=evaluation.deals[shown:])
    watch(record=gif)
    from pyramid_env.render.display import has_display

    if not has_display():
        print(f"\n{line_text(evaluation.game('yours', shown))}")
    results = replace(evaluation.tables()[0], notes=_LEGEND.splitlines())
    print(f"\n{results}\n\n{_next_commands(quoted(run.path))}", flush=True)
    if has_display():
        watch(**playing.window_arguments())


def _step(text: str) -> None:
    print(f"\n{text}", file=sys.stderr)


def _next_commands(run: str) -> str:
    commands = {
        "pyramid play": "play it yourself",
        f"pyramid watch {run}": "see how your network decides",
        "pyramid solve --deal 2": "see how a deal can be won",
    }
    width = max(map(len, commands))
    heading = "Try next:" if shutil.which("pyramid") else "Try next, after `source .venv/bin/activate`:"
    return "\n".join([heading, *(f"  {command:{width}}  # {purpose}" for command, purpose in commands.items())])
