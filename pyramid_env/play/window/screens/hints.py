"""The adviser's hints in a person's game."""

import math
from functools import partial

from pyramid_env.game import DRAW
from pyramid_env.play.analysis.hints import hint_from, hint_text
from pyramid_env.play.controller import Controller
from pyramid_env.play.window.ui.context import BackgroundTask, WindowContext
from pyramid_env.render import gfx
from pyramid_env.render.motion import action_slots


class Hints:
    """`glows` has the colour of each slot to light, and `draw` says whether the Draw button is lit too."""

    def __init__(self, context: WindowContext, human: Controller) -> None:
        self._context, self._human = context, human
        self._task = BackgroundTask[int](context, "agent", "Looking for a good move…", "No hint")
        self.glows: dict[int, str] = {}
        self.draw = False

    def light(self, colours: dict[int, str]) -> None:
        """The cards of these actions. Where they share one, the later colour shows."""
        game = self._human.game
        self.glows = {slot: colour for action, colour in colours.items() for slot in action_slots(game, action)}
        self.draw = colours.get(DRAW) in (gfx.HINT, gfx.GREEN)

    def warm_up(self) -> None:
        """The adviser looks at the first position at once, so that it is loaded and compiled before it is needed."""
        look = partial(self._human.adviser.advise, self._human.game)
        self._context.jobs.run("agent", look, lambda _: None, lambda _: None)

    def ask(self) -> None:
        self._task.run(partial(hint_from, self._human.game, self._human.adviser), self._show)

    def clear(self) -> None:
        self._task.cancel()
        if self.glows or self.draw:
            self._context.say("")
        self.glows, self.draw = {}, False

    def _show(self, action: int) -> None:
        self._human.count_hint()
        self.light({action: gfx.HINT})
        self._context.say(hint_text(self._human.game, action), math.inf)
