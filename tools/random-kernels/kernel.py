"""A whole random kernel and its launch, as a function of a seed."""

import math
from dataclasses import replace
from random import Random

from expressions import Expressions
from scope import FULL_MASK, TYPES, Array, Convergence, Level, Scope, Variable
from statements import FEATURES, Statements, Traits
from tree import Node, indented, statement, text

LIKELIHOODS = dict(zip(FEATURES, (0.6, 0.5, 0.35, 0.3, 0.2, 0.2, 0.05), strict=True))
BLOCKS = (
    *((x, 1, 1) for x in (1, 7, 16, 32, 32, 33, 48, 64, 64, 96, 100, 128, 256)),
    *((16, 16, 1), (16, 3, 1), (32, 3, 1), (8, 8, 1), (5, 7, 1), (48, 2, 1), (1, 40, 1)),
    *((4, 4, 4), (3, 5, 3), (16, 2, 2), (32, 2, 2), (32, 32, 1)),
)
GRIDS = ((1, 1, 1), (2, 1, 1), (3, 1, 1), (1, 3, 1), (1, 1, 2))
ONE_DIMENSION = "const int tid = threadIdx.x, n = blockDim.x;"
THREE_DIMENSIONS = """\
const int tid = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
const int n = blockDim.x * blockDim.y * blockDim.z;"""
GRID_INDICES = """\
const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
const int gid = block * n + tid, total = gridDim.x * gridDim.y * gridDim.z * n;"""


def choose_arrays(random: Random, threads: int) -> dict[Array, str]:
    """Arrays that a block's threads share, with their declarations."""
    fixed = random.choice(TYPES)
    choices = {
        Array("tile", fixed): f"__shared__ {fixed} tile[{2 * threads}];",
        Array("sized", "u32"): "DYNAMIC_SHARED(sized);",
        Array("region", "i32"): "i32 *region = regions + block * 2 * n;",
    }
    return dict(random.sample(list(choices.items()), random.randint(1, 2)))


def choose_variables(random: Random) -> list[Variable]:
    return [
        Variable("same", random.choice(("u32", "i32", "u64", "f32")), Level.BLOCK),
        Variable("warpwide", "u32", Level.WARP),
        *(Variable(name, random.choice(TYPES), Level.THREAD) for name in "abc"),
    ]


def generate(seed: int, without: frozenset[str]) -> Node:
    random = Random(seed)
    features = frozenset(name for name in FEATURES if random.random() < LIKELIHOODS[name]) - without
    block, grid = random.choice(BLOCKS), random.choice(GRIDS)
    threads = math.prod(block)
    arrays = choose_arrays(random, threads) if "barriers" in features else {}
    variables = choose_variables(random)

    scope = Scope(Convergence(Level.BLOCK, FULL_MASK))
    start = [ONE_DIMENSION if block[0] == threads else THREE_DIMENSIONS, GRID_INDICES]
    start += ["u32 hash = gid, mine[6] = {1, 2, 3};", *arrays.values()]
    pack_length = random.randint(2, 4)
    start += [
        f"using Record = Pack<{random.choice(('u8', 'i16', 'u32'))}, {pack_length}>;",
        "Record record = {{5, 7}}, *records = (Record *)(out + 4 * total);",
    ]
    if "warps" in features:
        start.append(f"__shared__ u32 lanes[{threads}];")
    start += [f"for (int i = tid; i < 2 * n; i += n) {it.name}[i] = in[i];" for it in arrays]
    start += ["__syncthreads();"] * bool(arrays)
    definitions = [
        text(f"{it.type} {it.name} = @;\n", Expressions(random, scope, it.level).value(it.type, 1))
        for it in variables
    ]

    results = [it.name for it in variables] + ["mine[tid % 6]", "record.parts[tid % 2]"]
    ending = Node([statement(f"hash = mix(hash, {name});") for name in results])
    ending.parts.append("out[gid] = hash;\n")
    traits = Traits(features, threads % 32 == 0 and "returns" not in features, pack_length, ending)
    scope = replace(scope, arrays=tuple(arrays), variables=tuple(variables))
    body = Statements(random, traits, random.randint(4, 24)).body(scope)
    reads = (
        statement(f"hash = mix(hash, mix({it.name}[tid], {it.name}[tid + n]));") for it in arrays
    )

    head = f"__global__ void kernel{seed}(PARAMETERS) {{\n" + "\n".join(start) + "\n"
    shared_bytes = 8 * threads if any(it.name == "sized" for it in arrays) else 0
    launch = f"}}\nLAUNCH({seed}, dim3{grid}, dim3{block}, {shared_bytes});\n"
    return Node([head, *definitions, body, *reads, ending, launch])


def source_of(kernels: list[Node]) -> str:
    return '#include "harness.h"\n' + "".join("\n" + indented(str(kernel)) for kernel in kernels)
