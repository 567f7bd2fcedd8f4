import itertools
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
from distributed import LocalCluster
from distributed.comm import CommClosedError

from pyramid_agents.storage.weights import Weights
from pyramid_env import InputError
from pyramid_experiments.workers import cluster
from pyramid_experiments.workers.executor import Executor


def dying_once(marker):
    def square(number):
        if number == 5 and not os.path.exists(marker):
            Path(marker).touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number * number

    return square


def local_cluster(folder, **size):
    ports = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    return LocalCluster(dashboard_address=None, local_directory=str(folder), **ports, **size)


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with local_cluster(tmp_path_factory.mktemp("dask"), n_workers=1, threads_per_worker=3) as running:
        yield running.scheduler_address


def test_results_keep_their_order_and_endless_input_is_read_only_a_little_ahead():
    def slow_at_first(number):
        time.sleep(0.05 * (number == 0))
        return number

    numbers = itertools.count()
    with Executor(3, threads=True) as executor:
        assert list(itertools.islice(executor.map(slow_at_first, numbers), 10)) == list(range(10))
    assert next(numbers) < 30


def test_a_killed_local_worker_loses_nothing(tmp_path):
    with Executor(2) as executor:
        assert list(executor.map(dying_once(tmp_path / "died"), range(9))) == [n * n for n in range(9)]
    assert (tmp_path / "died").exists()


def test_a_task_that_always_kills_its_worker_is_given_up():
    with Executor(2) as executor, pytest.raises(InputError, match="died"):
        list(executor.map(lambda _: os._exit(1), [0]))


def test_workers_do_not_outlive_a_killed_parent(wait_for):
    code = (
        "import os, time; from pyramid_experiments.workers.executor import Executor\n"
        "print(*Executor(2).map(lambda _: os.getpid(), [0]), flush=True); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    wait_for(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


def test_a_killed_dask_worker_loses_nothing(scheduler, tmp_path):
    with Executor(scheduler=scheduler) as executor:
        assert list(executor.map(dying_once(tmp_path / "died"), range(9))) == [n * n for n in range(9)]
    assert (tmp_path / "died").exists()


def test_a_worker_with_many_threads_runs_trainings_side_by_side(scheduler, tmp_path):
    def meet(name):
        (tmp_path / name).touch()
        while len(list(tmp_path.glob("task-*"))) < 2:
            time.sleep(0.01)
        return os.getpid()

    with Executor(scheduler=scheduler, own_process=True) as executor:
        assert len(set(executor.map(meet, ["task-1", "task-2"]))) == 2


def test_a_scheduler_without_workers_is_given_up(pyramid, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 0.3)
    with local_cluster(tmp_path, n_workers=0) as empty:
        answer = pyramid(f"solve --deals 9 --scheduler {empty.scheduler_address}")
    assert (answer.status, answer.err.count("\n")) == (2, 1) and "no workers" in answer.err


@pytest.mark.parametrize(("loss", "cause"), [("close", "lost the Dask scheduler"), ("scale", "no workers")])
def test_a_cluster_that_goes_away_is_named(tmp_path, monkeypatch, loss, cause):
    monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 2)
    with local_cluster(tmp_path, n_workers=1, threads_per_worker=1, processes=False, protocol="tcp") as running:
        going = threading.Timer(0.5, running.close if loss == "close" else lambda: running.scale(0))
        with Executor(scheduler=running.scheduler_address) as executor, pytest.raises(InputError, match=cause):
            going.start()
            list(executor.map(time.sleep, [0.1] * 9999))
        going.join()
    executor._drivers.shutdown()  # a thread that still waited for the cluster would hang this, and Python's exit


def test_the_number_of_jobs_follows_a_containers_quota(monkeypatch):
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda *_: 1)
    with Executor() as executor:
        assert executor.jobs == 1


def test_a_workers_error_is_raised_here_and_its_prints_are_no_results(capfd):
    with Executor(2) as executor, pytest.raises(ZeroDivisionError):
        list(executor.map(lambda number: print("hello") or 1 / number, [0]))
    assert capfd.readouterr() == ("", "hello\n")


@pytest.mark.parametrize(
    "command",
    ["solve --deals 80", "evaluate random ppo ppo-lookahead --deals 4 --blunders", "sweep tiny.toml --seeds 2"],
)
def test_a_cluster_gives_the_same_results_as_this_machine(pyramid, scheduler, command):
    def results(flags):
        records = pyramid(f"{command} --json {flags}").records
        if "sweep" in command:
            return [tensors(record["run"]) for record in records]
        return [record | {"seconds": 0} for record in records]

    assert results(f"--scheduler {scheduler}") == results("--jobs 1") != []


def tensors(run):
    return [tensor.tobytes() for _, tensor in sorted(Weights.load(Path(run, "last.json")).tensors.items())]


def test_a_connection_that_closes_under_a_result_is_a_lost_scheduler(scheduler, monkeypatch):
    def closed(*_):
        raise CommClosedError

    monkeypatch.setattr("distributed.Future.result", closed)
    with Executor(scheduler=scheduler) as executor, pytest.raises(InputError, match="lost the Dask scheduler"):
        list(executor.map(abs, [1]))
