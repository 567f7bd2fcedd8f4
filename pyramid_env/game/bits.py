"""Sets of small numbers as the bits of an int64, for compiled code."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from pyramid_env.support.jit import inner

# Bytes side by side are unsigned, since the compiler takes it that no signed number overflows.
_ONES, _TOPS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)
_GATHER = np.uint64(0x0002040810204081)  # a product with this has the top bit of every byte in its own top byte


def _instruction(emit: Any) -> Any:
    @intrinsic
    def operation(_context: Any, _bits: Any) -> Any:
        return types.int64(types.int64), lambda context, builder, _, args: emit(
            builder, args[0], context.get_constant(types.boolean, False)
        )

    return operation


count = _instruction(lambda builder, bits, _: builder.ctpop(bits))
lowest = _instruction(lambda builder, bits, zero_undefined: builder.cttz(bits, zero_undefined))  # 64 for no bits
_leading_zeros = _instruction(lambda builder, bits, zero_undefined: builder.ctlz(bits, zero_undefined))


@inner
def highest(bits: int) -> int:
    """The highest member, or -1 for no bits."""
    return 63 - _leading_zeros(bits)


@inner
def below(place: int) -> int:
    """The set of all numbers under `place`."""
    return (1 << place) - 1


def _load_eight(_context: Any, array: Any, _first: Any) -> Any:
    """`array[first : first + 8]` of an int8 array, as one number."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        address = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        return builder.load(builder.bitcast(address, context.get_value_type(types.int64).as_pointer()), align=1)

    return types.int64(array, types.int64), emit


eight_bytes: Any = intrinsic(_load_eight)


@inner
def bytes_from(packed: int, value: int) -> int:
    """Which of the eight bytes of `packed` are `value` or more, as a set. `value` is at most 128."""
    word = np.uint64(packed)
    tops = ((word & ~_TOPS) + np.uint64(128 - value) * _ONES | word) & _TOPS
    return int(np.int64(tops * _GATHER >> np.uint64(56)))


@inner
def bytes_equal(packed: int, value: int) -> int:
    """Which of the eight bytes of `packed` equal `value`, as a set. `value` is below 128."""
    return bytes_from(packed ^ value * int(np.int64(_ONES)), 1) ^ 255
