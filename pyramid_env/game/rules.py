"""The rules as one value. A rule is a field of `Rules` and a row of `FIELDS`.

Keys, flags, menus, printed lines, stored files and the state's rule bits all come from that table.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, product
from typing import Any, NamedTuple

from pyramid_env.support.errors import InputError, require_choice

DEFAULT_REDEALS = {"face-up": 2, "face-down": 1}
REDEALS = (0, 1, 2)
MOST_REDEALS = max(REDEALS)


class Choice(NamedTuple):
    """What one value of a rule is called."""

    key: str  # its part of `Rules.key`, if it has one
    text: str  # its part of the printed rules, if it has one
    label: str  # in a menu


class RuleField(NamedTuple):
    title: str  # in a menu
    help: str  # for its flag
    choices: dict[Any, Choice]


FIELDS = {
    "stock": RuleField(
        "Stock",
        "Whether the stock's top card shows (usually face-up).",
        {stock: Choice(stock, stock, stock.capitalize()) for stock in DEFAULT_REDEALS},
    ),
    "redeals": RuleField(
        "Redeals",
        "Times to reuse the waste (usually 2; face-down 1).",
        {n: Choice(str(n), ("no redeal", "1 redeal", "2 redeals")[n], str(n)) for n in REDEALS},
    ),
    "win": RuleField(
        "To win, clear",
        "What a win clears: the pyramid (usually), or all 52 cards.",
        {"pyramid": Choice("", "", "The pyramid"), "all": Choice("all", "all 52 cards", "All 52 cards")},
    ),
    "overlap": RuleField(
        "Overlap",
        "Whether a card may pair with one that only it covers (usually not).",
        {False: Choice("", "", "Off"), True: Choice("overlap", "overlap", "On")},
    ),
}
# In `Rules.code`, each field holds the index of its choice, from this bit on.
_WIDTHS = [(len(field.choices) - 1).bit_length() for field in FIELDS.values()]
SHIFTS = dict(zip(FIELDS, accumulate(_WIDTHS, initial=0), strict=False))


@dataclass(frozen=True, init=False)
class Rules:
    """The rules of a game. Any other values than these raise `InputError`.

    Args:
        stock: "face-up" (the top of the stock is in play) or "face-down".
        redeals: 0, 1 or 2. By default 2 face-up and 1 face-down.
        win: "pyramid", or "all" if the stock and the waste must be cleared too.
        overlap: Whether a free card may pair with a card that it covers, if no other card covers that one.
    """

    stock: str
    redeals: int
    win: str
    overlap: bool

    def __init__(
        self, stock: str = "face-up", redeals: int | None = None, win: str = "pyramid", overlap: bool = False
    ) -> None:
        require_choice("stock", stock, DEFAULT_REDEALS)
        usual = {"stock": stock, "redeals": DEFAULT_REDEALS[stock], "win": "pyramid", "overlap": False}
        vars(self).update(usual | given_rules({"redeals": redeals, "win": win, "overlap": overlap}))

    @classmethod
    def asked(
        cls, stock: str | None = None, redeals: int | None = None, usual: "Rules | None" = None, **others: Any
    ) -> "Rules":
        """Returns `usual` with the fields that are not None changed. Another `stock` brings its default `redeals`."""
        kept = usual.fields if usual else {}
        if usual and stock not in (None, usual.stock):
            del kept["redeals"]
        return cls(**kept | given_rules({"stock": stock, "redeals": redeals, **others}))

    @property
    def fields(self) -> dict[str, Any]:
        """The rules as keyword arguments, as the envs, `train` and `evaluate` take them."""
        return {name: getattr(self, name) for name in FIELDS}

    @property
    def face_up(self) -> bool:
        """Whether the top card of the stock is in play."""
        return self.stock == "face-up"

    @property
    def passes(self) -> int:
        """How often a player can go through the stock."""
        return self.redeals + 1

    @property
    def key(self) -> str:
        """A name for files and tables, such as "face-up-2"."""
        return "-".join(choice.key for choice in self._choices if choice.key)

    @property
    def env_id(self) -> str:
        """The Gymnasium id for this stock rule."""
        return "Pyramid-v0" if self.face_up else "PyramidFaceDown-v0"

    @cached_property
    def code(self) -> int:
        """The rules as a few bits, which a position's `state` holds."""
        return sum([*FIELDS[name].choices].index(value) << SHIFTS[name] for name, value in self.fields.items())

    @property
    def _choices(self) -> list[Choice]:
        return [FIELDS[name].choices[value] for name, value in self.fields.items()]

    def __str__(self) -> str:
        return ", ".join(choice.text for choice in self._choices if choice.text)


def given_rules(fields: Rules | Mapping[str, Any] | None) -> dict[str, Any]:
    """The fields that a caller has set, checked, and each as the table has it: NumPy's 2 becomes Python's."""
    given = {}
    for name, value in (fields.fields if isinstance(fields, Rules) else fields or {}).items():
        if name not in FIELDS:
            raise InputError(f"there is no argument {name!r}. The rules are {', '.join(FIELDS)}")
        if value is not None:
            require_choice(name, value, FIELDS[name].choices)
            given[name] = next(choice for choice in FIELDS[name].choices if choice == value)
    return given


EVERY_SETTING = tuple(Rules(*values) for values in product(*(field.choices for field in FIELDS.values())))
RULES_BY_KEY = {rules.key: rules for rules in EVERY_SETTING}
RULES_BY_CODE = {rules.code: rules for rules in EVERY_SETTING}
ALL_RULES = tuple(Rules(stock, redeals) for stock in DEFAULT_REDEALS for redeals in REDEALS)
"""The six settings of stock and redeals, with the usual `win` and `overlap`."""
NAMED_RULES = {
    "Microsoft Solitaire Collection": Rules("face-up", 2),
    "PySolFC's Relaxed Pyramid": Rules("face-up", 2),
    "PySolFC's Pyramid": Rules("face-up", 2, "all"),
    "Simple Solitaire's Hard": Rules("face-up", 2, "all"),
    "The traditional game": Rules("face-up", 0, "all"),
    "Tut's Tomb, drawing one card": Rules("face-down", 0, overlap=True),
    "Solitaire Bliss": Rules("face-down", 0),
    "Solitaire Bliss on Easy": Rules("face-down", 1),
}
"""The settings that players know from other programs."""
_SHORT_NAMES = {"Microsoft": "Microsoft Solitaire Collection", "Tut's Tomb": "Tut's Tomb, drawing one card"}
RULES_BY_NAME = NAMED_RULES | {short: NAMED_RULES[name] for short, name in _SHORT_NAMES.items()}
