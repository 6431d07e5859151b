"""Lists every new character that spends all of its points."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import ceil, comb, floor, inf, prod
from random import Random
from typing import NamedTuple

from tussle import limits
from tussle.campaign import Game, created
from tussle.errors import InputError, LimitError, TussleError
from tussle.language import Value, as_whole, tree
from tussle.lint import sample_fighters
from tussle.odds.builds.means import FEWER, Progress
from tussle.rulebook import Creation, Formula, Rulebook, read_sheet, sheet_scope
from tussle.text import capital, either

_TRIED_FOR_A_BUILD = 10
"""So many more spreads than the limit are looked at, since a rulebook's checks may rule out most of them."""
_SAMPLED = 300
_SURELY = 1.5


class Build(NamedTuple):
    name: str
    sheet: dict[str, object]
    """Keyed as in a script, without a name."""
    chosen: Mapping[str, Value]
    spent: Mapping[str, int]


def picked(label: str, value: Value) -> str:
    """A starting choice in words."""
    if isinstance(value, bool):
        return label if value else f"not {label}"
    return value if isinstance(value, str) else f"no {label}" if value is None else f"{label} {value}"


def _fields_read(rulebook: Rulebook, formulas: Iterable[Formula]) -> set[str]:
    """The sheet fields that these formulas may read, also by way of others."""
    pending, names = list(formulas), set[str]()
    while pending:
        for node in pending.pop().tree.walk():
            if isinstance(node, tree.Compare) and node.sign in ("has", "lacks"):
                names |= {name for name, field in rulebook.sheet.items() if field.always_on}
            elif isinstance(node, tree.Name | tree.Attribute | tree.Call) and node.name not in names:
                names.add(node.name)
                if named := rulebook.functions.get(node.name):
                    pending.append(named.formula)
                if (field := rulebook.sheet.get(node.name)) and field.otherwise:
                    pending.append(field.otherwise)
    return names & rulebook.sheet.keys()


def _choices(rulebook: Rulebook, creation: Creation) -> dict[str, Sequence[Value]]:
    """What may be picked, for each field that must be picked or that the rules for new characters depend on."""
    numbers = _fields_read(rulebook, (creation.points, *creation.base.values()))
    rules = numbers | _fields_read(rulebook, (one.rule for one in creation.needs))
    rules |= _fields_read(rulebook, (one.rule for one in rulebook.checks))
    found: dict[str, Sequence[Value]] = {}
    for name, field in rulebook.sheet.items():
        if name not in creation.chooses or name in creation.base:
            continue
        if field.type == "choice" and (name in rules or field.required):
            blank = (None,) if field.optional and field.default is None else ()
            found[name] = (*map(str, rulebook.choices(field) or ()), *blank)
        elif field.type == "flag" and (name in rules or field.required):
            found[name] = False, True
        elif field.type == "whole" and name in numbers and field.min is not None and field.max is not None:
            found[name] = range(ceil(field.min), floor(field.max) + 1)
    return found


def _too_many(count: str, what: str = "starting builds") -> LimitError:
    cause = f"There are {count} {what}: the limit is {limits.BALANCE_BUILDS:,}."
    return LimitError(cause, FEWER)


class _Spreads:
    """The ways to spend the points, after one way to make the choices."""

    def __init__(self, game: Game, creation: Creation, blank: Mapping[str, object], chosen: dict[str, Value]) -> None:
        self._game, self._creation, self._chosen = game, creation, chosen
        self._written = {name: one for name, one in {**blank, **chosen}.items() if one is not None}
        self._moving = bool(_fields_read(game.rulebook, creation.base.values()) & creation.base.keys())
        """A stat's base depends on another stat."""
        self._points, self._bases = self._numbers(dict.fromkeys(creation.base, 0))
        self._rooms = [inf if self._moving else self._within(stat, inf) - base for stat, base in self._bases.items()]

    def _within(self, stat: str, amount: float) -> float:
        field = self._game.rulebook.sheet[stat]
        amount = amount if field.min is None else max(amount, ceil(field.min))
        return amount if field.max is None else min(amount, floor(field.max))

    def _numbers(self, stats: Mapping[str, int]) -> tuple[int, dict[str, int]]:
        rulebook, options = self._game.rulebook, self._game.options
        written = self._written | {stat: self._within(stat, amount) for stat, amount in stats.items()}
        scope = sheet_scope(rulebook, options, me=read_sheet(rulebook, options, written, summoned=True))
        bases = {stat: scope.typed(base, as_whole) for stat, base in self._creation.base.items()}
        return scope.typed(self._creation.points, as_whole), bases

    def count(self) -> int:
        """Counts by inclusion and exclusion, since there may be too many to list."""
        signs, stats = {self._points: 1}, len(self._rooms)
        for room in self._rooms:
            for left, sign in list(signs.items()) if room < self._points else ():
                if (fewer := left - max(0, int(room) + 1)) >= 0:
                    signs[fewer] = signs.get(fewer, 0) - sign
        return sum(sign * comb(left + stats - 1, left) for left, sign in signs.items() if left >= 0)

    def each(self, spent: tuple[int, ...] = ()) -> Iterator[tuple[int, ...]]:
        left, rooms = self._points - sum(spent), self._rooms[len(spent) :]
        if not rooms:
            yield spent
            return
        for points in range(int(min(left, rooms[0])), int(max(0, left - sum(rooms[1:]))) - 1, -1):
            yield from self.each((*spent, points))

    def build(self, spread: tuple[int, ...]) -> Build:
        """Raises the rulebook's refusal, if it has one."""
        bases, spent = self._bases, dict(zip(self._bases, spread, strict=True))
        stats = {stat: base + spent[stat] for stat, base in bases.items()}
        for _ in stats if self._moving else ():
            stats = {stat: base + spent[stat] for stat, base in self._numbers(stats)[1].items()}
        state = created(self._game, self._written | stats)
        if state.points:
            raise InputError("It has points left over.")
        label = self._game.rulebook.label
        chosen = ", ".join(picked(label(name), one) for name, one in self._chosen.items())
        name = ": ".join(filter(None, (chosen, ", ".join(f"{label(stat)} {stats[stat]}" for stat in stats))))
        return Build(capital(name), {k: v for k, v in state.sheet.items() if k != "name"}, self._chosen, spent)


def all_builds(game: Game, progress: Progress) -> list[Build]:
    rulebook, creation = game.rulebook, creation_of(game.rulebook)
    if stats := _fields_read(rulebook, [creation.points]) & creation.base.keys():
        cause = f"The number of points depends on {either(map(rulebook.label, sorted(stats)), 'and')}"
        raise InputError(f"{cause}, so the builds cannot be listed.", "Study a roster.")
    choices, most = _choices(rulebook, creation), limits.BALANCE_BUILDS
    if (ways := prod(map(len, choices.values()))) > most:
        raise _too_many(f"{ways:,}", "ways to make the starting choices")
    made_up = sample_fighters(rulebook, seed=1, count=1)[0]
    blank = {key: value for key, value in made_up.items() if key == "name" or rulebook.sheet[key].required}
    spreads, refusal = [], None
    for chosen in product(*choices.values()):
        try:
            spreads.append(_Spreads(game, creation, blank, dict(zip(choices, chosen, strict=True))))
        except TussleError as error:
            refusal = refusal or error
    if (count := sum(one.count() for one in spreads)) > _TRIED_FOR_A_BUILD * most:
        raise _too_many(f"up to {count:,}")
    candidates = [(one, spread) for one in spreads for spread in one.each()]

    def allowed(tried: Sequence[tuple[_Spreads, tuple[int, ...]]]) -> Iterator[Build]:
        nonlocal refusal
        for done, (one, spread) in enumerate(tried, 1):
            progress("Listing the builds", done, len(tried))
            try:
                yield one.build(spread)
            except TussleError as error:
                refusal = error

    if count > most:
        likely = count * len(list(allowed(Random(1).sample(candidates, min(count, _SAMPLED))))) // min(count, _SAMPLED)
        if likely == count or likely > _SURELY * most:
            raise _too_many(f"about {likely:,}")
    builds = list(allowed(candidates))
    if len(builds) > most:
        raise _too_many(f"{len(builds):,}")
    if len(builds) < 2:
        why = f"Others are refused, as in: {refusal.problems[0].cause}" if refusal else "Give it more points or stats."
        raise InputError(
            f"A study needs at least 2 builds that spend all their points, and this game has {len(builds)}.", why
        )
    return builds


def creation_of(rulebook: Rulebook) -> Creation:
    if not (rulebook.creation and rulebook.creation.base):
        cause = f"{rulebook.name} gives new characters no points to spread, so it has no starting builds."
        raise InputError(cause, "Add a [creation] table to the rulebook, or study a roster.")
    return rulebook.creation
