"""The tree in which one core adds up a run of chunks, cut off at a depth that can be drawn."""

from collections.abc import Iterator
from dataclasses import dataclass

from ascendviz.core.arithmetic import extent
from ascendviz.core.splits import leaf_count


@dataclass(frozen=True)
class Node:
    """A partial sum over one or two stretches of chunks: leaves, and the chunks that are folded onto them."""

    chunks: tuple[range, ...]
    children: tuple["Node", ...] = ()

    @property
    def tiles(self) -> int:
        return sum(map(extent, self.chunks))

    @property
    def height(self) -> int:
        return max((child.height + 1 for child in self.children), default=0)

    def in_order(self) -> Iterator["Node"]:
        """Yield the nodes in the order the core finishes them."""
        for child in self.children:
            yield from child.in_order()
        yield self


def summation_tree(run: range, most_tips: int) -> Node:
    """Return the tree of a non-empty run. A run too long for `most_tips` gets whole subtrees as its tips.

    >>> [node.chunks[0].start for node in summation_tree(range(6), 8).in_order() if not node.children]
    [0, 4, 1, 5, 2, 3]
    """
    leaves = leaf_count(extent(run))
    is_whole = extent(run) <= most_tips
    leaves_per_tip = 1 if is_whole else max(1, leaves >> (most_tips.bit_length() - 1))

    def node(first: int, count: int) -> Node:
        chunks = tuple(filter(None, (run[first : first + count], run[leaves + first : leaves + first + count])))
        if count > leaves_per_tip:
            return Node(chunks, (node(first, count // 2), node(first + count // 2, count // 2)))
        return Node(chunks, tuple(Node((chunk,)) for chunk in chunks) if is_whole and len(chunks) > 1 else ())

    return node(0, leaves)
