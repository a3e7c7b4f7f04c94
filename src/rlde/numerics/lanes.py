"""`Lanes`: eight doubles that a kernel treats as one number.

Loops over ten or thirty coordinates are too short for LLVM to vectorise. With this type a formula
written for one point handles eight, and LLVM maps it to whatever SIMD the machine has. Arithmetic
mixes freely with scalars; a comparison gives a mask for `where`.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_constant
from numba.core.typeconv import Conversion
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    register_model,
    type_callable,
    typeof_impl,
)

from rlde.numerics.arrays import WIDTH

Lanes: TypeAlias = Any
Tile: TypeAlias = Any  # an array of Lanes: one for each coordinate of eight points

_DOUBLES, _LONGS, _BITS = (ir.VectorType(t, WIDTH) for t in (ir.DoubleType(), ir.IntType(64), ir.IntType(1)))


class _LanesType(types.Type):
    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Float | types.Integer) else None


class _MaskType(types.Type):
    pass


lanes, _mask = _LanesType("Lanes"), _MaskType("Mask")
tile = types.Array(lanes, 1, "C")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _DOUBLES))
register_model(_MaskType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _BITS))


def _constant(kind: ir.VectorType, value: float) -> ir.Constant:
    return ir.Constant(kind, [value] * WIDTH)


class _Zero:
    pass


ZERO: Lanes = _Zero()  # where sums start
typeof_impl.register(_Zero)(lambda *_: lanes)
lower_constant(_LanesType)(lambda *_: _constant(_DOUBLES, 0.0))


@lower_cast(types.Number, _LanesType)
def _broadcast(context: Any, builder: Any, source: Any, _: Any, value: Any) -> Any:
    value = context.cast(builder, value, source, types.float64)
    first = builder.insert_element(ir.Constant(_DOUBLES, ir.Undefined), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, _constant(ir.VectorType(cgutils.int32_t, WIDTH), 0))


def _operator(names: str, result: Any, operand: Any, emit: Callable[..., Any]) -> None:
    """Give lanes or masks the binary operators of these `names`."""

    def typer(left: Any, right: Any) -> Any:
        return result(operand, operand) if operand in (left, right) else None

    for name in names.split():
        type_callable(getattr(operator, name))(lambda context: typer)
        lower_builtin(getattr(operator, name), operand, operand)(lambda _, b, __, values: emit(b, *values))


_FUSE = ("contract",)  # a·b + c may become one instruction; nothing is reordered
_operator("add iadd", lanes, lanes, lambda b, x, y: b.fadd(x, y, flags=_FUSE))
_operator("sub isub", lanes, lanes, lambda b, x, y: b.fsub(x, y, flags=_FUSE))
_operator("mul imul", lanes, lanes, lambda b, x, y: b.fmul(x, y, flags=_FUSE))
_operator("truediv", lanes, lanes, lambda b, x, y: b.fdiv(x, y))
_operator("lt", _mask, lanes, lambda b, x, y: b.fcmp_ordered("<", x, y))
_operator("gt", _mask, lanes, lambda b, x, y: b.fcmp_ordered(">", x, y))
_operator("eq", _mask, lanes, lambda b, x, y: b.fcmp_ordered("==", x, y))
_operator("and_", _mask, _mask, lambda b, x, y: b.and_(x, y))
_operator("or_", _mask, _mask, lambda b, x, y: b.or_(x, y))


def _function(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn `emit(builder, *values)`, which writes LLVM instructions, into a function for kernels."""

    def define(emit: Callable[..., Any]) -> Any:
        def name(*values: Any) -> None:
            raise TypeError(f"{emit.__name__} works only inside a kernel")

        @type_callable(name)
        def _(context: Any) -> Any:
            return lambda a=None, b=None, c=None, d=None: signature

        lower_builtin(name, *signature.args)(lambda _, builder, __, values: emit(builder, *values))
        return name

    return define


def _llvm(builder: Any, name: str, *values: Any) -> Any:
    kind = ir.FunctionType(values[0].type, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), values)


@_function(lanes(lanes))
def fabs(builder: Any, x: Any) -> Any:
    return _llvm(builder, f"fabs.v{WIDTH}f64", x)


@_function(lanes(lanes))
def sqrt(builder: Any, x: Any) -> Any:
    return _llvm(builder, f"sqrt.v{WIDTH}f64", x)


@_function(lanes(lanes))
def floor(builder: Any, x: Any) -> Any:
    return _llvm(builder, f"floor.v{WIDTH}f64", x)


@_function(lanes(lanes))
def rint(builder: Any, x: Any) -> Any:
    return _llvm(builder, f"rint.v{WIDTH}f64", x)


@_function(lanes(lanes, lanes))
def copysign(builder: Any, x: Any, sign: Any) -> Any:
    return _llvm(builder, f"copysign.v{WIDTH}f64", x, sign)


@_function(lanes(_mask, lanes, lanes))
def where(builder: Any, mask: Any, x: Any, y: Any) -> Any:
    return builder.select(mask, x, y)


@_function(types.int64(_mask))
def count(builder: Any, mask: Any) -> Any:
    bits = builder.zext(builder.bitcast(mask, ir.IntType(WIDTH)), ir.IntType(64))
    return _llvm(builder, "ctpop.i64", bits)


@_function(lanes())
def iota(builder: Any) -> Any:
    """0, 1, …, 7."""
    return ir.Constant(_DOUBLES, [float(lane) for lane in range(WIDTH)])


@_function(types.float64(lanes, types.int64))
def lane(builder: Any, x: Any, index: Any) -> Any:
    return builder.extract_element(x, index)


@_function(lanes(lanes))
def two_to(builder: Any, k: Any) -> Any:
    """2^k for whole k in [−1022, 1023]; 0 for −1023 and infinity for 1024."""
    biased = builder.bitcast(builder.fadd(k, _constant(_DOUBLES, 2.0**52 + 1023)), _LONGS)
    return builder.bitcast(builder.shl(biased, _constant(_LONGS, 52)), _DOUBLES)


@_function(lanes(lanes))
def exponent(builder: Any, x: Any) -> Any:
    """⌊log₂ x⌋ for positive normal x; −1023 for 0."""
    biased = builder.lshr(builder.bitcast(x, _LONGS), _constant(_LONGS, 52))
    shifted = builder.or_(biased, builder.bitcast(_constant(_DOUBLES, 2.0**52), _LONGS))
    return builder.fsub(builder.bitcast(shifted, _DOUBLES), _constant(_DOUBLES, 2.0**52 + 1023))


def words(bits: int) -> Any:
    """A function that cuts a tuple of 64-bit integers into eight signed integers of `bits` bits, as lanes."""
    size = WIDTH * bits // 64

    @_function(lanes(types.UniTuple(types.uint64, size)))
    def cut(builder: Any, integers: Any) -> Any:
        packed = ir.Constant(ir.VectorType(ir.IntType(64), size), ir.Undefined)
        for k, integer in enumerate(cgutils.unpack_tuple(builder, integers)):
            packed = builder.insert_element(packed, integer, cgutils.int32_t(k))
        return builder.sitofp(builder.bitcast(packed, ir.VectorType(ir.IntType(bits), WIDTH)), _DOUBLES)

    return cut


def _element(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [offset])


@intrinsic
def load(typing_context: Any, array: Any, offset: Any) -> Any:
    """Eight numbers of a contiguous array, from a flat offset on."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first = _element(context, builder, array, *values)
        return builder.load(builder.bitcast(first, _DOUBLES.as_pointer()), align=8)

    return lanes(array, types.int64), emit


@intrinsic
def store(typing_context: Any, array: Any, offset: Any, x: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first = _element(context, builder, array, *values[:2])
        builder.store(values[2], builder.bitcast(first, _DOUBLES.as_pointer()), align=8)

    return types.none(array, types.int64, lanes), emit


@intrinsic
def gather(typing_context: Any, array: Any, offset: Any, stride: Any, size: Any) -> Any:
    """Up to eight numbers that lie `stride` apart. If `size` is less, the last one fills the other lanes."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first, step = _element(context, builder, array, *values[:2]), values[2]
        last, result = builder.sub(values[3], step.type(1)), ir.Constant(_DOUBLES, ir.Undefined)
        for k in map(step.type, range(WIDTH)):
            row = builder.select(builder.icmp_signed("<", k, last), k, last)
            result = builder.insert_element(result, builder.load(builder.gep(first, [builder.mul(row, step)])), k)
        return result

    return lanes(array, types.int64, types.int64, types.int64), emit
