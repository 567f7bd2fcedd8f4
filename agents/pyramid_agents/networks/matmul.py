"""A matrix product for compiled code, near the processor's peak on small matrices.

BLAS picks its order of summation by shape, threads and library, so a move could depend on any of them. Here every sum
runs in one fixed order, however the result is cut into tiles.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from pyramid_env.support.jit import kernel

# For each width of a tile, its heights. The largest is used first, and its sums just fit in the vector registers.
# Widths are powers of two: LLVM keeps any other in memory, which is seven times slower.
_AVX512_TILES = {64: (6, 4, 3, 2, 1), 32: (8, 4, 1), 16: (8, 4, 1), 8: (8, 4, 1), 1: (8, 1)}
_OTHER_TILES = {16: (6, 4, 2, 1), 8: (8, 4, 1), 1: (8, 1)}


class Linear(NamedTuple):
    weights: np.ndarray  # float32[inputs, outputs]
    bias: np.ndarray


@kernel
def aligned(shape: tuple[int, ...]) -> np.ndarray:
    """An empty float32 array that starts on a cache line, so that no vector has to be read from two."""
    size = np.array(shape).prod()
    room = np.empty(size + 16, np.float32)
    start = -np.int64(room.ctypes.data) % 64 // 4
    return room[start : start + size].reshape(shape)


@kernel
def linear(rows: np.ndarray, layer: Linear) -> np.ndarray:
    out = np.empty((len(rows), len(layer.bias)), np.float32)
    for row in range(len(rows)):
        for unit in range(len(layer.bias)):
            out[row, unit] = layer.bias[unit]
    matmul(out, rows, layer.weights, True)
    return out


@kernel
def matmul(out: np.ndarray, left: np.ndarray, right: np.ndarray, add: bool) -> None:
    """`out = left @ right`, or with `add`, `out += left @ right`. All are float32, and only `left` may be a `.T`."""
    _matmul(out, left, right, add)  # type: ignore[call-arg]


@intrinsic
def _matmul(_typing_context: Any, out: Any, left: Any, right: Any, add: Any) -> Any:
    is_matrix = all(array.dtype == types.float32 and array.ndim == 2 for array in (out, left, right))
    if not (is_matrix and out.layout == right.layout == "C" and left.layout in "CF"):
        return None
    return types.void(out, left, right, types.boolean), _emit_product


def _emit_product(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    """Cover the result with tiles: as many of the largest as fit, then of the next size."""
    *matrices, add = arguments
    out, left, right = (_Matrix(context, builder, *each) for each in zip(signature.args[:3], matrices, strict=True))
    features = context.codegen().magic_tuple()[2]
    columns_done = zero = context.get_constant(types.intp, 0)

    def whole_tiles(start: Any, total: Any, size: int) -> tuple[Any, Any]:
        """A loop over the tiles of this size that fit from `start` on, and where they end."""
        end = builder.sub(total, builder.urem(builder.sub(total, start), zero.type(size)))
        return cgutils.for_range_slice(builder, start, end, zero.type(size)), end

    for width, heights in (_AVX512_TILES if "+avx512f" in features else _OTHER_TILES).items():
        across, columns_done = whole_tiles(columns_done, out.columns, width)
        with across as (column, _):
            rows_done = zero
            for height in heights:
                down, rows_done = whole_tiles(rows_done, out.rows, height)
                with down as (top, _):
                    rows = [builder.add(top, zero.type(offset)) for offset in range(height)]
                    _emit_tile(builder, out, left, right, add, rows, column, ir.VectorType(ir.FloatType(), width))


class _Matrix:
    """An array as the generated code sees it."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any) -> None:
        self._context, self._builder, self._kind = context, builder, kind
        self._array = context.make_array(kind)(context, builder, value)
        self.rows, self.columns = cgutils.unpack_tuple(builder, self._array.shape)

    def pointer(self, row: Any, column: Any, to: Any) -> Any:
        item = cgutils.get_item_pointer(self._context, self._builder, self._kind, self._array, [row, column])
        return self._builder.bitcast(item, to.as_pointer())


def _emit_tile(
    builder: Any, out: _Matrix, left: _Matrix, right: _Matrix, add: Any, rows: list[Any], column: Any, vector: Any
) -> None:
    """One `vector` of sums for each of `rows`. LLVM splits it into the registers that the processor has."""
    name = f"llvm.fmuladd.v{vector.count}f32"
    multiply_add = cgutils.get_or_insert_function(builder.module, ir.FunctionType(vector, [vector] * 3), name)
    first_lane = ir.VectorType(ir.IntType(32), vector.count)(None)
    targets = [out.pointer(row, column, vector) for row in rows]
    starts = [builder.select(add, builder.load(target, align=4), vector(None)) for target in targets]
    sums = [cgutils.alloca_once_value(builder, start) for start in starts]
    with cgutils.for_range(builder, left.columns) as loop:
        factors = builder.load(right.pointer(loop.index, column, vector), align=4)
        for row, total in zip(rows, sums, strict=True):
            scalar = builder.load(left.pointer(row, loop.index, vector.element))
            in_first_lane = builder.insert_element(vector(None), scalar, ir.IntType(32)(0))
            in_all_lanes = builder.shuffle_vector(in_first_lane, in_first_lane, first_lane)
            builder.store(builder.call(multiply_add, [in_all_lanes, factors, builder.load(total)]), total)
    for target, total in zip(targets, sums, strict=True):
        builder.store(builder.load(total), target, align=4)
