"""`for i in range(a, b, c)` as the loop that C has.

Numba works out the count with two 64-bit divisions, counts it down beside `i`, and lets `i` wrap round. Then no
compiler can tell that `i` stays positive, and each `array[i]` keeps its test for an index from the end.
"""

from typing import Any

from llvmlite import ir
from numba.cuda import cgutils, types
from numba.cuda.core.imputils import RefType, iternext_impl
from numba.cuda.cpython import rangeobj

_COUNT, _GOES_ON = 0, 1


def _cell(builder: ir.IRBuilder, iterator: Any, which: int) -> ir.Value:
    return builder.gep(iterator.count, [ir.IntType(32)(which)])


def _before(builder: ir.IRBuilder, first: ir.Value, second: ir.Value, step: ir.Value) -> ir.Value:
    rises = builder.icmp_signed(">", step, step.type(0))
    before = builder.select(rises, builder.icmp_signed("<", first, second), builder.icmp_signed(">", first, second))
    return builder.zext(before, step.type)


def _replace(state_type: Any, iterator_type: Any, their_start: Any) -> None:
    @rangeobj.lower("getiter", state_type)  # type: ignore[untyped-decorator]
    def start(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> ir.Value:
        iterator = context.make_helper(builder, iterator_type, their_start(context, builder, signature, arguments))
        # Comprehensions read the count. Elsewhere it is dead code.
        count = builder.load(iterator.count)
        iterator.count = builder.bitcast(
            cgutils.alloca_once(builder, ir.ArrayType(count.type, 2)), count.type.as_pointer()
        )
        builder.store(count, _cell(builder, iterator, _COUNT))
        goes_on = _before(builder, builder.load(iterator.iter), iterator.stop, iterator.step)
        builder.store(goes_on, _cell(builder, iterator, _GOES_ON))
        return iterator._getvalue()

    @rangeobj.lower("iternext", iterator_type)  # type: ignore[untyped-decorator]
    @iternext_impl(RefType.BORROWED)  # type: ignore[untyped-decorator]
    def advance(context: Any, builder: ir.IRBuilder, _signature: Any, arguments: Any, result: Any) -> None:
        iterator = context.make_helper(builder, iterator_type, arguments[0])
        value, stop, step = builder.load(iterator.iter), iterator.stop, iterator.step
        zero, flag = step.type(0), _cell(builder, iterator, _GOES_ON)
        is_valid = builder.icmp_signed("!=", builder.load(flag), zero)
        result.set_valid(is_valid)
        result.yield_(value)
        builder.store(builder.add(value, step, flags=["nsw"]), iterator.iter)
        # The value after the last may lie past the largest integer, so the bound takes the step instead.
        subtract = builder.module.declare_intrinsic(
            "llvm.ssub.sat", [step.type], ir.FunctionType(step.type, [step.type] * 2)
        )
        goes_on = _before(builder, value, builder.call(subtract, [stop, step]), step)
        builder.store(builder.select(is_valid, goes_on, zero), flag)
        count = _cell(builder, iterator, _COUNT)
        builder.store(builder.sub(builder.load(count), builder.zext(is_valid, step.type)), count)


def replace_ranges() -> None:
    """Of two lowerings for the same types, Numba takes the later."""
    for integer in (types.int32, types.int64):
        state_type, iterator_type = rangeobj.range_impl_map[integer]
        (their_start,) = (
            lowering for lowering, *key in rangeobj.registry.functions if key == ["getiter", (state_type,)]
        )
        _replace(state_type, iterator_type, their_start)
