"""Branches, loops, jumps and calls.

Each construct picks how uniform its conditions are, and tells the code inside. A barrier is generated only where the
whole block arrives, and a warp operation only where a variable holds the lanes that do. A jump may leave a construct
only on a condition as uniform as that construct claims to be.
"""

import itertools
from dataclasses import replace

from fuzz.expressions import BLOCK, THREAD, WARP, Expressions
from fuzz.statements import Statements
from fuzz.tree import Block, Code, Function

MAX_DEPTH = 4
MAX_REPEATS = 40

# Each with the most rounds that it makes. #i is the counter, and $0 the body.
LOOPS = [
    ("for (#i = 0; #i < #n; ++#i) $0", 4),
    ("for (#i = 0; #i < #n; ++#i) $0", 4),
    ("for (#i = 0; #i < 3; ++#i) $0", 3),
    ("for (#i = #n; #i > 0; --#i) $0", 4),
    ("for (#i = 1u << #n; #i != 0; #i >>= 1) $0", 5),
    ("for (#i = 0; #i < 4 && @B; ++#i) $0", 4),
    ("#i = 0;\ndo $0 while (++#i < 4 && @B);", 4),
    ("for (#i = p.near_wrap; #i != p.near_wrap + #n * 64; #i += 64) $0", 4),
]
# The counter is the thread's alone, so it can index an array of its own.
SWEEPS = [
    "for (#i = gid; #i < total * 3 + p.small; #i += total) { #v += in[#i]; out->swept[#i] += @U; $0 }",
    "for (#i = tid; #i < threads * 2 + 5; #i += threads) { #v ^= in[block * 64 + #i]; $0 }",
    "#i = 0;\nfor (const u32 *at = in + @A, *end = at + #n * 32; at != end; at += 32, ++#i) { #v += *at; $0 }",
]


class ControlFlow:
    def __init__(self, random, statements):
        self.random = random
        self.expressions = Expressions(random)
        self.simple = Statements(random, self.expressions)
        self.budget = statements
        self.numbers = itertools.count()
        # Each kernel leans toward some kinds of statement, so that rare combinations come up.
        self.leanings = {}

    def block(self, place, most=3):
        parts = []
        for _ in range(self.random.randint(1, most)):
            parts.append(self.statement(place))
            if self.budget <= 0:
                break
        return Block(parts)

    def body(self, place):
        parts = []
        while self.budget > 0:
            parts.append(self.statement(place))
        return Block(parts)

    def statement(self, place):
        self.budget -= 1
        kinds = self.simple.choices(place)
        if place.may_return:
            kinds[self.early_return] = 0.8
        if place.jumps:
            kinds[self.jump] = 5
        if place.depth < MAX_DEPTH and self.budget > 0:
            kinds |= {self.branch: 6, self.switch: 1.2, self.skip: 1, self.call: 1, self.closure: 0.4}
            if place.mask:
                kinds[self.masked_branch] = 2
            if place.level == BLOCK and not place.frozen:
                kinds |= {self.frozen: 4, self.double_buffer: 0.6}
            if place.repeats * 4 <= MAX_REPEATS:
                kinds |= {self.loop: 6, self.sweep: 1, self.tangle: 0.6, self.recursion: 0.3}
                if place.mask:
                    kinds[self.masked_loop] = 1.2
                if place.level == BLOCK:
                    kinds[self.voting_loop] = 0.6
        for kind in kinds:
            kinds[kind] *= self.leanings.setdefault(kind.__name__, self.random.choice([0.1, 1, 1, 3]))
        return self.random.choices(list(kinds), list(kinds.values()))[0](place)

    def name(self, prefix):
        return f"{prefix}{next(self.numbers)}"

    def level(self):
        return self.random.choice([BLOCK, BLOCK, WARP, THREAD, THREAD, THREAD])

    def fill(self, text, place, level, *blocks, **fields):
        text = text.replace("#v", self.random.choice(["v0", "v1", "v2", "v3"]))
        return self.expressions.fill(text, place, level, depth=1, parts=blocks, **fields)

    def early_return(self, place):
        condition = self.random.choice(["@B && @B && @B", "@U % 11 == 0", "gid + p.small >= total", "tid >= 40 && @B"])
        return self.fill(f"if ({condition}) {{ out->results[gid] = h + @U; return; }}", place, THREAD)

    def jump(self, place):
        allowed = [(text, level) for text, level in place.jumps if place.level <= level]
        if not allowed:
            return self.simple.assignment(place)
        text, level = self.random.choice(allowed)
        before = self.random.choice(["", "#v = @U; ", "#v = @K; "])
        return self.fill(f"if (@B) {{ {before}{text}; }}", place, level)

    def branch(self, place):
        level = self.level()
        sides = [self.block(place.inside(level)) for _ in range(self.random.randint(1, 2))]
        return self.fill("if (@B) $0" + " else $1" * (len(sides) - 1), place, level, *sides, unwraps=True)

    def masked_branch(self, place):
        mask = self.name("m")
        sides = [self.block(place.inside(THREAD, mask=lanes)) for lanes in (mask, f"({place.mask} & ~{mask})")]
        text = f"{mask} = __ballot_sync({place.mask}, @B);\nif (has({mask}, lane)) $0 else $1"
        return self.fill(text, place, THREAD, *sides)

    def switch(self, place):
        level = self.level()
        inner = place.inside(level)
        inner = replace(inner, jumps=(*(jump for jump in place.jumps if jump[0] != "break"), ("break", inner.level)))
        if inner.level == THREAD:
            inner = replace(inner, mask=None)
        labels = [f"case {value}" for value in self.random.sample(range(6), self.random.randint(2, 4))]
        if self.random.random() < 0.6:
            labels[self.random.randrange(len(labels))] = "default"
        cases = [f"{label}: ${i}{self.random.choice([' break;', ' break;', ''])}" for i, label in enumerate(labels)]
        blocks = [self.block(inner, 2) for _ in labels]
        return self.fill("\n".join(["switch (@U % 6) {", *cases, "}"]), place, level, *blocks)

    @staticmethod
    def region(place, level, *jumps, **changes):
        """A place that the jumps leave. Threads that take them separately make its mask unknown."""
        level = max(level, place.level)
        kept = [jump for jump in place.jumps if jump[0] not in jumps]
        return place.inside(level, jumps=(*kept, *((jump, level) for jump in jumps)), **changes)

    def loop_body(self, place, level, counter, rounds):
        counters = (*place.counters, (counter, max(level, place.level)))
        body = self.block(
            self.region(place, level, "break", "continue", counters=counters, repeats=place.repeats * rounds)
        )
        self.expressions.old_counters.append(counter)
        return body

    def counted(self, text, counter):
        """The count may change as the loop runs, except where the loop must meet it exactly."""
        count = "(p.small % 5)" if "!= p.near_wrap" in text else self.random.choice(["(@U % 5)", "(@U & 3)"])
        pragma = "#pragma unroll 1\n" if text.startswith("for") and self.random.random() < 0.5 else ""
        return pragma + text.replace("#i", counter).replace("#n", count)

    def loop(self, place):
        level, counter = self.level(), self.name("i")
        text, rounds = self.random.choice(LOOPS)
        body = self.loop_body(place, level, counter, rounds)
        # A loop that threads leave at different times may still have a uniform count.
        count_level = self.random.choice([BLOCK, level, level])
        return self.fill(self.counted(text, counter), place, count_level, body, unwraps=True)

    def sweep(self, place):
        counter = self.name("i")
        body = self.loop_body(place, THREAD, counter, 4)
        return self.fill(self.counted(self.random.choice(SWEEPS), counter), place, THREAD, body)

    def masked_loop(self, place):
        counter, mask = self.name("i"), self.name("m")
        counters = (*place.counters, (counter, THREAD))
        body = self.block(place.inside(THREAD, mask=mask, jumps=(), counters=counters, repeats=place.repeats * 4))
        self.expressions.old_counters.append(counter)
        text = (
            f"for ({counter} = 0, {mask} = {place.mask};; ++{counter}) {{\n"
            f"{mask} = __ballot_sync({mask}, {counter} < @U % 5);\nif (!has({mask}, lane)) break;\n$0 }}"
        )
        return self.fill(text, place, THREAD, body)

    def voting_loop(self, place):
        counter = self.name("i")
        body = self.loop_body(place, BLOCK, counter, 4)
        text = f"for ({counter} = 0; __syncthreads_or({counter} < @U % 5); ++{counter}) $0"
        return self.fill(text, place, THREAD, body)

    def skip(self, place):
        label = self.name("skip")
        return Code(f"$0\n{label}:;", [self.block(self.region(place, self.level(), f"goto {label}"), 4)])

    def tangle(self, place):
        """A loop with two ways in."""
        level, counter, top, middle = self.level(), self.name("i"), self.name("top"), self.name("middle")
        halves = [self.block(self.region(place, level, repeats=place.repeats * 3), 2) for _ in range(2)]
        self.expressions.old_counters.append(counter)
        text = f"{counter} = 0;\nif (@B) goto {middle};\n{top}: $0\n{middle}: $1\nif (++{counter} < @U % 4) goto {top};"
        return self.fill(text, place, level, *halves)

    def frozen(self, place):
        inner = place.inside(frozen=True, jumps=())
        body = self.block(inner, 4)
        body.parts.append(self.expressions.fill(f"h = mix(h, {self.expressions.others_slot()});", inner))
        return self.fill("tile[tid] += @U;\n__syncthreads();\n$0\n__syncthreads();", place, THREAD, body)

    def double_buffer(self, place):
        text = (
            "for (u32 k = 0, n = @K % 5; k < n; ++k) { pair[k & 1][tid] = v0 + @U; __syncthreads();\n"
            "  v0 += pair[k & 1][(tid + @K) % threads]; }\n__syncthreads();"
        )
        return self.fill(text, place, THREAD)

    def closure(self, place):
        inner = self.region(replace(place, jumps=()), self.level(), "return", may_return=False)
        return Code("[&] $0();", [self.block(inner, 4)])

    def function_place(self, place, level, **changes):
        """A function has variables of its own, which start from its arguments."""
        outside = replace(place, jumps=(), counters=())
        return self.region(outside, level, "return h", may_return=False, **changes)

    def call(self, place):
        attribute = self.random.choice(["__noinline__", "__noinline__", "inline"])
        function = Function(self.name("function"), attribute, self.block(self.function_place(place, self.level()), 4))
        text = f"#v += {function.name}(in, out, p, @K, @U, 0);"
        return self.fill(text, place, THREAD, function=function)

    def recursion(self, place):
        name = self.name("function")
        inner = self.function_place(place, THREAD, may_wait=False, repeats=place.repeats * 4)
        before, after = self.block(inner, 2), self.block(inner, 2)
        again = self.fill(f"if (depth > 0) #v += {name}(in, out, p, u0, @U, depth - 1);", inner, THREAD)
        function = Function(name, self.random.choice(["__noinline__", ""]), Block([before, again, after]))
        return self.fill(f"#v += {name}(in, out, p, @K, @U, @U & 3);", place, THREAD, function=function)
