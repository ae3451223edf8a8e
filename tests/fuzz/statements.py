"""Statements that do not change the flow of control: assignments, stores, atomics and warp operations."""

from fuzz.expressions import BLOCK, THREAD, WARP

ASSIGNMENTS = [
    *["#v = @U;", "#v += @U;", "h = mix(h, @U);"] * 4,
    *["#v = @K;", "#v = @A;", "#v += @K;", "#v ^= in[@I];", "#v = in[@I];", "#v++;"],
    *["#a = @A;", "#a = @A + @K % 64;", "#a += threads;", "#a += p.small;", "#a -= 17;", "#a = @A + p.near_wrap;"],
    *["#a *= 2;", "#a = a0 + a1;", "q0 = @Q;", "q1 += @Q;", "f0 = tame(@F);", "f1 = tame(f1 + @F);", "d0 = tame(@D);"],
    *["b0 = @B;", "c0 += @U;", "s0 = short(@U);", "{ u32 t = v0; v0 = v1; v1 = v2; v2 = t; }"],
]
PRIVATE = [
    *["local[@U & 7] = @U;", "local[@K & 7] += @U;", "local[3] = @U;", "add_to(&local[@U & 7], @U);"],
    *["record.bytes[@U & 1] = @U;", "record.wide += @Q;", "record = stirred(record, @U);", "add_to(&#v, @U);"],
    *["record = as<Record>(in)[@I];", "quad = as<uint4>(in)[@I];", "quad = make_uint4(quad.y, @U, quad.w, @U);"],
    *["*(@B ? &v0 : &v1) += @U;", "memcpy(local + (@U & 3), in + @I, 12);", "memset(local, @U & 255, (@U & 7) * 4);"],
    *["reinterpret_cast<u8*>(local)[@U & 31] = @U;", "#v = (@B ? doubled : scrambled)(@U);"],
]
STORES = [
    *["#s = @U;", "#s += @U;"] * 5,
    *["out->quads[gid] = quad;", "out->records[gid] = record;", "out->triples[gid] = Triple{@U, v1, @U};"],
    *["*(@B ? &tile[tid] : @B ? &local[1] : &out->rows[gid]) += @U;", "add_to(&tile[tid], @U);"],
    *["#v = atomicAdd(&tile[tid], @U);", "#v = atomicExch(&out->rows[gid], @U);", "atomicAdd(&counts[@U & 3], @U);"],
    *["#v = atomicCAS(&out->columns[gid * 4], 0, @U);", "atomicMax(&counts[4 + (@U & 3)], @U);"],
    *["*(volatile u32*)&tile[tid] = @U;", "#v += *(volatile u32*)&out->rows[gid];"],
]
# Loops along a row, n long and at most 70, of elements of type #t. `row` is the thread's own, and has 88 words.
WALKS = [
    "u32 at = @I & 0x7fff; for (u32 k = 0; k < n; ++k) h = mix(h, fold(u64(as<#t>(in)[at + k])));",
    "for (int k = 0; k < int(n); ++k) row[k] = in[tid % 600 * p.small * 9 + k] + k;",
    "for (u32 k = 0; k < n; ++k) row[k] = mix(row[k], k);",
    "u32 to = #e, from = #e; for (u32 k = 0; k < n; ++k) row[k + to] = mix(row[k + from], k);",
    "u32 to = #e; for (u32 k = 0; k < n; ++k) row[k] = h + k, h = mix(h, row[k + to]);",
    "u32 to = #e; for (u32 k = 0; k < n; ++k) row[k + to] = k, row[k] = h;",
    "u32 from = @K % 88; for (u32 k = 0; k < n; ++k) row[k] = mix(row[from], k);",
    "for (u32 k = 0; k < n; ++k) { row[k] = h + k; if (k > 0 && in[k] & 1) h += row[n - k]; }",
    "for (u32 k = 0; k < n / 2; ++k) reinterpret_cast<#t*>(row)[k] += #t(in[gid + k]);",
    "u32 at = #e; row[at] = @U, row[at + 1] = @U, row[at + 2] += row[at + 3];",
    "Triple* own = reinterpret_cast<Triple*>(row); own->x = @U, own->y += 3; own[2] = *own;",
    "out->flipped[gid ^ (p.random[2] & 63)] += @U;",
]
# Each cell is changed by one operation, whose order does not matter.
ATOMICS = [
    *[
        "atomicAdd(&out->atomics[#c], @U);",
        "atomicSub(&out->atomics[#c], 1);",
        "atomicXor(&out->atomics[64 + #c], @U);",
    ],
    *["atomicMax(&out->atomics[128 + #c], @U);", "atomicMin((int*)&out->atomics[192 + #c], int(@U));"],
    *["atomicOr(&out->atomics[256 + #c], 1u << (@U & 31));", "atomicInc(&out->atomics[320 + #c], 10);"],
    *["atomicAdd(&out->wide_sums[#c], @Q);", "atomicAdd(&out->float_sums[#c], float(@U & 1));"],
    "atomicAdd(&out->atomics[384], mix(atomicAdd(&out->atomics[385], 3), 1));",
    "{ u32 *cell = &out->atomics[448 + (gid & 63)], x = @U, seen = 0, old;\n"
    "  do old = seen, seen = atomicCAS(cell, old, old + x); while (seen != old); }",
    "{ u32 m = __activemask(), leader = __ffs(m) - 1, first = 0;\n"
    "  if (lane == leader) first = atomicAdd(&out->atomics[386], __popc(m));\n"
    "  first = __shfl_sync(m, first, leader);\n"
    "  atomicAdd(&out->atomics[387], mix(first + __popc(m & ((1u << lane) - 1)), 1)); }",
]
LOCKS = [
    "if (gid % 5 == 0) { u32 k = @U & 3, x = @U;\n"
    "  while (atomicCAS(&out->locks[k], 0, 1) != 0) {}\n"
    "  __threadfence(); volatile u32* sum = &out->guarded[k]; *sum = *sum + x; __threadfence();\n"
    "  atomicExch(&out->locks[k], 0); }",
    "{ u32 x = @U; for (bool done = tid % 7 > 1; !done;) if (atomicExch(&out->locks[block & 3], 1) == 0) {\n"
    "  __threadfence(); volatile u32* sum = &out->guarded[block & 3]; *sum = *sum + x; __threadfence();\n"
    "  atomicExch(&out->locks[block & 3], 0); done = true; } }",
]
# #m is the mask. These give every lane the same result, which #r receives.
VOTES = [
    *["#r = __ballot_sync(#m, @B);", "#r += __any_sync(#m, @B) != 0;", "#r += __all_sync(#m, @B) != 0;"],
    *["#r = __reduce_add_sync(#m, @U);", "#r = __reduce_min_sync(#m, int(@U));", "#r = __reduce_max_sync(#m, @U);"],
    *["#r = __reduce_xor_sync(#m, @U);", "#r = __shfl_sync(#m, @U, __ffs(__ballot_sync(#m, 1)) - 1);"],
]
# `live` is the lanes that have not returned, #w a width, and #d a distance below 32.
EXCHANGES = [
    "u32 s = @U, x = __shfl_sync(#m, @U, s & 63, #w); if (has(live, (lane & ~(#w - 1)) | (s & (#w - 1)))) #v = x;",
    "u32 s = @K & 31, x = __shfl_sync(#m, @U, s); if (has(live, s)) #v = x;",
    "u32 d = #d, x = __shfl_up_sync(#m, @U, d, #w); if (lane % #w < d || has(live, lane - d)) #v += x;",
    "u32 d = #d, x = __shfl_down_sync(#m, @U, d, #w); if (lane % #w + d >= #w || has(live, lane + d)) #v += x;",
    "u32 d = #d, x = __shfl_xor_sync(#m, @U, d, #w); if (has(live, lane ^ d)) #v ^= x;",
    "u64 x = __shfl_xor_sync(#m, @Q, 1); if (has(live, lane ^ 1)) q0 = x;",
    "float x = __shfl_down_sync(#m, @F, 2); if (lane >= 30 || has(live, lane + 2)) f0 = tame(x);",
    "for (u32 d = 16; d; d /= 2) { u32 x = __shfl_xor_sync(#m, v0, d); v0 += has(live, lane ^ d) ? x : 0; }",
    "#v = __match_any_sync(#m, @U & 3);",
    "u32 peers = __match_any_sync(live, @U % 3); #v = __reduce_add_sync(peers, @U);",
    "u32 s = @U & 31; mail[tid] = @U; __syncwarp(#m); if (has(live, s)) #v = mail[tid - lane + s]; __syncwarp(#m);",
    # The two sides of a branch meet in one collective.
    "u32 x; if (@B) x = __shfl_xor_sync(#m, @U, 3); else { h++; x = __shfl_xor_sync(#m, @U, 3); }\n"
    "  if (has(live, lane ^ 3)) #v = x;",
]


class Statements:
    def __init__(self, random, expressions):
        self.random = random
        self.expressions = expressions
        self.cells = 0

    def choices(self, place):
        """The kinds of statement that are allowed at a place, with their weights."""
        kinds = {self.assignment: 10, self.private: 2.5, self.atomic: 1.5, self.block_cell: 0.5}
        if not place.frozen:
            kinds[self.store] = 5
        if place.level <= WARP:
            kinds[self.uniform_assignment] = 3
        if place.mask:
            kinds |= {self.vote: 2, self.exchange: 3}
        if place.level == BLOCK:
            kinds[self.barrier] = 2.5
        if place.repeats <= 4 and place.may_wait:
            kinds[self.lock] = 0.3
        if place.repeats <= 4:
            kinds[self.walk] = 1.5
        return kinds

    def one_of(self, templates, place, level=THREAD, result=None):
        choice = self.random.choice
        text = choice(templates)
        words = {
            "#r": result,
            "#v": choice(["v0", "v1", "v2", "v3"]),
            "#a": choice(["a0", "a1"]),
            "#s": self.expressions.own_slot(),
            "#c": choice(["0", "(@K & 63)", "(@U & 63)", "lane", "(tid & 3)"]),
            "#m": place.mask,
            "#w": choice(["32", "32", "16", "8", "2"]),
            "#t": choice(["u8", "u16", "u32", "u64"]),
            "#e": choice(["0", "1", "p.one", "(@K & 15)", "(@U & 3)"]),
            "#d": choice(["1", "4", "16", "(@K & 31)", "(@U & 31)"]),
        }
        for word, meaning in words.items():
            text = text.replace(word, str(meaning))
        return self.expressions.fill(text, place, level)

    def assignment(self, place):
        return self.one_of(ASSIGNMENTS, place)

    def private(self, place):
        return self.one_of(PRIVATE, place)

    def store(self, place):
        return self.one_of(STORES, place)

    def atomic(self, place):
        return self.one_of([text for text in ATOMICS if place.may_wait or "_sync" not in text], place)

    def walk(self, place):
        opening = "u32 n = @K % 71, *row = out->walked + gid * (88 + (p.small & 6));"
        return self.one_of([f"{{ {opening}\n  {text} }}" for text in WALKS], place)

    def lock(self, place):
        return self.one_of(LOCKS, place)

    def block_cell(self, place):
        """A store to a uniform address, by one thread or of one value."""
        self.cells += 1
        cell = f"out->cells[{self.cells} * 16 + block]"
        return self.one_of([f"if (tid == p.small % threads) {cell} += @U;", f"{cell} = p.random[3];"], place)

    def uniform_assignment(self, place):
        level = self.random.choice([place.level, WARP])
        name = self.random.choice(["u0", "u1"] if level == BLOCK else ["w0", "w1"])
        forms = ["#r = @U;", "#r += @U;", *(["#r = tile[@U % threads];"] * 2 if place.frozen else [])]
        return self.one_of(forms, place, level, name)

    def vote(self, place):
        return self.one_of(VOTES, place, result=self.random.choice(["#v", "w0"]) if place.level <= WARP else "#v")

    def exchange(self, place):
        return self.one_of([f"{{ u32 live = __ballot_sync(#m, 1);\n  {text} }}" for text in EXCHANGES], place)

    def barrier(self, place):
        forms = [
            "#r += __syncthreads_count(@B);",
            "#r += __syncthreads_or(@B) != 0;",
            "#r += __syncthreads_and(@B) != 0;",
        ]
        return self.one_of(forms + ["__syncthreads();"] * 4, place, result=self.random.choice(["u0", "u1", "#v"]))
