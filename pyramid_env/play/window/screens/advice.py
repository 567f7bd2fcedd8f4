"""Advice on a game at another table. The player enters it, and then names each unknown card as it is turned."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pygame
from pygame import Event

from pyramid_env.game import Deal, Game, Rules, rank_of
from pyramid_env.game.board import PYRAMID_SIZE
from pyramid_env.game.cards import DECK, RANKS
from pyramid_env.play.agents import player_for_game
from pyramid_env.play.analysis.draft import Draft
from pyramid_env.play.analysis.lines import Goal, Line
from pyramid_env.play.analysis.partial_game import PartialGame, Recommendation, pile_name, recommend
from pyramid_env.play.record.session import Session
from pyramid_env.play.window.screens.advice_steps import Step, steps_of
from pyramid_env.play.window.screens.base import Component, Screen
from pyramid_env.play.window.screens.palette import PILE_SLOTS, RANK_KEYS, draft_panel, draft_spots, naming_panel
from pyramid_env.play.window.screens.solution import choose_goal, solution_panel
from pyramid_env.play.window.screens.table import CARD_CONTROLS, Table
from pyramid_env.play.window.sounds import action_sound
from pyramid_env.play.window.ui.context import BackgroundTask
from pyramid_env.play.window.ui.explanation import Explanation
from pyramid_env.play.window.ui.keyboard import key_name
from pyramid_env.play.window.ui.menus import copy_button
from pyramid_env.play.window.ui.widgets import Button, Panel
from pyramid_env.render import gfx
from pyramid_env.render.board import Marks
from pyramid_env.render.cards import RANK_LABELS
from pyramid_env.render.motion import FLIGHT_SECONDS
from pyramid_env.render.scene import Status
from pyramid_env.render.text import ending_text, labelled_score
from pyramid_env.support.errors import InputError

_Past = Sequence[Draft | Step]


class AdviceScreen(Screen):
    """The game is saved, and never counted. With every card known, a solver's line takes the adviser's place."""

    tab = "Advice"
    controls = (
        ("A, 2, … T, J, Q, K", "Enter a card by its rank. Space leaves a gap"),
        *CARD_CONTROLS,
        ("Space", "Make the advised move"),
    )

    def build(self) -> Sequence[Component]:
        context, self.table = self.context, Table(self.context, self._play)
        self._advising = BackgroundTask[Recommendation](context, "agent", "Looking for the best move…", "No advice")
        self._solving = BackgroundTask[Line](context, "solver", "Asking the solver…", "The solver has no answer")
        self.advice: Recommendation | None = None
        self.line: Line | None = None
        self._past: _Past = [Draft()]  # after each of the player's answers
        self._before_one: _Past | None = None  # if the last answer was the key 1, which may begin a 10
        self._id, self._goal = uuid.uuid4().hex, Goal()
        self._rules: Rules | None = None  # the game's own, which it keeps if it goes back to being entered
        with context.alerting("About your saved files"):
            if saved := context.profile.store.resume("advice"):
                steps = [] if saved.deal == "" else steps_of(saved.start, saved.rules, saved.move_list)
                self._id, self._rules = saved.id, saved.rules
                self._past = [*(saved.draft.history if saved.draft else []), *steps]
        return [self.table]

    @property
    def step(self) -> Step | None:
        """None while the game is being entered."""
        return now if isinstance(now := self._past[-1], Step) else None

    @property
    def rules(self) -> Rules:
        return self._rules or super().rules

    @property
    def takes_ranks(self) -> bool:
        return not self.step or bool(self.step.position.to_ask)

    # What the player's answers do.

    def _go(self, past: _Past, seconds: float = 0) -> None:
        self._past, self._before_one, profile = past, None, self.context.profile
        step, draft = self.step, next((each for each in reversed(past) if isinstance(each, Draft)), None)
        self._rules = step.position.game.rules if step else self._rules
        session = Session(step.position.game if step else Game(0, self.rules), "advice", "microsoft", id=self._id)
        saved = session.saved(profile.record.initials, step and step.deal, step.answers if step else ())
        saved = saved.model_copy(update={"draft": draft, "deal": saved.deal if step else ""})
        empty = past[-1] == Draft()
        profile.update(partial(profile.store.discard, self._id) if empty else partial(profile.store.save, saved))
        self._show(seconds)

    def _add(self, now: Draft | Step) -> None:
        self.context.sound("lift")
        self._go([*self._past, now])

    def _begin(self, draft: Draft) -> None:
        self._add(*steps_of(draft.deal(self.rules), self.rules))

    def _play(self, action: int) -> None:
        if step := self.step:
            self.context.sound(action_sound(step.position.game, action))
            self._go([*self._past, step.after(action, self.advice)], FLIGHT_SECONDS)

    def _type(self, key: str) -> None:
        if key == "0" and self._before_one:
            self._go(self._before_one)
        before, now, rank = self._past, self._past[-1], RANK_KEYS[key]
        if not self.takes_ranks:
            return
        self.context.say("")
        if isinstance(now, Draft) and (draft := now.with_rank(rank)):
            self._add(draft)
        elif isinstance(now, Step) and rank in map(rank_of, now.position.candidates):
            self._add(now.named(RANKS[rank - 1]))
        elif rank or isinstance(now, Draft):
            self.context.sound("refuse")
            self.context.say(
                f"No card of rank {RANK_LABELS[rank - 1]} is left for here" if rank else "No gap fits here"
            )
        self._before_one = before if key == "1" else None

    def _replace(self, past: _Past) -> None:
        """After asking, if that drops a game that is not over."""

        def drop() -> None:
            self._goal, self.line, self._rules = Goal(), None, None
            self._go(past)

        if self._past[-1] == Draft() or (self.step and self.step.position.game.over):
            drop()
        else:
            text = "Advice keeps one game at a time, and this one is not over."
            self.context.confirm("Drop this game?", text, "Drop it", drop)

    def _aim(self, goal: Goal) -> None:
        self._goal, self.line = goal, None
        self._show()

    def _show(self, seconds: float = 0) -> None:
        """The cards fly for `seconds`. They must not when stand-ins have changed places."""
        context, now, self.advice = self.context, self._past[-1], None
        self.leave()
        if isinstance(now, Draft):
            self.table.board.lay(draft_spots(now), range(DECK))
            self.table.follow(None)
            return
        game, unknown, suitless = position = now.position
        self.table.board.show(game, context.now, seconds, position.candidates, now.removed, suitless)
        self.table.follow(game, now.can_move)
        if unknown or (self.line and game.key not in self.line.moves):
            self.line = None
        if now.can_move and unknown:
            self._advising.run(partial(self._recommend, position), partial(setattr, self, "advice"))
        elif now.can_move and not self.line:
            solve = partial(self._goal.after(now.removed).line, game, suitless, context.jobs.closing)
            self._solving.run(solve, partial(self._solved, now.deal))

    def _solved(self, deal: Deal, line: Line) -> None:
        """Whoever has seen it could play that line on the Play tab."""
        self.line = line
        self.context.profile.note_solved(deal)

    def _recommend(self, position: PartialGame) -> Recommendation:
        player = player_for_game(self.context.registry.adviser(position.game.rules))
        return recommend(position, player, player)

    # The screen.

    def enter(self) -> None:
        self._show()

    def leave(self) -> None:
        self._advising.cancel()
        self._solving.cancel()

    def use_deal(self, deal: Deal) -> None:
        self._replace(steps_of(deal, deal.rules or self.rules))

    def option_changed(self, name: str) -> None:
        """New rules hold from the game's start, if they allow its moves."""
        if name != "rules":
            return
        step, rules = self.step, self.context.options.rules
        try:
            steps = steps_of(step.deal, rules, step.answers) if step else []
        except InputError:
            text = f"What you entered or played is not possible with: {rules}. So this game keeps: {self.rules}."
            self.context.alert("This game does not fit those rules", f"{text} To change them, undo first.")
        else:
            self._rules = rules
            self._go([*(each for each in self._past if isinstance(each, Draft)), *steps])

    def handle(self, event: Event) -> bool:
        now = self._past[-1]
        if event.type == pygame.KEYDOWN and key_name(event) in RANK_KEYS and (self.takes_ranks or self._before_one):
            self._type(key_name(event))
            return True
        slot = self.table.board.slot_at(event.pos) if event.type == pygame.MOUSEBUTTONUP else None
        if isinstance(now, Draft) and slot is not None and slot < PYRAMID_SIZE and now.pyramid[slot]:
            self._add(now.without(slot))
        return False

    def side(self) -> Panel | Explanation:
        """What it asks for or advises is lit on the table."""
        now, table = self._past[-1], self.table
        if isinstance(now, Draft):
            table.marks = Marks(glows={PILE_SLOTS[now.pile] if now.place is None else now.place: gfx.HINT})
            return draft_panel(now, self.rules, self._add, self._begin)
        if source := now.position.to_ask:
            table.marks = Marks(glows={PILE_SLOTS[pile_name(source)]: gfx.HINT})
            return naming_panel(now.position, source, lambda card: self._add(now.named(card)), not now.answers)
        move = self.line.moves[now.position.game.key] if self.line else None
        advised = move or self.advice
        table.marks = Marks.lit(now.position.game, {advised.action: gfx.HINT} if advised else {})
        if self.line:
            return solution_panel(self.context, self.line, move, self._play, self._goal_button(""))
        make = Button("Make this move", keys="space", enabled=False)
        if advised:
            make = Button(make.label, partial(self._play, advised.action), make.keys, primary=True)
        return replace(now.explanation(self.advice), button=make, play=self._play)

    def status(self) -> Status:
        step = self.step
        numbers = [("Moves", str(len(step.moves))), labelled_score(step.position.game, "microsoft")] if step else []
        return Status("Your real game", str(self.rules), numbers)

    def idle_message(self) -> str:
        return ending_text(self.step.position.game) if self.step and self.step.position.game.over else ""

    def toolbar(self) -> list[Button]:
        return [
            Button("New game", partial(self._replace, [Draft()]), "n", "new"),
            Button("Undo", lambda: self._go(self._past[:-1]), "u z backspace", "undo", len(self._past) > 1),
            self._goal_button("c"),
            replace(copy_button(self.context, self.step and self.step.position), enabled=bool(self.step)),
        ]

    def _goal_button(self, keys: str) -> Button:
        choose = partial(choose_goal, self.context, self._aim)
        if not self.step or self.step.position.unknown:
            choose = partial(self.context.say, "A challenge needs every card to be known")
        return Button("Challenge…", choose, keys, "flag")
