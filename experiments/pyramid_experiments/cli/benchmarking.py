"""`pyramid benchmark`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, TyperException

from pyramid_experiments.cli import options
from pyramid_experiments.cli.comparing import name_and_agent

_TASKS = "4-rows, 5-rows, face-up-2, face-up-1, face-down-1, face-up-2-all, face-up-2-overlap"


def benchmark(
    words: Annotated[list[str] | None, Argument(metavar="[NAME=]AGENT", help=options.AGENT_HELP)] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="The file to write. A stopped run goes on in it.")] = None,
    tasks: Annotated[list[str] | None, Option(metavar="NAME...", help=f"Some of {_TASKS} (default: all).")] = None,
    verify: Annotated[str | None, Option(metavar="FILE...", help="Replay these files, and print their table.")] = None,
    weights: Annotated[Path | None, Option(metavar="FILE", help="Your own agent's weights, for their hash.")] = None,
    other_rules: options.OtherRules = False,
    seed: options.Seed = 0,
    budget: options.Budget = None,
    device: options.Device = None,
    policy: options.Policy = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    form: options.Format = "text",
    json: options.Json = False,
) -> None:
    """Play the fixed suite that results are cited on, or verify a result."""
    options.at_most_one(verify=verify, out=out)
    options.at_most_one(verify=verify, tasks=tasks)
    options.start()
    from pyramid_env.support.terminal import printable
    from pyramid_experiments.evaluation.benchmarking import playing, results
    from pyramid_experiments.tables import formatted

    # Typer gives a flag one word. Its others come among `words`, perhaps before the AGENT.
    words = sorted(words or (), key=lambda word: bool(tasks) and word in _TASKS.split(", "))
    if verify:
        found = [results.verify(file) for file in (verify, *words)]
        print(printable(f"Verified: every game of {', '.join([verify, *words])} replays as stated."), file=sys.stderr)
    elif not (out and words) or (len(words) > 1 and not tasks):
        raise TyperException("give one AGENT and --out FILE, or --verify FILE")
    else:
        (name, agent), tasks = name_and_agent(words[0]), tasks and [*tasks, *words[1:]]
        options.check_output(out, agent, weights)
        work = options.given(seed=seed, budget=budget, device=device, policy=policy, jobs=jobs, scheduler=scheduler)
        work |= {"name": name, "weights": weights, "other_rules": other_rules}
        try:
            found = [playing.benchmark(agent, out, tasks, progress=True, **work)]
        except KeyboardInterrupt:
            raise options.Stopped(f"stopped. The same command goes on from {out}") from None
    if not json:
        print(formatted([results.leaderboard(*found) if len(found) > 1 else found[0].table()], form))
    for result in found if json else ():
        for task in dict.fromkeys(tasks or result.tasks):
            options.print_json({"agent": result.agent, **result.tasks[task].model_dump()})
