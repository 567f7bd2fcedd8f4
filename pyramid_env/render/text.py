"""The table as text, and the words that text and pictures share."""

import re
import textwrap
from collections.abc import Callable, Collection
from itertools import groupby

from pyramid_env.game import Deal, Game, Rules, card_name, rank_of
from pyramid_env.game.board import COLUMN, ROW, ROWS
from pyramid_env.game.cards import DECK
from pyramid_env.game.position import Position
from pyramid_env.game.scoring import SECONDS_PER_MOVE
from pyramid_env.game.small_boards import rows_of

FACE_DOWN, EMPTY = "##", "--"
_CARD = re.compile(r"\b[2-9TJQKA][cdhs]?\b")
_SYMBOLS = str.maketrans({"T": "10", "c": "♣", "d": "♦", "h": "♥", "s": "♠"})
_SIDES = ((), ("",), ("(left)", "(right)"), ("(left)", "(middle)", "(right)"), ("(left)", "(2nd)", "(3rd)", "(right)"))


def render_text(game: Game) -> str:
    """Return what a player sees of `game`, as lines of ASCII. Uncovered pyramid cards stand in brackets."""
    lines = [
        pyramid_text(game),
        "",
        f"{piles_text(game)}   Removed {len(game.removed)}",
        f"{pass_text(game)}   Moves {game.move_count}   Points {game.score()}",
    ]
    if game.actions:
        lines.append(f"Last move: {game.moves[-1]}")
    if game.over:
        lines.append(ending_text(game))
    return "\n".join(lines) + "\n"


def pyramid_text(game: Game, spell: Callable[[int], str] = card_name, width: int = 2) -> str:
    """`spell` names a card in at most `width` characters."""
    pyramid, free = game.pyramid, game.free_places

    def cell(place: int) -> str:
        card = pyramid[place]
        if card is None:
            return ".".center(width + 2)
        return f"[{spell(card):>{width}}]" if place in free else f" {spell(card):>{width}} "

    def row_text(row: int) -> str:
        cells = "".join(cell(row * (row + 1) // 2 + column) for column in range(row + 1))
        return (" " * ((width + 2) * (ROWS - 1 - row) // 2) + cells).rstrip()

    return "\n".join(map(row_text, range(ROWS)))


def piles_text(game: Game, spell: Callable[[int], str] = card_name) -> str:
    """The top card and the size of the stock and of the waste."""
    stock, waste, top = game.stock, game.waste, game.in_play[-1]
    on_stock = spell(top) if top is not None else FACE_DOWN if stock else EMPTY
    return f"Stock {on_stock} ({len(stock)})   Waste {spell(waste[-1]) if waste else EMPTY} ({len(waste)})"


def line_text(game: Game) -> str:
    """A whole game in a few lines: its opening position and its moves."""
    runs = ((move, len(list(same))) for move, same in groupby(game.moves))
    moves = ", ".join(move.replace(" ", "+") + (f"*{times}" if times > 1 else "") for move, times in runs)
    return f"{deal_text(game)}\n{render_text(game.copy(0))}\n{textwrap.fill(f'{moves}. {ending_text(game)}.', 78)}"


def pass_text(game: Position) -> str:
    return f"Pass {game.current_pass} of {game.rules.passes}"


def ending_text(game: Game) -> str:
    """For a game that is over, or in which only draws are left."""
    won = "All cards cleared" if game.rules.win == "all" else "Pyramid cleared"
    return won if game.won else "No more moves" if game.over else "No card can be removed any more"


def goal_text(rules: Rules) -> str:
    """What a win clears."""
    return "all 52 cards" if rules.win == "all" else "the pyramid"


def cards_left(game: Game) -> int:
    """Of those that a win clears."""
    talon = len(game.stock) + len(game.waste) if game.rules.win == "all" else 0
    return sum(card is not None for card in game.pyramid) + talon


def left_text(game: Game) -> str:
    return f"{count_text(cards_left(game), 'card')} left{'' if game.rules.win == 'all' else ' in the pyramid'}"


def deal_text(game: Game) -> str:
    name, rows = "Custom deal" if game.deal.number is None else f"Deal {game.deal.number}", rows_of(game.deal)
    return name if rows == ROWS else f"{name} on {rows} rows"


def clock_text(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def as_estimate(chance: float) -> float:
    """An estimate is never certain, so it never shows as 0% or 100%."""
    return float(min(max(chance, 0.0001), 0.9999))


def percent(share: float) -> str:
    """Only what is certain rounds to 0% or 100%."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def count_text(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def suitless_cards(deal: Deal) -> frozenset[int]:
    """Those whose suits are made up, and must not be shown."""
    return frozenset(() if deal.suited else range(DECK))


def without_suits(text: str, cards: Collection[int], filler: str = "") -> str:
    """With each of these cards named by its rank. `filler` takes the place of the suit."""
    names = set(map(card_name, cards))
    return _CARD.sub(lambda card: card[0][0] + filler if card[0] in names else card[0], text)


def symbol_text(move: str, suitless: Collection[int] = ()) -> str:
    """A move's name as the cards print it: "Th 3s" becomes "10♥ 3♠", and without suits "10 + 3"."""
    if move in ("draw", "redeal"):
        return move.capitalize()
    text = _CARD.sub(lambda card: card[0].translate(_SYMBOLS), without_suits(move, suitless))
    return re.sub("(?<![♣♦♥♠]) ", " + ", text)


def spelled(game: Game, move: str) -> str:
    """`symbol_text`, with no suits that the game's deal did not give."""
    return symbol_text(move, suitless_cards(game.deal))


def move_labels(game: Game, suitless: Collection[int]) -> dict[int, str]:
    """Each legal action's name. A card with no suit says where it lies, if another of its rank could be meant."""
    pyramid, waste = game.pyramid, game.waste
    moves = {action: game.action_cards(action) for action in game.legal_actions}
    playable = set().union(*moves.values())
    across = {card: 2 * COLUMN[place] - ROW[place] for place, card in enumerate(pyramid) if card in playable}

    def label(card: int) -> str:
        name, twins = card_name(card), {other for other in playable if rank_of(other) == rank_of(card)}
        if card not in suitless or len(twins) == 1:
            return without_suits(name, suitless)
        if card not in across:
            return f"{name[0]}({'waste' if card in waste else 'stock'})"
        in_pyramid = sorted(twins & across.keys(), key=across.__getitem__)
        return name[0] + _SIDES[len(in_pyramid)][in_pyramid.index(card)]

    return {action: " ".join(map(label, cards)) or game.move_name(action) for action, cards in moves.items()}


def status_numbers(game: Game, scoring: str, seconds: float | None) -> list[tuple[str, str]]:
    """The labelled numbers of the status bar."""
    clock = game.move_count * SECONDS_PER_MOVE if seconds is None else seconds
    return [("Moves", str(game.move_count)), ("Time", clock_text(clock)), labelled_score(game, scoring, clock)]


def labelled_score(game: Game, scoring: str, seconds: float = 0) -> tuple[str, str]:
    return f"{scoring.capitalize()} score", f"{game.score(scoring, seconds):,}"
