"""Many moves at once, as a grid that takes a paste. A row whose name is a move already changes that move."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from tussle.builder.cells import is_blank, is_given
from tussle.builder.parts.choices import catalogue
from tussle.builder.parts.editing import Changes
from tussle.builder.parts.effects import EffectForm
from tussle.builder.parts.form import Answers, Ask, PartForm, Row, formula
from tussle.builder.parts.moves import NEW_EFFECT, TARGETS, MoveForm, field_question, usable_kinds
from tussle.builder.parts.tags import LABELS, known_tags, new_labels
from tussle.errors import Faults, InputError, KeyPath, Problem, rewriting
from tussle.rulebook import Rulebook
from tussle.text import capital, find, fold, quoted, suggestion

_NO_KIND = "(none)"
_FIGURE = re.compile(r"\b([a-z]+)[ :]*(\d+)\b", re.IGNORECASE)
_EFFECT, _LENGTH, _CHANCE = "its_effect", "its_length", "its_chance"
_GIVING = ("give", "give_self")


class MoveListForm(PartForm):
    section, new_title = "moves", "A list of moves"

    @classmethod
    def entries(cls, rulebook: Rulebook) -> list[tuple[str, str]]:
        return []

    @cached_property
    def stored(self) -> dict[str, Any]:
        """No question asks this. It is here so that a page is out of date once any move has changed."""
        return {"moves_so_far": self.data["moves"]}

    @cached_property
    def _forms(self) -> dict[str, MoveForm]:
        """A new move's form for each kind that ends a turn, the most used first, and then the others."""
        used = [move.kind for move in self.rulebook.moves.values()]
        kinds = sorted(usable_kinds(self.rulebook), key=used.count, reverse=True)
        forms = {kind: MoveForm(self.rulebook, kind=kind) for kind in kinds} | {_NO_KIND: MoveForm(self.rulebook)}
        return dict(sorted(forms.items(), key=lambda one: one[1].inherited("timing") not in (None, "turn")))

    @cached_property
    def _fields(self) -> dict[str, Ask]:
        fields = {
            key: field for form in self._forms.values() for key, field in form.fields.items() if field.type != "steps"
        }
        asked = {key: field_question(self.rulebook, key, field) for key, field in fields.items()}
        return {key: ask.model_copy(update={"optional": True, "help": ""}) for key, ask in asked.items()}

    def questions(self, answers: Answers) -> dict[str, Ask]:
        effects = self.names.blanks["effect"] | {NEW_EFFECT: "A new effect, named after this move"}
        kinds = {
            kind: "None: it only does its own effect" if kind == _NO_KIND else kind.replace("_", " ")
            for kind in self._forms
        }
        # A heading that could be either is the rulebook's own field.
        own = {fold(name) for field, ask in self._fields.items() for name in (field, ask.asks)}
        lengths = [one for one in catalogue()["pasted"][_LENGTH] if one not in own]
        chances = [one for one in ("chance", "effect chance") if one not in own]
        columns = {
            "name": Ask(type="name", asks="Move", unique=True, also=["attack"]),
            "tags": Ask(type="names", asks="Tags", optional=True, also=["tag"]),
            **self._fields,
            _EFFECT: Ask(
                type="choice",
                asks="Effect",
                help="With none, a move that you have keeps what it does.",
                choices=effects,
                optional=True,
                also=["effects", "status"],
            ),
            _LENGTH: Ask(type="number", asks="Lasts (turns)", optional=True, min=0, also=lengths),
            _CHANCE: Ask(type="amount", asks="Its chance in %", optional=True, min=1, max=100, also=chances),
            "cooldown": formula("Cooldown", also=catalogue()["pasted"]["cooldown"]),
            "uses": formula("Uses a fight"),
            **{
                f"costs_{pool}": formula(f"Cost in {label}", also=[label, f"{label} cost"])
                for pool, label in self.names.blanks["pool"].items()
            },
            "about": Ask(type="text", asks="Description", optional=True, also=["notes"]),
            "targets": Ask(type="choice", asks="Used on", choices=TARGETS, optional=True, also=["target"]),
            "kind": Ask(type="choice", asks="Kind", choices=kinds, optional=True),
        }
        about = "A move that you already have is changed, and keeps whatever you leave empty here."
        return {
            "moves": Ask(type="grid", asks="Your moves", help=about, default=[], columns=dict(columns)),
            "labels": LABELS,
        }

    def _old_name(self, row: Row) -> str:
        return next((str(name) for name in self.rulebook.moves if fold(name) == fold(row.get("name") or "")), "")

    def _kind(self, row: Row) -> str:
        """The first kind that has a field for each filled cell, needs no other, and is aimed as the row is."""
        if name := self._old_name(row):
            return self.rulebook.moves[name].kind or _NO_KIND
        filled = {key for key in self._fields if is_given(row.get(key))}
        on_self = row.get("targets") in ("self", TARGETS["self"])
        with_fields = {kind: form for kind, form in self._forms.items() if filled <= set(form.fields)}
        fitting = (
            kind
            for kind, form in with_fields.items()
            if all(key in filled for key, field in form.fields.items() if field.required)
            and on_self == (form.inherited("targets") in (None, "self"))
        )
        return next(fitting, _NO_KIND if on_self and not filled else next(iter(with_fields or self._forms)))

    def _take_from_tags(self, row: Row) -> None:
        """A list's tags often hold figures too, as in "Melee, Cooldown 2", and the word "self"."""
        text = row.get("tags", "")
        for found in _FIGURE.finditer(text):
            for key, words in catalogue()["pasted"].items():
                if fold(found[1]) in words and key not in row:
                    row[key], text = found[2], text.replace(found[0], ",")
        known = set(map(fold, known_tags(self)))
        tags: list[str] = []
        for part in re.split("[,;/]", text):
            tags += [part.strip()] if fold(part) in known else part.split()
        if "self" in map(fold, tags):
            row.setdefault("targets", "self")
        row["tags"] = ", ".join(tag for tag in tags if fold(tag) != "self")

    def _understood(self, row: Row) -> Row:
        self._take_from_tags(row)
        for key, ask in self._fields.items():
            if ask.type == "names" and key in row:
                # Names joined by "or" belong to a second field with the same choices, if there is one.
                twins = [
                    other for other, one in self._fields.items() if one.allowed == ask.allowed and other not in row
                ]
                place = twins[0] if twins and re.search(r"(?i) or ", row[key]) else key
                row[place] = re.sub(r"(?i) (?:and|or) " if place != key else r"(?i) and ", ", ", row.pop(key))
        if said := row.pop(_EFFECT, ""):
            effects = {name: word for word, name in self.names.blanks["effect"].items()}
            with suppress(InputError):
                row[_EFFECT] = find(said, effects, "effect")
            if _EFFECT not in row:  # Tussle reads no prose: she finishes the new effect on its own page.
                row["about"] = " ".join(filter(None, (row.get("about"), capital(said))))
                # For a move that exists, the words stay in the cell, so that she must say which effect is meant.
                row[_EFFECT] = said if self._old_name(row) or row.get("name") in effects else NEW_EFFECT
        return {"kind": self._kind(row)} | row

    def read_paste(self, answers: Answers, key: str, text: str) -> list[Row]:
        return [self._understood(row) for row in super().read_paste(answers, key, text)]

    def _tags(self, row: Row, labels: list[str]) -> list[str]:
        known = {fold(tag): tag for tag in (*labels, *known_tags(self))}
        if unknown := [tag for tag in row["tags"] if fold(tag) not in known]:
            mend = f'{suggestion(unknown[0], known.values())} If it is only a label, put it in "{LABELS.asks}" below.'
            raise InputError(f"No rule uses the tag {quoted(unknown[0])}.", mend.strip(), ("tags",))
        return [known[fold(tag)] for tag in row["tags"]]

    def _check_length(self, length: int, given: list[str]) -> None:
        if not given:
            raise InputError("This is how long its effect lasts.", "Choose an effect, or empty this box.", (_LENGTH,))
        for effect in (self.names.blanks["effect"][word] for word in given if word != NEW_EFFECT):
            if EffectForm(self.rulebook, effect).stored["length"] != str(length):
                cause = f"{effect} has a length of its own, and it is not {length}."
                raise InputError(cause, "Empty this box, or choose a new effect.", (_LENGTH,))

    def _move(self, row: Row, typed: Row, labels: list[str]) -> Changes:
        name, kind = self._old_name(row), row["kind"] or self._kind(row)
        form = MoveForm(self.rulebook, name) if name else self._forms[kind]
        if name and kind != self._kind(row):
            raise InputError(f"{name} is a move already, and keeps its kind.", "Remove that move first.", ("kind",))
        asked, tags = form.questions({}), self._tags(row, labels)
        given = {key: cell for key, cell in typed.items() if not is_blank(cell) and key in row}
        if extra := [key for key in given if key in self._fields and key not in asked]:
            raise InputError("This kind of move has no such thing.", "Empty it, or choose another kind.", (extra[0],))
        answers = form.stored | {key: cell for key, cell in given.items() if key in asked}
        if tags:
            answers |= {
                "tags": [tag for tag in tags if tag not in labels],
                "labels": [tag for tag in tags if tag in labels],
            }
        slot = next(iter(form.slots))
        if row[_EFFECT]:
            on_self = (answers.get("targets") or form.inherited("targets") or "self") == "self"
            chance = str(row[_CHANCE] or "").rstrip("%")
            others = [one for one in answers.get(slot, ()) if one["what"] not in _GIVING]
            answers[slot] = [*others, {"what": _GIVING[on_self], "effect": row[_EFFECT], "chance": chance}]
        elif row[_CHANCE]:
            raise InputError("This is the chance of its effect.", "Choose an effect, or empty this box.", (_CHANCE,))
        if row[_LENGTH] is not None:
            self._check_length(row[_LENGTH], [one["effect"] for one in answers.get(slot, ()) if one["what"] in _GIVING])
        changes = form.changes(answers)
        if row[_EFFECT] == NEW_EFFECT and row[_LENGTH] is not None:
            changes["effects", name or row["name"]]["lasts"] = {"turns": row[_LENGTH]}
        return changes

    def changes(self, answers: Answers) -> Changes:
        # Each row is judged by its move's own form, so that a row's problems show beside those of the others.
        faults = Faults()
        changes: Changes = {}
        labels = self.values({"labels": answers.get("labels")})["labels"]
        rows, grid = answers.get("moves", []), self.questions(answers)["moves"]
        read = self._rows("moves", grid, rows, faults)
        if not rows:
            faults.add("Add a row, or paste your list.", path=("moves",))
        self._row_of = {fold(row.get("name", "")): number for number, row in enumerate(read)}

        def in_a_column(problem: Problem) -> Problem:
            return replace(problem, path=(problem.path[0] if problem.path[0] in grid.columns else _EFFECT,))

        for number, row in enumerate(read):
            if len(row) == len(grid.columns):
                with faults.gather("moves", number), rewriting(in_a_column):
                    changes |= self._move(row, rows[number], labels)
        faults.raise_any()
        return changes | new_labels(self, labels)

    def question_at(self, path: KeyPath) -> KeyPath:
        number = self._row_of.get(fold(str(path[1]))) if path[1:] else None
        column = path[2] if path[2:] and path[2] in self.questions({})["moves"].columns else "name"
        return ("moves",) if number is None else ("moves", number, column)
