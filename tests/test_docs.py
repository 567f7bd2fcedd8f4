"""The docs' examples, run as a reader would, and the API reference against the source."""

import io
import re
import runpy
import shlex
import sys
import tomllib
from pathlib import Path

import griffe
import matplotlib.pyplot as plt
import pygame
import pytest

from pyramid_experiments import cli

ROOT = Path(__file__).parent.parent
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
}
# The commands of other pages train for minutes, wait for a person, or read the reader's own files.
SHELL_RUNS_TOO = {"docs/research.md"}
PRINTS = {
    "docs/getting-started.md": ["runs/first", "(fair ceiling)"],
    "docs/research.md": ["runs/wide", "MonteCarlo (searches)", "Stacked", "ceiling for standard"],
}


@pytest.fixture
def reader(tmp_path, monkeypatch):
    """Starts in an empty folder, closes any window at once, and answers any prompt with `quit`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))
    monkeypatch.setenv("PYRAMID_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr(pygame.event, "get", lambda *_: [pygame.Event(pygame.QUIT)])
    monkeypatch.setattr(sys, "stdin", io.StringIO("quit\n" * 10))
    monkeypatch.setattr(cli.options, "start", lambda: None)
    plt.switch_backend("agg")
    yield
    plt.close("all")
    pygame.display.quit()
    for module in tmp_path.glob("*.py"):
        sys.modules.pop(module.stem, None)


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if "```python" in text])
def test_the_examples_run(page, reader, capsys):
    """A page's blocks run in order, in one namespace. One whose first line is `# name.ext` is saved as that file."""
    namespace = {"__name__": "example"}
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE)
    assert [language for language, _ in blocks].count("python") == PAGES[page].count("```python")
    for language, code in blocks:
        if file := re.match(r"# (\w+\.\w+)\n", code):
            Path(file[1]).write_text(code, encoding="utf-8")
            if language == "python":
                runpy.run_path(file[1])
        elif language == "python":
            exec(compile(code, f"an example of {page}", "exec"), namespace)
        elif language == "sh" and page in SHELL_RUNS_TOO:
            for line in code.splitlines():
                assert cli.run(shlex.split(line, comments=True)[1:]) == 0, capsys.readouterr().err
    printed = capsys.readouterr().out
    assert not [text for text in PRINTS.get(page, []) if text not in printed]


@pytest.fixture(scope="module")
def public_modules():
    """The modules that have an `__all__`, as mkdocstrings reads them."""
    loader = griffe.GriffeLoader(search_paths=[ROOT, ROOT / "agents", ROOT / "experiments"])
    found = [loader.load(name) for name in ("pyramid_env", "pyramid_agents", "pyramid_experiments")]
    for module in found:
        found.extend(member for member in module.members.values() if not member.is_alias and member.is_module)
    return [module for module in found if module.exports]


def test_the_reference_has_every_module_with_public_names(public_modules):
    listed = re.findall(r"^::: ([\w.]+)$", "\n".join(PAGES.values()), re.MULTILINE)
    assert public_modules and not [module.path for module in public_modules if module.path not in listed]


def test_every_public_name_has_a_docstring(public_modules):
    """The reference would leave out one that has none."""
    names = [module[name] for module in public_modules for name in module.exports]
    assert names and not [name.path for name in names if not name.docstring]


def test_the_citation_has_the_projects_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text()
