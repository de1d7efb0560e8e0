"""Sixty-four floats as one value inside a kernel, which the compiler keeps in vector registers.

A plain loop over 64 numbers spends more time on its own set-up and overlap checks than on the arithmetic.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

from gadcore.compiled import inlined

intrinsic: Any = extending.intrinsic  # its own annotations count the typing context as an argument

LANES = 64
AHEAD = 6  # targets between a prefetch and its use
LINE = 16  # floats in a cache line
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _Lanes(types.Type):
    pass


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, array: Any, index: Any) -> Any:
    kind, index_kinds = signature.args[:2]
    places = cgutils.unpack_tuple(builder, index)
    places = [context.cast(builder, place, own, types.intp) for place, own in zip(places, index_kinds, strict=True)]
    first = cgutils.get_item_pointer(context, builder, kind, context.make_array(kind)(context, builder, array), places)
    return builder.bitcast(first, _VECTOR.as_pointer())


def _is_float_rows(array: Any) -> bool:
    return array.dtype == types.float32 and array.layout == "C"


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The values from `array[index]` on, along the last axis. Nothing checks that there are as many."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, *values), align=4, typ=_VECTOR)

    return (_LANES(array, index), emit) if _is_float_rows(array) else None


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, *values[:2]), align=4)

    return (types.none(array, index, _LANES), emit) if _is_float_rows(array) else None


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to fetch `array[index]` from memory. On a large graph, waiting for scattered rows is most of the time."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address, whole = (
            builder.bitcast(_address(context, builder, signature, *values), cgutils.voidptr_t),
            ir.IntType(32),
        )
        kind = ir.FunctionType(ir.VoidType(), [address.type, whole, whole, whole])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, whole(0), whole(3), whole(1)])  # to read, kept in all caches, as data

    return types.none(array, index), emit


@inlined
def prefetch_neighbours(indptr: np.ndarray, indices: np.ndarray, nodes: np.ndarray, place: int, ahead: int) -> None:
    if place + 2 * ahead < len(nodes):
        prefetch(indptr, (nodes[place + 2 * ahead],))
        prefetch(indices, (indptr[nodes[place + ahead]],))


@intrinsic
def fill(_: Any, value: Any) -> Any:
    """A number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        one = builder.insert_element(_VECTOR(None), values[0], ir.IntType(32)(0))
        return builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), LANES)(None))

    return _LANES(types.float32), emit


@intrinsic
def if_positive(_: Any, value: Any, then: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", values[0], _VECTOR(None)), *values[1:])

    return _LANES(_LANES, _LANES, _LANES), emit


def _define(instruction: str, *operators: Callable[..., Any]) -> None:
    @intrinsic
    def apply(_: Any, first: Any, second: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return getattr(builder, instruction)(*values, flags=["contract"])

        return _LANES(_LANES, _LANES), emit

    for symbol in operators:

        @overload(symbol)
        def _(first: Any, second: Any) -> Any:
            def both(first: Any, second: Any) -> Any:
                return apply(first, second)

            return both if first == second == _LANES else None


_define("fadd", operator.add, operator.iadd)
_define("fmul", operator.mul)
