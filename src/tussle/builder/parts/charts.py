"""A rulebook's table as a grid, checked against the choices that its rows and columns stand for."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from typing import Any

from tussle.builder.parts.editing import Changes
from tussle.builder.parts.form import Answers, Ask, PartForm
from tussle.builder.parts.names import as_code, as_written
from tussle.errors import InputError, KeyPath
from tussle.rulebook import Field, parts
from tussle.text import capital

_VALUE = "column_0"


class ChartForm(PartForm):
    section = "tables"

    @cached_property
    def _lines(self) -> dict[Any, dict[str, Any]]:
        """The cells by row and column. A table with one key has one column, with no name."""
        bands = {band["at_least"]: band["value"] for band in self.declaration.get("bands", ())}
        rows = bands or self.declaration["rows"]
        return {key: row if isinstance(row, dict) else {"": row} for key, row in rows.items()}

    def _standing_for(self, keys: Iterable[str]) -> tuple[str, list[str]] | None:
        """The label and the choices of the smallest field that has all of these."""
        rulebook, wanted = self.rulebook, set(keys)
        fields = ((str(path[-1]), rulebook.choices(field) or ()) for path, field in parts(rulebook, Field))
        fitting = [(key, choices) for key, choices in fields if wanted and wanted <= set(choices)]
        key, choices = min(fitting, key=lambda one: len(one[1]), default=("", ()))
        return (capital(rulebook.label(key)), list(map(str, choices))) if choices else None

    @cached_property
    def _old_columns(self) -> list[str]:
        return list(dict.fromkeys(column for line in self._lines.values() for column in line)) or [""]

    @cached_property
    def _column_choices(self) -> list[str]:
        return (self._standing_for(self._old_columns) or ("", []))[1]

    def _columns(self, answers: Answers) -> dict[str, str]:
        typed = answers.get("more_columns") or []
        more = typed.split(",") if isinstance(typed, str) else typed
        names = dict.fromkeys((*self._column_choices, *self._old_columns, *filter(None, map(str.strip, more))))
        return {f"column_{number}": name for number, name in enumerate(names)}

    def _cell_question(self, asks: str, *, optional: bool) -> Ask:
        cells = [cell for line in self._lines.values() for cell in line.values()]
        types = {int if isinstance(cell, Decimal) else type(cell) for cell in cells}
        if types == {int}:
            return Ask(type="number", asks=asks, optional=optional, decimals=True)
        return Ask(type="names" if types == {list} else "text", asks=asks, optional=optional or types == {list})

    def questions(self, answers: Answers) -> dict[str, Ask]:
        if "bands" in self.declaration:
            first = Ask(type="number", asks="From", decimals=True, unique=True, also=["at least"])
        else:
            asks, choices = self._standing_for(self._lines) or ("Row", None)
            first = Ask(
                type="name", asks=asks, allowed=choices, choices={one: one for one in choices or ()}, unique=True
            )
        has_columns = self._old_columns != [""]
        label = capital(self.rulebook.label(self.name))
        cells = {
            key: self._cell_question(name or label, optional=has_columns)
            for key, name in self._columns(answers).items()
        }
        asked = {
            "rows": Ask(
                type="grid", asks="The chart", help=self.declaration.get("about", ""), columns={"row": first, **cells}
            )
        }
        if has_columns and not self._column_choices:
            asked["more_columns"] = Ask(
                type="names", asks="New columns", help="Put commas between them.", optional=True
            )
        return asked | {"otherwise": self._cell_question("Anything that is not in the chart gives", optional=True)}

    @cached_property
    def stored(self) -> dict[str, Any]:
        def shown(cell: Any) -> Any:
            return as_code(cell) if isinstance(cell, bool | Decimal) else cell

        columns = self._columns({})
        rows = [
            {"row": shown(row)} | {key: shown(line[name]) for key, name in columns.items() if name in line}
            for row, line in self._lines.items()
        ]
        return {"rows": rows, "otherwise": shown(self.declaration.get("otherwise"))}

    def keys(self, values: Answers) -> Changes:
        def written(cell: Any) -> Any:
            if isinstance(cell, list):
                return list(map(written, cell))
            return None if cell is None else as_written(as_code(cell))

        table, rows = ("tables", self.name), values["rows"]
        if not rows:
            raise InputError("A chart needs at least one row.", path=("rows",))
        keys: Changes = {(*table, "otherwise"): None if values["otherwise"] == [] else written(values["otherwise"])}
        if "bands" in self.declaration:
            return keys | {
                (*table, "bands"): [{"at_least": written(row["row"]), "value": written(row[_VALUE])} for row in rows]
            }
        for row in rows:
            line = {name: written(row[key]) for key, name in self._columns(values).items() if row[key] is not None}
            keys[*table, "rows", row["row"]] = line.get("", line)
        return keys

    def question_at(self, path: KeyPath) -> KeyPath:
        return ("otherwise" if path[2:3] == ("otherwise",) else "rows",)
