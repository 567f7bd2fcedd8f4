"""Importing a library that only an extra installs."""

import importlib
from typing import Any

from pyramid_env import InputError


def import_extra(module: str, extra: str, purpose: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        remedy = f'run pip install ".[{extra}]" in the project\'s folder, or pip install {module}'
        raise InputError(f"{purpose} needs the {extra} extra: {remedy}") from None
