"""What the checks of formulas and statements share: the names in view, and the walk through a rulebook's code."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from tussle import limits
from tussle.errors import LimitError, Problem
from tussle.language import Node, statements
from tussle.rulebook.check.vocabulary import FIGHT_NAMES, FIGHTER, ME_NAMES, Shape
from tussle.rulebook.faults import FewFaults
from tussle.rulebook.model import SITUATION, Rulebook
from tussle.rulebook.parts import all_nodes
from tussle.rulebook.schema.code import Code
from tussle.text import quoted

INHERITED = (*SITUATION, *FIGHT_NAMES, *ME_NAMES)


@dataclass(frozen=True)
class View:
    """What can be seen and done at one spot in the rules."""

    names: Mapping[str, Shape]
    may_roll: bool = False

    def seeing(self, /, **names: Shape) -> Self:
        return replace(self, names={**self.names, **names})

    def inherited(self) -> Self:
        return replace(self, names={name: self.names[name] for name in INHERITED if name in self.names})


WITH_ME = {"me": FIGHTER, **ME_NAMES}
FIGHTER_VIEW = View(FIGHT_NAMES | WITH_ME)


class Checker:
    def __init__(self, rulebook: Rulebook, faults: FewFaults) -> None:
        self.rulebook = rulebook
        self.faults = faults
        self.placed = all_nodes(rulebook)
        self.named = {node.name for _, node in self.placed if isinstance(node, statements.NameValue)}
        self.asked = {name for _, node in self.placed if isinstance(node, statements.Ask) for name, _ in node.values}
        self.visited: set[Code] = set()
        self.inside: list[Code] = []
        self._unknown: set[tuple[Code, int]] = set()
        self._results: dict[object, Any] = {}
        self._work_left = limits.STEPS

    def report(self, node: Node, cause: str, mend: str = "") -> None:
        self.faults.keep(Problem(cause, mend, self.inside[-1].path, node.at))

    def spend(self, work: int = 1) -> None:
        self._work_left -= work
        if len(self.inside) > limits.NESTING:
            cause = f"Too many formulas and procedures are inside each other here: the limit is {limits.NESTING}."
        elif self._work_left < 0:
            cause = f"The rules are too tangled to check: the limit is {limits.STEPS:,} steps."
        else:
            return
        tangle = Problem(cause, "Use fewer formulas and procedures inside each other.", self.inside[-1].path)
        raise LimitError([*self.faults.problems, tangle])

    def unknown(self, node: Node, what: str, name: str, known: Collection[str]) -> None:
        place = (self.inside[-1], node.at)
        self.spend(len(known) // 64)
        # Code is checked once for each place that it is reached from, and a suggestion is slow.
        if place not in self._unknown:
            self._unknown.add(place)
            self.report(node, f"Unknown {what} {quoted(name)}.", self.faults.suggest(name, known))

    def visit(self, code: Code, view: View, work: Callable[[], Any], caller: Node | None = None) -> Any:
        """Check a piece of code once for each view that it is reached with."""
        if code in self.inside:
            if caller:
                self.report(caller, "This leads back to itself, so it would never end.", "Break the circle.")
            return None
        if self.inside:
            self.spend(1 + len(view.names) // 32)
        key = (code, frozenset(view.names.items()), view.may_roll)
        if key not in self._results:
            self.visited.add(code)
            self.inside.append(code)
            self.spend()
            self._results[key] = work()
            self.inside.pop()
        return self._results[key]
