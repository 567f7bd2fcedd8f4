"""Numba's cache: never stale, and never required."""

import os
import subprocess
import sys

import pytest

SOURCES = {
    "pyramid_leaf": "from pyramid_env.jit import inner\n\n@inner\ndef leaf():\n    return 1\n",
    "pyramid_middle": "from pyramid_leaf import leaf\n",
    "pyramid_top": "from pyramid_env.jit import kernel\nfrom pyramid_middle import leaf\n\n"
    "@kernel\ndef top():\n    return leaf()\n",
}
PROGRAM = """
from pyramid_env.jit import announce_compilation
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
    assert not list(tmp_path.rglob("*.nbi"))
