"""Playing against an agent: the same deal on two boards."""

from collections.abc import Sequence
from functools import partial

import pygame
from pygame import Event

from pyramid_env.game import Game
from pyramid_env.play.agents import Opponent
from pyramid_env.play.match import SOLVER_NOTE
from pyramid_env.play.window.screens.agent_side import AgentSide
from pyramid_env.play.window.screens.base import Component
from pyramid_env.play.window.screens.human import PlayScreen
from pyramid_env.play.window.ui.menus import choose_agent
from pyramid_env.play.window.ui.widgets import Button, Buttons, Grid, Panel, Row, Text
from pyramid_env.render import gfx


class VersusScreen(PlayScreen):
    tab, mode = "Versus", "versus"
    _reported = False  # the result, or that the opponent cannot play

    def build(self) -> Sequence[Component]:
        self.agent = AgentSide(self)
        return [self.agent, *super().build()]

    def _choose(self, opponent: Opponent) -> None:
        self.opponent = opponent
        self.profile.change_options(opponent=opponent.name)
        if self.session.started and opponent.name != self.session.opponent:
            self.leave_for()
        elif not (self.session.started or self.dealing):
            self.start(self.game)

    def leave_for(self, game: Game | None = None) -> None:
        if self.agent.analysed.error is not None:
            self.session.started = False  # a match without an opponent is no loss; its save stays for another time
        elif self.done and self.session.result is None:
            self.context.say(f"{self.session.opponent} is still finishing its game")
            return
        super().leave_for(game)

    def began(self) -> None:
        super().began()
        self._reported = False
        self.agent.begin()

    def changed(self, just_ended: bool) -> None:
        super().changed(just_ended)
        self.agent.show(min(len(self.agent.shown.actions), len(self.game.actions)))

    def toolbar(self) -> list[Button]:
        able = self.agent.shown.over if self.done else not self.dealing
        note = "A match keeps the opponent that it began with."
        agents = partial(choose_agent, self.context, "Your opponent", self.opponent.name, self._choose, note)
        label = "Result" if self.done else "End my game"
        end = Button(label, partial(self.context.open_panel, self.ending), "e", "flag", able)
        return [*super().toolbar(), end, Button("Opponent…", agents, "a", "agent")]

    def handle(self, event: Event) -> bool:
        self.agent.hurry |= self.done and event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN)
        return False

    def advance(self, seconds: float) -> None:
        super().advance(seconds)
        agent = self.agent
        if agent.analysed.error is not None and not self._reported:
            self._reported = True
            self.context.alert("The opponent cannot play", agent.analysed.error)
        if self.done and agent.analysed.game.over and self.session.result is None:
            self.finish(self.match.result)
            agent.show(len(agent.shown.actions))
        if self.done and agent.shown.over and not self._reported:
            self._reported = True
            self.announce_ending()

    def ending(self) -> Panel:
        analysed = self.agent.analysed
        if not self.done:
            back = self.undo_button() if self.ended else Button("Keep playing")
            text = Text(f"{analysed.name} will finish its game, and the better one wins.")
            choices = Buttons([back, Button("Finish the match", self.end, "e", primary=True)])
            return Panel(self.idle_message() or "End your game here?", [text, choices], 520)
        watch = Button("Watch the agent's game", partial(self.tabs.watch, analysed, 0), "w")
        rows: list[Row] = [
            Grid(self.match.table, (2, 1.2, 1.8, 0.8), header=True),
            Text(SOLVER_NOTE, gfx.MUTED, 12),
            *self.achievements,
            Buttons([self.review_button("Review my game"), watch]),
            Buttons([self.retry_button(), self.new_button()]),
        ]
        return Panel(self.match.title, rows)
