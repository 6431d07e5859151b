"""Tussle's errors. Each lists problems that name a place, a cause and a mend."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace

KeyPath = tuple[str | int, ...]
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, AssertionError, ArithmeticError, RecursionError)
"""What reading a stranger's record or link can raise, since any part of it may have any shape."""


@dataclass(frozen=True)
class Problem:
    cause: str
    mend: str = ""
    path: KeyPath = ()
    """The keys and list positions (from 0) that lead to the value at fault."""
    offset: int | None = None
    """Where inside that value's text the fault starts, such as a spot in a formula."""
    file: str = ""
    line: int | None = None
    column: int | None = None

    @property
    def key(self) -> str:
        """The path as people count: `actions[1].move` is the first action's move."""
        parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in self.path)
        return "".join(parts).removeprefix(".")

    @property
    def message(self) -> str:
        return f"{self.cause} {self.mend}".strip()

    def __str__(self) -> str:
        position = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return ": ".join(part for part in (position, self.key, self.message) if part)


class TussleError(Exception):
    """The base of all of Tussle's refusals."""

    def __init__(self, cause: str | Iterable[Problem], mend: str = "", path: KeyPath = ()) -> None:
        self.problems = [Problem(cause, mend, path)] if isinstance(cause, str) else list(cause)
        super().__init__(self.problems)  # So that it can be pickled, and cross between processes.

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class InputError(TussleError):
    """A file, formula, sheet, name or face that cannot be read."""


class AmbiguousNameError(InputError):
    """A name that could mean more than one thing."""


class IllegalActionError(TussleError):
    """A readable action that the rules do not allow now."""


class RuleError(TussleError):
    """A formula that failed while it ran, such as by dividing by zero."""


class FailedTryError(RuleError):
    """A rule that failed after the server had rolled. Unlike any other refusal, it leaves a trace that must be kept."""


class LimitError(TussleError):
    """Input or work past one of the stated limits."""


class DiceError(InputError):
    """Given faces that do not fit the dice that the rules roll."""


class DieNeededError(DiceError):
    """The given faces ran out. Ask for this die, then play the action again with its face added."""

    def __init__(self, number: int, sides: int, whose: str | None) -> None:
        owner = f" for {whose}" if whose else ""
        super().__init__(f"Too few dice: die {number} is missing, a d{sides}{owner}.", "Add its face.")
        self.number, self.sides, self.whose = number, sides, whose


@contextmanager
def rewriting(rewrite: Callable[[Problem], Problem]) -> Iterator[None]:
    """Rewrite each problem that is raised inside."""
    try:
        yield
    except TussleError as error:
        error.problems = list(map(rewrite, error.problems))
        raise


def _under(path: KeyPath, problem: Problem) -> Problem:
    return problem if problem.file else replace(problem, path=(*path, *problem.path))


def under(*path: str | int) -> AbstractContextManager[None]:
    """Put `path` before the path of each problem raised inside, unless it already names its file."""
    return rewriting(lambda problem: _under(path, problem))


def in_file(file: str) -> AbstractContextManager[None]:
    """Name the file in each problem raised inside that names none."""
    return rewriting(lambda problem: replace(problem, file=problem.file or file))


class Faults:
    """Gathers the problems of many checks, so that people see them all at once."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []

    def add(self, cause: str, mend: str = "", path: KeyPath = ()) -> None:
        self.problems.append(Problem(cause, mend, path))

    @contextmanager
    def gather(self, *path: str | int) -> Iterator[None]:
        # Not through `under`: this runs for every field of every sheet, and nearly always catches nothing.
        try:
            yield
        except TussleError as error:
            self.problems += (_under(path, problem) for problem in error.problems)
        self._stop_if_full()

    def _stop_if_full(self) -> None:
        """Lets a subclass set a limit."""

    def raise_any(self) -> None:
        if self.problems:
            raise InputError(dict.fromkeys(self.problems))
