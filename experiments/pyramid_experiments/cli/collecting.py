"""`pyramid collect`."""

from typing import Annotated

from typer import Argument, Option

from pyramid_experiments.cli import options
from pyramid_experiments.cli.options import Budget, Jobs, Json, Policy, Redeals, Rows, Scheduler, Stock


def collect(
    agent: Annotated[str, Argument(metavar="AGENT", help=options.AGENT_HELP)],
    dataset_id: Annotated[str, Option("--id", metavar="ID", help="The new data set, such as pyramid/ppo-v0.")],
    deals: Annotated[int, Option(metavar="N", help="So many deals, from the training range.")] = 1000,
    stock: Stock = None,
    redeals: Redeals = None,
    rows: Rows = None,
    seed: Annotated[int, Option(metavar="S", help="Each seed has deals of its own.")] = 0,
    observe: Annotated[str, Option(metavar="memory|table|all", help="What the observations show.")] = "memory",
    reward: Annotated[str, Option(metavar="win|cards|score", help="What the env rewards.")] = "win",
    scoring: Annotated[str, Option(metavar="timed|standard", help="What the score reward counts.")] = "timed",
    budget: Budget = None,
    policy: Policy = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Write an agent's games as a Minari data set, with the solver's verdict on every action."""
    options.start()
    from pyramid_env.terminal import printable
    from pyramid_experiments import collect

    env = options.given(stock=stock, redeals=redeals, rows=rows, observe=observe, reward=reward, scoring=scoring)
    work = options.given(seed=seed, budget=budget, policy=policy, jobs=jobs, scheduler=scheduler)
    written = collect(agent, deals, dataset_id, **env, **work, progress=True)
    if json:
        options.print_json(written)
    else:
        print(printable("{id}: {episodes:,} games ({wins:,} won) and {steps:,} steps, in {path}".format(**written)))
        print("Its winning_actions come from the solver, which sees the hidden cards.")
