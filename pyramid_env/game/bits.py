"""Sets of small numbers as the bits of an int64, for compiled code."""

from typing import Any

import numpy as np
from numba import types
from numba.core.unsafe.bytes import grab_uint64_t
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.extending import intrinsic

from pyramid_env.support.jit import inner

# Bytes side by side are unsigned, since the compiler takes it that no signed number overflows.
_ONES, _TOPS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)
_GATHER = np.uint64(0x0002040810204081)  # a product with this has the top bit of every byte in its own top byte


@intrinsic
def _count(_context: Any, _bits: Any) -> Any:
    return types.int64(types.int64), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


count: Any = _count
lowest: Any = trailing_zeros  # the lowest member of an int64, or 64 for no bits
_leading_zeros: Any = leading_zeros
eight_bytes: Any = grab_uint64_t  # from an address, and a count of eights to skip


@inner
def highest(bits: int) -> int:
    """The highest member, or -1 for no bits."""
    return 63 - _leading_zeros(np.int64(bits))


@inner
def below(place: int) -> int:
    """The set of all numbers under `place`."""
    return (1 << place) - 1


@inner
def tops_from(packed: int, value: int) -> np.uint64:
    """The top bit of each of the eight bytes of `packed` that is `value` or more. `value` is at most 128."""
    word = np.uint64(packed)
    return ((word & ~_TOPS) + np.uint64(128 - value) * _ONES | word) & _TOPS


@inner
def bytes_equal(packed: int, value: int) -> int:
    """Which of the eight bytes of `packed` equal `value`, as a set. `value` is below 128."""
    return int(np.int64(tops_from(packed ^ value * int(np.int64(_ONES)), 1) * _GATHER >> np.uint64(56))) ^ 255
