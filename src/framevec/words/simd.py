"""Whole vectors as values in numba kernels: `store(t, i, load(t, i) + gain * load(t, j))`.

A loop over 100 floats is too short for a compiler to vectorise well. Here the width of a table is
part of its type, so a kernel is compiled once for each width, a row stays in SIMD registers, and
every operation on it is unrolled. LLVM maps the 16 lanes to whatever the processor has.

numba's cache notices edits to a kernel's own file only. After an edit here, delete `__pycache__`.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numba
import numba.extending
import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils, types
from numba.extending import models, overload, register_model

LANES = 16
_LINE = 4 * LANES  # The bytes of one group of lanes, which is also a cache line.
_GROUP = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)
# Not all of fast-math: a diverging run must still show as NaN.
_FLAGS = ("contract", "reassoc")

_OPTIONS: dict[str, Any] = {"fastmath": set(_FLAGS), "error_model": "numpy"}
_INLINED: Any = {"forceinline": True, "no_cpython_wrapper": True, **_OPTIONS}

intrinsic: Callable[[Any], Any] = numba.extending.intrinsic
kernel: Any = numba.njit(cache=True, nogil=True, **_OPTIONS)
step: Any = numba.njit(**_INLINED)
"""Marks a part of a kernel, which only a kernel may call."""


def padded(width: int) -> int:
    return -(-width // LANES) * LANES


def new_table(count: int, width: int) -> np.ndarray:
    """Rows of zeros for a kernel, each starting on a cache line. `floats` shows their content."""
    row_bytes = 4 * padded(width)
    memory = np.zeros(count * row_bytes + _LINE, np.uint8)
    start = -memory.ctypes.data % _LINE
    # Fixed-length strings are the one plain dtype whose size numba takes into the type.
    return memory[start : start + count * row_bytes].view(f"S{row_bytes}")


def random_table(count: int, width: int, spread: float, seed: int) -> np.ndarray:
    """Rows drawn evenly from within `spread` of zero. The padding is zero, and stays so."""
    table = new_table(count, width)
    values = floats(table)
    np.random.default_rng(seed).random(dtype=np.float32, out=values)
    values -= 0.5
    values *= 2 * spread
    values[:, width:] = 0
    return table


def floats(table: np.ndarray) -> np.ndarray:
    """A table as a matrix that shares its memory, padding included."""
    return table.view(np.float32).reshape(len(table), table.itemsize // 4)


class Row(types.Type):
    def __init__(self, groups: int) -> None:
        self.groups = groups
        super().__init__(f"Row{groups}")


@register_model(Row)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, row: Row) -> None:
        super().__init__(manager, row, ir.ArrayType(_GROUP, row.groups))


def _row_of(table: Any) -> Row:
    return Row(table.dtype.count // _LINE)


def _addresses(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """A pointer to each group of the row that the arguments (table, index, ...) name."""
    table = context.make_array(signature.args[0])(context, builder, arguments[0])
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    first = builder.bitcast(builder.gep(table.data, [index]), _GROUP.as_pointer())
    return [builder.gep(first, [_INT(n)]) for n in range(_row_of(signature.args[0]).groups)]


@intrinsic
def load(typing: Any, table: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        addresses = _addresses(context, builder, signature, arguments)
        return cgutils.pack_array(builder, [builder.load(at, align=4) for at in addresses])

    return _row_of(table)(table, index), build


@intrinsic
def store(typing: Any, table: Any, index: Any, row: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        for n, address in enumerate(_addresses(context, builder, signature, arguments)):
            builder.store(builder.extract_value(arguments[2], n), address, align=4)

    return types.void(table, index, _row_of(table)), build


@intrinsic
def prefetch(typing: Any, table: Any, index: Any) -> Any:
    """Start fetching a row that will soon be written."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        shape = ir.FunctionType(ir.VoidType(), [_GROUP.as_pointer(), _INT, _INT, _INT])
        hint = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        for_writing, into_all_caches, as_data = _INT(1), _INT(3), _INT(1)
        for address in _addresses(context, builder, signature, arguments):
            builder.call(hint, [address, for_writing, into_all_caches, as_data])

    return types.void(table, index), build


@intrinsic
def zeros(typing: Any, table: Any) -> Any:
    """A row of zeros as wide as those of a table."""
    row = _row_of(table)
    return row(table), lambda context, *_: context.get_value_type(row)(None)


@intrinsic
def dot(typing: Any, left: Any, right: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        products = _by_group(builder, "fmul", *arguments)
        lanes = reduce(lambda a, b: builder.fadd(a, b, flags=_FLAGS), products)
        shape = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _GROUP])
        name = f"llvm.vector.reduce.fadd.v{LANES}f32"
        add_lanes = cgutils.get_or_insert_function(builder.module, shape, name)
        return builder.call(add_lanes, [ir.FloatType()(-0.0), lanes], fastmath=_FLAGS)

    return types.float32(left, left), build


@intrinsic
def _filled(typing: Any, number: Any, like: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_GROUP(None), arguments[0], _INT(0))
        group = builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))
        return cgutils.pack_array(builder, [group] * like.groups)

    return like(types.float32, like), build


def _by_group(builder: Any, instruction: str, left: Any, right: Any) -> list[Any]:
    pairs = zip(*(cgutils.unpack_tuple(builder, row) for row in (left, right)), strict=True)
    return [getattr(builder, instruction)(a, b, flags=_FLAGS) for a, b in pairs]


def _define(instruction: str, *operators: Callable[[Any, Any], Any]) -> None:
    """Make operators work between two rows, and between a number and a row."""

    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return cgutils.pack_array(builder, _by_group(builder, instruction, *arguments))

        return left(left, left), build

    def choose(left, right):  # type: ignore[no-untyped-def]
        if not isinstance(right, Row):
            return None
        if isinstance(left, Row):
            return lambda left, right: apply(left, right)
        return lambda left, right: apply(_filled(left, right), right)

    for each in operators:
        overload(each, jit_options=_INLINED)(choose)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub)
_define("fmul", operator.mul)
