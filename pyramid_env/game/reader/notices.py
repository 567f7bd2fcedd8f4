"""The reader's notices. Text that is not understood is refused if it could change a game, and otherwise named."""

import re
from collections.abc import Callable

from pyramid_env.game.board import PYRAMID_SIZE, ROWS
from pyramid_env.game.reader.parts import Part
from pyramid_env.game.reader.phrases import REDEALS, STOCK, UNSEEN, WASTE, could_change_game, count_place_words
from pyramid_env.support.errors import InputError

_PILES_HINT = "'Stock:', 'Stock (top last):', 'Waste:' or 'Redeals left: 1'"
_RULES_HINT = "'Rules: face-down, 1 redeal, all 52 cards, overlap'"
_MOST_NAMED, _MOST_SHOWN = 20, 60


def quoted(text: str) -> str:
    return repr(text) if len(repr(text)) <= _MOST_SHOWN else repr(text)[:_MOST_SHOWN] + "...'"


def refusal(line: int, text: str) -> InputError:
    hint = _RULES_HINT if re.search(r"(?i)\b(rule|variant|win|goal|all|overlap|face)", text) else _PILES_HINT
    return InputError(f"line {line}: cannot tell what {quoted(text)} means: write as in {hint}, or put # before it")


class Notices:
    """The notices of one input. Each is given once, at its first line. The last names all that was ignored."""

    def __init__(self, notify: Callable[[str], object]) -> None:
        self._notify = notify
        self._given: set[str] = set()
        self.ignored: dict[str, str] = {}  # for each text, how it is named

    def add(self, line: int, notice: str) -> None:
        if notice not in self._given:
            self._given.add(notice)
            self._notify(f"line {line}: {notice}")

    def check(self, part: Part) -> None:
        for text in part.unknown:
            # Any remark may turn these around, as in "Redeals: 1 (used)" or "Stock (oben zuletzt)".
            beside_talon = part.pile in (STOCK, WASTE) or REDEALS in part.meaning or UNSEEN in part.meaning
            on_order = ROWS < part.places < PYRAMID_SIZE and count_place_words(text)  # "top", on a stock without label
            if text != part.comment and (could_change_game(text) or beside_talon or on_order):
                raise refusal(part.line, text)
        for text in part.unknown + part.ignored:
            self.ignore(part.line, text)

    def ignore(self, line: int, text: str) -> None:
        if len(self.ignored) < _MOST_NAMED:
            self.ignored.setdefault(text, f"line {line}: {quoted(text)}")
        elif text not in self.ignored:
            self.ignored[""] = "more"
