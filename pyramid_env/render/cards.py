"""Card faces and backs, drawn afresh for each size so that they stay crisp."""

import math
from functools import lru_cache

import pygame
from pygame import Surface

from pyramid_env.game import rank_of, suit_of
from pyramid_env.game.cards import DECK
from pyramid_env.render import artwork, gfx
from pyramid_env.render.themes import Theme

RANK_LABELS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
DETAIL_WIDTH = 68  # a narrower card shows one large rank and suit in place of pips and figures


def corner_radius(size: tuple[int, int]) -> float:
    return size[0] * 0.07


def _card(body: str, size: tuple[int, int]) -> Surface:
    surface = gfx.rounded_rect(size, corner_radius(size), artwork.PAPER, "#77736b").copy()
    surface.blit(gfx.svg_image(body, artwork.BOX, size))
    return surface


def _rank(rank: int, height: float, width: float, colour: str) -> Surface:
    """Cut to its ink and fitted: the font's 10 is too wide, and its J and Q hang down into the suit."""
    label = gfx.text_image(RANK_LABELS[rank - 1], height, colour, gfx.BOLD)
    label = label.subsurface(label.get_bounding_rect())
    size = (min(label.width, math.ceil(width)), min(label.height, math.ceil(0.8 * height)))
    return pygame.transform.smoothscale(label, size)


@lru_cache(maxsize=8)
def back(size: tuple[int, int], theme: Theme) -> Surface:
    return _card(artwork.back(theme.back), size)


@lru_cache(maxsize=4)
def prepare(size: tuple[int, int], theme: Theme, suited: bool) -> None:
    """Draw every face now, so that no later frame has to."""
    for card in range(DECK):
        face(rank_of(card), suit_of(card) if suited else None, size, theme, False)


@lru_cache(maxsize=512)
def face(rank: int, suit: int | None, size: tuple[int, int], theme: Theme, covered: bool = False) -> Surface:
    """A covered card is a shade darker, so that the free ones stand out."""
    if covered:
        surface = face(rank, suit, size, theme, False).copy()
        surface.fill((222, 222, 220), special_flags=pygame.BLEND_RGB_MULT)
        return surface
    scale = size[0] / artwork.BOX[0]
    if suit is None:
        surface = _card(artwork.EMBLEM, size)
        gfx.blit_at(surface, _rank(rank, 56 * scale, 70 * scale, artwork.INK), center=(50 * scale, 36 * scale))
        return surface
    colour = theme.suits[suit]
    if theme.plain or size[0] < DETAIL_WIDTH:
        surface = _card(artwork.pip(suit, 77, 29, 32, colour) + artwork.pip(suit, 50, 101, 56, colour), size)
        gfx.blit_at(surface, _rank(rank, 50 * scale, 48 * scale, colour), center=(31 * scale, 29 * scale))
        return surface
    middle = artwork.court(rank, suit, colour) if rank > 10 else artwork.pips(rank, suit, colour)
    surface = _card(middle + artwork.both_ways(artwork.pip(suit, 13, 37, 13, colour)), size)
    label = _rank(rank, 26 * scale, 20 * scale, colour)
    corner = gfx.blit_at(surface, label, center=(round(13 * scale), round(16.5 * scale)))
    gfx.blit_at(surface, pygame.transform.flip(label, True, True), bottomright=(size[0] - corner.x, size[1] - corner.y))
    return surface


@lru_cache(maxsize=256)
def with_shadow(card: Surface, raised: bool) -> Surface:
    """To be centred where the card lies."""
    blur = max(card.width // (14 if raised else 36), 1)
    shadow, drop = gfx.shadow_image(card.size, blur, "#00000078"), blur if raised else blur // 3
    picture = Surface((shadow.width, shadow.height + 2 * drop), pygame.SRCALPHA, 32)
    picture.blit(shadow, (0, 2 * drop))
    gfx.blit_at(picture, card, center=picture.get_rect().center)
    return picture
