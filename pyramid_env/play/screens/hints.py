"""The adviser's hints in a person's game."""

import math

from pyramid_env.game import DRAW
from pyramid_env.play.deductions import Hint, hint_from, hint_text
from pyramid_env.play.line import snapshot
from pyramid_env.play.player import Counsel
from pyramid_env.play.record.session import Session
from pyramid_env.play.ui.desk import Desk, Errand
from pyramid_env.render import ink
from pyramid_env.render.motion import action_slots


class Hints:
    """`glows` has the colour of each slot to light, and `draw` says whether the Draw button is lit too."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._errand = Errand[Hint](desk, "agent", "Looking for a good move…", "No hint")
        self.glows: dict[int, str] = {}
        self.draw = self._counted = False

    def light(self, colours: dict[int, str]) -> None:
        """The cards of these actions. Where they share one, the later colour shows."""
        game = self._session.game
        self.glows = {slot: colour for action, colour in colours.items() for slot in action_slots(game, action)}

    def begin(self, session: Session) -> None:
        """The adviser looks at the first position at once, so that it is loaded and compiled before it is needed."""
        self._session, self._counsel = session, Counsel(self._desk.roster.adviser, fair=True)
        position, counsel = snapshot(session.game), self._counsel
        self._desk.jobs.run("agent", lambda: counsel.on(position()), lambda _: None, lambda _: None)

    def ask(self) -> None:
        position, counsel = snapshot(self._session.game), self._counsel
        self._errand.run(lambda: hint_from(position(), counsel), self._show)

    def clear(self) -> None:
        self._errand.cancel()
        if self.glows:
            self._desk.say("")
        self.glows, self.draw, self._counted = {}, False, False

    def _show(self, hint: Hint) -> None:
        game = self._session.game
        self._session.hints += not self._counted
        self._desk.keeper.save(self._session)
        self.light({hint.action: ink.HINT})
        self.draw, self._counted = hint.draw_leads is not None or hint.action == DRAW, True
        self._desk.say(hint_text(game, hint), math.inf)
