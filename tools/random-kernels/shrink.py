"""Makes a failing kernel small."""

from collections.abc import Callable, Iterator

from tree import Node


def largest_first(kernel: Node, tried: set[Node]) -> Node | None:
    """The untried node with the most text."""
    untried = (node for node in kernel.walk() if node.substitutes and node not in tried)
    return max(untried, key=lambda node: len(str(node)), default=None)


def shrink(kernel: Node, still_fails: Callable[[], bool]) -> Iterator[None]:
    """Changes the kernel in place, and yields after each attempt, so that the caller can stop."""
    tried: set[Node] = set()
    while node := largest_first(kernel, tried):
        tried.add(node)
        original, size = node.parts, len(str(node))
        for substitute in node.substitutes:
            if len(str(substitute)) >= size:
                continue
            node.parts = [substitute]
            if still_fails():
                break
            node.parts = original
        yield
