"""Numba's cache: never stale, and never required."""

import errno
import importlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

from pyramid_env.support import jit
from pyramid_env.support.kernel_cache import cache_folder
from test_layout import modules

SOURCES = {
    "pyramid_leaf": "from pyramid_env.support.jit import inner\n\n@inner\ndef leaf():\n    return 1\n",
    "pyramid_middle": "from pyramid_leaf import leaf\n",
    "pyramid_top": "from pyramid_env.support.jit import kernel\nfrom pyramid_middle import leaf\n\n"
    "@kernel\ndef top():\n    return leaf()\n",
}
PROGRAM = """
from pyramid_env.support.jit import announce_compilation
from pyramid_top import top
announce_compilation()
print(top())
"""


@pytest.fixture
def run(tmp_path):
    """Runs a kernel that inlines another file's function. Returns its result, and whether it had to be compiled."""
    for name, text in SOURCES.items():
        (tmp_path / f"{name}.py").write_text(text)

    def run(cache):
        env = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        done = subprocess.run([sys.executable, "-Bc", PROGRAM], cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return int(done.stdout), "Compiling" in done.stderr

    return run


def test_an_edit_in_another_file_is_noticed(run, tmp_path):
    assert run(tmp_path / "cache") == (1, True)
    assert run(tmp_path / "cache") == (1, False)
    (tmp_path / "pyramid_leaf.py").write_text(SOURCES["pyramid_leaf"].replace("return 1", "return 2"))
    assert run(tmp_path / "cache") == (2, True)


def test_kernels_run_when_no_cache_can_be_written(run, tmp_path):
    (tmp_path / "file").touch()  # unlike a folder's permissions, this stops root too
    assert run(tmp_path / "file" / "cache") == (1, True)
    assert not list(tmp_path.rglob("*.nbc"))


@pytest.mark.parametrize("damage", [lambda data: data[:99], lambda data: data[:900] + bytes(999) + data[1899:]])
def test_a_torn_file_is_compiled_again_and_replaced(run, tmp_path, damage):
    run(tmp_path / "cache")
    (path,) = (path for path in (tmp_path / "cache").rglob("*") if path.is_file())
    path.write_bytes(damage(path.read_bytes()))
    assert [run(tmp_path / "cache") for _ in range(2)] == [(1, True), (1, False)]


@pytest.mark.parametrize("failing", [(os, "fsync"), (os, "makedirs")], ids=["file", "folder"])
def test_a_failed_write_costs_only_the_cache(tmp_path, monkeypatch, failing):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(jit, "_cache_folder", lambda _: tmp_path)
    compiled = jit.kernel(lambda number: number + 1)
    monkeypatch.setattr(*failing, full)
    assert compiled(1) == 2
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_new_cache_clears_out_our_unused_ones(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    for name in ("a" * 16, "b" * 16, "not-ours"):
        (tmp_path / "kernels" / name).mkdir(parents=True)
        os.utime(tmp_path / "kernels" / name, (0, 0))
    cache_folder("b" * 16)
    cache_folder("c" * 16)
    assert {path.name for path in (tmp_path / "kernels").iterdir()} == {"b" * 16, "c" * 16, "not-ours"}


def test_a_change_to_the_reader_recompiles_no_kernel():
    kernels = [name for name, path in modules() if "\n@kernel" in path.read_text("utf-8")]
    sources = set()
    for name in kernels:
        jit._sources(Path(importlib.import_module(name).__file__), sources)
    assert {"step.py", "deals.py"} <= {path.name for path in sources}
    assert not [path for path in sources if path.parent.name == "parsing" or path.name == "reader.py"]
