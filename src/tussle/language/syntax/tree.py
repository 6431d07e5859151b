"""The tree that a formula is read into. `at` is a node's offset in the text, for errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, dataclass_transform

from tussle.language.values import Value


@dataclass_transform(eq_default=False, frozen_default=True)
class _Frozen:
    """Makes each subclass a frozen dataclass that is equal only to itself."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False)(cls)


class Node(_Frozen):
    at: int

    def walk(self) -> Iterator["Node"]:
        """This node and everything below it."""
        pending: list[object] = [self]
        while pending:
            part = pending.pop()
            if isinstance(part, Node):
                yield part
                pending += [getattr(part, name) for name in part.__match_args__]
            elif isinstance(part, tuple):
                pending += part


class Constant(Node):
    value: Value


class Name(Node):
    name: str


class Attribute(Node):
    owner: Node
    name: str


class Call(Node):
    name: str
    arguments: tuple[Node, ...]


class ListOf(Node):
    items: tuple[Node, ...]


class Loop(Node):
    """`variable in source where condition`"""

    variable: str
    source: Node
    where: Node | None


class Each(Node):
    value: Node
    loops: tuple[Loop, ...]


class Rank(Node):
    loop: Loop
    by: Node
    ties: Node | Literal["keep", "reroll"]


class Draw(Node):
    loop: Loop
    by: Node


class Choose(Node):
    condition: Node
    yes: Node
    no: Node


class Arithmetic(Node):
    """Sums or products from left to right. It is flat, so a long sum is not a deep tree."""

    first: Node
    rest: tuple[tuple[str, Node], ...]


class Negative(Node):
    operand: Node


class Not(Node):
    operand: Node


class Logic(Node):
    word: Literal["and", "or"]
    operands: tuple[Node, ...]


class Compare(Node):
    sign: str
    left: Node
    right: Node


class On(Node):
    effect: Node
    bearer: Node


class Dice(Node):
    count: Node
    sides: Node
    keep: int | None = None
    keep_lowest: bool = False
    drops: bool = False
    """`keep` counts the dice that are left out instead."""
    explodes: bool = False

    def kept(self, count: int) -> int:
        if self.keep is None:
            return count
        return max(count - self.keep, 0) if self.drops else min(self.keep, count)


class Faces(Node):
    dice: Dice


class Between(Node):
    low: Node
    high: Node


class Pick(Node):
    choices: Node
