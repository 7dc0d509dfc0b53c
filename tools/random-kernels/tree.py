"""Source text as a tree in which each node knows what could stand in its place."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(eq=False)
class Node:
    parts: list["str | Node"]
    # Simpler text that keeps the kernel well defined, the simplest first.
    substitutes: list["Node"] = field(default_factory=list)

    def __str__(self) -> str:
        return "".join(map(str, self.parts))

    def walk(self) -> Iterator["Node"]:
        """Parents come before children, and may be changed before their children are visited."""
        yield self
        for part in self.parts:
            if isinstance(part, Node):
                yield from part.walk()


def text(template: str, *children: Node) -> Node:
    """The template, with a child in place of each `@`."""
    first, *pieces = template.split("@")
    parts: list[str | Node] = [first]
    for child, piece in zip(children, pieces, strict=True):
        parts += [child, piece]
    return Node(parts)


def statement(template: str, *children: Node, core: Node | None = None) -> Node:
    """A statement that may be dropped, or give way to the statements `core` inside it."""
    node = text(template + "\n", *children)
    node.substitutes = [Node([])] + ([text("{\n@}\n", core)] if core else [])
    return node


def indented(source: str) -> str:
    lines = []
    depth = 0
    for line in source.splitlines():
        depth -= line.startswith("}")
        lines.append("  " * depth + line + "\n")
        depth += line.endswith("{")
    return "".join(lines)
