"""Reads "dice and a sum" in an admin's own stat names, such as `1d6 + Strength - their Armour`."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

from tussle.builder.template import Question
from tussle.builder.units import IN_A_SUM
from tussle.errors import InputError, TussleError
from tussle.language import Number, parse_formula, roll_formula, tree
from tussle.match import DiceFrom
from tussle.text import fold, quoted, suggestion

_LONGEST = 300
_OWNERS = dict.fromkeys(("my", "your", "own", "attacker's", "user's"), "me") | dict.fromkeys(
    ("their", "target's", "defender's", "opponent's", "enemy's", "foe's", "target", "opponent", "enemy"), "foe"
)
_OWNER = "|".join(_OWNERS)
_DICE = r"\d*d(?:\d+|%)(?:!|(?:k[hl]?|d[hl])\d*)*(?![^\W\d])"
_SIGNS = {"x": "*", "×": "*", "÷": "/", "−": "-", "–": "-", "—": "-", "plus": "+", "minus": "-", "times": "*"}
_SIGNS["of"] = "*"
_TIMES_BEFORE = re.compile(r"(?:[*×/÷]|(?<![^\W\d])x|\btimes|\bof) *$", re.IGNORECASE)
_TIMES_AFTER = re.compile(r" *(?:[*×]|x(?![^\W\dd])|(?:times|of)\b)", re.IGNORECASE)
_FUNCTIONS = ("max", "min", "floor", "ceil", "round")
_RANGE = re.compile(r"(\d{1,6}) ?[-–] ?(\d{1,6})")
_WITH_UNIT = re.compile(rf"([-+\dd ]*\d) ?(?:{IN_A_SUM})", re.IGNORECASE)
_SHARE = re.compile(
    r"(half|quarter|double|triple|full|normal|\d+%|\d/[1-9]|[x×] ?[\d.]+|[\d.]+ ?[x×])(?: (?:usual )?(?:damage|power))?"
)
_SHARES = {"half": "1/2", "quarter": "1/4", "double": "2", "triple": "3", "full": "1", "normal": "1"}
_USUAL = "usual damage"
_EXAMPLE = "Write dice and a sum, like 2d6 + 3."
_ADVICE = {
    "higher|highest|whichever|or|lower|lowest": "For the higher of two, write max(A, B). For the lower, min(A, B).",
    "round(ed|ing)": "Rounding has its own question. To round a part of a sum, write floor(A / 2) or ceil(A / 2).",
}
_UNSAID = "unsaid"
"""Stands for the owner of a stat, where she has named none."""


@dataclass(frozen=True)
class Stat:
    """Something that a sum may name."""

    label: str
    code: str
    """With `{who}` for the fighter, or with a blank that `Sum.of` fills."""
    only_in_fights: bool = False
    is_factor: bool = False
    """It holds nothing but percentages, so it only makes sense to multiply by it."""


def stats_in(rulebook: Mapping[str, Any]) -> list[Stat]:
    """The numbers that these tables of a rulebook give each fighter. A later one hides an earlier one of its name."""
    stats = []
    for key, field in rulebook.get("sheet", {}).items():
        if field["type"] in ("whole", "number", "flag"):
            stats.append(Stat(field.get("label", key), f"{{who}}.{key}"))
    labels, values = rulebook.get("labels", {}), rulebook.get("values", {})
    stats += (Stat(labels.get(key, key), f"{{who}}.{key}", True, base == 1) for key, base in values.items())
    for key, pool in rulebook.get("pools", {}).items():
        if pool.get("show") != "hidden":
            label = pool.get("label", key)
            stats += [Stat(label, f"{{who}}.{key}", True), Stat(f"max {label}", f"{{who}}.full.{key}", True)]
    return stats


_LOWEST, _HIGHEST = DiceFrom(lambda *_: 1), DiceFrom(lambda number, sides, whose: sides)


def _is_multiplied(found: re.Match[str]) -> bool:
    return bool(_TIMES_BEFORE.search(found.string, 0, found.start()) or _TIMES_AFTER.match(found.string, found.end()))


def _stat(found: re.Match[str], stat: Stat, whose: str) -> tuple[str, str]:
    owner = _OWNERS[found["owner"].lower()] if found["owner"] else "foe" if whose == "foe" else "me"
    if owner == "foe" and whose in ("alone", "sheet"):
        raise InputError("There is no target here.", f"Write just {stat.label}.")
    if stat.only_in_fights and whose == "sheet":
        raise InputError(f"{stat.label} is only known during a fight.", "Use a number that is on the sheet.")
    if stat.is_factor and not _is_multiplied(found):
        raise InputError(f"{stat.label} is a percentage.", f"Multiply by it, like d20 x {stat.label}.")
    said = f"the target's {stat.label}" if owner == "foe" and "{who}" in stat.code else stat.label
    return stat.code.replace("{who}", f"{{{owner if found['owner'] else _UNSAID}}}"), said


def _unknown(word: str, stats: Mapping[str, Stat]) -> InputError:
    if word[0] in "dD" and (stat := stats.get(fold(word[1:]))):
        return InputError(f"{quoted(word)} needs brackets.", f"Write d({stat.label}).")
    if advice := next((said for words, said in _ADVICE.items() if re.fullmatch(words, word.lower())), None):
        return InputError(f"{quoted(word)} can't be part of a sum.", advice)
    near = suggestion(word, [stat.label for stat in stats.values()])
    return InputError(
        f"Nothing on the sheet is called {quoted(word)}.",
        f"{near} To use a new stat, add it to the sheet first.".strip(),
    )


def _tokens(typed: str, stats: Mapping[str, Stat], whose: str) -> Iterator[tuple[str, str]]:
    """Each part of the sum, as a formula has it and as players read it."""
    labels = [stat.label for stat in stats.values()]
    spellings = sorted({*stats, *(label.replace("’", "'") for label in labels)}, key=len, reverse=True)
    names = "|".join("[-_ ]".join(map(re.escape, name.split(" "))) for name in spellings) or "(?!)"
    token = re.compile(
        rf" *(?:(?:(?:the )?(?P<owner>{_OWNER}) )?(?:the )?(?!{_DICE}|[\d.]+(?!\w))(?P<stat>{names})(?!\w)"
        rf"|(?P<dice>{_DICE})|(?P<low>\d+)(?:[-–]| to )(?P<high>\d+)(?![\w.%])"
        r"|(?P<number>\d+(?:\.\d+)?|\.\d+)(?P<percent> ?%)?|(?P<share>half|double|twice)(?: of)?(?= )"
        r"|(?P<word>x(?=d?\d)|[^\W\d][\w']*)|(?P<sign>//|.))",
        re.IGNORECASE,
    )
    for found in token.finditer(typed):
        text = found[0].strip()
        word = text.lower()
        if found["stat"] and (stat := stats.get(fold(found["stat"]))):
            yield _stat(found, stat, whose)
        elif found["low"] and int(found["low"]) < int(found["high"]):
            yield f"between({found['low']}, {found['high']})", f"{found['low']} to {found['high']}"
        elif found["low"] and " to " not in word:
            yield from ((part, part) for part in (found["low"], "-", found["high"]))
        elif found["share"]:
            yield "0.5 *" if word.startswith("half") else "2 *", word
        elif found["percent"] and _is_multiplied(found):
            yield f"{Decimal(found['number']) / 100:f}", text
        elif found["percent"]:
            raise InputError(f"{text} of what?", "Multiply by a percentage: (d6 + 2) x 110% is a tenth more.")
        elif found["dice"] or found["number"] or word in (*_FUNCTIONS, "d"):
            yield word, word
        elif (sign := _SIGNS.get(word, text)) in ("+", "-", "*", "/", "//", "(", ")", ","):
            yield sign, word if word == "of" else "×" if sign == "*" else sign
        elif not found["word"]:
            raise InputError(f"{quoted(text)} can't be part of a sum.", _EXAMPLE)
        elif word not in ("the", *_OWNERS):
            raise _unknown(text, stats)
        elif not re.match(rf" *(?!{_DICE})[^\W\d]", typed[found.end() :]):
            raise InputError(f"A stat must follow {quoted(text)}.", _EXAMPLE)


def _joined(parts: list[str]) -> str:
    text = re.sub(
        r"(?<=\() | (?=[),])|(?:(?<=\bd)|(?<=\dd)|(?<=max|min)|(?<=floor|round)|(?<=ceil)) (?=\()|(?<=\)) (?=d[\d%(])",
        "",
        " ".join(parts),
    )
    return re.sub(r"(^|[(,*/+-] ?)([-+]) ", r"\1\2", re.sub(r"\b(\d+) d\b", r"\1d", text))


def _spelled_out(typed: str, stats: Mapping[str, Stat]) -> str:
    """What forums write for short, such as `5 HP` or `double damage`, as a sum."""
    if counted := _WITH_UNIT.fullmatch(typed):
        return counted[1]
    if _USUAL in stats and (share := _SHARE.fullmatch(typed.lower())) and not ("damage" in stats and " d" in share[0]):
        times = _SHARES.get(share[1], share[1].strip("x× "))
        return _USUAL if times == "1" else f"{_USUAL} / {times[2:]}" if times[:2] == "1/" else f"{times} x {_USUAL}"
    return typed


def _must_say_whose(nodes: list[tree.Node], stats: Mapping[str, Stat], whose: str) -> None:
    """A stat that counts against a sum, as in `Weapon - Armour`, is often the other fighter's."""
    against = [node.operand for node in nodes if isinstance(node, tree.Negative)]
    for node in nodes:
        if isinstance(node, tree.Arithmetic):
            against += (part for sign, part in node.rest if sign in ("-", "/", "//"))
    for node in (node for part in against for node in part.walk()):
        if isinstance(node, tree.Attribute) and isinstance(node.owner, tree.Name) and node.owner.name == _UNSAID:
            mine, theirs = ("your", "their") if whose == "me" else ("attacker's", "target's")
            for stat in stats.values():
                if stat.code == f"{{who}}.{node.name}":
                    mend = f'Write "{theirs} {stat.label}" or "{mine} {stat.label}".'
                    raise InputError(f"Whose {stat.label} is that?", mend)


@lru_cache(maxsize=256)
def _read(typed: str, known: tuple[Stat, ...], whose: str, *, dice: bool, below_zero: bool) -> tuple[str, str]:
    """Gives a sum as a formula and in words. It is kept, since every step reads all of her sums again."""
    if len(typed) > _LONGEST:
        raise InputError(f"This sum is too long: the limit is {_LONGEST} characters.")
    stats = {fold(stat.label): stat for stat in known}
    typed = _spelled_out(typed, stats)
    if (ends := _RANGE.fullmatch(typed)) and int(ends[1]) < int(ends[2]):
        typed = f"{ends[1]}-{ends[2]}"
    tokens = list(_tokens(typed.removeprefix("+").strip().replace("’", "'"), stats, whose))
    codes = [code for code, _ in tokens]
    for place, part in enumerate(codes):  # A stat may say how many dice, or how large.
        after = "".join(codes[place + 1 : place + 2])
        if "{" in part and (codes[place - 1 : place] == ["d"] or re.match(r"d(?!\D)", after)):
            codes[place] = f"({part})"
    code, words = _joined(codes), _joined([said for _, said in tokens])
    try:
        nodes = list(parse_formula(re.sub("[{}]", "", code)).walk())
    except InputError:
        raise InputError(f"{quoted(typed)} is not a sum that Tussle can read.", _EXAMPLE) from None
    for node in nodes:
        if isinstance(node, tree.Call) and (
            node.name not in _FUNCTIONS or (len(node.arguments) > 1) != (node.name in ("max", "min"))
        ):
            raise InputError(f"{quoted(typed)} is not a sum that Tussle can read.", "Put a sign before each bracket.")
        if isinstance(node, tree.Name) and node.name in (*_FUNCTIONS, "d") and f"{{{node.name}}}" not in code:
            raise InputError(f"{quoted(node.name)} needs brackets after it.", _EXAMPLE)
        if isinstance(node, tree.Dice | tree.Between) and not dice:
            raise InputError("Dice can't be used here.", "Use numbers and stats.")
    try:
        roll_formula(re.sub(r"\{\w+\}[\w.]*", "7", code).replace("!", ""), _HIGHEST, stored=True)
    except TussleError as error:
        raise InputError(error.problems[0].cause, _EXAMPLE) from None
    if whose in ("me", "foe"):
        _must_say_whose(nodes, stats, whose)
    if not below_zero and re.fullmatch(rf"-(?:[\d.]+|{_DICE})", code):
        raise InputError("This can't be below 0.", "Write it with no minus. Healing has its own box.")
    return code.replace(f"{{{_UNSAID}}}", "{foe}" if whose == "foe" else "{me}"), words


class Sum:
    """It is read when first used, because the sheet that it names comes from other answers."""

    def __init__(
        self,
        typed: str,
        question: Question,
        sheet: Callable[[], list[Stat]],
        gathering: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        self.typed, self.question, self._sheet, self._gathering = typed, question, sheet, gathering

    @cached_property
    def _parsed(self) -> tuple[str, str]:
        asked = self.question
        with self._gathering():
            known = (*(Stat(label, code) for label, code in asked.names.items()), *self._sheet())
            return _read(self.typed, known, asked.whose, dice=asked.dice, below_zero=asked.min != 0)
        return "1", "1"  # It stands in, so that the other answers can still be judged.

    @property
    def words(self) -> str:
        """As players read it."""
        return self._parsed[1]

    def of(self, me: str = "me", foe: str = "foe", **blanks: object) -> str:
        """As a formula, for these two fighters. A blank that is not given is a named value."""
        given = {"me": me, "foe": foe} | blanks
        return re.sub(r"\{(\w+)\}", lambda blank: str(given.get(blank[1], blank[1])), self._parsed[0])

    def __str__(self) -> str:
        return self.of()

    def uses(self, *blanks: str) -> bool:
        return any(f"{{{blank}}}" in self._parsed[0] for blank in blanks)

    @property
    def rolls(self) -> bool:
        return any(isinstance(node, tree.Dice | tree.Between) for node in parse_formula(self.of()).walk())

    @property
    def explodes(self) -> bool:
        return "!" in self._parsed[0]

    def _extreme(self, dice: DiceFrom) -> Number | None:
        with suppress(TussleError):
            return roll_formula(self.of().replace("!", ""), dice, stored=True).total
        return None

    @property
    def low(self) -> Number | None:
        """With every die on 1. None if it names a stat."""
        return self._extreme(_LOWEST)

    @property
    def high(self) -> Number | None:
        """With every die on its top face."""
        return self._extreme(_HIGHEST)
