"""Expressions. They have no side effect and no undefined or inexact result."""

from dataclasses import dataclass, replace

from fuzz.tree import Code, Level

BLOCK, WARP, THREAD = Level


@dataclass(frozen=True)
class Place:
    """What is known, and so what is allowed, at a place in a kernel."""

    level: Level = BLOCK
    mask: str | None = "0xffffffffu"  # The lanes that are here or have returned, where that is known.
    frozen: bool = False  # Between barriers in which threads read each other's memory, and none writes its own.
    jumps: tuple = ()  # Statements that leave, each with the level that its condition must keep.
    counters: tuple = ()  # Of the loops round it, each with its level.
    may_return: bool = True
    may_wait: bool = True  # Not in a recursion, which could then not be vectorized.
    repeats: int = 1
    depth: int = 0

    def inside(self, level=BLOCK, **changes):
        """A place nested in this one. Divergence loses the mask, unless a new one is given."""
        lost = {"mask": None} if level == THREAD else {}
        return replace(self, level=max(self.level, level), depth=self.depth + 1, **lost | changes)


# In templates U, Q, F and D stand for operands of these types, B for a condition and I for an index into the input.
TYPES = {"U": "u32", "Q": "u64", "F": "float", "D": "double", "B": "bool", "I": "index"}

LEAVES = {
    "u32": [
        ["u0", "u1", "u0", "u1", "p.random[0]", "p.random[1]", "p.small", "block", "blockIdx.x", "blockDim.x"],
        ["w0", "w1", "w0", "(tid / 32)", "(tid & ~31u)"],
        ["v0", "v1", "v2", "v3", "v0", "v1", "a0", "a1", "h", "tid", "gid", "lane", "threadIdx.x", "threadIdx.y"]
        + ["threadIdx.z", "u32(c0)", "u32(s0)"],
    ],
    "u64": [["u64(u0)", "0x100000001ull", "0xfffffffffffffff0ull"], ["u64(w0)"], ["q0", "q1", "q0", "u64(gid)"]],
    "float": [["0.75f", "(-3.1f)", "float(p.small)"], [], ["f0", "f1", "f0", "float(lane)"]],
    "double": [["0.1", "double(p.small)"], [], ["d0", "d0"]],
    "bool": [
        ["(block % 2 == 0)", "(p.small > 3)", "(p.one != 0)", "(u0 % 3 != 0)", "(u1 & 4)"],
        ["(tid < 32)", "(tid / 32 % 2 == 1)", "(w0 & 2)", "(tid >= 64)"],
        ["b0", "(tid == 0)", "(lane < 16)", "(lane == 31)", "(tid & 1)", "(gid + p.small < total)", "(v0 & 8)"]
        + ["(threadIdx.x < p.small)", "(threadIdx.y != 1)", "(tid < threads / 2)", "(v1 % 3 != 0)", "(tid < 1024)"],
    ],
}
CONSTANTS = [
    0,
    1,
    2,
    3,
    4,
    5,
    7,
    8,
    16,
    31,
    32,
    33,
    100,
    255,
    256,
    0xFFFF,
    0x7FFFFFF0,
    0x80000000,
    0xFFFFFFF0,
    2**32 - 1,
]

OPERATIONS = {
    "u32": [
        *["(@U + @U)", "(@U - @U)", "(@U * @U)", "(@U ^ @U)", "(@B ? @U : @U)"] * 3,
        *["(@U & @U)", "(@U | @U)", "(~@U)", "(0u - @U)", "(@U << (@U & 31))", "(@U >> (@U & 31))", "(@U << 3)"],
        *["(@U >> 5)", "u32(int(@U) >> (@U & 31))", "(@U / 7)", "(@U % 32)", "(@U % 10)", "u32(int(@U) / 4)"],
        *["(@U / (@U | 1))", "divide_if_possible(@U, @U & 3)", "signed_remainder_if_possible(@U, @U % 5 - 2)"],
        *["min(@U, @U)", "u32(max(int(@U), int(@U)))", "u32(u8(@U))", "u32(short(@U))", "u32((signed char)(@U))"],
        *["u32(__popc(@U))", "u32(__clz(@U))", "u32(__ffs(@U))", "__brev(@U)", "__umulhi(@U, @U)"],
        *["__byte_perm(@U, @U, @U & 0x7777)", "__funnelshift_l(@U, @U, @U)", "u32(bool(@B))"],
        *["fold(@Q)", "u32(@Q >> 32)", "fold(@F)", "u32(int(tame(@F)))", "fold(@D)"],
        *["in[@I]"] * 6,
        *["u32(as<u8>(in)[@I])", "u32(as<short>(in)[@I])", "as<uint4>(in)[@I].z", "fold(as<uint4>(in)[@I])"],
        *["fold(as<uint2>(in)[@I])", "fold(as<uchar4>(in)[@I])", "fold(as<Triple>(in)[@I])", "__ldg(&in[@I])"],
        *["u32(as<Record>(in)[@I].bytes[@U & 1])", "table[@U & 15]", "p.random[@U & 3]", "(@B ? in : table)[@U & 15]"],
    ],
    "u64": [
        *["(@Q + @Q)", "(@Q - @U)", "(@Q * @Q)", "(@Q ^ @Q)", "(@Q << (@U & 63))", "u64(i64(@Q) >> (@U & 63))"],
        *["u64(@U)", "u64(int(@U))", "(u64(@U) * @U)", "(@Q / (@Q | 1))", "(@Q % 1000003)", "__umul64hi(@Q, @Q)"],
        *["as<u64>(in)[@I]", "(@B ? @Q : @Q)", "u64(i64(tame(@D)))"],
    ],
    # A product is written so that it cannot be fused with a sum, which each compiler may do or not.
    "float": [
        *["(@F + @F)", "(@F - @F)", "__fmul_rn(@F, @F)", "fmaf(@F, @F, @F)", "(@F / (fabsf(@F) + 1.3f))", "(-@F)"],
        *["sqrtf(fabsf(@F))", "fminf(@F, @F)", "floorf(@F)", "rintf(@F)", "float(short(@U))", "tame(float(@U))"],
        *["float(@D)", "(@B ? @F : @F)"],
    ],
    "double": [
        *["(@D + @D)", "__dmul_rn(@D, @D)", "fma(@D, @D, @D)", "(@D / (fabs(@D) + 1.3))", "sqrt(fabs(@D))"],
        *["double(@F)", "double(int(@U) >> 18)", "trunc(@D)"],
    ],
    "bool": [
        *["(@U < @U)", "(int(@U) < int(@U))", "(@U % 3 == 0)", "(@U & 1)", "((@U & 3) != (@U & 3))"] * 2,
        *["(@B && @B)", "(@B || @B)", "(!@B)", "(bool(@B) != bool(@B))", "(@Q < @Q)", "(@F < @F)"],
    ],
}

# Indices that stay within kReach whatever the operands. @A is linear in the thread's position and below 30,000, @K is
# a uniform value, and the rest wrap round in 8, 16 or 32 bits in the middle of a warp.
INDICES = [
    *["@A", "(@A + (@K & 1023))", "(int(@A) - int(@K & 1023))"] * 2,
    *["(int(@K & 255) - int(@A))", "(size_t(@A) + p.small)", "(i64(@A) * 2 - 77)", "(30000 - @A)"],
    *["u8(@A + @K)", "(signed char)(@A + @K)", "short(@A + 32700 + p.small)", "u16(@A + p.near_wrap)", "u16(@K - @A)"],
    *["(u8(@A + @K) + i64(p.small))", "int(@A + p.near_wrap)", "(@A + p.near_wrap + p.past_wrap)"],
    *["(u64(@A + p.near_wrap) >> 17)", "(i64(int(@A + 0x7fffffe0u + p.small)) % 4099)"],
    *["((u64(@A + p.near_wrap) + p.past_wrap) % 60001)", "((@A + @K) & 63)", "((@A + @K) % 1000)"],
    *["(@A / 2)", "(@A / 32)", "(@A % 24)", "(@A ^ 1)", "(@A | 4)", "(@A & ~3u)", "min(@A, total - p.small % total)"],
    *["(@A ^ (@K & 63))", "(gid ^ (@K & 127))", "(@A / (p.small * 31) * 3 + @A % (p.small * 31))", "(@A >> 7)"],
    *["min(max(int(@A) - int(p.small), 0), int(total) - 9)", "((int(@A) - 40) % int(p.small * 50))"],
    *["(@A & ((32 << p.small) - 1 - (@K & 2)))", "(int(gid) - 3 < 0 ? total - 1 : gid - 3)", "max(200 - int(@A), -9)"],
    *["(gid == p.small * 9 ? 0 : gid + 1)", "(gid + p.near_wrap < 70 ? gid : gid + 5)", "(u64(gid) % (p.small * 60))"],
    *["max(int(@A) - 5, 0)", "(@B ? @A : @A)", "(@U & 0xffff)", "short(@U)", "(a0 & 0xffff)", "short(a1)"],
]
LINEAR = [
    *["gid", "tid", "threadIdx.x"] * 3,
    *["lane", "(gid * 2)", "(tid * 3 + 1)", "(gid << 2)", "(tid * p.small)", "(gid * p.one)", "(total - 1 - gid)"],
    *["(blockIdx.x * blockDim.x + threadIdx.x)", "(threadIdx.y * blockDim.x + threadIdx.x)", "threadIdx.y"],
    *["(threadIdx.y * (p.small + 9) + threadIdx.x)", "(threadIdx.x * 17 + threadIdx.y)", "(threadIdx.z * 64 + lane)"],
]
# Loads that only a guard keeps in range: the lanes that it switches off have wild addresses.
GUARDED = [
    "(a0 < 5000 ? in[a0] : 1u)",
    "(gid - p.small < 4096 ? in[gid - p.small] : 2u)",
    "(tid + p.near_wrap < 4096 ? in[tid + p.near_wrap] : 3u)",
    "(int(a1) >= -300 && int(a1) < 5000 ? in[int(a1)] : 4u)",
    "(lane >= 7 ? in[lane - 7] : 5u)",
]


class Expressions:
    def __init__(self, random):
        self.random = random
        self.old_counters = []  # Of loops that have ended. Threads left them at different counts.

    def fill(self, template, place, level=THREAD, depth=2, **fields):
        """Code in which each @ of the template is a random operand that is at least as uniform as `level`."""
        pieces = template.split("@")
        text, parts = pieces[0], list(fields.pop("parts", []))
        for piece in pieces[1:]:
            text += f"${len(parts)}{piece[1:]}"
            if piece[0] == "A":
                parts.append(self.linear(place, level))
            elif piece[0] == "K":
                parts.append(self.make("u32", place, BLOCK, 0))
            else:
                parts.append(self.make(TYPES[piece[0]], place, level, depth))
        return Code(text, parts, **fields)

    def make(self, kind, place, level=THREAD, depth=2):
        if level != BLOCK and self.random.random() < 0.15:
            level = self.random.choice([BLOCK, Level(level - 1)])
        if kind == "index":
            choices = INDICES if level == THREAD else ["(@K & 1023)", "short(@U)", "(int(p.small) - 9)"]
            return self.fill(self.random.choice(choices), place, level, max(depth - 1, 0), type=kind)
        if depth == 0 or self.random.random() < (0.5 if kind == "bool" else 0.3):
            return Code(self.leaf(kind, place, level), type=kind)
        if kind == "u32" and level == THREAD and self.random.random() < 0.2:
            return self.varying_load(place, depth - 1)
        return self.fill(self.random.choice(OPERATIONS[kind]), place, level, depth - 1, type=kind)

    def leaf(self, kind, place, level):
        counters = [name for name, own in place.counters if own <= level]
        counters += self.old_counters[-2:] if level == THREAD else []
        chance = self.random.random()
        if kind == "u32" and chance < 0.15:
            return f"{self.random.choice(CONSTANTS)}u"
        if kind == "u32" and chance < 0.4 and counters:
            return self.random.choice(counters)
        if kind == "bool" and chance < 0.25 and counters:
            return f"({self.random.choice(counters)} % 3 == {'lane % 3' if level == THREAD else 1})"
        return self.random.choice(LEAVES[kind][level] or LEAVES[kind][BLOCK])

    def linear(self, place, level):
        text = self.random.choice(LINEAR if level == THREAD else ["block"])
        counters = [name for name, own in place.counters if own <= level]
        if counters and self.random.random() < 0.5:
            text = f"({text} + ({self.random.choice(counters)} & 7) * {self.random.choice(['1', '32', 'threads'])})"
        return Code(text, type="u32")

    def varying_load(self, place, depth):
        choices = [self.random.choice(GUARDED), "local[@U & 7]", "local[@K & 7]", "fold(record)", "fold(quad)"]
        choices += [self.own_slot() for _ in range(3)]
        if place.frozen:
            choices += [self.others_slot() for _ in range(12)]
        return self.fill(f"u32({self.random.choice(choices)})", place, depth=depth, type="u32")

    def own_slot(self):
        """Memory that no other thread writes, nor reads unless the place is frozen."""
        slot = self.random.choice(["0", "1", "3", "(@K & 3)", "(@U & 3)"])
        return self.random.choice(
            [
                *[f"out->rows[{slot} * total + gid]", "tile[tid]"] * 3,
                f"out->columns[gid * 4 + {slot}]",
                f"out->reversed[{slot} * kMaxThreads + total - 1 - gid]",
                f"out->tiled[(({slot} * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * pitch + column]",
                f"out->bytes[int({slot} * total) + int(gid)]",
                f"out->halves[size_t({slot}) * total + gid]",
                f"out->wides[{slot} * total + gid]",
                "out->wrapped8[block * 1024 + (tid & ~255u) + u8(tid + p.random[2])]",
                "out->wrapped16[u16(gid + p.near_wrap)]",
                f"out->quads[gid].{self.random.choice('xyzw')}",
                f"out->records[gid].{self.random.choice(['word', 'half', 'bytes[1]', 'wide'])}",
                f"dynamic[tid * 2 + {slot} % 2]",
                "narrow[threads - 1 - tid]",
            ]
        )

    def others_slot(self):
        thread = self.random.choice(
            ["(@U % threads)", "(@K % threads)", "(threads - 1 - tid)", "((tid + @K) % threads)", "0"]
            + ["min(tid + 1, threads - 1)", "(tid & ~31u)", "(tid / 2)", "(tid >= 3 ? tid - 3 : tid)"]
        )
        return self.random.choice(
            [f"tile[{thread}]"] * 3
            + [f"dynamic[{thread} * 2]", f"narrow[{thread}]", f"out->rows[block * threads + {thread}]"]
            + ["counts[@U & 7]"]
        )
