"""The adviser's hints in a person's game."""

import math

from pyramid_env.game import DRAW
from pyramid_env.play.agents import AgentRunner
from pyramid_env.play.analysis.analysed_game import snapshot
from pyramid_env.play.analysis.hints import Hint, hint_from, hint_text
from pyramid_env.play.record.session import Session
from pyramid_env.play.window.ui.context import BackgroundTask, WindowContext
from pyramid_env.render import gfx
from pyramid_env.render.motion import action_slots


class Hints:
    """`glows` has the colour of each slot to light, and `draw` says whether the Draw button is lit too."""

    def __init__(self, context: WindowContext) -> None:
        self._context = context
        self._task = BackgroundTask[Hint](context, "agent", "Looking for a good move…", "No hint")
        self.glows: dict[int, str] = {}
        self.draw = self._counted = False

    def light(self, colours: dict[int, str]) -> None:
        """The cards of these actions. Where they share one, the later colour shows."""
        game = self._session.game
        self.glows = {slot: colour for action, colour in colours.items() for slot in action_slots(game, action)}

    def begin(self, session: Session) -> None:
        """The adviser looks at the first position at once, so that it is loaded and compiled before it is needed."""
        self._session, self._runner = session, AgentRunner(self._context.registry.adviser, fair=True)
        position, runner = snapshot(session.game), self._runner
        self._context.jobs.run("agent", lambda: runner.advise(position()), lambda _: None, lambda _: None)

    def ask(self) -> None:
        position, runner = snapshot(self._session.game), self._runner
        self._task.run(lambda: hint_from(position(), runner), self._show)

    def clear(self) -> None:
        self._task.cancel()
        if self.glows:
            self._context.say("")
        self.glows, self.draw, self._counted = {}, False, False

    def _show(self, hint: Hint) -> None:
        game = self._session.game
        self._session.hints += not self._counted
        self._context.profile.save(self._session)
        self.light({hint.action: gfx.HINT})
        self.draw, self._counted = hint.draw_evidence is not None or hint.action == DRAW, True
        self._context.say(hint_text(game, hint), math.inf)
