"""What the agents cost on one core: python experiments/benchmarks/costs.py [AGENT...] [--deals N]

Each plays all of the first deals, one position at a time. A decision is a position with a real choice.
"""

import argparse
import time

from pyramid_agents import load_agent
from pyramid_agents.choices import only_candidate
from pyramid_env import Game, Rules
from pyramid_env.game.agent_rng import game_rng

SETTINGS = (Rules("face-up", 2), Rules("face-up", 1), Rules("face-down", 1))


def cost(name: str, rules: Rules, deals: range) -> tuple[float, float]:
    """Milliseconds a game, and a decision."""
    agent, seconds, decisions = load_agent(name, rules), 0.0, 0
    for deal in deals:
        game, rng = Game(deal, rules), game_rng(0, deal - 1)
        while not game.over:
            view, started = game.view(agent.fair), time.thread_time()
            action = agent.choose(view, rng)
            seconds += time.thread_time() - started
            decisions += only_candidate(view) < 0
            game.play(action)
    return 1000 * seconds / len(deals), 1000 * seconds / decisions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=40)
    parser.add_argument("agents", nargs="*", metavar="AGENT", default=["ppo-v1", "ppo", "ppo-lookahead", "search"])
    arguments = parser.parse_args()
    deals = range(1, arguments.deals + 1)
    print(f"| ms a game / a decision | {' | '.join(map(str, SETTINGS))} |\n{'|---' * (len(SETTINGS) + 1)}|")
    for name in arguments.agents:
        cost(name, SETTINGS[-1], range(1, 3))  # loads the kernels
        cells = ("{:.0f} / {:.2f}".format(*cost(name, rules, deals)) for rules in SETTINGS)
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
