"""Whole commands, as a user waits for them: python experiments/benchmarks/commands.py

From an empty kernel cache, each command's first run compiles what those before it have not. It takes about four
minutes, and wants two idle cores and no display.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def run(command: str, folder: str) -> tuple[float, float, str]:
    """Seconds, peak megabytes and stdout."""
    arguments = [str(Path(sys.executable).with_name("pyramid")), *command.split()]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(Path(folder, "cache"))}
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
        for command in ("solve --deal 1", "evaluate ppo --deals 1", "train --steps 1"):
            first, later = (run(command, folder)[0] for _ in range(2))
            print(f"pyramid {command}: {first:.1f} s the first time, then {later:.2f} s")
        print(f"pyramid --help: {statistics.median(run('--help', folder)[0] for _ in range(5)):.2f} s")
        seconds, megabytes, output = run("demo --out minute", folder)
        print(f"pyramid demo: {seconds:.0f} s, {megabytes:.0f} MB\n{output}")


if __name__ == "__main__":
    main()
