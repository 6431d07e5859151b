"""The difference between two states, as changes that can be applied in turn and taken back one by one."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any, TypedDict

from tussle.campaign.state import State

SHEET = "sheet."


class Change(TypedDict):
    key: str
    """A field of the state, or `sheet.` and a field of the sheet."""
    was: Any
    now: Any


def _flat(state: State) -> dict[str, Any]:
    stored = state.to_json()
    return {f"{SHEET}{name}": value for name, value in stored.pop("sheet").items()} | stored


def _unflat(flat: dict[str, Any]) -> State:
    sheet = {key.removeprefix(SHEET): value for key, value in flat.items() if key.startswith(SHEET)}
    rest = {key: value for key, value in flat.items() if not key.startswith(SHEET)}
    return State.from_json(rest).with_sheet(**sheet)


def changes_between(old: State, new: State) -> list[Change]:
    was, now = _flat(old), _flat(new)
    return [Change(key=key, was=was.get(key), now=now.get(key)) for key in now | was if was.get(key) != now.get(key)]


def without(items: Sequence[Any], gone: Iterable[Any]) -> list[Any]:
    """Removes one item for each in `gone`, so that of two herbs one stays."""
    left = list(items)
    for item in gone:
        if item in left:
            left.remove(item)
    return left


def _changed(current: Any, was: Any, now: Any) -> Any:
    """Applies one change. Numbers move by the difference and lists by their items, so other changes are kept."""
    if current == was:
        return now
    if all(type(value) is int for value in (current, was, now)):
        return current + now - was
    if all(isinstance(value, list) for value in (current, was, now)):
        return without(current, without(was, now)) + without(now, was)
    return now


def apply(state: State, changes: Iterable[Change]) -> State:
    flat = _flat(state)
    for change in changes:
        flat[change["key"]] = _changed(flat.get(change["key"]), change["was"], change["now"])
    return _unflat(flat)


def outstanding(state: State, changes: Iterable[Change]) -> list[Change]:
    """Leaves out the changes whose result the state already has, so that none is made twice."""
    flat = _flat(state)
    return [change for change in changes if flat.get(change["key"]) != change["now"]]


def derive(entries: Iterable[Iterable[Change]]) -> State:
    return reduce(apply, entries, State())


def undone(state: State, changes: Iterable[Change]) -> State:
    """Takes back earlier changes. A value that is no number or list stays if it has been set anew since."""
    flat, inverse = _flat(state), []
    for change in changes:
        moves = type(change["was"]) is type(change["now"]) and type(change["now"]) in (int, list)
        if moves or flat.get(change["key"]) == change["now"]:
            inverse.append(Change(key=change["key"], was=change["now"], now=change["was"]))
    return apply(state, inverse)
