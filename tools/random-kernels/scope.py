"""What is known at one point of a kernel. The rules that keep it free of races rest on this."""

import enum
from dataclasses import dataclass

INTEGER_BITS = {"i8": 8, "u8": 8, "i16": 16, "u16": 16, "i32": 32, "u32": 32, "i64": 64, "u64": 64}
FLOATS = ("f32", "f64")
# Repeats make a type more likely.
TYPES = (*INTEGER_BITS, *FLOATS, *("i32", "u32", "f32") * 3)
FULL_MASK = "0xffffffffu"


class Level(enum.IntEnum):
    """The largest group of threads that agree on a value, or on a path."""

    BLOCK = 0
    WARP = 1
    THREAD = 2


@dataclass(frozen=True)
class Variable:
    name: str
    type: str
    level: Level


@dataclass(frozen=True)
class Array:
    """Two elements for each thread of a block, used in one way from one barrier to the next.

    With neither `own` nor `atomic` set, every thread may read every element.
    """

    name: str
    type: str
    own: str = ""  # The index of the one element that a thread may read and write.
    atomic: str = ""  # The one commutative function that may update any element.


@dataclass(frozen=True)
class Convergence:
    level: Level
    mask: str  # The lanes that are sure to be here together; empty if that is unknown.


DIVERGED = Convergence(Level.THREAD, "")


@dataclass(frozen=True)
class Jump:
    """A way out of a construct, and the state in which the construct's body started."""

    spelling: str
    convergence: Convergence
    arrays: tuple[Array, ...]


@dataclass(frozen=True)
class Scope:
    convergence: Convergence
    arrays: tuple[Array, ...] = ()
    variables: tuple[Variable, ...] = ()
    counters: tuple[Variable, ...] = ()  # Small, and never negative.
    jumps: tuple[Jump, ...] = ()
    depth: int = 0
    loop_depth: int = 0
    in_function: bool = False

    def legal_jumps(self) -> list[str]:
        """All threads that the body counts on must leave together, and skip no needed barrier."""
        return [
            jump.spelling
            for jump in self.jumps
            if jump.convergence in (self.convergence, DIVERGED) and jump.arrays == self.arrays
        ]
