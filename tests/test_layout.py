"""Imports run one way."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BASE = {"pyramid_env.errors", "pyramid_env.files", "pyramid_env.jit"}
GAME, SOLVER, RENDER = (f"pyramid_env.{name}" for name in ("game", "solver", "render"))
MAY_IMPORT = {
    "pyramid_env/game": {*BASE, GAME},
    "pyramid_env/solver": {*BASE, GAME, SOLVER},
    "pyramid_env/render": {*BASE, GAME, RENDER},
    "pyramid_env/envs": {*BASE, GAME, SOLVER, RENDER, "pyramid_env.envs"},
    "pyramid_env/play": {*BASE, GAME, SOLVER, RENDER, "pyramid_env.play"},
    "pyramid_env": {"pyramid_env"},
    "agents": {"pyramid_env", "pyramid_agents", "torch", "stable_baselines3", "sb3_contrib"},
}


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import, which the kernel cache would not follow"
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_toward_the_game(folder):
    watched = {name for name in imports(folder) if name.startswith(("pyramid_", "torch", "stable_", "sb3_"))}
    assert watched
    assert not {name for name in watched if not any(f"{name}.".startswith(f"{ok}.") for ok in MAY_IMPORT[folder])}
