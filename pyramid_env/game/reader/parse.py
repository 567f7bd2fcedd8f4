"""From text to the cards of deals. It builds no `Deal`, so that `Deal.of` can call it.

1. `documents` splits the input into `parts` (rows of cards, labels and remarks), as `lines`, `tables` or `json_values`.
2. Labels and remarks are looked up in `phrases`, and `notices` refuses or names the rest.
3. `blocks` groups the parts, deal by deal.
4. `assemble` sorts a block into `piles`, puts those in `order`, and has `deck` check the cards.
"""

from collections.abc import Iterator
from typing import IO, Any

from pyramid_env.game.reader.assemble import assemble
from pyramid_env.game.reader.blocks import blocks_of
from pyramid_env.game.reader.documents import parts_in
from pyramid_env.game.reader.notices import Notices
from pyramid_env.game.reader.reading import Reading
from pyramid_env.support.errors import InputError


def deals_in(text: IO[str], reading: Reading | None) -> Iterator[dict[str, Any]]:
    """Yields the fields of each `Deal`."""
    reading = reading or Reading()
    notices, deal = Notices(reading.notify), None
    try:
        for block, defaults in blocks_of(parts_in(text), notices, interactive=not text.seekable()):
            yield (deal := assemble(block, defaults, reading, notices))
    finally:
        if deal and notices.ignored:
            reading.notify(f"this text is ignored: {'; '.join(notices.ignored.values())}")
    if not deal:
        first = "".join(f": {line} is not understood" for line in list(notices.ignored.values())[:1])
        raise InputError(f"no deal found{first}. A deal is 52 cards, such as 'Qs 10h 3c ...'")
