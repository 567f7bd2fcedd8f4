"""Playing against an agent: the same deal on two boards."""

from functools import partial

import pygame
from pygame import Event, Rect, Surface

from pyramid_env.play.agents import Opponent
from pyramid_env.play.match import SOLVER_NOTE
from pyramid_env.play.window.screens.agent_side import AgentSide
from pyramid_env.play.window.screens.base import Navigator, Screen
from pyramid_env.play.window.screens.game_over import GameOver
from pyramid_env.play.window.screens.human import CONTROLS, HumanSide
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.menus import choose_agent
from pyramid_env.play.window.ui.widgets import Button, Buttons, Grid, Panel, Row, Text
from pyramid_env.render import gfx
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.layout import split, unit_of


class VersusScreen(Screen):
    tab, is_played = "Versus", True
    controls = (*CONTROLS, ("E, A", "End your game here, Choose the opponent"))

    def __init__(self, context: WindowContext, navigator: Navigator) -> None:
        self._navigator, self.human = navigator, HumanSide(context, "versus", self._moved)
        self.agent, self.game_over = AgentSide(context, self.human), GameOver(context, self.human, self._ending)
        self.human.may_leave = self._may_leave
        super().__init__(context, self.agent, self.human, self.game_over)
        self._reported = False  # the result, or that the opponent cannot play
        self._name_tags: list[tuple[Surface, tuple[int, int]]] = []

    def _choose(self, opponent: Opponent) -> None:
        human, self.human.opponent = self.human, opponent
        self.context.profile.change_options(opponent=opponent.name)
        if human.session.started and opponent.name != human.session.opponent:
            self.human.leave_for()
        elif not (human.session.started or human.dealing):
            human.start(human.game)

    def _may_leave(self) -> bool:
        session = self.human.session
        if self.agent.analysed.error is not None:
            session.started = False  # a match without an opponent is no loss; its save stays for another time
        elif self.human.done and session.result is None:
            self.context.say(f"{session.opponent} is still finishing its game")
            return False
        return True

    def _moved(self, just_ended: bool) -> None:
        if self.agent.analysed is not self.human.match.theirs:
            self._reported = False
            self.agent.begin()
        self.agent.show(min(len(self.agent.shown.actions), len(self.human.game.actions)))
        if self.human.done:
            self._stand_back()
        else:
            self.game_over.follow(just_ended)

    def _end(self) -> None:
        self.human.end()
        self._stand_back()

    def _stand_back(self) -> None:
        """The player is done, and the agent plays on."""
        self.context.close_panel()
        self.game_over.cancel()
        self.human.hints.clear()
        self.human.cards.focus = None

    # The screen.

    def arrange(self, area: Rect) -> None:
        unit, human, agent = unit_of(self.context.size), self.human, self.agent
        agent_score = " · ".join(filter(None, [f"{agent.shown.score()} points", agent.state]))
        sides = (
            (human.board, "You", f"{human.game.score()} points", gfx.GOLD),
            (agent.board, agent.analysed.name, agent_score, gfx.WHITE),
        )
        self._name_tags, (mine, theirs) = [], split(area)
        width, inset = max(round(2 * unit), 2), round(8 * unit)
        if mine.y == theirs.y:
            self.divider = Rect(theirs.x - width // 2, area.y + inset, width, area.h - 2 * inset)
        else:
            self.divider = Rect(area.x + inset, mine.y - width // 2, area.w - 2 * inset, width)
        for half, (board, name, score, colour) in zip((mine, theirs), sides, strict=True):
            tag = gfx.pill(f"{gfx.shorten(name, 13 * unit, half.w / 2, gfx.BOLD)} · {score}", 13 * unit, colour)
            top = half.y + round(6 * unit)
            self._name_tags.append((tag, (half.centerx - tag.width // 2, top)))
            board.place(Rect(half.x, top + tag.height, half.w, half.bottom - top - tag.height))

    def paint_background(self, surface: DrawTarget) -> None:
        surface.blit(gfx.rounded_rect(self.divider.size, 0, "#ffffff80"), self.divider)

    def paint(self, surface: DrawTarget) -> None:
        for tag, corner in () if self.human.dealing else self._name_tags:
            surface.blit(tag, corner)

    def toolbar(self) -> list[Button]:
        context, human = self.context, self.human
        able = self.agent.shown.over if human.done else not human.dealing
        note = "A match keeps the opponent that it began with."
        agents = partial(choose_agent, context, "Your opponent", human.opponent.name, self._choose, note)
        ending = partial(context.open_panel, self._ending)
        return [
            self.human.new_button(),
            self.human.retry_button(),
            *human.tools(),
            Button("Result" if human.done else "End my game", ending, "e", "flag", able),
            Button("Opponent…", agents, "a", "agent"),
        ]

    def menu(self) -> list[Button]:
        return self.human.menu()

    def options_footer(self) -> tuple[str, list[Button]]:
        waiting = self.rules != self.human.game.rules and not self.human.dealing
        note = "These rules start with your next match." if waiting else "A match always uses standard scoring."
        return note, [self.human.new_button(primary=False)]

    def handle(self, event: Event) -> bool:
        self.agent.hurry |= self.human.done and event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN)
        return True

    def advance(self, seconds: float) -> None:
        human, agent = self.human, self.agent
        if agent.analysed.error is not None and not self._reported:
            self._reported = True
            self.context.alert("The opponent cannot play", agent.analysed.error)
        if human.done and agent.analysed.game.over and human.session.result is None:
            human.finish(human.match.result)
            agent.show(len(agent.shown.actions))
        if human.done and agent.shown.over and not self._reported:
            self._reported = True
            self.game_over.schedule_panel()

    def _ending(self) -> Panel:
        human, analysed = self.human, self.agent.analysed
        if not human.done:
            back = human.undo_button() if human.ended else Button("Keep playing", self.context.close_panel)
            text = Text(f"{analysed.name} will finish its game, and the better one wins.")
            choices = Buttons([back, Button("Finish the match", self._end, "e", primary=True)])
            return Panel(human.idle_message() or "End your game here?", [text, choices], 520)
        review = Button("Review my game", lambda: self._navigator.watch(human.review()), "v")
        rows: list[Row] = [
            Grid(human.match.table, (2, 1.2, 1.8, 0.8), header=True),
            Text(SOLVER_NOTE, gfx.MUTED, 12),
            *self.game_over.achievements,
            Buttons([review, Button("Watch the agent's game", partial(self._navigator.watch, analysed, 0), "w")]),
            Buttons([self.human.retry_button(), self.human.new_button()]),
        ]
        return Panel(human.match.title, rows)
