"""Random expressions: free of side effects, and with one exact value on every machine."""

from random import Random

from scope import FLOATS, INTEGER_BITS, TYPES, Level, Scope
from tree import Node, text

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
EDGE_VALUES = (0x7F, 0x80, 0xFF, 0x8000, 0xFFFF, 2**31 - 1, 2**31, 2**32 - 1, 2**63, 2**64 - 1)
INDICES = {
    Level.BLOCK: ("block", "count", "n", "(int)blockIdx.x", "(int)blockDim.x", "(int)gridDim.x"),
    Level.WARP: ("(tid / 32)", "(tid >> 5)", "(tid & ~31)"),
    Level.THREAD: (
        *("tid", "gid", "(int)threadIdx.x") * 2,
        *("(tid % 32)", "(tid & 15)", "(tid / 16)", "(int)threadIdx.y", "(int)threadIdx.z"),
    ),
}
# `U` stands for an unsigned type of 32 or 64 bits, in which arithmetic may wrap.
INTEGER_OPERATIONS = (
    *(f"(U)@ {operator} (U)@" for operator in "++--**"),
    *(f"@ {operator} @" for operator in "&|^"),
    *("~@", "-(U)@", "(U)@ << (@ & SHIFT)", "@ >> (@ & SHIFT)", "@ >> 3", "(U)@ * 4", "@ / 7"),
    *("@ % 12", "@ / 16", "quotient(@, @)", "modulo(@, @)", "lesser(@, @)", "greater(@, @)"),
)
INTRINSICS = {
    "u32": ("__popc(@)", "__brev(@)", "__umulhi(@, @)", "__umul24(@, @)", "min(@, @)"),
    "i32": ("__clz(@)", "__ffs(@)", "__mulhi(@, @)", "max(@, @)", "abs(@ / 2)"),
    "u64": ("__popcll(@)", "__umul64hi(@, @)"),
}
# No product reaches a sum, as a compiler is free to fuse the two. Nothing shows the sign of a zero
# or the bits of a NaN, which differ between machines.
FLOAT_OPERATIONS = (
    *("@ + @", "@ - @", "-@", "product(@, @)", "fmaF(@, @, @)", "@ / (fabsF(@) + 0.3F)"),
    *("sqrtF(fabsF(@ * @))", "fminF(@, @)", "fmaxF(@, @)", "floorF(@)", "rintF(@)", "truncF(@)"),
)


class Expressions:
    """Builds expressions on which all threads of a `level` agree."""

    def __init__(self, random: Random, scope: Scope, level: Level) -> None:
        self.random = random
        self.scope = scope
        self.level = level

    def value(self, type_: str, depth: int = 2) -> Node:
        if self.level > Level.BLOCK and self.random.random() < 0.1:
            calmer = Expressions(self.random, self.scope, Level(self.level - 1))
            return calmer.value(type_, depth)
        operands: list[Node] = []
        kind = self.random.random()
        if depth == 0 or kind < 0.15:
            node = self._leaf(type_)
        elif kind < 0.25:
            node = self._load(type_, depth - 1)
        elif kind < 0.35:
            source = self.random.choice(TYPES)
            node = convert(self.value(source, depth - 1), source, type_)
        elif kind < 0.45:
            operands = [self.value(type_, depth - 1) for _ in range(2)]
            node = text("(@ ? @ : @)", self.condition(depth - 1), *operands)
        else:
            template = self._operation(type_)
            operands = [self.value(type_, depth - 1) for _ in range(template.count("@"))]
            node = text(f"{type_}({template})", *operands)
        node.substitutes = [text(f"{type_}(1)"), *operands]
        return node

    def condition(self, depth: int = 1) -> Node:
        kind = self.random.random()
        comparison = self.random.choice(COMPARISONS)
        if depth > 0 and kind < 0.2:
            operands = [self.condition(depth - 1) for _ in range(2)]
            node = text(f"(@ {self.random.choice(('&&', '||', '!='))} @)", *operands)
            node.substitutes = operands
            return node
        if kind < 0.45:
            return text(f"(@ {comparison} @)", self._index_term(), self._index_term())
        if kind < 0.6:
            return text(f"(@ % 3 {comparison} 1)", self.index())
        if kind < 0.85:
            bits = self.random.choice((1, 2, 3, 4, 5, 16))
            return text(f"((in[@] & {bits}) == 0)", self.index())
        type_ = self.random.choice(TYPES)
        # Without the plus, C++ takes `if (u8(a) ...` for a declaration.
        return text(f"(+@ {comparison} @)", self.value(type_, depth), self.value(type_, 0))

    def index(self) -> Node:
        """An `int` from 0 to below kInputs, of the kind that programs index arrays with."""
        form = self.random.choice(("@", "@", "@", "(@ + @)", "(@ * 2 + @)", "(4096 - @ + @)"))
        return text(form, *(self._index_term() for _ in range(form.count("@"))))

    def element(self, depth: int = 1) -> Node:
        """An index into an Array."""
        if self.random.random() < 0.5:
            return text("@ % (2 * n)", self.index())
        if self.level == Level.THREAD and self.random.random() < 0.5:
            return text(self.random.choice(("tid + 1", "tid + n", "2 * tid", "n - tid", "tid ^ 1")))
        return text("@ % (2u * n)", self.value("u32", depth))

    def _index_term(self) -> Node:
        counters = [each.name for each in self.scope.counters if each.level <= self.level]
        constants = [str(self.random.choice((0, 1, 2, 3, 5, 16, 17, 31, 32, 40)))]
        pools = [INDICES[self.level], INDICES[self.level], INDICES[Level.BLOCK], constants]
        return text(self.random.choice(self.random.choice(pools + [counters] * 2) or constants))

    def _operation(self, type_: str) -> str:
        if type_ in FLOATS:
            return self.random.choice(FLOAT_OPERATIONS).replace("F", "f" * (type_ == "f32"))
        bits = max(32, INTEGER_BITS[type_])
        template = self.random.choice(INTEGER_OPERATIONS + INTRINSICS.get(type_, ()))
        cast = "" if type_ == f"u{bits}" else f"(u{bits})"
        return template.replace("(U)", cast).replace("SHIFT", str(bits - 1))

    def _leaf(self, type_: str) -> Node:
        variables = [each for each in self.scope.variables if each.level <= self.level]
        kind = self.random.random()
        if variables and kind < 0.6:
            alike = [each for each in variables if each.type == type_]
            variable = self.random.choice(variables + alike * 3)
            return convert(text(variable.name), variable.type, type_)
        if kind < 0.75:
            return convert(self.index(), "i32", type_)
        if kind < 0.85:
            return self._load(type_, 0)
        if type_ in FLOATS:
            return text(f"{type_}({self.random.uniform(-9, 9):.2f})")
        small, large = self.random.randrange(10), self.random.getrandbits(64)
        constant = self.random.choice((small, large, self.random.choice(EDGE_VALUES)))
        return text(f"{type_}({constant % 2 ** INTEGER_BITS[type_]:#x}u)")

    def _load(self, type_: str, depth: int) -> Node:
        per_thread = self.level == Level.THREAD
        readable = [
            array
            for array in self.scope.arrays
            if not array.atomic and (per_thread or not array.own)
        ]
        kind = self.random.random()
        if readable and kind < 0.5:
            array = self.random.choice(readable)
            index = text(array.own) if array.own else self.element(depth)
            return convert(text(f"{array.name}[@]", index), array.type, type_)
        if per_thread and self.scope.variables and kind < 0.65:
            return convert(text("mine[@ % 6]", self.value("u32", depth)), "u32", type_)
        source = self.random.choice(("u32", "u32", "f32", "u8", "i16", "u64"))
        pointer = {"u32": "in", "f32": "reals"}.get(source, f"((const {source} *)bytes)")
        if self.random.random() < 0.7:
            return convert(text(f"{pointer}[@]", self.index()), source, type_)
        return convert(text(f"{pointer}[@ % kInputs]", self.value("u32", depth)), source, type_)


def convert(value: Node, source: str, target: str) -> Node:
    if source == target:
        return text("@", value)
    if source in FLOATS and target not in FLOATS:
        return text(f"{target}(whole(@))", value)
    return text(f"{target}(@)", value)
