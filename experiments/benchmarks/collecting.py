"""Labelled steps a second of `collect`, and its memory: python experiments/benchmarks/collecting.py

The time is the CPU's for playing, labelling and writing, under the default rules. That of a set with one game, which
goes to the reference scores and to starting the writer, is given apart. The sets go to a temporary folder.
"""

import os
import resource
import tempfile

from pyramid_experiments import collect

RUNS = (("careful", 500), ("careful", 5000), ("ppo-v1", 500), ("ppo", 500))


def timed(agent: str, deals: int, dataset_id: str) -> tuple[int, float]:
    """The steps, and the CPU seconds of this process and its writer."""
    started = sum(os.times()[:4])
    return collect(agent, deals, dataset_id, jobs=1)["steps"], sum(os.times()[:4]) - started


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["MINARI_DATASETS_PATH"]:
        for index, (agent, deals) in enumerate(RUNS):
            collect(agent, 1, f"warm-v{index}")  # loads the kernels
            (_, fixed), (steps, seconds) = timed(agent, 1, f"one-v{index}"), timed(agent, deals, f"timed-v{index}")
            speed, peak = steps / (seconds - fixed), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{agent}, {deals:,} deals: {fixed:.1f} s, then {speed:,.0f} steps/s", end="; ")
            print(f"{peak:,.0f} MB at most so far", flush=True)
