"""A matrix product for compiled code, near the processor's peak on small matrices.

BLAS picks its order of summation by shape, threads and library, so a move could depend on any of them. Here every sum
runs in one fixed order. LLVM turns the vectors into whatever the processor has.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from pyramid_env.jit import inner

# A tile's twelve vectors of sums, three of weights and one input just fill the sixteen registers of AVX2.
TILE_ROWS, _VECTORS, _LANES = 4, 3, 8
PANEL = _VECTORS * _LANES


def padded(size: int) -> int:
    return -(-size // PANEL) * PANEL


def panels(matrix: np.ndarray) -> np.ndarray:
    """[..., inputs, outputs] as float32[..., panels, inputs, PANEL], with zeros for the outputs that fill the last."""
    wide = np.zeros((*matrix.shape[:-1], padded(matrix.shape[-1])), np.float32)
    wide[..., : matrix.shape[-1]] = matrix
    return np.ascontiguousarray(wide.reshape(*wide.shape[:-1], -1, PANEL).swapaxes(-2, -3))


@intrinsic
def _add_tile(_context: Any, out: Any, rows: Any, panel: Any, row: Any, column: Any) -> Any:
    """out[row : row + TILE_ROWS, column : column + PANEL] += rows[row : row + TILE_ROWS, : len(panel)] @ panel"""
    if any(array.dtype != types.float32 or array.layout != "C" or array.ndim != 2 for array in (out, rows, panel)):
        return None

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kinds, (top, left) = signature.args, arguments[3:]
        sums, inputs, weights = (context.make_array(kinds[n])(context, builder, arguments[n]) for n in range(3))
        vector, zero = ir.VectorType(ir.FloatType(), _LANES), top.type(0)
        fused = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector] * 3), "llvm.fmuladd.v8f32"
        )

        def address(array: Any, down: Any, across: Any) -> Any:
            start = builder.mul(down, builder.extract_value(array.shape, 1))
            return builder.gep(array.data, [builder.add(start, across)])

        def vectors(array: Any, down: Any, across: Any) -> list[Any]:
            starts = (builder.add(across, top.type(_LANES * n)) for n in range(_VECTORS))
            return [builder.bitcast(address(array, down, start), vector.as_pointer()) for start in starts]

        lines = [builder.add(top, top.type(n)) for n in range(TILE_ROWS)]
        homes = [vectors(sums, line, left) for line in lines]
        totals = [[cgutils.alloca_once_value(builder, builder.load(at, align=4)) for at in home] for home in homes]
        with cgutils.for_range(builder, builder.extract_value(weights.shape, 0)) as loop:
            factors = [builder.load(at, align=4) for at in vectors(weights, loop.index, zero)]
            for line, own in zip(lines, totals, strict=True):
                first = builder.insert_element(vector(None), builder.load(address(inputs, line, loop.index)), zero)
                spread = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), _LANES)(None))
                for factor, total in zip(factors, own, strict=True):
                    builder.store(builder.call(fused, [spread, factor, builder.load(total)]), total)
        for home, own in zip(homes, totals, strict=True):
            for at, total in zip(home, own, strict=True):
                builder.store(builder.load(total), at, align=4)

    return types.void(out, rows, panel, types.int64, types.int64), emit


@inner
def add_product(out: np.ndarray, rows: np.ndarray, matrix: np.ndarray) -> None:
    """out += rows @ matrix, for a matrix in `panels`. The number of rows must be a multiple of TILE_ROWS."""
    for panel in range(len(matrix)):
        for row in range(0, len(out), TILE_ROWS):
            _add_tile(out, rows, matrix[panel], row, PANEL * panel)  # type: ignore[call-arg]
