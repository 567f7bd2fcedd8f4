"""What the window asks of a screen and its components, and what a screen may ask of the window."""

from collections.abc import Sequence
from typing import ClassVar, Protocol

from pygame import Event, Rect

from pyramid_env.game import Deal, Game, Rules
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.widgets import Button, Placed
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.scene import Status


class Navigator(Protocol):
    """From one screen to another."""

    def watch(self, analysed: AnalysedGame, at: int | None = None) -> None:
        """Play the game from move `at`. Without it, wait at the move that lost the game."""

    def take_over(self, game: Game) -> None: ...


class Component:
    """One concern of a screen. The window calls these on every component, which overrides those it needs."""

    @property
    def moving(self) -> bool:
        """Whether the next frame differs from this one."""
        return False

    # Asked after every change. The first status and the first message that any component gives are shown.

    def arrange(self, area: Rect) -> None:
        """Fit into the area, and work out what `paint` needs."""

    def status(self) -> Status | None:
        return None

    def idle_message(self) -> str:
        """For the message line, while that has nothing else to say."""
        return ""

    def board_buttons(self) -> Placed:
        return []

    # What happens to it.

    def enter(self) -> None:
        """The screen comes into view."""

    def leave(self) -> None:
        """The screen goes out of view, perhaps for good."""

    def advance(self, seconds: float) -> None:
        """Called for every frame. No time passes under a panel, or while the window is out of sight."""

    def handle(self, event: Event) -> bool:
        """A mouse or key event that no button took. Returns whether to keep it from the later components."""
        return False

    def escape(self) -> bool:
        """Call off whatever is under way. Returns whether anything was."""
        return False

    def use_deal(self, deal: Deal) -> None:
        """The player chose it."""

    def option_changed(self, name: str) -> None: ...

    def paint_background(self, surface: DrawTarget) -> None:
        """What lies under the buttons, as those lie under the cards."""

    def paint(self, surface: DrawTarget) -> None: ...

    def paint_effects(self, surface: DrawTarget) -> None:
        """What flies over the dimmed table, behind a panel."""


class Screen(Component):
    """Components under one toolbar. It is the last of them itself. With no others it is an empty table."""

    tab: ClassVar[str] = ""
    controls: ClassVar[Sequence[tuple[str, str]]] = ()
    is_played: ClassVar[bool] = False  # by a person

    def __init__(self, context: WindowContext, *components: Component) -> None:
        self.context, self.components = context, (*components, self)

    @property
    def rules(self) -> Rules:
        """Of its next game."""
        return self.context.options.rules

    def toolbar(self) -> list[Button]:
        """The buttons in most use. Seven fit beside Menu, and any more go into it."""
        return []

    def menu(self) -> list[Button]:
        """The others. Their keys work while the menu is closed, too."""
        return []

    def options_footer(self) -> tuple[str, list[Button]]:
        """A note and buttons of its own, for the foot of the options."""
        return "", []
