"""Trying a move in a watched position: by the list of legal moves, by Tab and Enter, or on the cards."""

from functools import partial

import pygame
from pygame import Event, Rect

from pyramid_env.game import DRAW
from pyramid_env.play.screens.base import Part
from pyramid_env.play.screens.playback import Playback
from pyramid_env.play.ui.card_input import CardInput
from pyramid_env.play.ui.desk import Desk
from pyramid_env.play.ui.widgets import Button, Placed
from pyramid_env.render.canvas import Canvas


class Explorer(Part):
    """It paints the board, since a card may be in the player's hand."""

    def __init__(self, desk: Desk, playback: Playback) -> None:
        self._desk, self._playback = desk, playback
        self._cards: CardInput | None = None  # from the first click on the board until the next position
        self._position: object = None

    @property
    def moving(self) -> bool:
        return self._cards is not None and self._cards.moving

    def arrange(self, area: Rect) -> None:
        lesson = self._playback.lesson
        if self._position != (position := (lesson, tuple(lesson.game.actions))):
            self._position, self._cards, lesson.pointed = position, None, None

    def table_buttons(self) -> Placed:
        playback, lesson = self._playback, self._playback.lesson
        draw = Button("", partial(playback.play, DRAW), "d", enabled=DRAW in lesson.game.legal_actions, flat=True)
        lists = [*lesson.sidebar.legal_moves.buttons(playback.play), *lesson.sidebar.game_moves.buttons(playback.seek)]
        return [(draw, lesson.board.layout.draw), *lists]

    def handle(self, event: Event) -> bool:
        desk, playback, lesson = self._desk, self._playback, self._playback.lesson
        if event.type == pygame.MOUSEWHEEL:
            lesson.sidebar.game_moves.scroll(-event.y)
        elif event.type == pygame.KEYDOWN:
            self._key(event)
        elif event.type == pygame.MOUSEMOTION:
            before, lesson.pointed = lesson.pointed, lesson.sidebar.legal_moves.action_at(event.pos)
            desk.changed |= lesson.pointed != before
        elif event.type == pygame.MOUSEBUTTONDOWN and lesson.board.slot_at(event.pos) is not None:
            playback.pause()
            self._cards = self._cards or CardInput(desk, lesson.board, lesson.game, playback.play)
        if self._cards and event.type != pygame.KEYDOWN:
            self._cards.handle(event)
        return False

    def escape(self) -> bool:
        return self._cards is not None and self._cards.put_back()

    def paint(self, surface: Canvas) -> None:
        held = (self._cards.lifted, self._cards.dragged_to) if self._cards else (None, None)
        self._playback.lesson.paint_board(surface, self._desk.now, self._desk.theme, *held)

    def _key(self, event: Event) -> None:
        lesson = self._playback.lesson
        actions = [choice.action for choice in lesson.explanation.choices]
        if event.key == pygame.K_TAB and actions:
            self._playback.pause()
            following = actions.index(lesson.pointed) + 1 if lesson.pointed in actions else 0
            lesson.pointed = actions[following % len(actions)]
        elif event.key in (pygame.K_RETURN, pygame.K_KP_ENTER) and lesson.pointed is not None:
            self._playback.play(lesson.pointed)
