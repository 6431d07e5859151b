"""A script's result, and how it differs from what the script expects."""

import json
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from tussle.campaign import Consequences
from tussle.engine import Record, events, result
from tussle.errors import InputError, KeyPath, Problem, TussleError, under
from tussle.language import plain, read_number
from tussle.rulebook import Rulebook
from tussle.text import counted, find, fold


def _brought(rulebook: Rulebook, due: Consequences) -> dict[str, Any]:
    reward, rules = due.reward, rulebook.rewards
    rolls: dict[str, list[int]] = {name: [] for name in (rules.rolls if rules else ())}
    for key, dice in reward.rolls:
        rolls.setdefault(key, []).extend(die.face for die in dice)
    return {
        "points": reward.points,
        "currency": reward.currency,
        "adds": dict.fromkeys(rules.adds if rules else (), 0) | dict(reward.adds),
        "proposes": list(reward.proposes),
        "rolls": rolls,
        "recovery_days": due.recovery_days,
    }


def script_result(record: Record, dues: Mapping[str, Consequences]) -> dict[str, Any]:
    """The fight's result, with the notes that were told and what it would bring."""
    rulebook = record.fight.setup.rulebook
    noted = (event for entry in record.entries for event in entry.events if isinstance(event, events.Noted))
    return result(record.fight) | {
        "notes": [{"name": one.note, "text": rulebook.notes[one.note].says.fill(one.blanks).strip()} for one in noted],
        "rewards": {name: _brought(rulebook, due) for name, due in dues.items()},
    }


def _same(expected: object, found: object) -> bool:
    if isinstance(expected, list) and isinstance(found, list):
        return len(expected) == len(found) and all(map(_same, expected, found))
    if type(found) in (int, float):
        try:
            return plain(read_number(expected)) == found
        except TussleError:
            return isinstance(expected, Decimal) and float(expected) == found
    if isinstance(expected, str):
        # TOML has no null, so "" stands for it.
        return fold(expected) == fold(found) if isinstance(found, str) else (expected, found) == ("", None)
    return expected is found


def _shown(value: object) -> str:
    return json.dumps(
        value, ensure_ascii=False, default=lambda odd: float(odd) if isinstance(odd, Decimal) else str(odd)
    )


def _unmet_notes(rulebook: Rulebook, expected: object, told: list[dict[str, str]]) -> Iterator[Problem]:
    """A note is named, or quoted in part. In a list each must have been told, and in a table just so many times."""
    if not isinstance(expected, Mapping):
        expected = dict.fromkeys(map(str, expected if isinstance(expected, list) else [expected]))
    names = set(map(fold, rulebook.notes))
    for typed, times in expected.items():
        path, key = ("expect", "notes"), fold(typed)
        found = sum(key == fold(one["name"]) if key in names else key in fold(one["text"]) for one in told)
        if not key or not (times is None or type(times) is int):
            raise InputError("Give a note's name or words, and how often.", 'Write ["scar"] or { scar = 0 }.', path)
        if times is None and not found:
            yield Problem(f"Expected the note {_shown(typed)}, but it was never told.", path=path)
        elif times not in (None, found):
            cause = f"Expected this note {counted(times, 'time')}, but it was told {counted(found, 'time')}."
            yield Problem(cause, path=(*path, typed))


def unmet_by(rulebook: Rulebook, expected: Mapping[str, Any], found: Mapping[str, Any]) -> Iterator[Problem]:
    """Each difference between `expect` and what `script_result` gave."""
    for key, value in expected.items():
        if fold(key) == "notes":
            yield from _unmet_notes(rulebook, value, found["notes"])
        elif fold(key) == "rewards" and value and not found["rewards"]:
            yield Problem("Expected rewards, but the fight is undecided or its game has none.", path=("expect", key))
        else:
            yield from _unmet({key: value}, found)


def _unmet(expected: object, found: object, path: KeyPath = ("expect",)) -> Iterator[Problem]:
    """Each difference. A key that no result has is refused."""
    if isinstance(expected, Mapping) and isinstance(found, Mapping):
        for key, value in expected.items():
            with under(*path, key):
                known = find(key, list(found), "fighter" if path[1:] in (("fighters",), ("rewards",)) else "key")
            yield from _unmet(value, found[known], (*path, key))
    elif not _same(expected, found):
        yield Problem(f"Expected {_shown(expected)}, but it is {_shown(found)}.", path=path)
