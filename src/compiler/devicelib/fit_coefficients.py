"""Prints coefficients.h, the device library's polynomials. Needs mpmath; the build does not run it.

Each fit is weighted least squares on Chebyshev nodes, which is close to minimax. Coefficients are rounded one at a
time from the lowest, and those above are fitted again to absorb the rounding.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import mpmath as mp  # type: ignore[import-untyped, import-not-found, unused-ignore]

Real = Any
Function = Callable[[Real], Real]
PRECISION = {"float": 24, "double": 53}
mp.mp.prec = 400


@dataclass(frozen=True)
class Fit:
    """P such that `base(x) + factor(x) * P(argument(x))` is `target(x)` from `low` to `high`, in relative error."""

    name: str
    formula: str
    terms: dict[str, int]
    low: Real
    high: Real
    target: Function
    base: Function = lambda _: 0
    factor: Function = lambda _: 1
    argument: Function = lambda x: x
    scale: Function | None = None  # What an error is relative to, if not the target.


def solve(fit: Fit, count: int, precision: int) -> tuple[list[Real], Real]:
    """Returns the coefficients, lowest first, and the largest error in units of 2^-precision."""
    nodes = 6 * count
    rows, wanted = [], []
    for i in range(nodes):
        x = (fit.low + fit.high + (fit.high - fit.low) * mp.cospi(mp.mpf(2 * i + 1) / (2 * nodes))) / 2
        value = fit.target(x)
        scale = fit.scale(x) if fit.scale else value
        weight, argument = fit.factor(x) / scale, fit.argument(x)
        rows.append([weight * argument**k for k in range(count)])
        wanted.append((value - fit.base(x)) / scale)
    columns = list(zip(*rows, strict=True))
    gram = mp.matrix([[mp.fdot(a, b) for b in columns] for a in columns])
    coefficients = []
    for k in range(count):
        exact = mp.lu_solve(gram[k:, k:], [mp.fdot(column, wanted) for column in columns[k:]])[0]
        coefficients.append(mp.fadd(exact, 0, prec=precision))
        wanted = [rest - coefficients[k] * entry for rest, entry in zip(wanted, columns[k], strict=True)]
    return coefficients, max(map(abs, wanted)) * 2**precision


def erfcx(x: Real) -> Real:
    return mp.erfc(x) * mp.exp(x * x)


def log2_erfc(x: Real) -> Real:
    return mp.log(mp.erfc(x), 2)


def inverse_erf_of_w(w: Real) -> Real:
    """erfinv(x), where w = -log(1 - x^2)."""
    log_rest = -w - mp.log(1 + mp.sqrt(-mp.expm1(-w)))
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) - log_rest, mp.sqrt(w))


def erfinv_tail(t: Real) -> Real:
    return inverse_erf_of_w(t**-4) * t * t


def square(x: Real) -> Real:
    return x * x


def both(float_terms: int, double_terms: int) -> dict[str, int]:
    return {"float": float_terms, "double": double_terms}


def fits() -> list[Fit]:
    half_log2, root2, only_float = mp.ln2 * 0.501, mp.sqrt(2), "float"
    s_limit = (root2 - 1) / (root2 + 1) * 1.001
    pi_float = mp.fadd(mp.pi, 0, prec=24)
    # fmt: off
    return [
        Fit("kExp", "e^x = 1 + x + x^2 P(x)", both(5, 10), -half_log2, half_log2, mp.exp, lambda x: 1 + x, square),
        Fit("kExp2", "2^x = 1 + x P(x)", both(6, 11), -0.5, 0.5, lambda x: 2**x, lambda _: 1, lambda x: x),
        Fit("kRoughExp2", "2^x = 1 + x P(x)", {only_float: 5}, -0.5, 0.5, lambda x: 2**x, lambda _: 1, lambda x: x),
        Fit("kLog", "log(1 + x) = x + x^2 P(x)", {only_float: 9}, root2 / 2 - 1, root2 - 1, mp.log1p,
            lambda x: x, square),
        Fit("kAtanh", "2 atanh(x) = 2x + x^3 P(x^2)", both(3, 7), 0, s_limit, lambda x: 2 * mp.atanh(x),
            lambda x: 2 * x, lambda x: x**3, square),
        Fit("kAtanhTail", "2 atanh(x) = 2x + 2x^3 / 3 + x^5 P(x^2)", both(3, 7), 0, s_limit,
            lambda x: 2 * mp.atanh(x), lambda x: 2 * x + 2 * x**3 / 3, lambda x: x**5, square),
        Fit("kSin", "sin(x) = x + x^3 P(x^2)", both(3, 6), 0, 0.795, mp.sin, lambda x: x, lambda x: x**3, square),
        Fit("kCos", "cos(x) = 1 + x^2 P(x^2)", both(4, 7), 0, 0.795, mp.cos, lambda _: 1, square, square),
        Fit("kSinPi", "sin(pi x) = float(pi) x + x P(x^2)", both(4, 7), 0, 0.25, mp.sinpi, lambda x: pi_float * x,
            lambda x: x, square),
        Fit("kCosPi", "cos(pi x) = 1 + x^2 P(x^2)", both(4, 7), 0, 0.25, mp.cospi, lambda _: 1, square, square),
        Fit("kTanh", "tanh(x) = x + x^3 P(x^2)", {only_float: 5}, 0, 0.625, mp.tanh, lambda x: x, lambda x: x**3,
            square),
        Fit("kAtan", "atan(x) = x + x^3 P(x^2)", both(8, 20), 0, 1, mp.atan, lambda x: x, lambda x: x**3, square),
        Fit("kAsin", "asin(x) = x + x^3 P(x^2)", both(6, 14), 0, 0.5625, mp.asin, lambda x: x, lambda x: x**3, square),
        Fit("kErfSmall", "erf(x) = x + x P(x^2)", both(6, 12), 0, 0.9375, mp.erf, lambda x: x, lambda x: x, square),
        Fit("kErfLarge", "erfc(x) = 2^(x P(x))", {only_float: 6}, 0.9375, 4, log2_erfc, factor=lambda x: x,
            scale=lambda x: min(mp.erf(x) / mp.erfc(x), 2**20) / mp.ln2),
        Fit("kErfLarge", "erfc(x) = 2^(x P(x))", {"double": 18}, 0.9375, 6, log2_erfc, factor=lambda x: x,
            scale=lambda x: min(mp.erf(x) / mp.erfc(x), 2**48) / mp.ln2),
        Fit("kErfcx", "(x + 1/2) erfcx(x) = 1/2 + (q + 1) P(q), where q = (x - 3) / (x + 3)", both(11, 25), -1, 1,
            lambda q: (3 * (1 + q) / (1 - q) + 0.5) * erfcx(3 * (1 + q) / (1 - q)), lambda _: 0.5, lambda q: q + 1),
        Fit("kErfinv", "erfinv(x) = x + x P(w), where w = -log(1 - x^2) is below 5", {only_float: 10}, 0, 5,
            lambda w: inverse_erf_of_w(w) / mp.sqrt(-mp.expm1(-w)), lambda _: 1),
        Fit("kErfinvCentred", "erfinv(x) = x + x P(w - 2)", {"double": 22}, 0, 5,
            lambda w: inverse_erf_of_w(w) / mp.sqrt(-mp.expm1(-w)), lambda _: 1, argument=lambda w: w - 2),
        Fit("kErfinvTail", "erfinv(x) = sqrt(w) (1 + P(w^(-1/4) - 17/32)), for w from 5 to 40", {"double": 27},
            mp.mpf(40) ** -0.25, mp.mpf(5) ** -0.25, erfinv_tail, lambda _: 1, argument=lambda t: t - 0.53125),
        Fit("kErfinvFarTail", "erfinv(x) = sqrt(w) (1 + P(w^(-1/4) - 5/16)), for w from 40", {"double": 17},
            mp.mpf(750) ** -0.25, mp.mpf(40) ** -0.25, erfinv_tail, lambda _: 1, argument=lambda t: t - 0.3125),
    ]
    # fmt: on


def literal(value: Real, type_name: str) -> str:
    mantissa, exponent = float(value).hex().split("p")
    return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}{'f' if type_name == 'float' else ''}"


def split(value: Real, parts: int, precision: int, rounding: str) -> list[Real]:
    """Numbers whose sum is the value."""
    result: list[Real] = []
    for _ in range(parts):
        result.append(mp.fadd(value - sum(result), 0, prec=precision, rounding=rounding))
    return result


def main() -> None:
    sums = {
        "kLn2": (mp.ln2, 2, "n"),
        "kLn10": (mp.ln10, 2, "n"),
        "kLog2E": (1 / mp.ln2, 2, "n"),
        "kLog10E": (1 / mp.ln10, 2, "n"),
        "kLog2Ten": (mp.ln10 / mp.ln2, 2, "n"),
        "kLog10Two": (mp.ln2 / mp.ln10, 2, "n"),
        "kTwoThirds": (mp.mpf(2) / 3, 2, "n"),
        "kTwoOverPi": (2 / mp.pi, 2, "n"),
        "kEuler": (mp.euler, 2, "n"),
        "kHalfPi": (mp.pi / 2, 3, "d"),  # With every part positive, a reduction keeps the sign of zero.
    }
    print("// Written by fit_coefficients.py. A polynomial starts at its lowest power; a constant is a sum of parts.")
    print("#pragma once\n\nnamespace sateen::devicelib {\n\ntemplate <class T>\nstruct Coefficients;")
    for type_name, precision in PRECISION.items():
        print(f"\ntemplate <>\nstruct Coefficients<{type_name}> {{")
        rows = [(name, "", split(value, parts, precision, mode)) for name, (value, parts, mode) in sums.items()]
        for fit in fits():
            if type_name in fit.terms:
                coefficients, error = solve(fit, fit.terms[type_name], precision)
                print(type_name, fit.name, mp.nstr(error, 3), file=sys.stderr)
                rows.append((fit.name, f"  /// {fit.formula}\n", coefficients))
        for name, comment, values in rows:
            body = ", ".join(literal(value, type_name) for value in values)
            print(f"{comment}  static constexpr {type_name} {name}[] = {{{body}}};")
        print("};")
    print("\n}  // namespace sateen::devicelib")


if __name__ == "__main__":
    main()
