"""`pyramid collect`."""

from typing import Annotated

from typer import Argument, Option

from pyramid_experiments.cli import options
from pyramid_experiments.cli.options import NO_RULE_FLAGS


def collect(
    agent: Annotated[str, Argument(metavar="AGENT", help=f"Who plays: {options.AGENT_HELP}")],
    dataset_id: Annotated[str, Option("--id", metavar="ID", help="The new data set's id, such as pyramid/ppo-v0.")],
    deals: Annotated[int, Option(metavar="N", help="How many games to play, on training deals.")] = 1000,
    rules: options.RuleFlags = NO_RULE_FLAGS,
    rows: options.Rows = None,
    seed: Annotated[int, Option(metavar="S", help="Picks the deals: each seed has its own.")] = 0,
    observe: Annotated[str, Option(metavar="memory|table|all", help="What the observations show.")] = "memory",
    reward: Annotated[str, Option(metavar="win|cards|score", help="What the env rewards.")] = "win",
    scoring: Annotated[str, Option(metavar="timed|standard|microsoft", help="What the score reward counts.")] = "timed",
    budget: options.Budget = None,
    policy: options.Policy = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Write an agent's games as a Minari data set, with solver labels."""
    options.start()
    from pyramid_env.support.terminal import printable
    from pyramid_experiments import collect

    env = options.given(**rules, rows=rows, observe=observe, reward=reward, scoring=scoring)
    work = options.given(seed=seed, budget=budget, policy=policy, jobs=jobs, scheduler=scheduler)
    written = collect(agent, deals, dataset_id, **env, **work, progress=True)
    if json:
        options.print_json(written)
    else:
        print(printable("{id}: {episodes:,} games ({wins:,} won) and {steps:,} steps, in {path}".format(**written)))
        print("Its winning_actions come from the solver, which sees the hidden cards.")
