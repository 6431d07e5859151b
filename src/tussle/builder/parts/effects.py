"""An effect or an ability as a form."""

import re
from functools import cached_property
from typing import Any

from tussle.builder.parts.choices import Choices, Item, catalogue, keys_of
from tussle.builder.parts.editing import Changes
from tussle.builder.parts.form import DESCRIPTION, Answers, Ask, PartForm, Row, formula, kept_by_hand
from tussle.builder.parts.names import Names, as_code
from tussle.builder.parts.tags import chosen_tags, new_labels, tag_questions, usual_tags
from tussle.builder.tables import put
from tussle.builder.wording import group
from tussle.errors import InputError, KeyPath
from tussle.rulebook import Rulebook, all_code

_UNITS = {
    "turns": "of its turns",
    "rounds": "rounds",
    "each": "turns of each opponent",
    "opposing_turns": "turns of opponents, all counted together",
}
_EACH = " * count(opponents)"
_AGAIN = {"restart": "It starts again", "ignore": "Nothing happens", "stack": "It stacks"}
_ASKED_APART = ("about", "origin", "rulings", "examples", "tags", "lasts", "again", "everyone")


def _after(name: str) -> str:
    """The second effect that a choice may write beside this one."""
    return f"{name} immunity"


class EffectForm(PartForm):
    section, new_title = "effects", "A new effect"
    is_ability = False

    @classmethod
    def entries(cls, rulebook: Rulebook) -> list[tuple[str, str]]:
        abilities = Names(rulebook).abilities
        return [entry for entry in super().entries(rulebook) if (entry[0] in abilities) == cls.is_ability]

    def __init__(self, rulebook: Rulebook, name: str = "", like: str = "", kind: str = "") -> None:
        super().__init__(rulebook, name, like)
        self._field = next((field for field in rulebook.sheet.values() if field.always_on), None)
        self._ability_tag = self._field.only if self._field else catalogue()["always_on"]["field"]["only"]

    def _choices(self, name: str) -> Choices:
        return Choices(self.names, "effects", self=self.names.word(name), after=self.names.word(_after(name)))

    @cached_property
    def _parts(self) -> list[Row | Item]:
        """What it does now: choices, and between them what was written by hand."""
        name = self.name or self.like
        table = {key: value for key, value in self.declaration.items() if key not in _ASKED_APART}
        after = self.data.get("effects", {}).get(_after(name), {})
        parts = self._choices(name).read(table | {"after": {key: after[key] for key in after if key != "about"}})
        return [one for one in parts if not isinstance(one, Item) or one.path[0] != "after"]

    def questions(self, answers: Answers) -> dict[str, Ask]:
        asked = {} if self.name else {"name": Ask(type="name", asks="Name")}
        asked["does"] = self._choices("").grid("What it does to whoever has it")
        if self.is_ability:
            asked["everyone"] = Ask(
                type="tick", asks="Every fighter has it", help="Otherwise players pick it on their sheet."
            )
        else:
            asked["length"] = formula("How long it lasts", "A number, or a range like 1-3. Empty is the whole fight.")
            asked["unit"] = Ask(type="choice", asks="Counted in", choices=_UNITS, default="turns")
            asked["again"] = Ask(type="choice", asks="If they already have it", choices=_AGAIN, default="restart")
        asked |= tag_questions(self, [self._ability_tag])
        if "tags" in asked and not self.is_ability:
            asked["tags"] = asked["tags"].model_copy(update={"default": self._first_tags})
        return asked | {"about": DESCRIPTION}

    @cached_property
    def stored(self) -> dict[str, Any]:
        if not (self.name or self.like):
            return {}
        effect = self.rulebook.effects[self.name or self.like]
        unit, length = next(iter(self.declaration.get("lasts", {}).items()), ("turns", None))
        if unit == "opposing_turns" and (each := re.fullmatch(rf"(\w+|\([^()]*\)){re.escape(_EACH)}", as_code(length))):
            unit, length = "each", each[1]
        stored = {
            "does": [one for one in self._parts if not isinstance(one, Item)],
            "length": self.worded(length),
            "unit": unit,
            "again": effect.again,
            "everyone": effect.everyone,
            "tags": [tag for tag in effect.tags if tag != self._ability_tag] or self._first_tags,
            "about": self.declaration.get("about", ""),
        }
        return stored | {"about": ""} if stored["about"] == self._described(stored["does"]) else stored

    @property
    def _first_tags(self) -> list[str]:
        """For an effect that is new, or that a move's form has only named."""
        return usual_tags(self.names) if set(self.declaration) <= {"lasts"} else []

    def changes(self, answers: Answers) -> Changes:
        changes = super().changes(answers)
        if self.name and self._first_tags:
            values = self.values(answers)
            path = ("effects", self.name, "tags")
            changes[path] = self.keys(values)[path] if values["does"] else None
        return changes

    def _described(self, rows: list[Row]) -> str | None:
        by_hand = any(isinstance(one, Item) for one in self._parts)
        return None if by_hand else " ".join(map(self._choices("").says, rows)) or None

    def _items(self, name: str, rows: list[Row]) -> list[Item]:
        """Her rows take the places of the old ones, so what was written by hand keeps its place among them."""
        choices, items = self._choices(name), []
        written = [choices.write(row) for row in rows]
        for one in self._parts:
            items += [one] if isinstance(one, Item) else written.pop(0) if written else []
        return items + [item for more in written for item in more]

    def _lasts(self, values: Answers, items: list[Item]) -> Changes:
        length, unit = values.get("length"), values.get("unit")
        must_end = any(self._choices("").offered[row["what"]].get("must_end") for row in values["does"])
        is_touched = values["does"] != self.stored.get("does") or self.stored.get("length")
        if must_end and is_touched and length is None and not any("end this" in item.text for item in items):
            cause = "With no end, they would never get a turn again."
            raise InputError(cause, "Say how long it lasts.", ("does" if self.is_ability else "length",))
        if length is None:
            return {}
        if unit == "each":
            each = re.sub(r"^(\d+)-(\d+)$", r"between(\1, \2)", as_code(length))
            return {("lasts", "opposing_turns"): group(each) + _EACH}
        return {("lasts", str(unit)): length}

    def keys(self, values: Answers) -> Changes:
        name = self.name or self.unused(values["name"], self.rulebook.effects)
        items = self._items(name, values["does"])
        is_on_sheets = self.is_ability and not values["everyone"]
        kept_tag = is_on_sheets or self._ability_tag in self.declaration.get("tags", ())
        tags = [self._ability_tag] * bool(kept_tag and self._ability_tag) + chosen_tags(self, values)
        own: Changes = {
            ("about",): values["about"] or self._described(values["does"]),
            ("tags",): tags or None,
            ("everyone",): values.get("everyone") or None,
            **self._lasts(values, items),
            ("again",): None if values.get("again") == "restart" else values.get("again"),
            **keys_of(items),
        }
        keys: Changes = {("effects", name, *path): value for path, value in own.items() if path[0] != "after"}
        if after := {path[1:]: value for path, value in own.items() if path[0] == "after"}:
            keys["effects", _after(name)] = table = {"about": f"Can't get {name}."}
            for path, value in after.items():
                put(table, path, value)
        if is_on_sheets and not self._field:
            key, field = catalogue()["always_on"].values()
            keys["sheet", f"fight_{key}" if key in self.rulebook.sheet else key] = field
        return keys | new_labels(self, values["labels"])

    def question_at(self, path: KeyPath) -> KeyPath:
        return ({"lasts": "length", "tags": "labels"}.get(str(path[2]), "does"),) if path[2:] else ("name",)

    def notes(self) -> list[str]:
        name = self.name or self.like
        notes = kept_by_hand(dict.fromkeys(".".join(one.path) for one in self._parts if isinstance(one, Item)))
        if set(self.declaration) <= {"lasts"} and (move := self.rulebook.moves.get(self.name)):
            notes.append(
                f"The move says: {move.about} If that happens at once, like a heal, choose it on the move's own page, "
                "and then remove this effect."
            )
        tested = re.compile(rf"(?:has|lacks|is) {re.escape(name)}\b|\({re.escape(name)} on ")
        if self.like and any(tested.search(code.source) for code in all_code(self.rulebook)):
            notes.append(f"Other rules look for {name} by its name. They won't count this copy as {name}.")
        return notes

    def removal(self) -> Changes:
        owned = self.keys(self.values(self.stored))
        removal: Changes = {path: None for path in owned if path == ("effects", _after(self.name))}
        if self.names.abilities == {self.name}:  # The list that its form added would have nothing left to offer.
            added = catalogue()["always_on"]["field"]
            removal |= {("sheet", key): None for key, field in self.data.get("sheet", {}).items() if field == added}
        return super().removal() | removal


class AbilityForm(EffectForm):
    """An effect that a sheet keeps on."""

    new_title, is_ability = "Add to the abilities", True
