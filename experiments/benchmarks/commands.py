"""Whole commands, as a user waits for them: python experiments/benchmarks/commands.py

The first runs start from an empty kernel cache. It takes about three minutes, and wants two idle cores.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def run(command: str, folder: str, cache: str = "cache") -> tuple[float, float, str]:
    """Seconds, peak megabytes and stdout."""
    arguments = [str(Path(sys.executable).with_name("pyramid")), *command.split()]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(Path(folder, cache))}
    started = time.perf_counter()
    with subprocess.Popen(arguments, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"pyramid {command} failed")
    return time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for command, cache in (("solve --deal 1", "a"), ("evaluate ppo --deals 1", "b"), ("train --steps 1", "cache")):
            first = run(command, folder, cache)[0]
            later = run(command, folder, cache)[0]
            print(f"pyramid {command}: {first:.1f} s the first time, then {later:.2f} s")
        print(f"pyramid --help: {statistics.median(run('--help', folder)[0] for _ in range(5)):.2f} s")
        _, megabytes, output = run("train --minutes 1 --out minute --json", folder)
        print(f"pyramid train --minutes 1: {json.loads(output)['steps_per_second']:,} steps/s, {megabytes:.0f} MB")
        print(run("evaluate minute --deals 10000", folder)[2])
        print(f"pyramid evaluate ppo --deals 10000: {run('evaluate ppo --deals 10000', folder)[0]:.1f} s")


if __name__ == "__main__":
    main()
