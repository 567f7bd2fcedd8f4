"""A game in Jupyter, with a slider through its moves. It is plain HTML, so a saved notebook needs no kernel for it."""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from pyramid_env.game import Game, card_name
from pyramid_env.game.agent_rng import game_rng
from pyramid_env.game.board import COLUMN, ROW, ROWS
from pyramid_env.render.text import as_estimate, percent
from pyramid_env.support.errors import InputError

__all__ = ["slider"]

_WIDTH, _HEIGHT, _STEP_X, _STEP_Y = 44, 60, 50, 32  # of a card, and from one to the next
_TALON_TOP = (ROWS - 1) * _STEP_Y + _HEIGHT + 24
_STOCK_LEFT, _WASTE_LEFT = 10 + 2 * _STEP_X, 10 + 4 * _STEP_X
_CURVE = 260, 60
_SUITS = str.maketrans({"c": "♣", "d": "♦", "h": "♥", "s": "♠", "T": "10"})
_BLUE, _ORANGE = "#0072B2", "#E69F00"
# Each part says at which moves it is there.
_ON_SLIDE = (
    "for (const part of this.parentNode.querySelectorAll('[data-from]')) "
    "part.style.display = +part.dataset.from <= +this.value && +this.value <= +part.dataset.to ? '' : 'none'"
)


@dataclass(frozen=True, repr=False)
class _Html:
    html: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return "A game with a slider. Display it in Jupyter, or write its `html` to a file."


def slider(game: Game, agent: Any = None, *, seed: int = 0) -> _Html:
    """Returns `game` move by move: an object that Jupyter displays, with its `html` as text.

    An `agent` adds its probabilities and its estimate of winning, and `seed` is for its random choices. Anything but
    an `Agent` raises `InputError`.
    """
    if agent is not None and not hasattr(agent, "advise"):
        raise InputError(f"agent must be an Agent, such as load_agent gives, not {agent!r}")
    positions, moves = [game.copy(move) for move in range(len(game.actions) + 1)], game.moves
    player, rng = agent and agent.for_game(), game_rng(seed, 0)
    advice = [player.advise(each.view(agent.fair), rng) if player and not each.over else None for each in positions]
    estimates = [each and each.win_estimate for each in advice]
    table, notes = [_pyramid(positions)], []
    for move, position in enumerate(positions):
        action = game.actions[move] if move < len(moves) else None
        table.append(_shown_during(move, move, _talon(position) + _move_outlines(position, action)))
        ending = "Won." if position.won else "Lost." if position.over else "The game goes on."
        heading = f"Move {move + 1} of {len(moves)}: {moves[move]}" if move < len(moves) else ending
        bars = _advice_bars(position, action, advice[move], agent.name) if advice[move] else ""
        notes.append(_shown_during(move, move, f'<div style="font-weight:bold">{heading}</div>{bars}'))
    felt = f"position:relative;width:{14 + ROWS * _STEP_X}px;height:{_TALON_TOP + _HEIGHT + 28}px;background:#1d6b45"
    html = (
        '<div style="font:14px/1.5 sans-serif;max-width:660px"><meta charset="utf-8"/>'
        '<div style="display:flex;flex-wrap:wrap;gap:16px">'
        f'<div style="{felt};border-radius:8px;color:#fff">{"".join(table)}</div>'
        f'<div style="width:{_CURVE[0]}px">{_curve(estimates)}{"".join(notes)}</div></div>'
        f'<input type="range" min="0" max="{len(moves)}" value="0" autocomplete="off" aria-label="Moves played" '
        f'style="width:100%;margin:12px 0" oninput="{escape(_ON_SLIDE)}"/></div>'
    )
    # In ASCII alone, the suits survive whichever encoding `open` picks for a file.
    return _Html(html.encode("ascii", "xmlcharrefreplace").decode())


def _shown_during(first: int, last: int, content: str, tag: str = "div") -> str:
    style = "display:none" if first > 0 else ""
    return f'<{tag} data-from="{first}" data-to="{last}" style="{style}">{content}</{tag}>'


def _box(left: int, top: int, style: str, text: str = "") -> str:
    place = f"position:absolute;left:{left}px;top:{top}px;width:{_WIDTH}px;height:{_HEIGHT}px;box-sizing:border-box"
    return f'<div style="{place};border-radius:5px;text-align:center;{style}">{text}</div>'


def _card(left: int, top: int, card: int) -> str:
    name = card_name(card)
    style = f"background:#fff;border:1px solid #777;font-weight:bold;color:{'#c01818' if name[1] in 'dh' else '#111'}"
    return _box(left, top, style, name.translate(_SUITS))


def _corner(place: int) -> tuple[int, int]:
    return 10 + (2 * COLUMN[place] + ROWS - 1 - ROW[place]) * _STEP_X // 2, 10 + ROW[place] * _STEP_Y


def _pyramid(positions: list[Game]) -> str:
    pyramids = [position.pyramid for position in positions]
    return "".join(
        _shown_during(0, sum(pyramid[place] is not None for pyramid in pyramids) - 1, _card(*_corner(place), card))
        for place, card in enumerate(pyramids[0])
        if card is not None
    )


def _talon(position: Game) -> str:
    *_, waste, stock = position.in_play
    piles = []
    for left, top, name, size in (
        (_STOCK_LEFT, stock, "stock", len(position.stock)),
        (_WASTE_LEFT, waste, "waste", len(position.waste)),
    ):
        back = f"background:{_BLUE};border:2px solid #fff" if size else "border:1px dashed #fff"
        piles.append(_box(left, _TALON_TOP, back) if top is None else _card(left, _TALON_TOP, top))
        piles.append(_label(left - _WIDTH // 2, _TALON_TOP + _HEIGHT + 3, f"{name} {size}"))
    return "".join(piles) + _label(0, 8, f"pass {position.current_pass} of {position.rules.passes}")


def _label(left: int, top: int, text: str) -> str:
    place = f"position:absolute;left:{left}px;top:{top}px;width:{2 * _WIDTH}px"
    return f'<div style="{place};text-align:center;font-size:12px">{text}</div>'


def _move_outlines(position: Game, action: int | None) -> str:
    """Frames around what the next move takes, or around the stock for a draw."""
    if action is None:
        return ""
    corners = {card: _corner(place) for place, card in enumerate(position.pyramid)}
    corners[position.in_play[-2]] = _WASTE_LEFT, _TALON_TOP
    stock = _STOCK_LEFT, _TALON_TOP
    framed = [corners.get(card, stock) for card in position.action_cards(action)] or [stock]
    return "".join(_box(*corner, f"border:4px solid {_ORANGE}") for corner in framed)


def _advice_bars(position: Game, played: int | None, advice: Any, name: str) -> str:
    chance = advice.win_estimate if advice.exact or advice.win_estimate is None else as_estimate(advice.win_estimate)
    estimate = "" if chance is None else f", with a {escape(percent(chance))} chance of winning"
    rows = [f'<div style="margin:4px 0">{escape(name)}{estimate}</div>']
    for action in sorted(position.legal_actions, key=lambda action: -advice.probabilities[action]):
        share, shade = advice.probabilities[action], _ORANGE if action == played else _BLUE
        rows.append(
            f'<div><span style="display:inline-block;width:60px">{position.move_name(action)}</span>'
            f'<span style="display:inline-block;height:10px;width:{140 * share:.0f}px;background:{shade}"></span>'
            f" {share:.0%}</div>"
        )
    return "".join(rows)


def _curve(estimates: list[Any]) -> str:
    """The estimate through the game, from 0 to 100%, with a dot at the move that is shown."""
    width, height = _CURVE
    across = np.linspace(5, width - 5, len(estimates))
    points = {at: (across[at], 5 + (height - 10) * (1 - each)) for at, each in enumerate(estimates) if each is not None}
    if not points:
        return ""
    line = " ".join(f"{x:.1f},{y:.1f}" for x, y in points.values())
    dots = (
        _shown_during(at, at, f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="{_ORANGE}"/>', "g")
        for at, (x, y) in points.items()
    )
    return (
        f'<svg width="{width}" height="{height}" role="img" aria-label="The estimate of winning, move by move" '
        f'style="background:#8882;border-radius:5px"><polyline points="{line}" fill="none" stroke="{_BLUE}" '
        f'stroke-width="2"/>{"".join(dots)}</svg>'
    )
