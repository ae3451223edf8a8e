"""`//` and `%` of integers without branches, which would hide from the vectorizer that `a[i // n, i % n]` is a row."""

from typing import Any

from llvmlite import ir
from numba.cuda import cgutils, types


def divide(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any, message: str) -> tuple[ir.Value, ...]:
    """Gives pointers to the quotient and the remainder. As in Numba, both are 0 where the machine's division fails."""
    kind = signature.return_type.dtype if isinstance(signature.return_type, types.UniTuple) else signature.return_type
    a, b = (context.cast(builder, value, given, kind) for value, given in zip(arguments, signature.args, strict=True))
    zero, one = a.type(0), a.type(1)
    fails = builder.icmp_signed("==", b, zero)
    if context.error_model.raise_on_fp_zero_division:
        with cgutils.if_unlikely(builder, fails):
            context.error_model.fp_zero_division(builder, (message,))
    if kind.signed:
        is_lowest = builder.icmp_signed("==", a, a.type(kind.minval))
        fails = builder.or_(fails, builder.and_(is_lowest, builder.icmp_signed("==", b, a.type(-1))))
    b = builder.select(fails, one, b)
    if kind.signed:
        quotient, rest = builder.sdiv(a, b), builder.srem(a, b)
        towards_b = builder.select(builder.icmp_signed("<", b, zero), builder.neg(rest), rest)
        was_rounded_up = builder.icmp_signed("<", towards_b, zero)
        quotient = builder.sub(quotient, builder.zext(was_rounded_up, a.type))
        rest = builder.add(rest, builder.select(was_rounded_up, b, zero))
    else:
        quotient, rest = builder.udiv(a, b), builder.urem(a, b)
    return tuple(cgutils.alloca_once_value(builder, value) for value in (builder.select(fails, zero, quotient), rest))
