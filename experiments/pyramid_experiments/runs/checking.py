"""Checking settings against a pydantic model, with messages for people."""

import difflib
import reprlib
from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from pyramid_env import InputError

Model = TypeVar("Model", bound=BaseModel)


def checked(kind: type[Model], values: Mapping[str, Any], origin: str = "") -> Model:
    """`kind(**values)`, with the first error as one line that suggests a fix."""
    for key, value in values.items():
        field = kind.model_fields.get(key)
        if field is None and kind.model_config.get("extra") != "allow":  # such a model checks those keys itself
            raise InputError(origin + unknown_key(key, list(kind.model_fields)))
        if field and isinstance(value, bool) and field.annotation not in (bool, bool | None, Literal[False, True]):
            raise InputError(f"{origin}{key} cannot be {str(value).lower()}")
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
    message = problem["msg"].removeprefix("Value error, ")
    if not problem["loc"]:
        raise InputError(f"{origin}{message}")
    choices = problem.get("ctx", {}).get("expected", "").split("'")[1::2]
    hint = f". {suggestion(str(problem['input']), choices)}" if choices else ""
    where = ".".join(str(part) for part in problem["loc"][:2] if "constrained" not in str(part))
    raise InputError(f"{origin}{where} = {reprlib.repr(problem['input'])}: {message[0].lower()}{message[1:]}{hint}")


def unknown_key(key: str, known: list[str]) -> str:
    return f"unknown key {key!r}. {suggestion(key, known)}"


def suggestion(word: str, known: list[str]) -> str:
    word = {"lr": "learning_rate", "n_envs": "num_envs", "net_arch": "hidden"}.get(word, word.lower())
    close = difflib.get_close_matches(word, known, 1) or [name for name in known if name in word]
    return f"Did you mean {close[0]!r}?" if close else f"Known: {', '.join(known)}"
