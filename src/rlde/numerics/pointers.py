"""Functions and arrays by address, so that one compiled engine serves every objective."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from rlde.numerics.lanes import tile


def caller(signature: Any) -> Any:
    """`call(address, arguments)` for kernels: calls a function of `signature` with a tuple of arguments."""

    @intrinsic
    def call(typing_context: Any, address: Any, arguments: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
            result, *parameters = map(context.get_value_type, (signature.return_type, *signature.args))
            function = builder.inttoptr(values[0], ir.FunctionType(result, parameters).as_pointer())
            return builder.call(function, cgutils.unpack_tuple(builder, values[1]))

        return signature.return_type(types.intp, types.Tuple(signature.args)), emit

    return call


def _array(context: Any, builder: Any, kind: Any, data: Any, size: Any) -> Any:
    array, step = (
        context.make_array(kind)(context, builder),
        size.type(context.get_abi_sizeof(data.type.pointee)),
    )
    context.populate_array(array, data=data, shape=[size], strides=[step], itemsize=step, meminfo=None)
    return array._getvalue()


@intrinsic
def view(typing_context: Any, address: Any, size: Any, dtype: Any) -> Any:
    """The memory at an address, as an array. (`numba.carray` needs reference counting.)"""
    kind = types.Array(dtype.dtype, 1, "C")

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        data = builder.inttoptr(values[0], context.get_data_type(kind.dtype).as_pointer())
        return _array(context, builder, kind, data, values[1])

    return kind(types.intp, types.intp, dtype), emit


@intrinsic(prefer_literal=True)
def scratch_tile(typing_context: Any, size: Any) -> Any:
    """A constant number of lanes on the stack, so that threads can share a kernel."""

    def emit(context: Any, builder: Any, *_: Any) -> Any:
        with builder.goto_entry_block():
            data = builder.alloca(context.get_data_type(tile.dtype), size.literal_value)
        return _array(context, builder, tile, data, cgutils.intp_t(size.literal_value))

    return tile(size), emit
