"""The shape of a move scorer."""

from typing import ClassVar, Literal

from pyramid_agents.networks.base import Spec, Width


class ScorerSpec(Spec):
    version: ClassVar[int] = 1  # of the rows in features.py

    observe: Literal["memory", "all"]
    hidden: tuple[Width, ...]
    features: tuple[Literal["deadlock", "timing"], ...]
