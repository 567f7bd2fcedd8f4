"""From text to the cards of deals. It builds no `Deal`, so that `Deal.of` can call it.

`documents` splits the input into labelled `parts`, once: as `lines`, `tables` or `json_values`. `blocks` groups them,
deal by deal. `assemble` sorts a block into `piles`, puts those in `order` as its `remarks` say, and has `deck`
check the cards.
"""

from collections.abc import Iterator
from typing import IO

from pyramid_env.game.parsing.assemble import assemble
from pyramid_env.game.parsing.blocks import blocks_of
from pyramid_env.game.parsing.documents import parts_in, require_size
from pyramid_env.game.parsing.reading import Notices, Reading
from pyramid_env.game.progress import Cards, Progress

__all__ = ["deals_in", "require_size"]


def deals_in(text: IO[str], reading: Reading) -> Iterator[tuple[Cards, Progress | None]]:
    notices = Notices(reading.notify)
    try:
        for block, heading in blocks_of(parts_in(text), notices, live=not text.seekable()):
            yield assemble(block, heading, reading, notices)
    finally:
        notices.count_skipped()
