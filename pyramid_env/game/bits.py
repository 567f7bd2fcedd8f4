"""Sets of small numbers as the bits of an int64, for compiled code."""

from typing import Any

from numba import types
from numba.extending import intrinsic

from pyramid_env.jit import inner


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
