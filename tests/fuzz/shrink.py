"""Makes a failing kernel small."""

import re

from fuzz.tree import Block, Code, walk

SIMPLEST = {"u32": "1u", "u64": "1ull", "float": "1.0f", "double": "1.0", "bool": "true", "index": "0"}


def simpler_statements(statement):
    """Lists of statements that may take its place."""
    yield []
    if isinstance(statement, Code) and statement.unwraps:
        for part in statement.parts:
            if isinstance(part, Block) and not re.search(r"\b(break|continue)\b", str(part)):
                yield [part]


def simpler_expressions(expression):
    if isinstance(expression, Code) and expression.type and expression.parts:
        yield [Code(SIMPLEST[expression.type], type=expression.type)]
        yield from ([part] for part in expression.parts if part.type == expression.type)


def simplify_parts(node, simpler, still_fails):
    """Tries the parts from the last, since later code does not affect earlier code. Returns whether any changed."""
    changed = False
    for index in reversed(range(len(node.parts))):
        before = node.parts
        for replacement in simpler(before[index]):
            node.parts = before[:index] + replacement + before[index + 1 :]
            if still_fails():
                changed = True
                break
            node.parts = before
    return changed


def shrink(kernel, fails):
    """Changes the kernel in place, for as long as `fails(kernel)` holds."""
    for kind, simpler in ((Block, simpler_statements), (Code, simpler_expressions)):
        changed = True
        while changed:
            nodes = (node for node in walk(kernel.body) if isinstance(node, kind))
            changed = sum(simplify_parts(node, simpler, lambda: fails(kernel)) for node in nodes) > 0
    for dimension, smaller in (("grid", (1, 1, 1)), ("block", (64, 1, 1)), ("block", (32, 1, 1))):
        before = getattr(kernel, dimension)
        setattr(kernel, dimension, smaller)
        if not fails(kernel):
            setattr(kernel, dimension, before)
