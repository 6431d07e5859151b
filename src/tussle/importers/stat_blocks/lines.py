"""Tells the stats in one line of a stat block from the notes around them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tussle.text import fold

NAME = "name"
StatKind = Literal["number", "flag", "list", "text"]

_WORD = re.compile(r"(?>[^\W\d_]|[\u0300-\u036f])++|\d++")
_AMOUNT = r"[-+−]?\d++(?>[.,]\d++)*+(?: *+(?:/|out of) *+\d++)?"
_LEADING_AMOUNT = re.compile(rf"[^\w+−-]*+({_AMOUNT}) *+")
_AMOUNT_AND_ASIDE = re.compile(rf"({_AMOUNT}) *+(?:(?:points?|pts?)\b *+)?(\([^()\d]*+\)|[-–—,;] ++\D++)?[.!]?")
_BRACKETED_AMOUNT = re.compile(rf"[(\[]({_AMOUNT})[)\]]")
_SEPARATOR = re.compile(
    r"[\])*.]?+ *+(?:(?P<colon>[:=\uff1a]++>?)|(?P<dash>->|[→»–—]|\.{2,}+|-++(?!\d)|(?<! )-))?(?:\*\*(?= ))? *+"
)
_ALIAS = re.compile(r" *+\(([^()]{1,40})\)")
_TICK_BOX = re.compile(r"\[([ xX]?)\] *+|([☐☑☒✅✓✔❌✗✘])\ufe0f? *+")
_YES = frozenset({"yes", "true", "y", "✓", "✔", "☑", "✅"})
_NO = frozenset({"no", "false", "n", "✗", "✘", "☐", "❌"})
_JOINING = re.compile(r" *+(?:[/&+]|\band\b) *+", re.IGNORECASE)
_BAR = " " + "".join(map(chr, range(0x2580, 0x2606))) + "☆♡♥❤✦✧❖♦⋆\ufe0f"  # blocks, shapes, stars and hearts
_BETWEEN = " ,;/"
_LONGEST_UNLABELLED = 3
# What profiles say beside their stats, in any game.
COMMON_LABELS = (
    "age|alias|alignment|birthday|breed|build|colou?r|draws|eyes?(?: colou?r)?|fights|gender|height|likes|losses|mood"
    "|nicknames?|orientation|owner|played by|player|posts|pronouns|race|rank|role|sex|size|status|title|weight|wins"
)
_QUALIFIERS = (
    "age|birth|bonus|cur|curr|current|enemy|extra|former|last|lost|min|next|past|previous|remaining|temp|total"
)
_COMMON_LABEL = re.compile(COMMON_LABELS, re.IGNORECASE)
_OTHER_LABEL = re.compile(
    rf"(?<=[ ,;])(?:(?P<common>(?i:{COMMON_LABELS}|(?:{_QUALIFIERS}) \w++))|[^\W\d_a-z][\w'’]*+(?: [a-z]++)?)"
    r"(?: ?:(?= |\d|$)|(?(common) [-–—=] |(?!)))"
)
_LONGER_LABEL = re.compile(rf" ?(?:(\((?!(?:{_QUALIFIERS}|now|left)\b)[^()]{{1,30}}\))|/ ?\w++)(?=:)", re.IGNORECASE)
# Pronouns, or a row of facts.
_AFTER_NAME = re.compile(r" (?i:[(\[](?:s?he|they|it|any)(?> ?/ ?\w++)++[)\]])|(,| [-–—]) (?=[^:]{1,40}\1 [\da-z])")
_QUALIFIER = re.compile(rf"\b(?:{_QUALIFIERS})\W*+$", re.IGNORECASE)
_COUNTS = re.compile(r"(?>\W*+\d++ ++[^\W\d]++)++\W*+")
_WORKING = re.compile(r"\(?\d[^=:]{1,80}= *+\d++")


@dataclass(frozen=True)
class Stat:
    """Something that a block may give, and the ways to spell it."""

    name: str
    spellings: tuple[str, ...]
    kind: StatKind
    choices: frozenset[str] = frozenset()
    """Folded. Empty where anything may be written."""
    required: bool = False

    def items(self, typed: str) -> list[str]:
        """The items of a list. "and" parts two only where both are known, since a name may hold that word."""
        items = []
        for item in filter(None, (part.strip() for part in re.split("[,;]", typed))):
            parts = [part for part in _JOINING.split(item.removesuffix(".")) if part]
            is_several = fold(item) not in self.choices and all(fold(part) in self.choices for part in parts)
            items += parts if is_several and parts else [item]
        return items

    def fits(self, typed: str) -> bool:
        """Whether the text is plainly a value of this stat."""
        if self.choices:
            return bool(items := self.items(typed)) and all(fold(item) in self.choices for item in items)
        if self.kind == "flag":
            return yes_or_no(typed) is not None
        return self.kind == "number" and is_amount(typed)


class StatValue(NamedTuple):
    stat: Stat
    typed: str


Part = StatValue | str
"""A stat with its value, or a note."""


def yes_or_no(typed: str) -> bool | None:
    word = fold(typed).rstrip(".!")
    return word in _YES if word in _YES | _NO else None


def is_amount(text: str) -> bool:
    return bool(_AMOUNT_AND_ASIDE.fullmatch(text) or _BRACKETED_AMOUNT.fullmatch(text) or _WORKING.fullmatch(text))


def is_common_label(text: str) -> bool:
    return bool(_COMMON_LABEL.fullmatch(text))


def _words(text: str) -> tuple[str, ...]:
    return tuple(fold(word) for word in _WORD.findall(text))


class _Label(NamedTuple):
    stat: Stat
    start: int
    end: int
    """Where its value starts."""
    sign: str | None


class Labels:
    """Finds stats by any of their spellings."""

    def __init__(self, stats: Iterable[Stat]) -> None:
        self.stats = list(stats)
        self._known: dict[tuple[str, ...], Stat] = {}
        for spelling, stat in [(s.name, s) for s in self.stats] + [(t, s) for s in self.stats for t in s.spellings]:
            self._known.setdefault(_words(spelling), stat)
        self._known.pop((), None)
        self._longest = max(map(len, self._known), default=0)

    def named(self, text: str) -> Stat | None:
        """The stat, if the text is its label and nothing else."""
        return self._known.get(_words(text))

    def heads_columns(self, cells: list[str]) -> bool:
        """Whether most of a row's cells are labels."""
        stats = sum(stat.kind != "flag" for stat in map(self.named, cells) if stat)
        return stats + sum(is_common_label(cell) and not self.named(cell) for cell in cells) > len(cells) / 2 >= 1

    def read(self, cells: list[str]) -> list[Part]:
        """The stats and notes in one line's cells."""
        parts = [part for cell in cells if cell for part in self._cell(cell, among_stats=False)]
        if any(isinstance(part, StatValue) and part.typed for part in parts):
            return [part for cell in cells if cell for part in self._cell(cell, among_stats=True)]
        return parts

    def _labels(self, text: str) -> list[_Label]:
        words = list(_WORD.finditer(text))
        keys = [fold(word[0]) for word in words]
        labels: list[_Label] = []
        for place, word in enumerate(words):
            if labels and word.start() < labels[-1].end:
                continue
            for length in range(min(self._longest, len(words) - place), 0, -1):
                if stat := self._known.get(tuple(keys[place : place + length])):
                    end = words[place + length - 1].end()
                    if (alias := _ALIAS.match(text, end)) and self.named(alias[1]) is stat:
                        end = alias.end()
                    elif (more := _LONGER_LABEL.match(text, end)) and (more[1] or stat.kind == "text"):
                        end = more.end()
                    sign = _SEPARATOR.match(text, end)
                    assert sign, "every part of it is optional"
                    stop = end + len(sign[0].rstrip())
                    labels.append(_Label(stat, word.start(), stop, sign.lastgroup))
                    break
        return labels

    def _cell(self, cell: str, *, among_stats: bool) -> list[Part]:
        if (box := _TICK_BOX.match(cell)) and (stat := self.named(cell[box.end() :])):
            is_ticked = (box[1] or "").strip() or (box[2] or "☐") in "☑☒✅✓✔"
            if stat.kind == "flag":
                return [StatValue(stat, "yes" if is_ticked else "no")]
        labels = self._labels(cell)
        if turned := _numbers_first(cell, labels):
            return turned
        starts: list[_Label] = []
        is_a_row = sum(_has_number(cell, label) for label in labels) > 2
        for label in labels:
            if (is_a_row and starts and _has_number(cell, label)) or _opens_a_stat(cell, label, starts):
                starts.append(label)
        if not starts:
            return [cell]
        lead = cell[: starts[0].start]
        parts: list[Part] = [lead.rstrip(_BETWEEN + "(-–—")] if _WORD.search(lead) else []
        for label, end in zip(starts, [*(label.start for label in starts[1:]), len(cell)], strict=True):
            typed = cell[label.end : end].strip()
            if end < len(cell) or label.stat.name != NAME:
                typed = _without_tail(typed, is_last=end == len(cell))
            typed, others = _before_other_labels(label.stat, typed)
            if _is_value(label, typed, among_stats=among_stats):
                parts += [*self._stat_value(label, typed), *filter(None, [others])]
            else:
                parts.append(cell[label.start if parts else 0 : end].strip())
        return parts if any(isinstance(part, StatValue) for part in parts) else [cell]

    def _stat_value(self, label: _Label, typed: str) -> list[Part]:
        stat = label.stat
        if stat.kind == "flag" and not typed and not label.sign:
            return [StatValue(stat, "yes")]
        if stat.kind == "number":
            typed = typed.strip(_BAR) or typed
            if bracketed := _BRACKETED_AMOUNT.fullmatch(typed):
                return [StatValue(stat, bracketed[1])]
            if amount := _AMOUNT_AND_ASIDE.fullmatch(typed):
                return [StatValue(stat, amount[1]), *filter(None, [(amount[2] or "").lstrip("-–—,; ")])]
            if (amount := _LEADING_AMOUNT.match(typed)) and self.named(typed[amount.end() :]) is stat:
                return [StatValue(stat, typed[: amount.end()].strip())]
        return [StatValue(stat, typed)]


def _numbers_first(text: str, labels: list[_Label]) -> list[Part]:
    """The stats of a cell such as `41/60 X, 5 Y`, where each label follows its number and nothing else is said."""
    parts: list[Part] = []
    place = 0
    for label in labels:
        amount = _LEADING_AMOUNT.fullmatch(text, place, label.start)
        if not amount or label.stat.kind != "number" or label.sign == "colon":
            return []
        parts.append(StatValue(label.stat, amount[1]))
        place = label.end
    if len(parts) > 1 and _COUNTS.fullmatch(text, place):
        return [*parts, text[place:].strip(_BETWEEN)]
    return [] if _WORD.search(text, place) else parts


def _before_other_labels(stat: Stat, typed: str) -> tuple[str, str]:
    """A value, and the rest of its line from the first label that is no stat, as in `Ash Age: 3`."""
    if stat.name == NAME and (rest := _AFTER_NAME.search(typed)):
        return typed[: rest.start()], typed[rest.start() :].lstrip(" ,-–—")
    for other in _OTHER_LABEL.finditer(typed):
        value = _without_tail(typed[: other.start()], is_last=False)
        is_parted = value != typed[: other.start()].rstrip() and stat.kind != "list"
        if value and (other["common"] or is_parted or stat.fits(value) or (stat.kind != "list" and " " not in value)):
            return value, typed[other.start() :]
    return typed, ""


def _has_number(text: str, label: _Label) -> bool:
    return label.stat.kind == "number" and text[label.end : label.end + 20].lstrip()[:1].isdigit()


def _opens_a_stat(text: str, label: _Label, earlier: list[_Label]) -> bool:
    previous = earlier[-1] if earlier else None
    before = text[previous.end if previous else 0 : label.start].rstrip()
    if previous is None and not _WORD.search(before):
        return True
    after = text[label.end : label.end + 20].lstrip()
    has_number = _has_number(text, label)
    if previous is None:
        if before[-1] in ",;:(-–—":
            return has_number or label.sign == "colon"
        # Bare words before it may change what it means. Another fact, or a name before a row of stats, does not.
        is_apart = re.search(r"[\d:]", before) or (has_number and len(before.split()) == 1 and ":" in after)
        return label.sign == "colon" and bool(is_apart) and not _QUALIFIER.search(before)
    if label.sign == "colon":
        return not _QUALIFIER.search(before)
    follows_number = previous.stat.kind == "number" and len(before.split()) <= _LONGEST_UNLABELLED
    is_ticked = label.stat.kind == "flag" and after[:1] in ("", ",", ";") and previous.stat.kind in ("number", "flag")
    is_parted = before.endswith((",", ";", "/")) or (follows_number and bool(before))
    return is_parted and (has_number or is_ticked or label.sign == "dash")


def _without_tail(typed: str, *, is_last: bool) -> str:
    """The value without the signs that part it from the next stat, or close a bracket around them all."""
    typed = typed.rstrip(_BETWEEN if is_last else _BETWEEN + "([")
    for opener, closer in ("()", "[]"):
        if typed.endswith(closer) and opener not in typed:
            typed = typed[:-1].rstrip()
    return typed if is_last else re.sub(r" [-–—]$", "", typed)


def _is_value(label: _Label, typed: str, *, among_stats: bool) -> bool:
    """Whether the text after a label is its value. Without a colon, it must look like one."""
    stat, words = label.stat, len(typed.split())
    if label.sign == "colon" or not typed or stat.fits(typed) or (among_stats and words == 1):
        return True
    if stat.kind == "number":
        return (bool(label.sign) and words == 1) or (typed[0].isdigit() and not re.search(r"[^\W\d]", typed))
    if label.sign:
        return stat.kind != "flag" or words == 1
    if stat.choices:
        return any(stat.fits(item) for item in stat.items(typed))
    is_short = all(len(item.split()) <= _LONGEST_UNLABELLED for item in stat.items(typed))
    return stat.kind != "flag" and is_short and (stat.name == NAME or "," in typed or not typed[0].islower())
