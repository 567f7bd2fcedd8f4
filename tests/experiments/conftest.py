import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from pyramid_experiments import cli

TINY = """num_envs = 16
n_steps = 8
batch_size = 64
hidden = [16]
steps = 512
validation_deals = 12
validations = 2
threads = 1
"""


class Answer:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out, err

    @property
    def records(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYRAMID_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(cli.options, "start", lambda: None)
    Path("tiny.toml").write_text(TINY)


@pytest.fixture
def pyramid(capsys):
    """Run a command in this process."""

    def run(command, *more):
        capsys.readouterr()
        return Answer(cli.run([*command.split(), *more]), *capsys.readouterr())

    return run


@pytest.fixture
def spawn():
    """Start a command as a process of its own."""
    started = []

    def start(command, **arguments):
        code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"  # a background job ignores it
        code += "; from pyramid_experiments.cli import main; main()"
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen([sys.executable, "-c", code, *command.split()], **pipes | arguments))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def wait_for():
    def wait(condition):
        deadline = time.monotonic() + 180
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    return wait
