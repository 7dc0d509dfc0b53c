"""Prints an LLVM module of asm statements, each a random change to one of the PTX tests' cases."""

import random
import re
import sys
from pathlib import Path

PROLOGUE = (
    "{ .reg .b32 a, b, c, d; .reg .b64 A, B, C, D; .reg .b16 x, y, z, w; .reg .pred p, q;"
    "mov.b32 a, $1; mov.b32 b, $1; mov.b64 A, $2;"
)
EXTRA_CASES = [
    "ld.global.v2.u32 {a, d}, [A + 8]",
    "st.shared.release.cta.u16 [a], x",
    "atom.global.cas.b32 d, [$2], a, b",
    "red.add.noftz.f16x2 [A], a",
    "cp.async.ca.shared.global [a], [A], 16, b",
    "cvta.to.shared.u64 D, A",
    "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {d, c}, [a]",
    "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {d, c}, {a, b}, {a}, {b, c}",
    "ex2.approx.ftz.f32 d, a",
    "@p bra L; bar.sync 1, a; L: exit",
]
NOISE = ["(" * 100, "{" * 100, "-" * 100, "/*", '"', "\xff", "$9", "1/0", "0f1", "<99999>", "::"]


def tokens_of(case: str) -> list[str]:
    return re.findall(r"\.?[\w%$]+|\s+|.", case)


def mutate(chance: random.Random, case: str, pool: list[str]) -> str:
    tokens = tokens_of(case)
    for _ in range(chance.randint(1, 3)):
        place = chance.randrange(len(tokens))
        alike = [
            token for token in chance.sample(pool, 30) if "." in token and "." in tokens[place]
        ]
        other = chance.choice(NOISE if chance.random() < 0.05 else alike or pool)
        tokens[place] = chance.choice([other, other, other, "", tokens[place] + other])
    return "".join(tokens)


def main() -> None:
    folder, seed, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    cases = list(EXTRA_CASES) * 5
    for source in sorted(folder.glob("*.cu")):
        cases += re.findall(r'X\("([^"]*)"\)', source.read_text().replace("%%", "%"))
    pool = [token for case in cases for token in tokens_of(case) if not token.isspace()]
    chance = random.Random(seed)
    for number in range(count):
        text = f"{PROLOGUE} {mutate(chance, chance.choice(cases), pool)}; mov.b32 $0, d; }}"
        escaped = "".join(f"\\{ord(each):02X}" if each in '"\xff' else each for each in text)
        print(f"define i32 @case{number}(i32 %word, ptr %address) {{")
        print(f'  %result = call i32 asm "{escaped}", "=r,r,l"(i32 %word, ptr %address)')
        print("  ret i32 %result\n}")


if __name__ == "__main__":
    main()
