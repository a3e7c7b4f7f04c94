"""Kernels' few dealings with Python. An exception raised there passes through them unchanged."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def reraise(typing_context: Any) -> Any:
    """Leave the kernel with the exception that Python has pending."""

    def emit(context: Any, builder: Any, *_: Any) -> Any:
        with builder.if_then(cgutils.true_bit):
            context.call_conv.return_exc(builder)

    return types.none(), emit


@intrinsic
def signal_raised(typing_context: Any) -> Any:
    """Run Python's signal handlers. True if one raised, as it does for Ctrl-C."""

    def emit(context: Any, builder: Any, *_: Any) -> Any:
        python, kind = context.get_python_api(builder), ir.FunctionType(cgutils.int32_t, [])
        lock = python.gil_ensure()
        status = builder.call(cgutils.get_or_insert_function(builder.module, kind, "PyErr_CheckSignals"), [])
        python.gil_release(lock)
        return cgutils.is_not_null(builder, status)

    return types.boolean(), emit


@intrinsic
def call_raised(typing_context: Any, identity: Any, arguments: Any) -> Any:
    """Call the Python function that has this `id` with a tuple of integers. True if it raised."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        integers = [python.long_from_ssize_t(value) for value in cgutils.unpack_tuple(builder, values[1])]
        result = python.call_function_objargs(builder.inttoptr(values[0], python.pyobj), integers)
        for reference in (*integers, result):
            python.decref(reference)  # which lets a null pointer be
        python.gil_release(lock)
        return cgutils.is_null(builder, result)

    return types.boolean(identity, arguments), emit
