"""Walks a loaded rulebook's code again, to note what each part of a formula turns out to be."""

from collections import defaultdict

from tussle.language import Node, tree
from tussle.rulebook.check.checker import View
from tussle.rulebook.check.code import walk_code
from tussle.rulebook.check.statements import StatementChecker
from tussle.rulebook.check.vocabulary import Shape
from tussle.rulebook.faults import FewFaults
from tussle.rulebook.model import Rulebook


class Survey(StatementChecker):
    def __init__(self, rulebook: Rulebook) -> None:
        super().__init__(rulebook, FewFaults())
        self.shapes: dict[Node, set[Shape]] = defaultdict(set)
        """Shared code may be reached with several."""
        self.bound: set[Node] = set()
        """The names that stand for a value, and not for a word of the rulebook."""
        walk_code(self)

    def shape(self, node: Node, view: View) -> Shape:
        if isinstance(node, tree.Name) and node.name in view.names:
            self.bound.add(node)
        self.shapes[node].add(found := super().shape(node, view))
        return found
