"""The drawings on the cards, as SVG elements on a card of 100 x 140 units."""

BOX = (100, 140)
PAPER, _GOLD, _SKIN, _LINE = "#fffdf7", "#e9b93f", "#fbe3c6", "#2b2530"
INK = "#23406e"  # of a card whose suit is not known: neither red nor black
EMBLEM = '<path d="M49 90L28 121h29z" fill="#f3e2b0"/><path d="M49 90l8 31l15-3z" fill="#e2cb8f"/>'  # in its place

# Clubs, diamonds, hearts, spades: each in a square from -10 to 10.
_SUITS = (
    "M0-10a4.7 4.7 0 0 1 3.7 7.6a4.7 4.7 0 1 1-2.7 6.2Q1.3 8 3.8 10H-3.8Q-1.3 8-1 3.8"
    "a4.7 4.7 0 1 1-2.7-6.2A4.7 4.7 0 0 1 0-10z",
    "M0-10Q3.4-4.4 8 0Q3.4 4.4 0 10Q-3.4 4.4-8 0Q-3.4-4.4 0-10z",
    "M0 9.6C-2.5 5-9.4 1-9.4-4.2C-9.4-10-1.6-11.2 0-4.8C1.6-11.2 9.4-10 9.4-4.2C9.4 1 2.5 5 0 9.6z",
    "M0-10C2.5-5.6 9-2.4 9 2.4C9 7 3.2 8 .9 4.2Q1.3 8 3.8 10H-3.8Q-1.3 8-.9 4.2C-3.2 8-9 7-9 2.4C-9-2.4-2.5-5.6 0-10z",
)

# For each rank from 2 to 10: the heights of the pips in the two outer columns, and in the middle one.
# No outer pip is level with the small suit in the corner, which would then read as one more.
_PIPS = {
    2: ((), (24, 116)),
    3: ((), (24, 70, 116)),
    4: ((22, 118), ()),
    5: ((22, 118), (70,)),
    6: ((22, 70, 118), ()),
    7: ((22, 70, 118), (46,)),
    8: ((22, 70, 118), (46, 94)),
    9: ((21, 54, 86, 119), (70,)),
    10: ((21, 54, 86, 119), (37.5, 102.5)),
}


def pip(suit: int, x: float, y: float, size: float, colour: str, upside_down: bool = False) -> str:
    place = f"translate({x} {y}) scale({size / 20}) rotate({180 * upside_down})"
    return f'<path transform="{place}" d="{_SUITS[suit]}" fill="{colour}"/>'


def both_ways(body: str) -> str:
    return f'{body}<g transform="rotate(180 50 70)">{body}</g>'


def pips(rank: int, suit: int, colour: str) -> str:
    if rank == 1:
        return pip(suit, 50, 70, 50, colour)
    outer, middle = _PIPS[rank]
    spots = [(x, y) for y in outer for x in (35.5, 64.5)] + [(50, y) for y in middle]
    return "".join(pip(suit, x, y, 24 if rank < 4 else 19 if rank < 9 else 17, colour, y > 70) for x, y in spots)


def _shape(path: str, fill: str = "none") -> str:
    return f'<path d="{path}" fill="{fill}" stroke="{_LINE}" stroke-width=".6" stroke-linejoin="round"/>'


def _dots(fill: str, radius: float, *centres: tuple[float, float]) -> str:
    return "".join(f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>' for x, y in centres)


def court(rank: int, suit: int, colour: str) -> str:
    """A double-headed Jack, Queen or King."""
    robe, trim = ("#c9303a", "#27508f") if suit in (1, 2) else ("#27508f", "#c9303a")
    body = (
        _shape("M25 70V62Q27 54 41 51H59Q73 54 75 62V70z", robe)
        + _shape("M38 52L46 70H54L62 52L58 50H42z", _GOLD)
        + _shape("M43 51L50 66L57 51z", trim)
        + _dots(_GOLD, 1.2, (30, 62), (35, 58), (35, 66), (70, 62), (65, 58), (65, 66))
    )
    face = (
        _shape("M46 46v6q4 4 8 0v-6z", _SKIN)
        + _shape("M41.5 30v9q1 10 8.5 11q7.5-1 8.5-11v-9z", _SKIN)
        + _shape("M44 35.2q2-1.4 4 0M52 35.2q2-1.4 4 0M50 38l-1 4h2")
        + _dots(_LINE, 0.95, (46, 37.6), (54, 37.6))
    )
    lips = '<path d="M47.5 45q2.5-1 5 0q-2.5 2.4-5 0z" fill="#c9303a"/>'
    if rank == 13:
        hair = _shape("M40 30q-4 10-4 18q3 4 8 1h12q5 3 8-1q0-8-4-18z", "#d9d5d0")
        front = (
            _shape("M41.5 40q0 12 8.5 18q8.5-6 8.5-18q-2 5-8.5 3q-6.5 2-8.5-3z", "#ece9e4")
            + _shape("M44 46q3-4 6-2.5q3-1.5 6 2.5q-3 0-6-1.5q-3 1.5-6 1.5z", "#b9b4ae")
            + _shape("M41 28q-1-10 9-10t9 10z", robe)
            + _shape("M40 32L36 18l8 7l6-10l6 10l8-7l-4 14z", _GOLD)
            + _dots(trim, 1.4, (50, 28.5), (44, 29), (56, 29), (36, 17.5), (50, 14.5), (64, 17.5))
        )
    elif rank == 12:
        locks = "#b9652c" if suit in (1, 2) else "#4a3430"
        hair = _shape("M41 27q-6 7-5 16q0 6-3 11q7 4 12-3h10q5 7 12 3q-3-5-3-11q1-9-5-16z", locks)
        front = (
            lips
            + _shape("M41 38q6-3 9-8q3 5 9 8l1-10H40z", locks)
            + _shape("M41 29l-2-8l5 3l2-5l4 4l4-4l2 5l5-3l-2 8q-9-3-18 0z", _GOLD)
            + _dots(robe, 1.3, (39, 20.5), (46, 18), (54, 18), (61, 20.5), (50, 25.5))
            + _dots(PAPER, 1, (45, 53.5), (47.3, 55.2), (50, 55.8), (52.7, 55.2), (55, 53.5))
        )
    else:
        hair = _shape("M40 30q-3 8-3 14q3 4 7 1h12q4 3 7-1q0-6-3-14z", "#dba43c")
        front = (
            lips
            + _shape("M53 25q2-11 17-11q-3 10-14 13z", PAPER)
            + _shape("M40 31q-7-6 0-9q11-4 20 1q6 4 0 8z", robe)
            + _shape("M40 29h20v3.5H40z", _GOLD)
            + _shape("M41 50l-2 5l7 1l4-3l4 3l7-1l-2-5l-9 3z", PAPER)
        )
    frame = '<rect x="25" y="10" width="50" height="120" rx="2"'
    return (
        f'{frame} fill="#fbf1d5"/>'
        + both_ways(hair + body + face + front)
        + _shape("M25 67.5h50v5H25z", _GOLD)
        + f'<circle cx="50" cy="70" r="7" fill="{PAPER}" stroke="{_LINE}" stroke-width=".6"/>'
        + pip(suit, 50, 70, 9, colour)
        + f'{frame} fill="none" stroke="{colour}" stroke-width=".8"/>'
    )


def back(colour: str) -> str:
    """A lattice around a pyramid under the sun."""
    lattice = "".join(f"M{x} {y - 5}l5 5l-5 5l-5-5z" for x in range(15, 90, 10) for y in range(15, 130, 10))
    return (
        f'<rect x="5" y="5" width="90" height="130" rx="4" fill="{colour}"/>'
        f'<path d="{lattice}" fill="#fff" fill-opacity=".1" stroke="#fff" stroke-opacity=".25" stroke-width=".5"/>'
        f'<rect x="8.5" y="8.5" width="83" height="123" rx="2" fill="none" stroke="{_GOLD}"/>'
        f'<circle cx="50" cy="70" r="27" fill="{colour}" stroke="{_GOLD}" stroke-width="1.6"/>'
        f'<circle cx="62" cy="58" r="4" fill="{PAPER}"/>'
        f'<path d="M49 54L30 82h26z" fill="{_GOLD}"/><path d="M49 54l7 28l14-3z" fill="#b3842a"/>'
    )
