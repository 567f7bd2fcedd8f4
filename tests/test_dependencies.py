"""pyproject.toml against what the source imports, and against the tested versions."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PROJECT = PYPROJECT["project"]
DECLARED = {
    canonicalize_name(requirement.name): requirement
    for group in (PROJECT["dependencies"], *PROJECT["optional-dependencies"].values())
    for requirement in map(Requirement, group)
}


def imported():
    for package in PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]:
        for file in (ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from (alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    yield node.module


def test_every_library_that_the_source_imports_is_declared():
    modules = {name.partition(".")[0] for name in imported() if not name.startswith("pyramid_")}
    providers = packages_distributions()
    undeclared = [
        module
        for module in modules - sys.stdlib_module_names
        if not DECLARED.keys() & map(canonicalize_name, providers.get(module, [module]))
    ]
    assert not undeclared


@pytest.mark.parametrize("name", ["numba", "llvmlite"])
def test_the_compiler_is_capped_at_its_tested_version(name):
    pins = dict(line.split("==") for line in (ROOT / "constraints.txt").read_text().splitlines() if "==" in line)
    tested, allowed = Version(pins[name]), DECLARED[name].specifier
    assert tested in allowed and f"{tested.major}.{tested.minor + 1}" not in allowed
