"""Random statements. Each kind checks the scope, and gives None where it would not be defined."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from expressions import Expressions
from scope import FULL_MASK, Array, Convergence, Jump, Level, Scope, Variable
from tree import Node, statement, text

FEATURES = ("barriers", "warps", "atomics", "returns", "gotos", "pointers", "locks")
MAX_DEPTH = 4
MAX_LOOP_DEPTH = 3
OWN_INDICES = ("tid", "tid", "tid + n", "2 * tid", "2 * tid + 1", "n - 1 - tid", "(tid + 5) % n")
ATOMICS = ("atomicAdd", "atomicMin", "atomicMax", "atomicOr", "atomicXor", "addByExchange")
OUTPUTS = ("out[total + gid]", "out[2 * total + 2 * gid]", "out[2 * total + 2 * gid + 1]")


@dataclass(frozen=True)
class Traits:
    features: frozenset[str]
    has_whole_warps: bool  # No lane is missing, or has returned.
    pack_length: int  # Of the struct `Record`.
    ending: Node  # Writes a thread's variables out.


class Statements:
    def __init__(self, random: Random, traits: Traits, budget: int) -> None:
        self.random = random
        self.traits = traits
        self.budget = budget
        self.numbers = itertools.count()
        simple: list[tuple[str, int, Callable[[Scope], Node | None]]] = [
            ("", 8, self._assignment),
            ("", 5, self._store),
            ("", 3, self._record_access),
            ("", 14, self._jump),
            ("barriers", 6, self._array_update),
            ("barriers", 1, self._barrier_vote),
            ("warps", 5, self._shuffle),
            ("warps", 3, self._vote),
            ("warps", 1, self._warp_exchange),
            ("atomics", 3, self._atomic),
            ("returns", 2, self._return),
            ("pointers", 2, self._pointer_choice),
            ("locks", 1, self._lock),
        ]
        nested: list[tuple[str, int, Callable[[Scope], Node | None]]] = [
            ("", 7, self._branch),
            ("", 6, self._loop),
            ("", 1, self._switch),
            ("", 1, self._function),
            ("warps", 2, self._masked_branch),
            ("warps", 1, self._masked_loop),
            ("gotos", 4, self._forward_goto),
            ("gotos", 3, self._irreducible_loop),
        ]
        self.simple_kinds, self.nested_kinds = (
            [
                kind
                for feature, weight, kind in table
                if not feature or feature in traits.features
                for _ in range(weight)
            ]
            for table in (simple, nested)
        )

    def body(self, outer: Scope) -> Node:
        """Statements that leave the arrays in the use in which they found them."""
        scope = replace(outer, depth=outer.depth + 1)
        parts: list[str | Node] = []
        length = self.budget if outer.depth == 0 else self.random.randint(1, 4)
        while len(parts) < length and (self.budget > 0 or not parts):
            if scope.arrays and self._may_synchronize(scope) and self.random.random() < 0.25:
                scope = replace(scope, arrays=tuple(map(self._new_use, scope.arrays)))
                parts.append(statement("__syncthreads();"))
            parts.append(self._statement(scope))
        if scope.arrays != outer.arrays:
            parts.append(statement("__syncthreads();"))
        return Node(parts)

    def _statement(self, scope: Scope) -> Node:
        self.budget -= 1
        may_nest = self.budget > 0 and scope.depth <= MAX_DEPTH
        while True:
            if node := self.random.choice(self.simple_kinds + self.nested_kinds * may_nest)(scope):
                return node

    def _may_synchronize(self, scope: Scope) -> bool:
        return "barriers" in self.traits.features and scope.convergence.level == Level.BLOCK

    def _new_use(self, array: Array) -> Array:
        readable = Array(array.name, array.type)
        if array.type in ("u32", "i32") and self.random.random() < 0.25:
            return replace(readable, atomic=self.random.choice(ATOMICS))
        return readable if array.own else replace(readable, own=self.random.choice(OWN_INDICES))

    def _name(self, stem: str) -> str:
        return f"{stem}{next(self.numbers)}"

    def _expressions(self, scope: Scope, level: Level = Level.THREAD) -> Expressions:
        return Expressions(self.random, scope, level)

    def _any_value(self, scope: Scope, type_: str = "u32") -> Node:
        return self._expressions(scope).value(type_)

    def _level(self) -> Level:
        return self.random.choice((Level.BLOCK, Level.BLOCK, Level.WARP, *[Level.THREAD] * 3))

    def _under(self, scope: Scope, level: Level) -> Scope:
        """The scope of code that a condition of that level controls."""
        mask = "" if level == Level.THREAD else scope.convergence.mask
        return replace(scope, convergence=Convergence(max(level, scope.convergence.level), mask))

    def _with_jumps(self, scope: Scope, *spellings: str) -> Scope:
        kept = [jump for jump in scope.jumps if jump.spelling not in spellings]
        added = [Jump(spelling, scope.convergence, scope.arrays) for spelling in spellings]
        return replace(scope, jumps=(*kept, *added))

    def _loop_body(self, scope: Scope, counter: str) -> Node:
        counters = (*scope.counters, Variable(counter, "i32", scope.convergence.level))
        scope = replace(scope, counters=counters, loop_depth=scope.loop_depth + 1)
        # Without a trace of each round, most loops could end early unnoticed.
        trace = [statement(f"hash = hash * 5 + {counter};")] * (self.random.random() < 0.7)
        return Node([*trace, self.body(self._with_jumps(scope, "break;", "continue;"))])

    # Data

    def _assignment(self, scope: Scope) -> Node:
        level = scope.convergence.level
        target = self.random.choice([each for each in scope.variables if each.level >= level])
        value = self._expressions(scope, target.level).value(target.type)
        operators = ("=", "+=", "-=") if target.type[0] != "i" else ("=", "^=")
        return statement(f"{target.name} {self.random.choice(operators)} @;", value)

    def _store(self, scope: Scope) -> Node:
        operator = self.random.choice(("=", "+=", "+=", "^="))
        value = self._any_value(scope)
        if self.random.random() < 0.4:
            index = self._expressions(scope).value("u32", 1)
            return statement(f"mine[@ % 6] {operator} @;", index, value)
        target = self.random.choice((*OUTPUTS, "narrow[gid]"))
        return statement(f"{target} {operator} @;", value)

    def _record_access(self, scope: Scope) -> Node:
        """Whole structs and their parts, in global and private memory."""
        expressions = self._expressions(scope)
        length = self.traits.pack_length
        template = self.random.choice(
            (
                "record = ((const Record *)bytes)[@ / 2];",
                "record = records[gid];",
                "records[gid] = record;",
                f"record.parts[@ % {length}] ^= hash;",
                f"records[gid].parts[{self.random.randrange(length)}] ^= hash;",
                f"hash = mix(hash, record.parts[@ % {length}]);",
            )
        )
        return statement(template, *(expressions.index() for _ in range(template.count("@"))))

    def _array_update(self, scope: Scope) -> Node | None:
        if not scope.arrays:
            return None
        array = self.random.choice(scope.arrays)
        if array.own:
            return statement(f"{array.name}[{array.own}] = @;", self._any_value(scope, array.type))
        index = self._expressions(scope).element()
        if array.atomic:
            value = self._any_value(scope, array.type)
            return statement(f"{array.atomic}(&{array.name}[@], @);", index, value)
        return statement(f"hash = mix(hash, {array.name}[@]);", index)

    def _pointer_choice(self, scope: Scope) -> Node:
        owned = [f"{it.name}[{it.own}]" for it in scope.arrays if it.own and it.type == "u32"]
        first, second = self.random.sample(
            ["hash", "mine[2]", "mine[tid % 6]", *OUTPUTS, *owned], 2
        )
        name = self._name("p")
        return statement(
            f"{{\nu32 *{name} = @ ? &{first} : &{second};\n*{name} = mix(*{name}, @);\n}}",
            self._expressions(scope, self._level()).condition(),
            self._any_value(scope),
        )

    def _atomic(self, scope: Scope) -> Node:
        """Each counter has one commutative operation, and only a lone owner reads an old value."""
        slot = self.random.randrange(len(ATOMICS))
        template = self.random.choice(
            (
                f"{ATOMICS[slot]}(&totals->words[{slot}][@ % 4], @);",
                f"{ATOMICS[slot]}(&totals->words[{slot}][0], @);",
                f"hash ^= {ATOMICS[slot]}(&{self.random.choice(OUTPUTS)}, @);",
                "atomicAdd(&totals->wide, u64(@) << 9);",
                "atomicAdd(&totals->real, f32(@ & 3));",
                "atomicInc(&totals->wrapped, 1000);",
            )
        )
        return statement(template, *(self._any_value(scope) for _ in range(template.count("@"))))

    def _lock(self, scope: Scope) -> Node | None:
        if scope.loop_depth > 0:
            return None
        return statement("addUnderLock(&totals->guarded[block], @);", self._any_value(scope))

    # Threads that work together

    def _barrier_vote(self, scope: Scope) -> Node | None:
        if not self._may_synchronize(scope) or "returns" in self.traits.features:
            return None
        vote = self.random.choice(("count", "and", "or"))
        condition = self._expressions(scope).condition()
        return statement(f"hash = mix(hash, __syncthreads_{vote}(@));", condition)

    def _shuffle(self, scope: Scope) -> Node | None:
        if not (mask := scope.convergence.mask):
            return None
        type_ = self.random.choice(("u32", "i32", "i32", "f32", "f32", "u64", "f64"))
        kind = self.random.choice(("", "_up", "_down", "_xor"))
        width = self.random.choice((32, 32, 32, 16, 8, 2))
        operand = text(str(self.random.choice((0, 1, 2, 4, 7, 16, 31))))
        if self.random.random() < 0.4:
            operand = text("@ % 32", self._expressions(scope, self._level()).value("u32", 1))
        call = f"__shfl{kind}_sync({mask}, @, @, {width})"
        if mask != FULL_MASK or not self.traits.has_whole_warps:
            call = f"shuffle{kind}({mask}, @, @, {width})"
        alike = [it.name for it in scope.variables if (it.type, it.level) == (type_, Level.THREAD)]
        template = f"{alike[-1]} = {call};" if alike else f"hash = mix(hash, {call});"
        return statement(template, self._any_value(scope, type_), operand)

    def _vote(self, scope: Scope) -> Node | None:
        if not (mask := scope.convergence.mask):
            return None
        expressions = self._expressions(scope)
        name = self.random.choice(("ballot", "ballot", "any", "all", "match_any", "reduce"))
        operand = expressions.condition()
        if name == "match_any":
            operand = text("@ % 5", expressions.value("u32"))
        elif name == "reduce":
            name += self.random.choice(("_add", "_min", "_max"))
            operand = expressions.value(self.random.choice(("u32", "i32")))
        call = f"__{name}_sync({mask}, @)"
        alike = [it.name for it in scope.variables if it.level == Level.WARP and it.type == "u32"]
        if alike and name != "match_any" and scope.convergence.level <= Level.WARP:
            return statement(f"{alike[0]} += {call};", operand)
        return statement(f"hash = mix(hash, {call});", operand)

    def _warp_exchange(self, scope: Scope) -> Node | None:
        if scope.convergence.mask != FULL_MASK or not self.traits.has_whole_warps:
            return None
        distance = self.random.randrange(1, 32)
        return statement(
            "lanes[tid] = @;\n__syncwarp();\n"
            f"hash = mix(hash, lanes[tid ^ {distance}]);\n__syncwarp();",
            self._any_value(scope),
        )

    def _masked_branch(self, scope: Scope) -> Node | None:
        if not (mask := scope.convergence.mask):
            return None
        taken, inner = self._name("taken"), self._name("mask")
        others = self._name("mask")
        return statement(
            f"{{\nbool {taken} = @;\nu32 {inner} = __ballot_sync({mask}, {taken});\n"
            f"u32 {others} = __ballot_sync({mask}, !{taken});\n"
            f"if ({taken}) {{\n@}} else {{\n@}}\n}}",
            self._expressions(scope).condition(),
            self.body(replace(scope, convergence=Convergence(Level.THREAD, inner))),
            self.body(replace(scope, convergence=Convergence(Level.THREAD, others))),
        )

    def _masked_loop(self, scope: Scope) -> Node | None:
        if not (mask := scope.convergence.mask) or scope.loop_depth >= MAX_LOOP_DEPTH:
            return None
        counter, limit, inner = self._name("k"), self._name("limit"), self._name("mask")
        return statement(
            f"{{\nint {limit} = @ % 4;\nu32 {inner} = {mask};\n"
            f"for (int {counter} = 0;; ++{counter}) {{\n"
            f"{inner} = __ballot_sync({inner}, {counter} < {limit});\n"
            f"if ({counter} >= {limit}) break;\n@}}\n}}",
            self._any_value(scope),
            self._loop_body(replace(scope, convergence=Convergence(Level.THREAD, inner)), counter),
        )

    # Control flow

    def _branch(self, scope: Scope) -> Node:
        level = self._level()
        condition = self._expressions(scope, level).condition()
        first = self.body(self._under(scope, level))
        if self.random.random() < 0.5:
            return statement("if @ {\n@}", condition, first, core=first)
        second = self.body(self._under(scope, level))
        return statement("if @ {\n@} else {\n@}", condition, first, second, core=first)

    def _loop(self, scope: Scope) -> Node | None:
        if scope.loop_depth >= MAX_LOOP_DEPTH:
            return None
        level = self._level()
        i = self._name("k")
        # Threads may leave a loop one by one even though they share its bound.
        bound = self._expressions(scope, min(level, self._level())).value("u32", 1)
        heads = [
            f"for (int {i} = 0; {i} < int(@ % 5); ++{i}) {{\n@}}",
            f"for (int {i} = @ % 17; {i} > 0; {i} /= 2) {{\n@}}",
            f"for (int {i} = @ % 2; {i} < 3; ++{i}) {{\n@}}",
            f"{{\nint {i} = @ % 4;\ndo {{\n@}} while (++{i} < 4);\n}}",
        ]
        if level == Level.THREAD:
            heads.append(f"for (int {i} = tid; {i} < int(@ % (3 * n)); {i} += n) {{\n@}}")
        body = self._loop_body(self._under(scope, level), i)
        return statement(self.random.choice(heads), bound, body)

    def _switch(self, scope: Scope) -> Node:
        level = self._level()
        inner = self._with_jumps(self._under(scope, level), "break;")
        labels = [f"case {value}" for value in self.random.sample(range(5), 2)] + ["default"]
        self.random.shuffle(labels)
        cases = (f"{label}: {{\n@}}" + self.random.choice(("\n", " break;\n")) for label in labels)
        return statement(
            "switch (+@ % 5) {\n" + "".join(cases) + "}",
            self._expressions(scope, level).value("u32", 1),
            *(self.body(inner) for _ in labels),
        )

    def _function(self, scope: Scope) -> Node:
        inner = replace(self._under(scope, self._level()), jumps=(), in_function=True)
        result = self._name("result")
        return statement(
            f"{{\nu32 {result} = [&]() -> u32 {{\n@return @;\n}}();\nhash += {result};\n}}",
            self.body(self._with_jumps(inner, "return hash;")),
            self._any_value(scope),
        )

    def _jump(self, scope: Scope) -> Node | None:
        level = self._level()
        if not (jumps := self._under(scope, level).legal_jumps()):
            return None
        condition = self._expressions(scope, level).condition()
        # The second statement shows in the results whether the jump was taken.
        trace = statement(f"hash = hash * 3 + {next(self.numbers)};")
        return Node([statement(f"if @ {self.random.choice(jumps)}", condition), trace])

    def _return(self, scope: Scope) -> Node | None:
        if scope.in_function:
            return None
        expressions = self._expressions(scope, self._level())
        conditions = (expressions.condition(0), expressions.condition(0))
        return statement("if (@ && @) {\n@return;\n}", *conditions, self.traits.ending)

    def _forward_goto(self, scope: Scope) -> Node:
        label = self._name("after")
        inner = self._with_jumps(self._under(scope, self._level()), f"goto {label};")
        return statement(f"{{\n@}}\n{label}:;", self.body(inner))

    def _irreducible_loop(self, scope: Scope) -> Node | None:
        if scope.loop_depth >= MAX_LOOP_DEPTH:
            return None
        level = self._level()
        i, label = self._name("k"), self._name("middle")
        inner = self._under(scope, level)
        return statement(
            f"{{\nint {i} = 0;\nif @ goto {label};\n"
            f"do {{\n{{\n@}}\n{label}: {{\n@}}\n}} while (++{i} < 3);\n}}",
            self._expressions(scope, level).condition(),
            self._loop_body(inner, i),
            self._loop_body(inner, i),
        )
