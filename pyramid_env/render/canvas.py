"""Painting only what has changed. A frame is recorded whole, and compared with the one before."""

from itertools import zip_longest
from typing import Any, Protocol

from pygame import Rect, Surface

_Stroke = tuple[Surface | str, int, int, int, int]  # a picture or a colour, and its rectangle


class Canvas(Protocol):
    """What there is to paint on: a `Surface`, or a `Recorder`."""

    @property
    def size(self) -> tuple[int, int]: ...

    def blit(self, picture: Surface, corner: Any, /) -> object: ...

    def fill(self, colour: str, rect: Any, /) -> object: ...


class Recorder:
    """Pictures are told apart by identity, so none may be altered once it has been painted."""

    def __init__(self) -> None:
        self.size = (0, 0)
        self._surface: Surface | None = None
        self._strokes: list[_Stroke] = []
        self._earlier: list[_Stroke] = []

    def begin(self, surface: Surface) -> None:
        fresh = surface is not self._surface or surface.size != self.size
        self._earlier, self._strokes = [] if fresh else self._strokes, []
        self._surface, self.size = surface, surface.size

    def forget(self) -> None:
        """Paint all of the next frame."""
        self._surface = None

    def blit(self, picture: Surface, corner: Any) -> None:
        self._strokes.append((picture, int(corner[0]), int(corner[1]), *picture.size))

    def fill(self, colour: str, rect: Any) -> None:
        x, y, width, height = Rect(rect)
        self._strokes.append((colour, x, y, width, height))

    def finish(self, surface: Surface) -> None:
        rects = [Rect(stroke[1:]) for stroke in self._strokes]
        for region in self._changes():
            surface.set_clip(region)
            for index in region.collidelistall(rects):
                what = self._strokes[index][0]
                surface.fill(what, rects[index]) if isinstance(what, str) else surface.blit(what, rects[index])
        surface.set_clip(None)

    def _changes(self) -> list[Rect]:
        """Regions that do not overlap. They hold each stroke that came, went, or changed its place in the order."""
        old, new = set(self._earlier), set(self._strokes)
        kept = zip_longest(
            (each for each in self._earlier if each in new), (each for each in self._strokes if each in old)
        )
        regions: list[Rect] = []
        for stroke in (old ^ new).union(*(pair for pair in kept if pair[0] != pair[1])):
            region = Rect(stroke[1:] if stroke else (0, 0, 0, 0))
            while (touched := region.collidelist(regions)) >= 0:
                region.union_ip(regions.pop(touched))
            regions.append(region)
        return regions
