"""Which of a template's questions are asked, what the answers come to, and what is wrong with them."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from jinja2 import StrictUndefined

from tussle import limits
from tussle.builder import wording
from tussle.builder.cells import Range, as_text, is_blank, is_given, read_cell
from tussle.builder.sums import Stat, Sum, stats_in
from tussle.builder.tables import merge
from tussle.builder.template import Question, QuestionType, Template, load_template
from tussle.errors import Faults, InputError, KeyPath, Problem
from tussle.text import fold, quoted

MOST_ROWS = 200
_SLOT_NAMES = {"me": "me", "foe": "foe"}


@dataclass(frozen=True)
class Asked:
    """A question as it is put now, or a grid's column."""

    key: str
    type: QuestionType
    asks: str
    help: str
    optional: bool
    choices: dict[str, str]
    """What may be picked, each with its label. A name or names with none is free."""
    columns: list["Asked"]
    answer: Any = None
    """As she gave it, or else the default."""
    problems: list[Problem] = field(default_factory=list)
    """In a grid, a path goes on to the row, from 0, and to the column."""
    hints: list[str] = field(default_factory=list)
    """What may be a slip, but stops nothing."""
    only_for: list[str] = field(default_factory=list)
    """A column with these is asked only in a row whose first cell is one of them."""


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    questions: list[Asked]


class Reading:
    """Answers under one template. Each is worked out when first needed, so questions may depend on any other."""

    def __init__(self, template: Template, given: Mapping[str, object]) -> None:
        self.template, self.given = template, given
        self.tidy: dict[str, Any] = {}
        """The answers to the questions that are asked, as plain JSON."""
        self._values: dict[str, Any] = {"plus": self._plus, "column": self._column, "is_named": self._is_named}
        self._values["says"] = wording.shield(template.says)
        self._sums: list[Sum] = []
        self._faults = Faults()

    def look_up(self, name: str) -> Any:
        """What the template's Jinja means by a name. A question that is not asked gives nothing."""
        template = self.template
        if name not in self._values:
            if name in template.questions:
                self._values[name] = self._answer(name, template.questions[name])
            elif name in template.facts:
                self._values[name] = wording.work_out(template.facts[name], self.look_up)
            elif name in template.phrases:
                self._values[name] = self.render(template.phrases[name]).strip()
            elif source := next((p.macros for p in template.pieces if f"macro {name}(" in p.macros), ""):
                self._values |= wording.macros_in(source, lambda n: f"macro {n}(" in source or self.look_up(n))
            else:  # Jinja also asks for the names that a file sets for itself.
                return StrictUndefined(name=name)
        return self._values[name]

    def render(self, source: str) -> str:
        return wording.render(source, self.look_up)

    def tables(self, *keys: str) -> dict[str, Any]:
        """What all the files write under these keys, as the tables of one rulebook."""
        whole: dict[str, Any] = {}
        for piece in self.template.pieces:
            for key in keys:
                merge(whole, tomllib.loads(self.render(getattr(piece, key))), wins=piece is self.template.own)
        return whole

    def _plus(self, slot: str, **names: object) -> str:
        """What the add-ons put in this slot. `given` holds the names that the caller passed."""
        known = _SLOT_NAMES | names | {"given": names}
        sources = (piece.adds.get(slot, "") for piece in self.template.pieces)
        return "".join(wording.render(s, lambda n: known[n] if n in known else self.look_up(n)) for s in sources)

    def _column(self, grid: str, column: str) -> list[Any]:
        return [row[column] for row in self.look_up(grid) if row[column] is not None]

    def _is_named(self, key: str) -> bool:
        return any(key in re.findall(r"\.(\w+)", str(one)) for one in self._sums if one.question.whose != "sheet")

    @cached_property
    def _stats(self) -> list[Stat]:
        try:
            return stats_in(self.tables("declares"))
        except tomllib.TOMLDecodeError:  # Two rows say the same, which a check reports.
            self._faults.problems += self.checked(only_hints=False)
            if not self._faults.problems:
                raise
            return []

    def is_asked(self, question: Question) -> bool:
        return not question.when or bool(wording.work_out(question.when, self.look_up))

    def allowed(self, question: Question) -> list[str] | None:
        return list(wording.work_out(question.of, self.look_up)) if question.of else None

    def _value(self, question: Question, tidy: Any, path: KeyPath) -> Any:
        if tidy is not None and question.type == "sum":
            self._sums.append(Sum(tidy, question, lambda: self._stats, partial(self._faults.gather, *path)))
            return self._sums[-1]
        if tidy and question.type == "range":
            return Range.read(tidy)
        return as_text(question, tidy) if tidy and question.type == "text" else tidy

    def _answer(self, key: str, question: Question) -> Any:
        if not self.is_asked(question):
            return [] if question.type in ("grid", "names") else None
        typed = self.given.get(key, question.default)
        if question.type == "grid":
            return self._grid(key, question, typed)
        with self._faults.gather(key):
            self.tidy[key] = read_cell(question, typed, self.allowed(question))
        if key not in self.tidy:  # The default stands in, so that the other answers can still be judged.
            stand_in = question.default or {"sum": "1", "names": []}.get(question.type)
            return self._value(question, stand_in, (key, "default"))
        return self._value(question, self.tidy[key], (key,))

    def _grid(self, key: str, grid: Question, typed: Any) -> list[dict[str, Any]]:
        typed, rows, self.tidy[key] = typed or [], [], []
        if not isinstance(typed, list) or len(typed) > MOST_ROWS or not all(isinstance(row, dict) for row in typed):
            self._faults.add(f"This needs a list of up to {MOST_ROWS} rows.", path=(key,))
            return []
        columns = {name: column for name, column in grid.columns.items() if self.is_asked(column)}
        filled = {n: row for n, row in enumerate(typed) if any(is_given(row.get(name)) for name in columns)}
        if len(filled) < (least := max(grid.min, 0 if grid.optional else 1)):
            self._faults.add(f"Fill in at least {least} {'rows' if least > 1 else 'row'}.", path=(key,))
        cells: dict[int, dict[str, Any]] = {number: {} for number in filled}
        for name, column in columns.items():
            allowed = self.allowed(column)
            if column.of_column:
                allowed = [row[column.of_column] for row in cells.values() if row.get(column.of_column)]
            seen: set[str] = set()
            for number, row in filled.items():
                with self._faults.gather(key, number, name):
                    cell = read_cell(column, column.default if is_blank(row.get(name)) else row[name], allowed)
                    if column.unique and (marks := {fold(str(cell)), wording.key_of(str(cell))}) & seen:
                        raise InputError(f"{quoted(str(cell))} is here twice.", "Keep one.")
                    seen |= marks if column.unique else set()
                    cells[number][name] = cell
        for number, row in cells.items():
            if len(row) == len(columns):
                unasked = {
                    name: filled[number][name] for name in grid.columns if name not in row and filled[number].get(name)
                }
                self.tidy[key].append({n: cell for n, cell in (row | unasked).items() if not is_blank(cell)})
                values = {name: self._value(columns[name], cell, (key, number, name)) for name, cell in row.items()}
                rows.append(dict.fromkeys(grid.columns) | values)
        return rows

    @cached_property
    def problems(self) -> list[Problem]:
        for key in self.template.questions:
            self.look_up(key)
        for one in self._sums:
            str(one)
        if not self._faults.problems:  # A check may count on every answer being there.
            self._faults.problems += self.checked(only_hints=False)
        return list(dict.fromkeys(self._faults.problems))[: limits.PROBLEMS]

    def checked(self, *, only_hints: bool) -> Iterator[Problem]:
        for check in (c for piece in self.template.pieces for c in piece.checks if c.only_hints == only_hints):
            for line in dict.fromkeys(filter(str.strip, self.render(check.says).splitlines())):
                yield Problem(wording.unshield(line.strip()), path=(check.question,))

    def put(self, key: str, question: Question) -> Asked:
        asks, about = (wording.unshield(self.render(text)) for text in (question.asks, question.help))
        choices = question.choices or {name: name for name in self.allowed(question) or ()}
        columns = [self.put(name, column) for name, column in question.columns.items() if self.is_asked(column)]
        return Asked(key, question.type, asks, about, question.optional, choices, columns, question.default)

    def refusal(self) -> InputError:
        """All the problems, each led by its question."""
        named = []
        for problem in self.problems:
            key, *cell = problem.path
            asked = self.put(str(key), self.template.questions[str(key)])
            place = quoted(asked.asks)
            if len(cell) == 2:
                place += f", row {int(cell[0]) + 1}, {next(c.asks for c in asked.columns if c.key == cell[1])}"
            named.append(replace(problem, cause=f"{place}: {problem.cause}"))
        return InputError(named)


def ask(template: str, answers: Mapping[str, object]) -> list[Section]:
    """The questions that these answers call for, each with its answer and its problems. No answer makes it raise."""
    reading = Reading(load_template(template), answers)
    problems = reading.problems
    hints = [] if problems else list(reading.checked(only_hints=True))
    sections = {key: Section(key, title, []) for key, title in reading.template.sections.items()}
    for key, question in reading.template.questions.items():
        if reading.is_asked(question):
            own = [problem for problem in problems if problem.path[0] == key]
            asked = replace(reading.put(key, question), answer=answers.get(key, question.default), problems=own)
            asked.hints.extend(hint.cause for hint in hints if hint.path == (key,))
            sections[question.section].questions.append(asked)
    return [section for section in sections.values() if section.questions]
