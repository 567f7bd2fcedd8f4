"""Playing alone, with the solver on call."""

from functools import partial

from pygame import Rect

from pyramid_env.game import Game, Rules
from pyramid_env.play.line import Line
from pyramid_env.play.player import Opponent
from pyramid_env.play.record.session import Session
from pyramid_env.play.screens.base import Doors, Screen
from pyramid_env.play.screens.dealer import Dealer
from pyramid_env.play.screens.finale import Finale
from pyramid_env.play.screens.human import CONTROLS, Human
from pyramid_env.play.screens.oracle import Oracle
from pyramid_env.play.ui.desk import Desk
from pyramid_env.play.ui.menus import agent_panel
from pyramid_env.play.ui.record_menu import RecordMenu, ask_initials
from pyramid_env.play.ui.widgets import Button, Buttons, Grid, Panel, Row, Text
from pyramid_env.render.text import cards_left, clock_text, count_text


class SoloScreen(Screen):
    tab, is_played = "Play", True
    controls = (*CONTROLS, ("W, S", "Can I still win?, Show solution"), ("X, V", "Hand over to an agent, Review"))

    def __init__(self, desk: Desk, doors: Doors) -> None:
        self._doors, self.human = doors, Human(desk, self._moved)
        self.dealer = Dealer(desk, self.human, "solo", self.human.begin)
        self.finale = Finale(desk, self.human, self._ending)
        self.oracle = Oracle(desk, self.human, lambda: (self._review_button(), self.dealer.new_button()))
        super().__init__(desk, self.oracle.demonstration, self.oracle, self.human, self.dealer, self.finale)
        self._aside: Session | None = None  # the player's own game, while one that was taken over is on the board

    def open(self, game: Game | None = None, rules: Rules | None = None) -> None:
        """On this game; or else on an unfinished one, under these `rules` if any are given; or else on a new one."""
        if game is None and (saved := self.desk.resume_solo(rules)):
            self._resume(saved)
        else:
            self.dealer.start(game)

    def take_over(self, game: Game) -> None:
        if self.human.session.under_way and not self.human.session.practice:
            self._aside = self.human.session
        else:
            self.desk.keeper.abandon(self.human.session)
        self.human.begin(Session(game, "solo", self.desk.keeper.options.scoring, practice="joined"))
        self.desk.say("Your move. This game sets no record.")

    def _resume(self, session: Session) -> None:
        self.desk.keeper.abandon(self.human.session)
        self._aside = None
        self.human.begin(session)
        self.desk.say("Your unfinished game is back")

    def _hand_over(self, agent: Opponent) -> None:
        session = self.human.session
        session.practice = session.practice or ("handed" if session.started else "joined")
        name = f"You, then {agent.name}" if session.game.actions else agent.name
        self._doors.watch(Line(session.game.copy(), name, agent.make, plays=True), len(session.game.actions))

    def _moved(self, just_ended: bool) -> None:
        self.oracle.leave()
        if self.human.ended:
            self.finale.finish("won" if self.human.session.cleared else "lost")
        else:
            self.finale.call_off()
        if just_ended:
            self.finale.announce()

    # The screen.

    def arrange(self, area: Rect) -> None:
        self.human.board.place(area)

    def toolbar(self) -> list[Button]:
        desk, human = self.desk, self.human
        agents = partial(agent_panel, desk, "Hand this game to", "", self._hand_over, "It will set no record.")
        hand_over = Button("Hand over", partial(desk.open_panel, agents), "x", "swap", human.can_move)
        own = self._aside and Button("My game", partial(self._resume, self._aside), "b", "previous")
        return [
            self.dealer.new_button(),
            own if own and human.session.practice else self.dealer.retry_button(),
            *human.tools(),
            *self.oracle.tools(),
            self._review_button() if human.ended else hand_over,
            Button("Record", RecordMenu(desk, "solo", human.session.scoring).open, "t", "record"),
        ]

    def under_options(self) -> tuple[str, list[Button]]:
        session = self.human.session
        waiting = (self.rules, self.desk.keeper.options.scoring) != (session.game.rules, session.scoring)
        note = "These rules and scoring start with your next game." if waiting and not self.human.dealing else ""
        return note, [self.dealer.new_button(primary=False)]

    def options_changed(self, names: set[str]) -> None:
        if not self.human.session.started:
            self.human.session.scoring = self.desk.keeper.options.scoring

    def _review_button(self) -> Button:
        return Button("Review", lambda: self._doors.watch(self.human.review()), "v", "review")

    def _ending(self) -> Panel:
        human, session, game = self.human, self.human.session, self.human.game
        again = Buttons([self._review_button(), self.dealer.retry_button(), self.dealer.new_button()])
        if session.demonstrated:
            back = Button("Back to my position", partial(human.go_back, self.oracle.demonstration.began_at))
            text = "The solver cleared this pyramid, so it is not a win of yours."
            return Panel("That was the solution", [Text(text), Buttons([back]), again])
        numbers = [
            ("Time", clock_text(session.seconds)),
            ("Moves", str(game.move_count)),
            ("Hints", str(session.hints)),
        ]
        if session.scoring == "timed":
            extra = session.score - game.score()
            numbers += [("Points for cards", f"{game.score():,}"), ("Points for time", f"{extra:+,}" if extra else "0")]
        summary = Grid([*numbers, ("Score", f"{session.score:,}")], (2, 1))
        if game.won:
            sign = Button("Initials…", partial(ask_initials, self.desk, self._ending, session.id), "i")
            return Panel("Pyramid cleared!", [summary, *self.finale.honours, Buttons([sign, *again.buttons])])
        left = f"{count_text(cards_left(game), 'card')} left in the pyramid."
        rows: list[Row] = [Text(left if game.over else f"Drawing on would bring no pair. {left}"), summary]
        rows += [Buttons([human.undo_button(), self.oracle.tools()[0]]), again]
        return Panel(human.news(), rows, 520)
