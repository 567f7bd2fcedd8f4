"""Labelled steps a second of `collect` on one core, and its memory: python experiments/benchmarks/collecting.py

The time is the CPU's for playing, labelling and writing, under the default rules. The sets go to a temporary folder.
"""

import os
import resource
import tempfile
import time

from pyramid_experiments import collect

RUNS = (("careful", 500), ("careful", 5000), ("ppo-v1", 500), ("ppo", 500))

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["MINARI_DATASETS_PATH"]:
        for index, (agent, deals) in enumerate(RUNS):
            collect(agent, 1, f"warm-v{index}")  # loads the kernels
            started = time.process_time()
            steps = collect(agent, deals, f"timed-v{index}", jobs=1)["steps"]
            speed, peak = steps / (time.process_time() - started), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            print(f"{agent}, {deals:,} deals: {speed:,.0f} steps/s, {peak / 1024:,.0f} MB at most so far", flush=True)
