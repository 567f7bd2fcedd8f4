"""What every kind of input is split into."""

from dataclasses import dataclass, field

from pyramid_env.game.parsing.labels import pile_of
from pyramid_env.game.parsing.remarks import Says
from pyramid_env.game.parsing.words import count_cards, count_gaps


@dataclass
class Part:
    """A row of cards, with its label and remarks. Any of the three may be missing."""

    line: int
    words: list[str] = field(default_factory=list)  # cards, marks, and any that cannot be read
    label: str = ""
    remarks: list[str] = field(default_factory=list)
    title: bool = False  # whether it is prose
    suspect: bool = False  # whether something was left out of it that might be a deal, or part of one
    says: Says = field(default_factory=dict)  # what it says, if it is only remarks
    settings: tuple[str, ...] = ()  # the remarks of the table's row or the JSON object that it is in
    in_column: bool = False  # then its label comes again on each line
    entry: int = 0  # its place in a JSON list

    def __post_init__(self) -> None:
        self.pile = pile_of(self.label)
        self.cards = count_cards(self.words)
        self.places = self.cards + count_gaps(self.words)


Block = list[Part]  # those of one deal
BOUNDARY = Part(0)  # before and after a table's row or a JSON object


def cards_in(parts: Block) -> int:
    return sum(part.cards for part in parts)


def places_in(parts: Block) -> int:
    """Cards and gaps."""
    return sum(part.places for part in parts)


def row_indexes(parts: Block) -> list[int]:
    return [index for index, part in enumerate(parts) if part.words]
