"""The documented ways to type a deal."""

import json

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
    "base first": lambda cards: "\n".join(map(line, [*rows(cards)[::-1], cards[28:]])),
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
