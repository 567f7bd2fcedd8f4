"""The documented ways to type a deal."""

import json
import re
from itertools import zip_longest

from model import value

SYMBOLS = str.maketrans({"T": "10", "c": "♣", "d": "♦", "h": "♥", "s": "♠"})
line = " ".join


def rows(cards):
    return [cards[row * (row + 1) // 2 :][: row + 1] for row in range(7)]


def triangle(cards, separator=" "):
    return "".join(separator.join(row).center(28) + "\n" for row in rows(cards))


def table(cards, separator=" "):
    return triangle(cards, separator) + separator.join(cards[28:]) + "\n"


LAYOUTS = {
    "line": line,
    "packed": "".join,
    "commas": ",".join,
    "semicolons and quotes": lambda cards: ";".join(f'"{card}"' for card in cards),
    "tabs": "\t".join,
    "a card a line": "\n".join,
    "four lines": lambda cards: "\n".join(line(cards[start : start + 13]) for start in range(0, 52, 13)),
    "triangle": table,
    "packed triangle": lambda cards: table(cards, ""),
    "base first": lambda cards: "\n".join(map(line, [["Base first:"], *rows(cards)[::-1], cards[28:]])),
    "rows with slashes": lambda cards: " / ".join(map(line, [*rows(cards), cards[28:]])),
    "spreadsheet": lambda cards: "".join(",".join(r + [""] * (24 - len(r))) + "\n" for r in [*rows(cards), cards[28:]]),
    "labels": lambda cards: f"Pyramid:\n{triangle(cards)}\nStock (top first): {line(cards[28:])}",
    "labels on one line": lambda cards: f"Pyramid: {line(cards[:28])} Stock: {line(cards[28:])}",
    "row labels": lambda cards: "".join(f"Row {n}: {line(r)}\n" for n, r in enumerate([*rows(cards), cards[28:]], 1)),
    "short labels": lambda cards: "".join(f"R{n} {line(r)}\n" for n, r in enumerate([*rows(cards), cards[28:]], 1)),
    "stock first": lambda cards: f"Stock: {line(cards[28:])}\n{triangle(cards)}",
    "stock first, pyramid flat": lambda cards: f"Stock:\n{line(cards[28:40])}\n{line(cards[40:])}\n{line(cards[:28])}",
    "deck first": lambda cards: f"Deck: {line(cards[28:])}\nPyramid: {line(cards[:14])}\n{line(cards[14:28])}",
    "comments": lambda cards: f"# Kh 6d 7c\n\n{triangle(cards)}// now 24 more\n{line(cards[28:])}  # As is last",
    "remarks": lambda cards: table(cards).replace("\n", " <- apex\n", 1).rstrip() + " (top card first)\nScore: 1250",
    "python": lambda cards: f"deal = {cards!r}",
    "json list": json.dumps,
    "json list over lines": lambda cards: json.dumps(cards, indent=2),
    "json text": lambda cards: json.dumps({"name": "Deal 7", "deal": line(cards), "moves": ["Kh", "draw"]}),
    "json rows": lambda cards: json.dumps({"stock": cards[28:], "pyramid": rows(cards)}, indent=1),
    "json board": lambda cards: json.dumps({"deck": cards[28:], "board": cards[:28]}),
}
SUITED = {
    "plain": lambda card: card,
    "upper": lambda card: card.upper().replace("T", "10"),
    "lower": str.lower,
    "digits": lambda card: card.replace("T", "0").replace("A", "1"),
    "numbers": lambda card: f"{value(card)}{card[1]}",
    "symbols": lambda card: card.translate(SYMBOLS),
    "emoji": lambda card: card.translate(SYMBOLS) + "\ufe0f",
    "suit first": lambda card: card[::-1].translate(SYMBOLS),
    "pictures": lambda card: chr(0x1F0A0 + 16 * "shdc".index(card[1]) + value(card) + (value(card) > 11)),
}
BARE = {
    "ranks": lambda card: card[0].replace("T", "10"),
    "rank digits": lambda card: card[0].replace("T", "0").replace("A", "1").lower(),
}


def sheet(header, cells, separator=","):
    return "\n".join(separator.join(map(str, row)) for row in [header, *cells] if row)


def two_cells(card):
    """A card's rank and suit, or whatever else it is typed as, and an empty cell."""
    found = re.fullmatch(r"(\w{1,2})([cdhsCDHS♣♦♥♠]\ufe0f?)", card)
    return list(found.groups()) if found else [card, ""]


def beside(pyramid, *piles):
    """The rows of a sheet with the triangle on the left, and then a column for each pile."""
    columns = zip_longest(rows(pyramid), *piles, fillvalue="")
    return [[*row, *[""] * (8 - len(row)), *cells] for row, *cells in columns]


def diagonals(cards):
    return [[row[diagonal] for row in rows(cards)[diagonal:]] for diagonal in range(7)]


def piles_of(cards):
    return [(pile, card) for pile, held in (("stock", cards[28:]), ("pyramid", cards[:28])) for card in held]


TABLES = {
    "diagonals": lambda cards: "\n".join(map(line, [["Diagonals:"], *diagonals(cards), cards[28:]])),
    "stock top last": lambda cards: f"{triangle(cards)}Stock (top last): {line(cards[:27:-1])}",
    "stock beside": lambda cards: sheet(["Pyramid", *[""] * 7, "Stock"], beside(cards, cards[28:])),
    "stock on the left": lambda cards: sheet(
        ["Stock", "Pyramid", *[""] * 7], [[row[-1], *row[:-1]] for row in beside(cards, cards[28:])], ";"
    ),
    "two columns": lambda cards: sheet(["stock", "pyramid"], zip_longest(cards[28:], cards[:28], fillvalue="")),
    "merged headers": lambda cards: sheet(["Stock", *[""] * 23, "Pyramid", *[""] * 27], [cards[28:] + cards[:28]]),
    "numbered columns": lambda cards: sheet([f"card {n}" for n in range(1, 53)], [cards]),
    "rank and suit": lambda cards: sheet(["rank", "suit"], map(two_cells, cards)),
    "suit and rank": lambda cards: sheet(["Suit", "Value"], (two_cells(card)[::-1] for card in cards), "\t"),
    "card and suit": lambda cards: sheet(["Card", "Suit", "Notes"], ([*two_cells(c), "ok"] for c in cards)),
    "markdown": lambda cards: sheet(
        [], (["", *row, ""] for row in [["rank", "suit"], ["---"] * 2, *map(two_cells, cards)]), "|"
    ),
    "two cells, no header": lambda cards: sheet([], map(two_cells, cards), ";"),
    "two cells, one row": lambda cards: ",".join(cell for card in cards for cell in two_cells(card) if cell),
    "numbered cards": lambda cards: sheet(["", "rank", "suit"], ([n, *two_cells(c)] for n, c in enumerate(cards))),
    "cards with piles": lambda cards: sheet(["pile", "card"], piles_of(cards)),
    "numbered cards with piles": lambda cards: sheet(
        ["pile", "position", "rank", "suit"],
        ([pile, n - 24 * (n > 24), *two_cells(card)] for n, (pile, card) in enumerate(piles_of(cards), 1)),
    ),
}


def labelled(piles, redeals):
    listed = [f"{pile.title()}: {line(piles[pile])}" for pile in ("stock", "waste", "removed")]
    return [*listed[: 3 if piles["removed"] else 2], f"Redeals left: {redeals}"]


def record(piles, redeals):
    return {pile: cards for pile, cards in piles.items() if cards or pile != "removed"} | {"redeals_left": redeals}


def cells_of(fields):
    return [line(value) if isinstance(value, list) else value for value in fields.values()]


POSITION_LAYOUTS = {
    "triangle": lambda piles, n: triangle(piles["pyramid"]) + "\n".join(labelled(piles, n)),
    "commas": lambda piles, n: triangle(piles["pyramid"], ",") + "\n".join(labelled(piles, n)),
    "piles first": lambda piles, n: "\n".join([*labelled(piles, n)[::-1], triangle(piles["pyramid"])]),
    "one line": lambda piles, n: " / ".join([f"Pyramid: {line(piles['pyramid'])}", *labelled(piles, n)]),
    "flat": lambda piles, n: "\n".join([line(piles["pyramid"]), *labelled(piles, n)]),
    "base first": lambda piles, n: "\n".join(
        ["Pyramid (base first):", *map(line, rows(piles["pyramid"])[::-1]), *labelled(piles, n)]
    ),
    "json": lambda piles, n: json.dumps(record(piles, n)),
    "json rows": lambda piles, n: json.dumps(record(piles, n) | {"pyramid": rows(piles["pyramid"])}, indent=1),
    "a row": lambda piles, n: sheet(list(record(piles, n)), [cells_of(record(piles, n))]),
    "columns": lambda piles, n: sheet(
        ["Pyramid", *[""] * 7, "Stock", "Waste", "Removed", "Redeals left"],
        beside(piles["pyramid"], piles["stock"] or ["--"], piles["waste"], piles["removed"], [n]),
    ),
}
