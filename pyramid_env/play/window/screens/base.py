"""What the window asks of a screen and its components, and how a screen leads to another."""

from collections.abc import Sequence
from typing import ClassVar, Protocol

from pygame import Event, Rect

from pyramid_env.game import Deal, Game, Rules
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.explanation import Explanation
from pyramid_env.play.window.ui.widgets import Button, Panel, Placed
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.scene import Status


class Navigator(Protocol):
    def watch(self, analysed: AnalysedGame, at: int | None = None) -> None: ...

    def take_over(self, game: Game) -> None: ...


class Component:
    """One concern of a screen. The window calls these on every component, which overrides those it needs."""

    @property
    def moving(self) -> bool:
        """Whether the next frame differs from this one."""
        return False

    def arrange(self, area: Rect) -> None:
        """After every change: fit into the area, which it may shrink for the later components."""

    def board_buttons(self) -> Placed:
        return []

    def advance(self, seconds: float) -> None:
        """Called for every frame. No time passes under a panel, or while the window is out of sight."""

    def handle(self, event: Event) -> bool:
        """A mouse or key event that no button took. Returns whether to keep it from the later components."""
        return False

    def escape(self) -> bool:
        """Call off whatever is under way. Returns whether anything was."""
        return False

    def paint(self, surface: DrawTarget) -> None: ...


class Screen(Component):
    """Components under one toolbar. It is the first of them itself. With no others it is an empty table."""

    tab: ClassVar[str] = ""
    controls: ClassVar[Sequence[tuple[str, str]]] = ()  # those that are no button's
    dealing = False  # it has no game yet, so its other components wait

    def __init__(self, context: WindowContext, tabs: Navigator) -> None:
        self.context, self.tabs = context, tabs
        self.components = [self, *self.build()]

    def build(self) -> Sequence[Component]:
        """Set the screen up, and make its other components."""
        return []

    @property
    def rules(self) -> Rules:
        """Of its next game."""
        return self.context.options.rules

    # Asked after every change.

    def side(self) -> Panel | Explanation | None:
        """What stands beside the board."""
        return None

    def status(self) -> Status:
        return Status("Pyramid")

    def idle_message(self) -> str:
        """For the message line, while that has nothing else to say."""
        return "Shuffling…"

    def toolbar(self) -> list[Button]:
        """The buttons in most use: at most seven, beside Menu."""
        return []

    def menu(self) -> list[Button]:
        """The others. Their keys work while the menu is closed, too."""
        return []

    def options_footer(self) -> tuple[str, list[Button]]:
        """A note and buttons of its own, for the foot of the options."""
        return "", []

    # What happens to it.

    def enter(self) -> None:
        """It comes into view."""

    def leave(self) -> None:
        """It goes out of view, perhaps for good."""

    def use_deal(self, deal: Deal) -> None:
        """The player chose it."""

    def option_changed(self, name: str) -> None: ...
