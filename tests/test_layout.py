"""Imports run one way."""

import ast
import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BASE = {"pyramid_env.support"}
GAME, SOLVER, RENDER = (f"pyramid_env.{name}" for name in ("game", "solver", "render"))
MAY_IMPORT = {
    "pyramid_env/support": BASE,
    "pyramid_env/game": {*BASE, GAME},
    "pyramid_env/solver": {*BASE, GAME, SOLVER},
    "pyramid_env/render": {*BASE, GAME, RENDER},
    "pyramid_env/envs": {*BASE, GAME, SOLVER, RENDER, "pyramid_env.envs"},
    "pyramid_env/play": {*BASE, GAME, SOLVER, RENDER, "pyramid_env.planning", "pyramid_env.play"},
    "pyramid_env": {"pyramid_env"},
    "agents": {"pyramid_env", "pyramid_agents", "torch", "stable_baselines3", "sb3_contrib"},
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import, which the kernel cache would not follow"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def imports(folder):
    return (name for path in (ROOT / folder).rglob("*.py") for name in imports_of(path))


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_toward_the_game(folder):
    watched = {name for name in imports(folder) if name.startswith(("pyramid_", "torch", "stable_", "sb3_"))}
    assert watched
    assert not {name for name in watched if not any(f"{name}.".startswith(f"{ok}.") for ok in MAY_IMPORT[folder])}


def modules():
    for root in (ROOT, ROOT / "agents", ROOT / "experiments"):
        for path in root.glob("pyramid_*/**/*.py"):
            yield ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"), path


def test_there_is_no_cycle_among_modules_nor_among_packages():
    """Imports inside functions and for type checking count too."""
    paths, graph = dict(modules()), {}
    for module, path in paths.items():
        found = (name if name in paths else name.rpartition(".")[0] for name in imports_of(path))
        graph[module] = {name for name in found if name in paths and name != module}
    TopologicalSorter(graph).prepare()
    packages = defaultdict(set)
    for module, others in graph.items():
        part, *parts = (".".join(name.split(".")[:2]) for name in (module, *others))
        packages[part] |= set(parts) - {part}
    TopologicalSorter(packages).prepare()


def test_no_private_name_is_imported():
    assert not [name for _, path in modules() for name in imports_of(path) if re.match(r"pyramid_.*\._", name)]
