"""Plays a screen with synthetic events on a made-up clock."""

import os
from functools import cache
from itertools import count
from types import SimpleNamespace

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import numpy as np
import pygame

from pyramid_env import Deal, Game, Rules
from pyramid_env.game import ACTIONS, DRAW, card_name
from pyramid_env.play.analysis.dead_end import is_dead_end
from pyramid_env.play.window.app import App
from pyramid_env.play.window.screens.table import Table
from pyramid_env.play.window.ui.widgets import Grid, Text
from pyramid_env.render import gfx
from pyramid_env.render.motion import action_slots
from pyramid_env.solver import solve
from pyramid_env.support.jit import COMPILING

CARDS = {card_name(card): card for card in range(52)}
KEYS = {
    "left": pygame.K_LEFT,
    "right": pygame.K_RIGHT,
    "up": pygame.K_UP,
    "down": pygame.K_DOWN,
    "enter": pygame.K_RETURN,
    "escape": pygame.K_ESCAPE,
    "backspace": pygame.K_BACKSPACE,
    "tab": pygame.K_TAB,
    "home": pygame.K_HOME,
    "end": pygame.K_END,
    "delete": pygame.K_DELETE,
}


class Greedy:
    """Takes the first legal move, and draws last."""

    name, fair = "greedy", True

    def __init__(self, rules=None):
        self.views = []

    def choose(self, view, rng):
        return view.legal_actions[0]

    def advise(self, view, rng):
        self.views.append(view)
        spread = view.action_mask / view.action_mask.sum()
        action = self.choose(view, rng)
        return SimpleNamespace(action=action, probabilities=(np.eye(ACTIONS)[action] + spread) / 2, win_estimate=0.25)


class Drawer(Greedy):
    name = "drawer"

    def choose(self, view, rng):
        return view.legal_actions[-1]


class Cheat(Greedy):
    def choose(self, view, rng):
        return next(action for action in range(ACTIONS) if action not in view.legal_actions)


def greedy_game(deal, rules=None):
    game = Game(deal, rules)
    while not game.over:
        game.play(game.legal_actions[0])
    return game


def until_dead_end(game):
    """Its actions, up to where the window calls it over."""
    return next((game.actions[:n] for n in range(len(game.actions)) if is_dead_end(game.copy(n).view())), game.actions)


@cache
def deal_where(winnable, greedy_wins=False, rules=None):
    """The first deal number of this kind."""
    return next(
        number
        for number in count(1)
        if greedy_game(number, rules).won == greedy_wins and solve(Game(number, rules)).winnable == winnable
    )


def winning_line(deal, rules=None):
    return solve(Game(deal, rules or Rules())).actions


def stacked(bottom="", stock="", stock_end=""):
    """A deal with these cards first in the bottom row, first in the stock and last in the stock."""
    bottom, stock, stock_end = ([CARDS[name] for name in text.split()] for text in (bottom, stock, stock_end))
    rest = [card for card in range(52) if card not in bottom + stock + stock_end]
    cut = 28 - len(bottom)
    return Deal((*rest[:21], *bottom, *rest[21:cut], *stock, *rest[cut:], *stock_end))


class Driver:
    def __init__(self, context, prepare):
        self.context, self.app = context, App(context)
        self.app.open(prepare)
        self.wait(0)

    @property
    def screen(self):
        return self.app.tabs.screen

    @property
    def session(self):
        return self.screen.session

    @property
    def pane(self):
        return self.screen.pane

    @property
    def cards(self):
        return next(each for each in self.screen.components if isinstance(each, Table))

    @property
    def game(self):
        if self.screen.tab == "Advice":
            return self.screen.step.position.game
        return getattr(self.screen, "pane", self.screen).game

    @property
    def board(self):
        return self.cards.board

    @property
    def side(self):
        """The panel beside the board."""
        return self.app.layout.side and self.app.layout.side.panel

    @property
    def sidebar(self):
        assert self.app.layout.explained
        return self.app.sidebar

    @property
    def panel(self):
        return self.app.layout.panel

    @property
    def message(self):
        """Without the notice that a test's first use of a kernel brings."""
        return self.app.layout.message.removesuffix(COMPILING).removesuffix(" · ")

    @property
    def title(self):
        return self.panel and self.panel.panel.title

    @property
    def words(self):
        """The open panel's text."""
        rows = self.panel.panel.rows
        return " ".join([row.text for row in rows if isinstance(row, Text)] + [" ".join(line) for line in self.table])

    @property
    def table(self):
        return [tuple(line) for row in self.panel.panel.rows if isinstance(row, Grid) for line in row.rows]

    def close(self):
        if not self.context.jobs.closing.is_set():
            self.app.close()

    def wait(self, seconds=1.0):
        """Let time pass, and all background work finish."""
        self.app.tick(self.context.now + seconds)
        while self.app.layout and self.context.jobs.busy:
            self.context.jobs.wait()
            self.app.tick(self.context.now)
        return self.app.layout

    def wait_until(self, condition):
        for _ in range(500):
            if condition():
                return
            self.wait()
        raise AssertionError("it never happened")

    def send(self, kind, **fields):
        self.app.handle(pygame.Event(kind, **fields))

    def key(self, *names, mod=0):
        for name in names:
            typed = "" if name in KEYS else name
            self.send(pygame.KEYDOWN, key=KEYS.get(name) or ord(name.lower()), unicode=typed, mod=mod)

    def control(self, letter, more=0):
        self.send(pygame.KEYDOWN, key=ord(letter), unicode=chr(ord(letter) - 96), mod=pygame.KMOD_CTRL | more)

    def type(self, text):
        """Replace what the text field holds, and press Enter."""
        self.control("a")
        self.key(*str(text), "enter")
        self.wait(0)

    def point(self, slot):
        """In the part of a card that the row below leaves open."""
        rect = self.board.layout.slots[slot]
        return rect.centerx, rect.y + rect.h // 4

    def stroke(self, start, end, touch=False):
        self.send(pygame.MOUSEBUTTONDOWN, pos=start, button=1, touch=touch)
        self.send(pygame.MOUSEMOTION, pos=end, touch=touch)
        self.send(pygame.MOUSEBUTTONUP, pos=end, button=1, touch=touch)

    def click(self, *slots, touch=False):
        for slot in slots:
            self.stroke(self.point(slot), self.point(slot), touch)

    def drag(self, slot, target):
        self.stroke(self.point(slot), self.point(target))

    def press(self, *labels):
        """A button in view, or else one of the menu."""
        for label in labels:
            if not self.panel and label not in [button.label for button, _ in self.app.layout.buttons]:
                self.press("Menu")
            *_, rect = (rect for button, rect in self.app.layout.buttons if button.label == label)
            self.stroke(rect.center, rect.center)
            self.wait(0)

    def enabled(self, label):
        buttons = [*(button for button, _ in self.app.layout.buttons), *self.app.layout.menu]
        return next(button.enabled for button in buttons if button.label == label)

    def slots(self, action):
        """In clicking order: the stock comes last, or the click would draw."""
        return sorted(action_slots(self.game, action))

    def play(self, actions, touch=False):
        """By mouse alone."""
        for action in actions:
            if action == DRAW:
                self.stroke(*[self.board.layout.draw.center] * 2, touch)
            else:
                self.click(*self.slots(action), touch=touch)

    def frame(self, size=None):
        surface = gfx.new_surface(size or self.context.size)
        self.app.paint(surface)
        return pygame.surfarray.array3d(surface)

    @property
    def shaking(self):
        return self.board.shaking(self.context.now)
