"""Generated code as a tree. Any statement can be removed, and any expression replaced, and the rest stays defined."""

from dataclasses import dataclass, field
from enum import IntEnum


class Level(IntEnum):
    """Which threads agree on a value, or on being at a place in the code."""

    BLOCK = 0
    WARP = 1
    THREAD = 2


@dataclass(eq=False)
class Code:
    """Text in which $0, $1, ... stand for the parts."""

    text: str
    parts: list = field(default_factory=list)
    type: str | None = None  # Of an expression.
    unwraps: bool = False  # One of its blocks may take its place.
    function: "Function | None" = None  # What it calls.

    def __str__(self):
        pieces = self.text.split("$")
        return pieces[0] + "".join(str(self.parts[int(piece[0])]) + piece[1:] for piece in pieces[1:])


@dataclass(eq=False)
class Block:
    parts: list

    def __str__(self):
        lines = "\n".join(map(str, self.parts)).splitlines()
        return "\n".join(["{", *(f"  {line}" for line in lines), "}"])


@dataclass(eq=False)
class Function:
    name: str
    attribute: str
    body: Block


def walk(node):
    """The node and all below it, the bodies of called functions included, parents first."""
    yield node
    for part in node.parts:
        yield from walk(part)
    if isinstance(node, Code) and node.function:
        yield from walk(node.function.body)
