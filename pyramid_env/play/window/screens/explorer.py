"""Trying a move in a watched position: by the list of legal moves, by Tab and Enter, or on the cards."""

from functools import partial

import pygame
from pygame import Event, Rect

from pyramid_env.game import DRAW
from pyramid_env.play.window.screens.base import Component
from pyramid_env.play.window.screens.playback import Playback
from pyramid_env.play.window.ui.card_input import CardInput
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.widgets import Button, Placed
from pyramid_env.render.display_list import DrawTarget


class Explorer(Component):
    """It paints the board, since a card may be in the player's hand."""

    def __init__(self, context: WindowContext, playback: Playback) -> None:
        self._context, self._playback = context, playback
        self._cards: CardInput | None = None  # from the first click on the board until the next position
        self._position: object = None

    @property
    def moving(self) -> bool:
        return self._cards is not None and self._cards.moving

    def arrange(self, area: Rect) -> None:
        pane = self._playback.pane
        if self._position != (position := (pane, tuple(pane.game.actions))):
            self._position, self._cards, pane.pointed = position, None, None

    def board_buttons(self) -> Placed:
        playback, pane = self._playback, self._playback.pane
        draw = Button("", partial(playback.play, DRAW), "d", enabled=DRAW in pane.game.legal_actions, flat=True)
        lists = [*pane.sidebar.legal_moves.buttons(playback.play), *pane.sidebar.game_moves.buttons(playback.seek)]
        return [(draw, pane.board.layout.draw), *lists]

    def handle(self, event: Event) -> bool:
        context, playback, pane = self._context, self._playback, self._playback.pane
        if event.type == pygame.MOUSEWHEEL:
            pane.sidebar.game_moves.scroll(-event.y)
        elif event.type == pygame.KEYDOWN:
            self._key(event)
        elif event.type == pygame.MOUSEMOTION:
            before, pane.pointed = pane.pointed, pane.sidebar.legal_moves.action_at(event.pos)
            context.changed |= pane.pointed != before
        elif event.type == pygame.MOUSEBUTTONDOWN and pane.board.slot_at(event.pos) is not None:
            playback.pause()
            self._cards = self._cards or CardInput(context, pane.board, pane.game, playback.play)
        if self._cards and event.type != pygame.KEYDOWN:
            self._cards.handle(event)
        return False

    def escape(self) -> bool:
        return self._cards is not None and self._cards.put_back()

    def paint(self, surface: DrawTarget) -> None:
        held = (self._cards.lifted, self._cards.dragged_to) if self._cards else (None, None)
        self._playback.pane.paint_board(surface, self._context.now, self._context.theme, *held)

    def _key(self, event: Event) -> None:
        pane = self._playback.pane
        actions = [choice.action for choice in pane.explanation.choices]
        if event.key == pygame.K_TAB and actions:
            self._playback.pause()
            following = actions.index(pane.pointed) + 1 if pane.pointed in actions else 0
            pane.pointed = actions[following % len(actions)]
        elif event.key in (pygame.K_RETURN, pygame.K_KP_ENTER) and pane.pointed is not None:
            self._playback.play(pane.pointed)
