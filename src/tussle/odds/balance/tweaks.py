"""The numbers in a rulebook that could be changed, and the values near them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from decimal import Decimal
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

from tussle.errors import KeyPath
from tussle.language import Value, is_number, plain, tree
from tussle.odds.balance.reading import code_in, gates_of, names_in, reached
from tussle.rulebook import Code, Formula, Rulebook, Template, as_typed, nodes_in, parts

Written: TypeAlias = int | float | str | None
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_RANGE = re.compile(r"\s*([0-9]+)\s*[-–]\s*([0-9]+)\s*")
_MOST_STEPS, _STEPS_UP, _STEPS_BELOW_ZERO, _MORE_TURNS = 16, 7, 3, 3
_LIMITS = {"cooldown": (1, 2, 3), "uses": (3, 2, 1)}


class Tweak(NamedTuple):
    """One key of a rulebook's file, or one house rule, with another value. `old` is None for a new limit."""

    path: KeyPath
    old: Written
    new: Written
    drastic: bool = False
    """Whether it takes more than half of a number away."""

    @property
    def option(self) -> str:
        """The house rule that it changes, if it is such a change."""
        return str(self.path[1]) if self.path[0] == "options" else ""

    @property
    def adds_a_limit(self) -> bool:
        return self.old is None

    def applied(self, data: Mapping[str, Any]) -> dict[str, Any]:
        """A copy of the file's tables, with the new value."""
        changed = deepcopy(dict(data))
        table: Any = changed
        for key in self.path[:-1]:
            table = table[key] if isinstance(key, int) else table.setdefault(key, {})
        table[self.path[-1]] = Decimal(str(self.new)) if isinstance(self.new, float) else self.new
        return changed


Ladder: TypeAlias = tuple[Tweak, ...]
"""Changes to one number in one direction, the smallest first."""


def written_at(data: Any, path: KeyPath) -> Any:
    for key in path:
        has = key in data if isinstance(data, dict) else isinstance(data, list) and key in range(len(data))
        data = data[key] if has else None
    return float(data) if isinstance(data, Decimal) else data


def _nearby(value: float, least: float) -> list[list[float]]:
    """The values below and those above, the nearest first. They reach twice the value, or a few steps further."""
    step = max(1, abs(value) // _MOST_STEPS) if isinstance(value, int) else 0.25
    count = max(_STEPS_UP, int(abs(value) / step))
    below, above = ([round(value + sign * step * n, 6) for n in range(1, count + 1)] for sign in (-1, 1))
    return [[one for one in below if one >= least], above]


def _of_key(path: KeyPath, old: float, least: float = 0) -> Iterator[Ladder]:
    below, above = _nearby(old, least)
    counts_turns = any(key in ("lasts", *_LIMITS) for key in path[2:])
    for values in filter(None, (below, above[:_MORE_TURNS] if counts_turns else above)):
        yield tuple(Tweak(path, old, new, old > max(0, 2 * new)) for new in values)


def _in_text(path: KeyPath, text: str, number: re.Match[str]) -> Iterator[Ladder]:
    value = float(number[0]) if "." in number[0] else int(number[0])
    # A 0 in code is nearly always a floor, and nothing can be rolled on or divided by one.
    for values in _nearby(value, 1 if value > 1 else 0) if value else ():
        texts = {f"{text[: number.start()]}{new}{text[number.end() :]}": new for new in values}
        # A range that ran backwards would be read as a subtraction.
        kept = [one for one in texts if not (ends := _RANGE.fullmatch(one)) or int(ends[1]) <= int(ends[2])]
        if kept:
            yield tuple(Tweak(path, text, one, value > 2 * texts[one]) for one in kept)


def _of_code(rulebook: Rulebook, codes: Iterable[Code]) -> Iterator[Ladder]:
    data = rulebook.document.data
    for code in codes:
        written = written_at(data, path := as_typed(data, code.path))
        if type(written) in (int, float):
            yield from _of_key(path, written, 0 if written > 0 else 2 * written)
        elif written == code.source and not isinstance(code, Template):
            places = {node.at for node in nodes_in(code) if isinstance(node, tree.Constant) and is_number(node.value)}
            for number in _NUMBER.finditer(code.source):
                if number.start() in places or _RANGE.fullmatch(code.source):
                    yield from _in_text(path, code.source, number)


def _of_tables(rulebook: Rulebook, codes: list[Code]) -> Iterator[Ladder]:
    for name in (name for name in names_in(codes) if name in rulebook.tables):
        for path, value in parts(rulebook.document.data["tables"][name], int, ("tables", name)):
            yield from () if isinstance(value, bool) else _of_key(path, value)


def _own(rulebook: Rulebook, name: str) -> Iterator[Ladder]:
    """A move's own numbers. One that it takes from its kind is written on the move, so that no other changes."""
    move, gates = rulebook.moves[name], names_in(gates_of(rulebook, name))
    keys: dict[KeyPath, Value] = {(key,): value for key, value in move.values.items() if key not in gates}
    keys |= {("costs", pool): cost for pool, cost in move.costs.items()}
    keys |= {("cooldown",): move.cooldown, ("uses",): move.uses, ("does",): move.does}
    for key, value in keys.items():
        path = ("moves", name, *key)
        number = value.tree.value if isinstance(value, Formula) and isinstance(value.tree, tree.Constant) else value
        if is_number(number):
            least = plain(number) - _STEPS_BELOW_ZERO if number <= 0 and key[0] in move.values else key == ("uses",)
            yield from _of_key(path, plain(number), least)
        elif isinstance(value, Code) and value.path[:2] == path[:2]:
            yield from _of_code(rulebook, [value])


def of_move(rulebook: Rulebook, name: str, *, weaken: bool) -> list[Ladder]:
    """Its own numbers, and those of the effects and formulas that it uses. To weaken it, a limit is tried too."""
    move = rulebook.moves[name]
    lacking = [key for key in _LIMITS if weaken and getattr(move, key) is None]
    limits = [tuple(Tweak(("moves", name, key), None, new) for new in _LIMITS[key]) for key in lacking]
    shared = code_in([[other.values, other.does] for other in rulebook.moves.values() if other is not move])
    alone = reached(rulebook, (code for code in code_in(move.values, move.does) if code not in shared))
    return list(dict.fromkeys(chain(_own(rulebook, name), limits, _of_code(rulebook, alone))))


def of_game(
    rulebook: Rulebook, options: Mapping[str, Value], moves: list[str], *, creation: bool, stat: str = ""
) -> list[Ladder]:
    """The numbers that bear on a fight with these moves. Those of code that reads `stat` come first."""
    pools = code_in([[pool.full, pool.start] for pool in rulebook.pools.values()])
    made = [[rulebook.moves[name].values, rulebook.moves[name].does] for name in moves]
    codes = reached(rulebook, [*code_in(made, rulebook.picks), *pools])
    rules: list[Ladder] = []
    for name in (name for name in names_in(codes) if name in rulebook.options):
        if is_number(value := options[name]):
            rules += _of_key(("options", name), plain(value), plain(rulebook.options[name].min or 0))
    new = rulebook.creation if creation else None
    found = chain(
        _of_code(rulebook, (code for code in codes if stat in names_in([code]))),
        *(_own(rulebook, name) for name in moves if stat in names_in(code_in(rulebook.moves[name].values))),
        rules,
        _of_code(rulebook, code_in(new.base) if new else ()),
        # Fewer points would only make all builds alike.
        islice(_of_code(rulebook, code_in(new.points) if new else ()), 1, 2),
        *(_own(rulebook, name) for name in moves),
        _of_code(rulebook, codes),
        _of_tables(rulebook, codes),
    )
    # To gut a number that every fight relies on would fix one figure and spoil the game.
    return list(filter(None, dict.fromkeys(tuple(one for one in ladder if not one.drastic) for ladder in found)))
