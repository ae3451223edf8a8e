"""A whole kernel from a seed, and a program from kernels."""

import math
import random
import re
from dataclasses import dataclass

from fuzz.control_flow import ControlFlow
from fuzz.expressions import Place
from fuzz.tree import Block, Code, walk

MAX_THREADS = 4096
BLOCKS = [(32, 1, 1), (64, 1, 1), (96, 1, 1), (128, 1, 1), (256, 1, 1), (16, 16, 1), (8, 8, 1), (32, 4, 1), (8, 4, 2)]
BLOCKS += [(1, 1, 1), (7, 1, 1), (33, 1, 1), (100, 1, 1), (1, 70, 1), (48, 3, 1), (4, 4, 4), (2, 2, 33), (1024, 1, 1)]
GRIDS = [(1, 1, 1), (2, 1, 1), (3, 1, 1), (5, 1, 1), (2, 2, 1), (1, 3, 1), (1, 2, 2), (2, 1, 3)]

# A function declares those that it uses. Each may use those before it. `first` is uniform and `second` is not.
CONSTANTS = {
    "threads": "blockDim.x * blockDim.y * blockDim.z",
    "tid": "threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)",
    "lane": "tid % 32",
    "block": "blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z)",
    "gid": "block * threads + tid",
    "total": "gridDim.x * gridDim.y * gridDim.z * threads",
    "pitch": "gridDim.x * gridDim.y * gridDim.z * blockDim.x",
    "column": "block * blockDim.x + threadIdx.x",
}
VARIABLES = {
    "u0": "u32 u0 = first;",
    "u1": "u32 u1 = p.random[1] + block;",
    "w0": "u32 w0 = tid / 32 + first;",
    "w1": "u32 w1 = 5;",
    "v0": "u32 v0 = second;",
    "v1": "u32 v1 = in[gid];",
    "v2": "u32 v2 = p.small;",
    "v3": "u32 v3 = 0;",
    "a0": "u32 a0 = gid;",
    "a1": "u32 a1 = threadIdx.x - 3;",
    "q0": "u64 q0 = u64(second) << 20;",
    "q1": "u64 q1 = gid + 0xfffffff0ull;",
    "f0": "float f0 = short(second) / 8;",
    "f1": "float f1 = 0.3f;",
    "d0": "double d0 = tid;",
    "b0": "bool b0 = second & 16;",
    "c0": "u8 c0 = tid + 240;",
    "s0": "short s0 = -2;",
    "local": "u32 local[8] = {second, 1, tid, first};",
    "record": "Record record{second, 2, {3, u8(tid)}, first};",
    "quad": "uint4 quad = make_uint4(second, tid, 1, first);",
}
HASHED_AS = {"b0": "u32(b0)", "c0": "u32(c0)", "s0": "u32(s0)", "local": "local[second & 7] + local[1] + local[3]"}
# Each with its declaration and its first values.
SHARED = {
    "tile": ("__shared__ u32 tile[#];", "tile[tid] = gid;"),
    "narrow": ("__shared__ u8 narrow[#];", "narrow[threads - 1 - tid] = tid;"),
    "dynamic": ("extern __shared__ u32 dynamic[];", "dynamic[tid * 2] = dynamic[tid * 2 + 1] = tid;"),
    "pair": ("__shared__ u32 pair[2][#];", "pair[0][tid] = pair[1][tid] = 1;"),
    "mail": ("__shared__ u32 mail[#];", ""),
    "counts": (
        "__shared__ u32 counts[8];",
        "for (u32 k = tid; k < 8; k += threads) counts[k] = 0;\n  __syncthreads();",
    ),
}


OWN_SHARED = ["tile[tid]", "dynamic[tid * 2 + 1]", "narrow[threads - 1 - tid]"]


def words_of(text):
    return set(re.findall(r"\w+", text))


def function_text(head, opening, body, closing):
    """Surrounds a body with the variables that it uses, and hashes them all into h at its end."""
    used = words_of(str(body))
    variables = [name for name in VARIABLES if name in used]
    lines = [*opening, "u32 h = 0;", *(VARIABLES[name] for name in variables)]
    lines += [f"u32 {name} = 0;" for name in sorted(used) if re.fullmatch(r"[im]\d+", name) and name != "i64"]
    lines += str(body).splitlines()
    lines += [f"h = mix(h, fold({HASHED_AS.get(name, name)}));" for name in variables] + closing
    for name, value in reversed(CONSTANTS.items()):
        if name in words_of("\n".join(lines)):
            lines.insert(0, f"const u32 {name} = {value};")
    return "\n".join([f"{head} {{", *(f"  {line}" for line in lines), "}"])


@dataclass
class Kernel:
    seed: int
    grid: tuple
    block: tuple
    body: Block

    def __str__(self):
        called = [node.function for node in walk(self.body) if isinstance(node, Code) and node.function]
        parameters = "const u32* in, Output* out, const Parameters& p, u32 first, u32 second, u32 depth"
        functions = [
            function_text(f"__device__ {f.attribute} u32 {f.name}({parameters})", [], f.body, ["return h;"])
            for f in reversed(called)
        ]
        used = words_of("".join([*functions, str(self.body)]))
        shared = [SHARED[name] for name in SHARED if name in used]
        opening = ["const u32 first = p.random[0], second = mix(gid, first) >> 7;"]
        opening += [start for _, start in shared if start]
        closing = [f"h = mix(h, {slot});" for slot in OWN_SHARED if slot.partition("[")[0] in used]
        closing += ["out->results[gid] = h;"]
        restrict = " __restrict__" * (self.seed % 2)
        head = f"__global__ void kernel(const u32*{restrict} in, Output*{restrict} out, Parameters p)"
        return "\n".join(
            [
                f"namespace seed_{self.seed} {{",
                *(declaration.replace("#", str(math.prod(self.block))) for declaration, _ in shared),
                *functions,
                function_text(head, opening, self.body, closing),
                "}",
            ]
        )


def generate(seed):
    chance = random.Random(seed)
    block = chance.choice(BLOCKS)
    if chance.random() < 0.25:
        block = (chance.randint(1, 20), chance.randint(1, 6), chance.randint(1, 3))
    grid = chance.choice([grid for grid in GRIDS if math.prod(grid) * math.prod(block) <= MAX_THREADS])
    return Kernel(seed, grid, block, ControlFlow(chance, chance.randint(6, 28)).body(Place()))


def program(kernels):
    cases = [f"    {{{k.seed}, seed_{k.seed}::kernel, dim3{k.grid}, dim3{k.block}}}," for k in kernels]
    main = ["int main(int argc, char** argv) {", "  return run_cases({", *cases, "  }, argc, argv);", "}"]
    return "\n\n".join(['#include "support.h"', *map(str, kernels), "\n".join(main)]) + "\n"
