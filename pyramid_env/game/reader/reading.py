"""What a caller tells the reader of typed deals."""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pyramid_env.game.rules import FIELDS, Rules, given_rules
from pyramid_env.support.errors import InputError, require_choice
from pyramid_env.support.terminal import printable

TOP_FIRST, TOP_LAST = STOCK_ORDERS = ("top-first", "top-last")
BY_ROWS, BASE_FIRST, DIAGONALS = LAYOUTS = ("rows", "base-first", "diagonals")


def _to_stderr(notice: str) -> None:
    print(f"pyramid: note: {printable(notice)}", file=sys.stderr)


@dataclass(frozen=True)
class Reading:
    """How to read typed deals. Another `stock_order` or `layout` than these raises `InputError`.

    Args:
        stock_order: "top-first" or "top-last", for a stock whose text does not tell.
        layout: "rows", "base-first" or "diagonals", for a pyramid whose text does not tell.
        notify: Gets each notice of a guess or of ignored text. By default they go to stderr.
        rules: A `Rules`, or a dict of some of its fields. They overrule those of the text, with a notice.
        unknown: Whether `??` is allowed.
        usual: The rules where neither `rules` nor the text says otherwise. By default `Rules()`.
    """

    stock_order: str | None = None
    layout: str | None = None
    notify: Callable[[str], object] = _to_stderr
    rules: Rules | Mapping[str, Any] | None = None
    unknown: bool = False
    usual: Rules | None = None

    def __post_init__(self) -> None:
        require_choice("the stock order", self.stock_order or TOP_FIRST, STOCK_ORDERS)
        require_choice("the layout", self.layout or BY_ROWS, LAYOUTS)
        given_rules(self.rules)

    def rules_under(self, named: Rules | Mapping[str, Any] | None = None) -> Rules:
        """Returns the rules that hold, field by field: those of `rules`, else those `named`, else the `usual` ones."""
        return Rules.asked(usual=self.usual, **given_rules(named) | given_rules(self.rules))

    def one_setting(self, deals: Iterable[Any]) -> Rules:
        """Returns the rules that hold for all of these `deals`. Raises `InputError` if they differ."""
        first, *others = dict.fromkeys(map(self.rules_under, dict.fromkeys(deal.rules for deal in deals) or [None]))
        if others:
            flags = " ".join(f"--{name}" for name in FIELDS if getattr(first, name) != getattr(others[0], name))
            raise InputError(
                f"these deals have different rules ({first}; {others[0]}), and one setting is needed here: "
                f"split the file, or choose with {flags}"
            )
        return first


DEFAULT_READING = Reading()
