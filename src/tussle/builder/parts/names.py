"""What one rulebook has for a form to choose from, and its sums in an admin's words."""

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

from tussle.builder.sums import Sum, stats_in
from tussle.builder.template import Question
from tussle.errors import TussleError
from tussle.language import parse_formula, statements, tree
from tussle.rulebook import RESERVED_NAMES, Rulebook, all_nodes

_SUM = Question(type="sum", asks="")
_RANGE = re.compile(r"between\((\d+), (\d+)\)")


@lru_cache(maxsize=1024)
def _is_free(word: str) -> bool:
    """Whether the rule language has no meaning of its own for it."""
    with suppress(TussleError):
        return isinstance(parse_formula(word), tree.Name)
    return False


def as_code(written: object) -> str:
    return str(written).lower() if isinstance(written, bool) else str(written)


def as_written(code: str) -> Any:
    """A formula as a file holds it: a plain number needs no quotes."""
    if re.fullmatch(r"-?(0|[1-9][0-9]{0,11})(\.[0-9]{1,9})?", code):
        return Decimal(code) if "." in code else int(code)
    return {"true": True, "false": False}.get(code, code)


class Names:
    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self._stats = stats_in(rulebook.document.data)

    def word(self, name: str) -> str:
        """A name as a formula says it."""
        is_taken = name in RESERVED_NAMES or name in self.rulebook.functions or name in self.rulebook.lists
        if re.fullmatch(r"[A-Za-z]{2,}( [A-Za-z]+)*", name) and not is_taken and _is_free(name.split()[0]):
            return name
        return f'"{name}"' if "'" in name else f"'{name}'"

    def formula(self, typed: str) -> str:
        """A sum in her words, as a formula."""
        return str(Sum(typed, _SUM, lambda: self._stats))

    def words(self, code: str) -> str | None:
        """A formula in her words, if those give just this formula again."""
        for mine in ("", "your "):
            words = found.expand(r"\1-\2") if (found := _RANGE.fullmatch(code)) else code
            for stat in self._stats:
                for who, whose in (("me", mine), ("foe", "their ")):
                    named = re.escape(stat.code.replace("{who}", who))
                    words = re.sub(rf"\b{named}\b(?!\.)", (whose + stat.label).replace("\\", r"\\"), words)
            with suppress(TussleError):
                if self.formula(words).replace(" ", "") == code.replace(" ", ""):
                    return words
        return None

    def tags(self, section: str) -> list[str]:
        rulebook = self.rulebook
        owners = (
            rulebook.effects.values() if section == "effects" else (*rulebook.moves.values(), *rulebook.kinds.values())
        )
        return list(dict.fromkeys(tag for owner in owners for tag in owner.tags))

    @cached_property
    def abilities(self) -> set[str]:
        """The effects that a sheet, or the game itself, can keep on."""
        rulebook = self.rulebook
        kept = {name for field in rulebook.sheet.values() if field.always_on for name in rulebook.choices(field) or ()}
        return {
            name
            for name, one in rulebook.effects.items()
            if one.everyone or (name in kept and not one.lasts.model_fields_set)
        }

    @cached_property
    def declared(self) -> set[str]:
        """What a choice may need: effects, formulas and signals."""
        signals = (node.moment for _, node in all_nodes(self.rulebook) if isinstance(node, statements.Signal))
        return {*self.rulebook.effects, *self.rulebook.functions, *signals}

    def _named_values(self) -> Iterable[str]:
        """Those that moves work out. One that is tested for a value or a critical is a bare die, or no number."""
        nodes = [node for code, node in all_nodes(self.rulebook) if code.path[:1] != ("effects",)]
        tested = (node.left for node in nodes if isinstance(node, tree.Compare) and node.sign in ("==", "!="))
        calls = (node for node in nodes if isinstance(node, tree.Call))
        faces = (one for call in calls if call.name in ("is_critical", "is_fumble") for one in call.arguments)
        exact = {node.name for node in (*tested, *faces) if isinstance(node, tree.Name)}
        return (node.name for node in nodes if isinstance(node, statements.NameValue) and node.name not in exact)

    @cached_property
    def blanks(self) -> dict[str, dict[str, str]]:
        """What may fill each blank of a choice: as the rules say it, and as she reads it."""
        rulebook, label = self.rulebook, self.rulebook.label

        def words(names: Iterable[str]) -> dict[str, str]:
            return {self.word(name): str(name) for name in names}

        def tests(fields: dict[str, Any], owner: str) -> dict[str, str]:
            picked = (
                (key, one)
                for key, field in fields.items()
                if field.type == "choice"
                for one in rulebook.choices(field) or ()
            )
            flags = {
                f"{owner}{key}": f"{label(key)} is ticked" for key, field in fields.items() if field.type == "flag"
            }
            return {f"{owner}{key} is {self.word(one)}": f"{label(key)} is {one}" for key, one in picked} | flags

        numbers = (key for key, field in rulebook.sheet.items() if field.type in ("whole", "number"))
        stats = {key: label(key) for key in (*numbers, *rulebook.values) if key not in rulebook.pools}
        pools = sorted(rulebook.pools, key=lambda key: key != rulebook.first_bar)
        return {
            "stat": stats,
            "number": stats | {key: f"{label(key)} in its moves" for key in self._named_values() if key not in stats},
            "pool": {key: label(key) for key in pools if rulebook.pools[key].show != "hidden"},
            "effect": words(
                name for name, one in rulebook.effects.items() if not one.hidden and name not in self.abilities
            ),
            "effect_tag": words(self.tags("effects")),
            "move_tag": words(self.tags("moves")),
            "move": words(rulebook.moves),
            "element": words(item for items in rulebook.lists.values() for item in items),
            "setting": tests({key: one for key, one in rulebook.options.items() if one.per_fight}, "options."),
            "trait": tests(rulebook.sheet, ""),
        }
