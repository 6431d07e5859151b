"""A move as a form, made from the fields of its kind."""

import re
from collections.abc import Iterable
from functools import cached_property
from textwrap import dedent
from typing import Any

from tussle.builder.parts.choices import BY_HAND, Choices, Item, keys_of
from tussle.builder.parts.editing import Changes
from tussle.builder.parts.form import DESCRIPTION, Answers, Ask, PartForm, Row, formula, kept_by_hand, one_line
from tussle.builder.parts.names import as_written
from tussle.builder.parts.tags import chosen_tags, new_labels, tag_questions
from tussle.errors import InputError, KeyPath
from tussle.rulebook import Field, Kind, Rulebook
from tussle.text import capital

NEW_EFFECT = "(new)"
_ORIGINS = {"printed": "Our own printed rules", "ruling": "A ruling", "example": "An example"}
TARGETS = {
    "opponents": "An opponent",
    "others": "Anyone but you",
    "allies": "An ally",
    "anyone": "Anyone",
    "self": "Only you",
    "side": "Anyone on your side",
    "fallen": "A fallen ally",
}
_ADDED_FIELD = "also_does"


def usable_kinds(rulebook: Rulebook) -> list[str]:
    """A kind that only other kinds are built on is no use for a move."""
    bases = {one.kind for one in rulebook.kinds.values()} - {one.kind for one in rulebook.moves.values()}
    return [key for key in rulebook.kinds if key not in bases]


def field_question(rulebook: Rulebook, key: str, field: Field) -> Ask:
    asks, choices = capital(field.label or key.replace("_", " ")), rulebook.choices(field)
    about = field.about
    if field.default not in (None, []):
        about += f" Left empty, it is {one_line(field.default) or 'no'}."
    common: dict[str, Any] = {
        "asks": asks,
        "optional": not field.required,
        "also": [key, key.removesuffix("s"), *field.also],
    }
    if field.type == "formula":
        return formula(about=about.strip() or "A number, a range like 4-6, or dice and a sum.", **common)
    if field.type == "list":
        listed = f"Put commas between them{': ' + ', '.join(choices[:20]) if choices else ''}."
        return Ask(
            type="names", help=f"{field.about} {listed}".strip(), allowed=list(choices) if choices else None, **common
        )
    if field.type == "flag":
        return Ask(type="tick", help=field.about, default=field.default, **common)
    if choices:
        return Ask(type="choice", help=about.strip(), choices={str(one): str(one) for one in choices}, **common)
    return Ask(
        type="text" if field.type == "text" else "number", help=about.strip(), decimals=field.type == "number", **common
    )


class MoveForm(PartForm):
    """It shows what the move itself sets. What is left empty comes from its kind."""

    section, new_title = "moves", "A new move"

    def __init__(self, rulebook: Rulebook, name: str = "", like: str = "", kind: str = "") -> None:
        super().__init__(rulebook, name, like)
        self.kind = kind = self.declaration.get("kind", "" if name or like else kind)
        self._kinds: dict[str, Kind] = {}
        """The nearest first."""
        while kind:
            self._kinds[kind], kind = rulebook.kinds[kind], rulebook.kinds[kind].kind
        inherited = {key: field for one in reversed(self._kinds.values()) for key, field in one.fields.items()}
        self.fields = dict(rulebook.moves[name or like].fields) if name or like else inherited
        self.choices = Choices(self.names, "moves")
        self.choices.options["effect"][NEW_EFFECT] = "A new effect, named after this move"

    @property
    def lead(self) -> str:
        return self.rulebook.kinds[self.kind].about if self.kind else ""

    def inherited(self, key: str) -> Any:
        return next((getattr(one, key) for one in self._kinds.values() if key in one.model_fields_set), None)

    @cached_property
    def _kind_with_steps(self) -> str:
        return next((name for name, one in self._kinds.items() if one.does), "")

    @cached_property
    def slots(self) -> dict[str, str]:
        """The keys that can hold her choices, each with its heading."""
        steps = {
            key: capital(one.label or key.replace("_", " ")) for key, one in self.fields.items() if one.type == "steps"
        }
        if "does" in self.declaration or not self._kind_with_steps:
            return {"does": "What it does"} | steps
        can_stop = re.search(r"\bstop\b", self.data["kinds"][self._kind_with_steps]["does"])
        return steps or {_ADDED_FIELD: f"{'Before' if can_stop else 'After'} its usual steps, hit or miss"}

    @property
    def _asks_target(self) -> bool:
        return str(self.declaration.get("timing", self.inherited("timing"))) != "answer"

    @property
    def _needs(self) -> list[Any]:
        needs = self.declaration.get("needs", [])
        return needs if isinstance(needs, list) else [needs]

    @property
    def _chosen_need(self) -> Any:
        return next((need for need in self._needs if need["rule"] in list(self.choices.conditions)), None)

    def questions(self, answers: Answers) -> dict[str, Ask]:
        asked = {} if self.name else {"name": Ask(type="name", asks="Name")}
        if self._asks_target:
            # A new move of no kind must say, or one that is meant for a foe would hit its user.
            usual = self.inherited("targets") or ("self" if self.name or self.like or self._kind_with_steps else None)
            asked["targets"] = Ask(type="choice", asks="Who is it used on?", choices=TARGETS, default=usual)
        asked |= {
            key: field_question(self.rulebook, key, one) for key, one in self.fields.items() if one.type != "steps"
        }
        asked |= tag_questions(self)
        for key, heading in self.slots.items():
            asked[key] = self.choices.grid(heading, self.fields[key].about if key in self.fields else "", by_hand=True)
        asked["cooldown"] = formula("Cooldown", "How many of your turns you must wait to use it again.")
        asked["uses"] = formula("Uses a fight", "Leave it empty for no limit.")
        asked |= {f"costs_{pool}": formula(f"Cost in {label}") for pool, label in self.names.blanks["pool"].items()}
        if self.choices.conditions:
            asked["needs"] = Ask(
                type="choice", asks="It can only be used if", choices=self.choices.conditions, optional=True
            )
        asked["about"] = DESCRIPTION
        if "origin" in self.declaration:
            asked["origin"] = Ask(type="choice", asks="Where it comes from", choices=_ORIGINS)
        return asked

    def _rows_in(self, steps: str) -> list[Row]:
        rows: list[Row] = []
        for one in self.choices.read({"steps": steps}):
            if not isinstance(one, Item):
                rows.append(one)
            elif rows and rows[-1]["what"] == BY_HAND:
                rows[-1]["steps"] += f"\n{one.written}"
            else:
                rows.append({"what": BY_HAND, "steps": one.written})
        return rows

    @cached_property
    def stored(self) -> dict[str, Any]:
        written = self.declaration
        stored: dict[str, Any] = {}
        if not (self.name or self.like):
            return {}
        for key, ask in self.questions({}).items():
            value = written.get("costs", {}).get(key[6:]) if key.startswith("costs_") else written.get(key, ask.default)
            if ask.type == "grid":
                stored[key] = self._rows_in(value or "")
            elif ask.type == "names":
                stored[key] = [value] if isinstance(value, str) else value or []
            else:
                stored[key] = self.worded(value) if ask.is_formula else value
        stored["needs"] = self._chosen_need and self._chosen_need["rule"]
        return stored | {"about": ""} if stored["about"] == self._described(stored) else stored

    def _described(self, values: Answers) -> str | None:
        """Nothing if some steps are written by hand, so that the rules page shows those."""
        rows = [row for key in self.slots for row in values[key]]
        if any(row["what"] == BY_HAND for row in rows):
            return None
        shown = (key for key in self.fields if key not in self.slots and one_line(values[key]))
        said = [
            f"{field_question(self.rulebook, key, self.fields[key]).asks}: {self.worded(one_line(values[key]))}."
            for key in shown
        ]
        text = " ".join([*said, *map(self.choices.says, rows)])
        return text.replace(self.choices.options["effect"][NEW_EFFECT], values.get("name") or self.name) or None

    def _steps(self, rows: Iterable[Row], name: str) -> Any:
        named = (row | {"effect": self.names.word(name)} if row.get("effect") == NEW_EFFECT else row for row in rows)
        return keys_of([item for row in named for item in self.choices.write(row)]).get(("steps",))

    def _room_for_steps(self) -> Changes:
        """Lets the moves of a kind that has no field of steps do something more."""
        kind, label = ("kinds", self._kind_with_steps), self.slots[_ADDED_FIELD]
        steps = [dedent(self.data["kinds"][kind[1]]["does"]).strip(), f"do move.{_ADDED_FIELD}"]
        return {
            (*kind, "fields", _ADDED_FIELD): {"type": "steps", "optional": True, "label": label},
            (*kind, "does"): "\n".join(steps[:: -1 if label.startswith("Before") else 1]) + "\n",
        }

    def _written_needs(self, rule: str | None) -> Any:
        needs = [need for need in self._needs if need is not self._chosen_need]
        if rule:
            said = re.sub("[{}]", "", self.choices.conditions[rule])
            needs.append({"rule": rule, "message": f"You can only use {{move}} if {said}."})
        return needs[0] if len(needs) == 1 else needs or None

    def keys(self, values: Answers) -> Changes:
        name = self.name or self.unused(values["name"], self.rulebook.move_spellings)
        own: dict[str, Any] = {"kind": self.kind or None}
        for key, ask in self.questions(values).items():
            value, usual = values[key], ask.default if ask.type in ("choice", "tick") else None
            if ask.type == "grid":
                own[key] = self._steps(value, name)
            elif key not in ("name", "labels") and value not in (None, [], usual):
                own[key] = as_written(str(value)) if ask.type == "number" else value
        own["tags"] = chosen_tags(self, values) or None
        own["needs"] = self._written_needs(values.get("needs"))
        own["about"] = values["about"] or self._described(values)
        own["origin"] = None if own.get("origin") == "printed" else own.get("origin")
        keys: Changes = {
            ("moves", name, *(("costs", key[6:]) if key.startswith("costs_") else (key,))): value
            for key, value in own.items()
        }
        if own.get(_ADDED_FIELD) and _ADDED_FIELD not in self.fields:
            keys |= self._room_for_steps()
        for key in self.slots:
            if any(row.get("effect") == NEW_EFFECT for row in values[key]):
                if name in self.rulebook.effects:
                    raise InputError(f"There is already an effect called {name}.", "Choose that one.", (key,))
                # With nothing in it, the checks list it as unfinished. A tag that some rule reads would hide that.
                keys["effects", name] = {}
        return keys | new_labels(self, values["labels"])

    def question_at(self, path: KeyPath) -> KeyPath:
        return ("_".join(map(str, path[2:4])),) if path[2:3] == ("costs",) else super().question_at(path)

    def notes(self) -> list[str]:
        shown = {*self.questions({}), "kind", "costs", "origin", "rulings", "examples", "also", "needs"}
        other_needs = ["needs"] if len(self._needs) > bool(self._chosen_need) else []
        return kept_by_hand([key for key in self.declaration if key not in shown] + other_needs)
