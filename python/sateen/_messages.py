"""The wording of errors that the compiled module raises."""

import reprlib

from sateen._native import Array


def _described(given: object) -> str:
    if isinstance(given, Array):
        return f"an array of {given.dtype}"
    if isinstance(given, list | tuple) and any(hasattr(each, "__dlpack__") for each in given):
        return f"[{', '.join(map(_described, given[:4]))}]"
    if hasattr(given, "__dlpack__"):
        return f"a {type(given).__module__}.{type(given).__name__}"
    return f"the {type(given).__name__} {reprlib.repr(given)}"


def wrong_arguments(function: str, *given: object) -> str:
    shown = ", ".join(_described(each) for each in given if each is not None)
    return (
        f"{function} cannot take {shown or None}. "
        "Shapes and axes are integers, and other data must be put on a device with sateen.array.asarray"
    )
