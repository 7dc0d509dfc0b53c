"""Random kernels of the regular kind that the optimizer rewrites: guards, counted loops, affine
indices and shared tiles. Each thread writes only its own row or column of `out`."""

import itertools
from random import Random

from tree import Node, statement

BLOCKS = ((8, 4), (4, 4), (16, 2), (32, 1), (5, 3), (2, 8))
GRIDS = ((4, 4), (5, 4), (4, 5), (2, 7), (9, 1), (6, 3), (3, 3))
OUTPUT_WORDS = 12288
MAX_DEPTH = 2
START = """\
const int tx = threadIdx.x, ty = threadIdx.y, n = blockDim.x * blockDim.y;
const int x = blockIdx.x * blockDim.x + tx, y = blockIdx.y * blockDim.y + ty;
const int width = gridDim.x * blockDim.x, total = width * gridDim.y * blockDim.y;
const int tid = ty * blockDim.x + tx, gid = y * width + x;
u32 hash = 1;
f32 sum = 0;
"""
# Each reads `in` below 8000 for k below 100.
INDICES = (
    *("x * 40 + K", "y * 40 + K", "K * width / 4 + x", "K * count + y", "K", "x + K", "99 - K"),
    *("y * count + K", "gid + 3 * K", "x - 1U + u32(K) + 1", "in[K + y] % 999", "4 * gid + 1"),
    *("x / count * 99 + x % count + K", "(x + K) % count", "(x - 9) % (count - 12) + 99 + K"),
)
CONDITIONS = (
    *("x < count - 7", "y < 13", "x > 2 && y < count - 22", "x == 0 || y == 0", "tx < 3"),
    *(
        "blockIdx.x % 3 == 1",
        "count > 5",
        "hash & 4",
        "in[x] & 1",
        "in[tid] & 2",
        "in[y] > 1 << 30",
    ),
)
LOOPS = (
    "for (int K = 0; K < END; ++K)",
    "for (int K = 0; K < END; ++K)",
    "for (int K = END - 1; K >= 0; --K)",
    "for (int K = END - 1; K > 1; K -= 2)",
    "for (unsigned K = 1; K <= END - 1; K += count - 36)",
    "for (long K = tx % 3; K < END; K += 3)",
    "for (int K = x % 7; K < END; ++K)",
    "for (int K = 0; K < int(in[y] % END); ++K)",
)


class Regular:
    def __init__(self, random: Random, threads: int, total: int) -> None:
        self.random = random
        self.threads = threads
        self.length = min(OUTPUT_WORDS // total // 4 * 4, 48)
        self.own = random.choice((f"out[gid * {self.length} + (K)]", "out[(K) * total + gid]"))
        self.numbers = itertools.count()

    def value(self, counter: str) -> str:
        index = self.random.choice(INDICES).replace("K", counter)
        return self.random.choice((f"in[{index}]", f"in[{index}]", f"bytes[{index}]"))

    def update(self, counter: str, may_walk: bool) -> Node:
        first, second = self.value(counter), self.value(counter)
        choices = [
            f"hash = hash * 3 + {first} * {second};",
            f"sum = fmaf(reals[x * 40 + {counter}], reals[y + {counter} * 20], sum);",
            f"{self.own.replace('K', '0')} += {first};",
            f"{self.own.replace('K', f'{counter} * (count - 37)')} += {first};",
            f"atomicAdd(&totals->words[0][{first} % 4], u32({second}));",
        ]
        if may_walk:
            here, beside = (f"{counter} + {self.random.randrange(3)}" for _ in range(2))
            walk = f"{self.own.replace('K', here)} = {self.own.replace('K', beside)} * 5 + {first};"
            choices += [walk] * 4
        return statement(self.random.choice(choices))

    def loop(self, depth: int) -> Node:
        counter = f"k{next(self.numbers)}"
        may_walk = self.random.random() < 0.5
        ends = (f"(count - {39 - self.length})",) if may_walk else ("count", "(count + 43)", "64")
        head = self.random.choice(LOOPS).replace("END", self.random.choice(ends))
        body = [self.update(counter, may_walk) for _ in range(self.random.randint(1, 2))]
        if depth < MAX_DEPTH and self.random.random() < 0.15:
            body.append(self.branch(MAX_DEPTH))
        return statement(head.replace("K", counter) + " {\n@}", Node([*body]))

    def branch(self, depth: int) -> Node:
        arms = [self.alone(depth + 1) for _ in range(self.random.randint(1, 2))]
        shared = self.update("1", may_walk=False)
        template = f"if ({self.random.choice(CONDITIONS)}) " + " else ".join(["{\n@@}"] * len(arms))
        return statement(template, *(part for arm in arms for part in (shared, arm)))

    def alone(self, depth: int) -> Node:
        """A statement in which threads do not work together."""
        if depth > MAX_DEPTH or self.random.random() < 0.2:
            return self.update("2", may_walk=True)
        return self.loop(depth) if self.random.random() < 0.6 else self.branch(depth)

    def exchange(self) -> Node:
        """Passes values through a tile, which may be the same in a row or a column of blocks."""
        name = f"tile{next(self.numbers)}"
        stride = self.random.choice((1, 2, 8, 32))
        declaration = f"__shared__ u32 {name}[{self.threads * stride}];"
        if self.random.random() < 0.25:
            name, declaration = "sized", ""
        slot = f"{name}[tid * {stride}]"
        value = self.random.choice(("in[x + 9 * ty + r]", "in[y + 9 * tx + r]", "in[tid]", "hash"))
        extra = self.random.choice(("", f"if ({self.random.choice(CONDITIONS)}) {slot} += 7;\n"))
        return statement(
            f"{declaration}\nfor (int r = 0; r < count - 34; ++r) {{\n{slot} = {value};\n{extra}"
            "__syncthreads();\n"
            f"for (int j = 1; j < 9; ++j) hash = hash * 3 + {name}[(tid + j) % n * {stride}];\n"
            "__syncthreads();\n}\n" + self.random.choice(("", "__syncthreads();"))
        )


def generate_regular(seed: int) -> Node:
    random = Random(seed)
    block, grid = random.choice(BLOCKS), random.choice(GRIDS)
    threads = block[0] * block[1]
    maker = Regular(random, threads, threads * grid[0] * grid[1])
    parts = [maker.alone(0) for _ in range(random.randint(1, 2))]
    is_alone = random.random() < 0.6
    parts += [maker.exchange() for _ in range(0 if is_alone else random.randint(1, 2))]
    random.shuffle(parts)
    head = f"__global__ void kernel{seed}(PARAMETERS) {{\nDYNAMIC_SHARED(sized);\n{START}"
    head += f"if (!({random.choice(CONDITIONS[:4])})) return;\n" * (is_alone and seed % 2)
    ending = "regions[gid] = mix(hash, sum);\n}\n"
    return Node([head, *parts, ending, f"LAUNCH({seed}, dim3{grid}, dim3{block}, 4096);\n"])
