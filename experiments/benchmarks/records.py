"""The files in experiments/results, which hold the records behind the docs' tables."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from pyramid_env import Rules
from pyramid_env.support.files import write_atomic

RESULTS = Path(__file__).parent.parent / "results"
FORMAT = 1


def stored_records(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, path.read_text().splitlines() if path.exists() else []))


def replace_records(path: Path, records: Iterable[dict[str, Any]], identity: Sequence[str]) -> None:
    """Each takes the place of a stored one with the same values for the keys in `identity`."""
    new, usual = [record | {"format": FORMAT} for record in records], Rules().fields
    kept = {tuple((usual | record)[key] for key in identity): record for record in (*stored_records(path), *new)}
    write_atomic(path, "".join(sorted(json.dumps(record) + "\n" for record in kept.values())))


def percent(value: float, interval: Sequence[float]) -> str:
    return f"{100 * value:.1f} ({100 * interval[0]:.1f}–{100 * interval[1]:.1f})"
