"""Gathers problems, and stops before finding and listing them takes long."""

from collections.abc import Collection

from tussle import limits
from tussle.errors import Faults, InputError, KeyPath, Problem
from tussle.text import quoted, suggestion

MORE_PROBLEMS = Problem(f"There are more problems than these {limits.PROBLEMS}.", "Mend these, then try again.")
_NAMES_COMPARED = 5_000


class FewFaults(Faults):
    def __init__(self) -> None:
        super().__init__()
        self._comparisons_left = _NAMES_COMPARED

    def keep(self, problem: Problem) -> None:
        if problem not in self.problems:
            self.problems.append(problem)
            self._stop_if_full()

    def add(self, cause: str, mend: str = "", path: KeyPath = ()) -> None:
        self.keep(Problem(cause, mend, path))

    def suggest(self, name: str, known: Collection[str]) -> str:
        """Suggests a known name. Among very many names, only the first few faults get one."""
        if self._comparisons_left <= 0:
            return ""
        self._comparisons_left -= len(known)
        return suggestion(name, known)

    def check_known(self, what: str, name: str, known: Collection[str], path: KeyPath) -> bool:
        """Whether the name is one of these. If not, that is a fault."""
        if name not in known:
            self.add(f"Unknown {what} {quoted(name)}.", self.suggest(name, known), path)
        return name in known

    def _stop_if_full(self) -> None:
        if len(self.problems) > limits.PROBLEMS:
            raise InputError([*self.problems[: limits.PROBLEMS], MORE_PROBLEMS])
