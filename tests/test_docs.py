"""The examples of docs/research.md, run in order as a reader would."""

import re
import shlex
import sys
from pathlib import Path

import matplotlib.pyplot as plt

from pyramid_experiments import cli

PAGE = Path(__file__).parent.parent / "docs" / "research.md"


def test_the_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))
    monkeypatch.setattr(cli.options, "start", lambda: None)
    plt.switch_backend("agg")
    for language, code in re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL):
        if file := re.match(r"# (\w+\.\w+)\n", code):
            Path(file[1]).write_text(code)
        elif language == "sh":
            for line in code.splitlines():
                assert cli.run(shlex.split(line)[1:]) == 0, capsys.readouterr().err
        else:
            assert code.count("\n") <= 40
            exec(compile(code, PAGE.name, "exec"), {"__name__": "example"})
    del sys.modules["nets"]
    printed = capsys.readouterr().out
    assert all(name in printed for name in ("runs/wide", "MonteCarlo (searches)", "Stacked", "ceiling for standard"))
    assert Path("figure.pdf").stat().st_size
