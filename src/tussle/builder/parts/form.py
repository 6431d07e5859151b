"""What the forms for a rulebook's parts share: asking, reading the answers, and writing only what was changed."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

from tussle.builder.answers import MOST_ROWS, Asked
from tussle.builder.cells import is_blank, read_cell
from tussle.builder.parts.editing import Changes, with_changes
from tussle.builder.parts.names import Names, as_code, as_written
from tussle.builder.pastes import rows_in
from tussle.builder.stamp import keep_changes
from tussle.builder.tables import put
from tussle.builder.template import Question
from tussle.errors import Faults, InputError, KeyPath, Problem, TussleError, rewriting
from tussle.lint import known_faults
from tussle.rulebook import Rulebook, rulebook_from_text
from tussle.text import capital, fold, quoted

Row = dict[str, Any]
Answers = Mapping[str, Any]
_NOT_COPIED = ("also", "origin", "rulings", "examples")
_FILE_SYNTAX = re.compile(r"\[[a-z]|\w = |quotes")
_LOOKS_LIKE_CODE = re.compile(r"\b(?:me|foe|move|options|this|asked|claims)\.\w")


class Ask(Question):
    """A question about one rulebook. Its words may be an admin's, so they are never run as Jinja."""

    allowed: list[str] | None = None
    """The names that may be typed, where their order counts or they are too many to tick."""
    only_for: Sequence[str] = ()
    is_formula: bool = False
    """Whether a sum is a key's whole formula, which may have been written by hand."""


DESCRIPTION = Ask(type="text", asks="Description", help="Leave it empty, and Tussle writes one.", optional=True)


def formula(asks: str, about: str = "", *, optional: bool = True, also: Iterable[str] = ()) -> Ask:
    return Ask(type="sum", asks=asks, help=about, optional=optional, is_formula=True, also=list(also))


def one_line(answer: object) -> str:
    items = answer if isinstance(answer, list) else [] if answer is None or answer is False else [answer]
    return " ".join(", ".join(map(as_code, items)).split())


def kept_by_hand(keys: Collection[str]) -> list[str]:
    return [f"These parts were written by hand, and are kept as they are: {', '.join(keys)}."] if keys else []


def _columns(grid: Question) -> dict[str, Ask]:
    return {key: column for key, column in grid.columns.items() if isinstance(column, Ask)}


def _put(key: str, ask: Ask) -> Asked:
    columns = [_put(*column) for column in _columns(ask).items()]
    return Asked(
        key, ask.type, ask.asks, ask.help, ask.optional, ask.choices, columns, ask.default, only_for=list(ask.only_for)
    )


class PartForm:
    """The form for one entry of a rulebook's section, or with no name for a new one."""

    section: ClassVar[str]
    new_title: ClassVar[str] = ""

    def __init__(self, rulebook: Rulebook, name: str = "", like: str = "", kind: str = "") -> None:
        """A new part starts as a copy of the one that it is `like`."""
        self.rulebook, self.name, self.like, self.names = rulebook, name, like, Names(rulebook)
        self.data: Mapping[str, Any] = rulebook.document.data
        written = self.data.get(self.section, {}).get(name or like, {})
        self.declaration: Mapping[str, Any] = {key: written[key] for key in written if name or key not in _NOT_COPIED}

    @classmethod
    def entries(cls, rulebook: Rulebook) -> list[tuple[str, str]]:
        """The names that this form can open, each with what she calls it."""
        is_key = cls.section in ("sheet", "tables")
        return [
            (str(name), capital(rulebook.label(name)) if is_key else name) for name in getattr(rulebook, cls.section)
        ]

    @property
    def title(self) -> str:
        return dict(self.entries(self.rulebook))[self.name] if self.name else self.new_title

    @cached_property
    def stored(self) -> dict[str, Any]:
        """The answers that the rulebook gives now."""
        raise NotImplementedError

    def questions(self, answers: Answers) -> dict[str, Ask]:
        raise NotImplementedError

    def keys(self, values: Answers) -> Changes:
        """All that these answers say, by paths from the rulebook's top."""
        raise NotImplementedError

    def notes(self) -> list[str]:
        """What she should know before she changes it."""
        return []

    def question_at(self, path: KeyPath) -> KeyPath:
        """The question that is to blame for a fault at this key."""
        return path[2:3] or ("name",)

    def worded(self, written: object) -> str:
        """A key's formula, in her words if it is no more than dice and a sum."""
        return "" if written is None else self.names.words(as_code(written)) or as_code(written)

    def unused(self, name: str, taken: Iterable[str]) -> str:
        if fold(name) in map(fold, taken):
            raise InputError(f"The name {quoted(name)} is taken.", "Choose another.", ("name",))
        return name

    def _cell(self, ask: Ask, typed: object, before: object = None) -> Any:
        # What she has not touched is not judged, since a file may hold more than a form would take.
        is_untouched = not is_blank(typed) and one_line(typed) == one_line(before) and ask.type != "steps"
        allowed = list(ask.choices) if ask.choices and ask.type == "names" else ask.allowed
        value: Any = before if is_untouched else read_cell(ask, typed, allowed)
        if ask.type != "sum" or value is None:
            return value
        try:
            code = self.names.formula(value)
        except TussleError:
            was_code = isinstance(before, str) and before and not self._is_sum(before)
            if not (ask.is_formula and (was_code or _LOOKS_LIKE_CODE.search(value))):
                raise
            code = value
        return as_written(re.sub(r"^between\((\d+), (\d+)\)$", r"\1-\2", code)) if ask.is_formula else value

    def _rows(self, key: str, grid: Ask, typed: list[Row], faults: Faults) -> list[Row]:
        if len(typed) > MOST_ROWS:
            faults.add(f"This has too many rows: the limit is {MOST_ROWS}.", "Do it in parts.", (key,))
            return []
        rows: list[Row] = [{} for _ in typed]
        for name, column in _columns(grid).items():
            stored = {one_line(row.get(name)): row.get(name) for row in self.stored.get(key, ())}
            for number, (cells, row) in enumerate(zip(typed, rows, strict=True)):
                if not column.only_for or next(iter(row.values()), None) in column.only_for:
                    with faults.gather(key, number, name):
                        cell = column.default if is_blank(cells.get(name)) else cells[name]
                        cell = self._cell(column, cell, stored.get(one_line(cell)))
                        if column.unique and fold(str(cell)) in (fold(str(one.get(name))) for one in rows[:number]):
                            raise InputError(f"{quoted(str(cell))} is here twice.", "Keep one.")
                        row[name] = cell
        return rows

    def values(self, answers: Answers) -> dict[str, Any]:
        faults, values = Faults(), {}
        for key, ask in self.questions(answers).items():
            typed = answers.get(key, ask.default)
            if ask.type == "grid":
                values[key] = self._rows(key, ask, typed, faults)
            else:
                with faults.gather(key):
                    values[key] = self._cell(ask, typed, self.stored.get(key))
        faults.raise_any()
        return values

    def changes(self, answers: Answers) -> Changes:
        """The keys that her answers change, and no others, so that the rest keeps its author's spelling."""
        values = self.values(answers)
        after, before = self.keys(values), {}
        if self.name or self.like:
            before = self.keys(self.values(self.stored | {"name": values.get("name")}))
        if not self.name:
            return self._gathered(values, {path: None for path in before if len(path) > 2} | after)
        return {path: after.get(path) for path in before | after if after.get(path) != before.get(path)}

    def _gathered(self, values: Answers, changes: Changes) -> Changes:
        """New entries are written whole."""
        whole: Changes = {(self.section, values["name"]): deepcopy(self.declaration)} if self.like else {}
        for path, value in changes.items():
            if len(path) > 2 and path[1] not in self.data.get(path[0], {}):
                put(whole.setdefault(path[:2], {}), path[2:], value)
            else:
                whole[path] = value
        return whole

    def ask(self, answers: Answers) -> list[Asked]:
        """The questions, each with its answer and its problems."""
        problems = []
        try:
            self.changes(answers)
        except TussleError as error:
            problems = error.problems
        asked = []
        for key, ask in self.questions(answers).items():
            own = [problem for problem in problems if problem.path[:1] == (key,)]
            asked.append(replace(_put(key, ask), answer=answers.get(key, ask.default), problems=own))
            if ask.is_formula and (old := self.stored.get(key)) and answers.get(key) == old and not self._is_sum(old):
                asked[-1].hints.append("This formula was written by hand. It is kept as it is.")
        return asked

    def _is_sum(self, typed: str) -> bool:
        with suppress(TussleError):
            return bool(self.names.formula(typed))
        return False

    def read_paste(self, answers: Answers, key: str, text: str) -> list[Row]:
        return rows_in(text, key, self.questions(answers)[key].columns)

    def _loaded(self, changes: Changes) -> Rulebook:
        text = self.rulebook.document.text
        return rulebook_from_text(keep_changes(text, with_changes(text, changes)), "rulebook")

    def _in_her_words(self, problem: Problem) -> Problem:
        mend = "" if _FILE_SYNTAX.search(problem.mend) else problem.mend
        if "label_tags" in mend:
            mend = 'If it is only a label, put it in "New tags".'
        return Problem(
            problem.cause, mend, self.question_at(problem.path) if problem.path[:1] == (self.section,) else ()
        )

    def saved(self, answers: Answers) -> str:
        """The rulebook's new text. A change that brings a fault into this part is refused."""
        changes = self.changes(answers)
        own, old = {path[:2] for path in changes}, {(one.path, one.cause) for one in known_faults(self.rulebook)}
        with rewriting(self._in_her_words):
            changed = self._loaded(changes)
            new = [one for one in known_faults(changed) if one.path[:2] in own and (one.path, one.cause) not in old]
            # An effect is idle until a move gives it, and she can only make one of the two at a time.
            if new := [one for one in new if one.path[0] != "effects" or len(one.path) > 2]:
                raise InputError(new)
        return changed.document.text

    def removal(self) -> Changes:
        return {(self.section, self.name): None, ("wording", self.section, self.name): None}

    def removed(self) -> str:
        """The rulebook's text without this part."""
        try:
            return self._loaded(self.removal()).document.text
        except TussleError as error:
            users = dict.fromkeys(str(one.path[:2][-1]) for one in error.problems if one.path)
            cause = f"This can't be removed, because other rules need it: {', '.join(users)}."
            raise InputError(cause, "Change those first.") from None
