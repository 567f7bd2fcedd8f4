"""Entering a real game: the palette of the cards that are left, and the cards so far."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count

from pyramid_env.game import Rules, card_name
from pyramid_env.game.cards import COPIES, DECK, RANKS
from pyramid_env.play.analysis.draft import GAP, PILES, Draft
from pyramid_env.play.analysis.partial_game import PartialGame, pile_name
from pyramid_env.play.window.ui.widgets import Button, Buttons, Panel, Row, Text
from pyramid_env.render import gfx
from pyramid_env.render.cards import RANK_LABELS
from pyramid_env.render.layout import REMOVED, STOCK, WASTE
from pyramid_env.render.motion import Spot
from pyramid_env.render.text import count_text, symbol_text, without_suits

RANK_KEYS = {"-": GAP, "space": GAP, "1": 1, "0": 10} | {key: rank for rank, key in enumerate("a23456789tjqk", 1)}
PILE_SLOTS = dict(zip(PILES, (STOCK, WASTE, REMOVED), strict=True))
_COLUMNS = 5
_ASKS = {
    "pyramid": "Click or type each rank, row by row from the top. A ten is T, 0 or 10. A dash, or Space, is a card "
    "that is gone. Click a card on the table to put it right.",
    "stock": "From its top, as many cards as you know, if any. ? or Space is one that you don't.",
    "waste": "Every card, beginning with the one on top. ? or Space is one that you don't know.",
    "removed": "Every card that is gone, in any order: both cards of each pair, and each King.",
}


def _palette(buttons: Sequence[Button]) -> list[Row]:
    return [Buttons(buttons[at : at + _COLUMNS], columns=_COLUMNS) for at in range(0, len(buttons), _COLUMNS)]


def draft_panel(draft: Draft, rules: Rules, change: Callable[[Draft], None], begin: Callable[[Draft], None]) -> Panel:
    """A fresh deal can begin at its stock. A game in progress goes on to the other piles."""

    def to(label: str, new: Draft | None, keys: str = "", chosen: bool = False) -> Button:
        return Button(label, partial(change, new or draft), keys, enabled=new is not None, chosen=chosen)

    part = draft.pile if draft.place is None else "pyramid"
    labels = (*enumerate(RANK_LABELS, 1), (GAP, "–" if part == "pyramid" else "?"))
    cards = [to(label, draft.with_rank(rank), "?" if label == "?" else "") for rank, label in labels]
    rows = [*_palette(cards), Text(_ASKS[part], size=12)]
    if part == "pyramid":
        rows.append(Text(f"Rules: {rules}. Options (O) has others.", gfx.MUTED, 12))
        return Panel("The pyramid", rows, kind="side")
    piles = [to(pile.capitalize(), draft._replace(pile=pile), chosen=pile == part) for pile in PILES]
    whole = not (draft.unaccounted or draft.partners)
    onward = Button("Begin", partial(begin, draft), "return enter", enabled=whole, primary=True)
    if part == "waste" or (part == "stock" and (GAP in draft.pyramid or draft.piles["waste"])):
        after = PILES[PILES.index(part) + 1]
        onward = Button(f"Next: {after}", partial(change, draft._replace(pile=after)), onward.keys, primary=True)
    if part == "removed":
        used = min(draft.redeals_used, rules.redeals)
        redeals = [
            to(str(rules.redeals - n), draft._replace(redeals_used=n), chosen=n == used) for n in range(rules.passes)
        ]
        rows.append(Buttons([to("All the others are gone", draft.with_rest_removed())], height=26))
        rows += [Buttons(redeals[::-1], "Redeals left", height=26)] if rules.redeals else []
    so_far = " ".join(RANK_LABELS[rank - 1] if rank else "?" for rank in draft.piles[part]) or "None yet"
    note = f"{so_far}. That leaves {count_text(len(draft.piles['stock']) + draft.spare, 'card')} in the stock."
    if draft.partners:
        note = f"{so_far}. Removed still lacks the partners: {' '.join(RANK_LABELS[n - 1] for n in draft.partners)}."
    elif draft.unaccounted and part == "removed":
        note = f"{so_far}. At least {count_text(draft.unaccounted, 'more card')} must be gone."
    rows += [Buttons([onward]), Text(note, gfx.GOLD, 11)]
    return Panel("The piles", [Buttons(piles, height=26), *rows], kind="side")


def draft_spots(draft: Draft) -> dict[int, Spot]:
    """A card that is not known lies face down, under a number that no card has."""
    copies, backs = {rank: count(COPIES * (rank - 1)) for rank in draft.left}, count(DECK)
    piles = {PILE_SLOTS[pile]: ranks for pile, ranks in draft.piles.items()}
    piles[STOCK] += (GAP,) * (draft.spare - draft.pyramid.count(None))
    lying = [(rank, place, 0) for place, rank in enumerate(draft.pyramid) if rank != GAP]
    lying += [(rank, slot, depth) for slot, ranks in piles.items() for depth, rank in enumerate(reversed(ranks))]
    return {next(copies[rank] if rank else backs): Spot(slot, depth, bool(rank)) for rank, slot, depth in lying}


def naming_panel(position: PartialGame, source: int, name: Callable[[str], None], first: bool) -> Panel:
    """For the unknown card that a pile shows. If it is the `first` question, the rules may be wrong."""
    names = [without_suits(card_name(card), position.suitless) for card in sorted(position.candidates)]
    shown = RANKS if set(names) <= set(RANKS) else dict.fromkeys(names)
    cards = _palette([Button(symbol_text(each), partial(name, each), enabled=each in names) for each in shown])
    text = Text(f"Click the card on top of the {pile_name(source)}, or type its rank.", size=12)
    note = "If your stock lies face down, say so under Options (O)." if first and pile_name(source) == "stock" else ""
    return Panel("Which card?", [*cards, text, Text(note, gfx.MUTED, 12)], kind="side")
