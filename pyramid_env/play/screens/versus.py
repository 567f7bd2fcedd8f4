"""Playing against an agent: the same deal on two boards."""

from functools import partial

import pygame
from pygame import Event, Rect, Surface

from pyramid_env.game import Game, Rules
from pyramid_env.play.outcome import SOLVER_NOTE, UNDECIDED, ceiling, result_of, result_table, result_title
from pyramid_env.play.player import Opponent
from pyramid_env.play.record.session import Session
from pyramid_env.play.screens.base import Doors, Screen
from pyramid_env.play.screens.dealer import Dealer
from pyramid_env.play.screens.finale import Finale
from pyramid_env.play.screens.human import CONTROLS, Human
from pyramid_env.play.screens.rival import Rival
from pyramid_env.play.ui.desk import Desk
from pyramid_env.play.ui.menus import agent_panel
from pyramid_env.play.ui.record_menu import RecordMenu
from pyramid_env.play.ui.widgets import Button, Buttons, Grid, Panel, Row, Text
from pyramid_env.render import ink
from pyramid_env.render.canvas import Canvas
from pyramid_env.render.layout import split, unit_of


class VersusScreen(Screen):
    tab, is_played = "Versus", True
    controls = (*CONTROLS, ("E, A", "End your game here, Choose the opponent"))

    def __init__(self, desk: Desk, doors: Doors) -> None:
        self._doors, self.human = doors, Human(desk, self._moved)
        self.rival, self.finale = Rival(desk, self.human), Finale(desk, self.human, self._ending)
        self.dealer = Dealer(desk, self.human, "versus", self._begin)
        self.dealer.may_leave = self._may_leave
        super().__init__(desk, self.rival, self.human, self.dealer, self.finale)
        self.opponent = desk.roster.usual(desk.keeper.options.opponent)  # of the next match
        self._ceiling = ("…", "…")  # the solver's row of the result
        self._reported = False  # the result, or that the opponent cannot play
        self._plates: list[tuple[Surface, tuple[int, int]]] = []

    def open(self, game: Game | None = None, rules: Rules | None = None, opponent: Opponent | None = None) -> None:
        """As a solo game opens."""
        roster, self.opponent = self.desk.roster, opponent or self.opponent
        session, notice = (None, "") if game else self.desk.resume_match(rules, opponent)
        if session:
            self.opponent = roster.opponents.get(session.opponent, self.opponent)
            self._begin(session)
            self.desk.say(f"Your unfinished match against {self.opponent.name} is back")
        else:
            self.dealer.start(game)
        if notice:
            self.desk.say(notice, 10)

    def _begin(self, session: Session) -> None:
        session.opponent, self._reported = self.opponent.name, False
        self.rival.begin(session.game, self.opponent)
        self.human.begin(session)

    def _choose(self, opponent: Opponent) -> None:
        human, self.opponent = self.human, opponent
        self.desk.keeper.change_options(opponent=opponent.name)
        if human.session.started and opponent.name != human.session.opponent:
            self.dealer.leave_for()
        elif not (human.session.started or human.dealing):
            self.dealer.deal(human.game)

    def _may_leave(self) -> bool:
        session = self.human.session
        if self.rival.line.error is not None:
            session.started = False  # a match without an opponent is no loss; its save stays for another time
        elif self.human.done and session.result is None:
            self.desk.say(f"{session.opponent} is still finishing its game")
            return False
        return True

    def _moved(self, just_ended: bool) -> None:
        self.rival.show(min(len(self.rival.shown.actions), len(self.human.game.actions)))
        if self.human.game.won:
            self._end()
        elif just_ended:
            self.finale.announce()
        elif not self.human.ended:
            self.finale.call_off()

    def _end(self) -> None:
        """The player is done: the agent plays on, and the solver looks for the best that the deal allows."""
        human, think = self.human, partial(ceiling, self.human.game.copy(0), self.desk.jobs.closing)

        def keep(row: tuple[str, str]) -> None:
            if session is human.session:
                self._ceiling = row

        self.desk.close_panel()
        self.finale.call_off()
        human.hints.clear()
        session, human.cards.focus, self._ceiling = human.session, None, ("…", "…")
        human.done = session.started = True
        self.desk.jobs.run("solver", think, keep, lambda _: keep(UNDECIDED))

    # The screen.

    def arrange(self, area: Rect) -> None:
        unit, human, rival = unit_of(self.desk.size), self.human, self.rival
        standing = " · ".join(filter(None, [str(rival.shown.score()), rival.state]))
        sides = (
            (human.board, "You", human.game.score(), ink.GOLD),
            (rival.board, rival.line.name, standing, ink.WHITE),
        )
        self._plates, (mine, theirs) = [], split(area)
        width, inset = max(round(2 * unit), 2), round(8 * unit)
        if mine.y == theirs.y:
            self.divider = Rect(theirs.x - width // 2, area.y + inset, width, area.h - 2 * inset)
        else:
            self.divider = Rect(area.x + inset, mine.y - width // 2, area.w - 2 * inset, width)
        for half, (board, name, score, colour) in zip((mine, theirs), sides, strict=True):
            plate = ink.pill(f"{ink.shorten(name, 13 * unit, half.w / 2, ink.BOLD)} · {score}", 13 * unit, colour)
            top = half.y + round(6 * unit)
            self._plates.append((plate, (half.centerx - plate.width // 2, top)))
            board.place(Rect(half.x, top + plate.height, half.w, half.bottom - top - plate.height))

    def paint_ground(self, surface: Canvas) -> None:
        surface.blit(ink.plate(self.divider.size, 0, "#ffffff80"), self.divider)

    def paint(self, surface: Canvas) -> None:
        for plate, corner in () if self.human.dealing else self._plates:
            surface.blit(plate, corner)

    def toolbar(self) -> list[Button]:
        desk, human = self.desk, self.human
        able = self.rival.shown.over if human.done else not human.dealing
        note = "A match keeps the opponent that it began with."
        agents = partial(agent_panel, desk, "Your opponent", self.opponent.name, self._choose, note)
        ending = partial(desk.open_panel, self._ending)
        return [
            self.dealer.new_button(),
            self.dealer.retry_button(),
            *human.tools(),
            Button("Result" if human.done else "End my game", ending, "e", "flag", able),
            Button("Opponent…", partial(desk.open_panel, agents), "a", "agent"),
            Button("Record", RecordMenu(desk, "versus", "standard").open, "t", "record"),
        ]

    def under_options(self) -> tuple[str, list[Button]]:
        waiting = self.rules != self.human.game.rules and not self.human.dealing
        note = "These rules start with your next match." if waiting else "A match always uses standard scoring."
        return note, [self.dealer.new_button(primary=False)]

    def handle(self, event: Event) -> bool:
        self.rival.hurry |= self.human.done and event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN)
        return True

    def advance(self, seconds: float) -> None:
        human, rival = self.human, self.rival
        if rival.line.error is not None and not self._reported:
            self._reported = True
            self.desk.alert("The opponent cannot play", rival.line.error)
        if human.done and rival.line.game.over and human.session.result is None:
            self.finale.finish(result_of(human.game, rival.line.game))
            rival.show(len(rival.shown.actions))
        if human.done and rival.shown.over and not self._reported:
            self._reported = True
            self.finale.announce()

    def _ending(self) -> Panel:
        human, line = self.human, self.rival.line
        if not human.done:
            back = human.undo_button() if human.ended else Button("Keep playing", self.desk.close_panel)
            text = Text(f"{line.name} will finish its game, and the better one wins.")
            choices = Buttons([back, Button("Finish the match", self._end, "e", primary=True)])
            return Panel(human.news() or "End your game here?", [text, choices], 520)
        review = Button("Review my game", lambda: self._doors.watch(human.review()), "v")
        rows: list[Row] = [
            Grid(result_table(human.session, line, self._ceiling), (2, 1.2, 1, 1), header=True),
            Text(SOLVER_NOTE, ink.MUTED, 12),
            *self.finale.honours,
            Buttons([review, Button("Replay the agent's", partial(self._doors.watch, line, 0), "w")]),
            Buttons([self.dealer.retry_button(), self.dealer.new_button()]),
        ]
        return Panel(result_title(human.game, line), rows)
