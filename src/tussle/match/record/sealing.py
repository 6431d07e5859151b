"""A record as JSON, sealed by hashes. docs/dice.md describes the format."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tussle.engine import (
    FORMAT,
    KIND,
    Action,
    Chain,
    Correction,
    Entry,
    Event,
    FailedTry,
    Record,
    Replayed,
    Setup,
    Status,
    events_from_json,
    events_to_json,
    read_action,
    result_of,
    set_up,
    with_engine,
    write_action,
    write_engine,
    write_setup,
)
from tussle.language import Die
from tussle.rulebook import Rulebook, Sheet

Json = dict[str, Any]
SEAL_LENGTH = 12
"""How much of an entry's hash a pasted block shows."""
LONG_SEAL_LENGTH = 32
"""The same, where the entry starts a chain of dice."""
_DEPTH_OF_A_REPLAYED_STEP = 4
_TERMS = ("options", "rounds", "turns", "any_order")
_PLAIN_KEYS = ("link", "anchor", "renewal", "commitment", "salt", "dropped")
"""The stored keys of an entry that hold its field of that name just as it is."""


def _canonical(data: object) -> str:
    return json.dumps(data, sort_keys=True, separators=(",", ":"), ensure_ascii=False, default=str)


def _in_pieces(data: object, depth: int) -> Iterator[str]:
    """The same text as `_canonical`, taken apart down to `depth`."""
    if depth and isinstance(data, dict):
        yield "{"
        for place, key in enumerate(sorted(data)):
            yield f"{',' if place else ''}{_canonical(key)}:"
            yield from _in_pieces(data[key], depth - 1)
        yield "}"
    elif depth and isinstance(data, Sequence) and not isinstance(data, str):
        yield "["
        for place, item in enumerate(data):
            yield "," if place else ""
            yield from _in_pieces(item, depth - 1)
        yield "]"
    else:
        yield _canonical(data)


def hash_of(data: object, depth: int = 0) -> str:
    """The SHA-256 of the data as JSON with sorted keys and no spaces. `depth` only saves memory on large data."""
    digest = hashlib.sha256()
    for piece in _in_pieces(data, depth):
        digest.update(piece.encode(errors="replace"))
    return digest.hexdigest()


def digests_of(head: Mapping[str, Any], rules: str) -> Json:
    """Hashes the rulebook, the terms and each sheet apart, so that a change can be named."""
    return {
        "rulebook": hash_of(rules),
        "terms": hash_of({key: head[key] for key in _TERMS} | ({"engine": head["engine"]} if "engine" in head else {})),
        "fighters": [hash_of(sheet) for sheet in head["fighters"]],
    }


def _write_chain(chain: Chain) -> Json:
    earlier = {"earlier_anchors": list(chain.earlier_anchors)} if chain.earlier_anchors else {}
    return {"anchor": chain.anchor, "seeds": list(chain.seeds), "host_seeded": chain.host_seeded} | earlier


def write_head(setup: Setup, sheets: Sequence[Sheet], chain: Chain | None) -> Json:
    """All that is frozen when a fight starts, but for the rulebook's text."""
    head = write_setup(setup) | write_engine(setup) | {"fighters": [sheet.as_written() for sheet in sheets]}
    chained = _write_chain(chain) if chain else None
    return head | {"digests": digests_of(head, setup.rulebook.document.text), "chain": chained}


def read_head(rulebook: Rulebook, head: Mapping[str, Any]) -> tuple[Setup, list[Sheet]]:
    setup, sheets = set_up(rulebook, head["fighters"], *(head[key] for key in _TERMS))
    return with_engine(setup, head), sheets


def read_chain(head: Mapping[str, Any]) -> Chain | None:
    if not (chain := head["chain"]):
        return None
    return Chain(chain["anchor"], tuple(chain["seeds"]), chain["host_seeded"], tuple(chain.get("earlier_anchors", ())))


def fight_digest(head: Mapping[str, Any]) -> str:
    return hash_of(head["digests"])


def first_hash(head: Mapping[str, Any]) -> str:
    """The hash that comes before the opening's."""
    return hash_of([fight_digest(head), head["chain"]])


def entry_hash(previous: str, entry: Mapping[str, Any]) -> str:
    """Prose enters only by its own hash, so it can be taken down without breaking the record."""
    sealed = {key: value for key, value in entry.items() if key not in ("hash", "text")}
    return hash_of([previous, sealed], _DEPTH_OF_A_REPLAYED_STEP if "correction" in entry else 0)


def _write_dice(dice: Iterable[Die]) -> list[Json]:
    return [{"sides": die.sides, "face": die.face} for die in dice]


def _read_dice(dice: Iterable[Json]) -> tuple[Die, ...]:
    return tuple(Die(die["sides"], die["face"]) for die in dice)


def _write_correction(correction: Correction) -> Json:
    replay = [
        {"step": one.step, "dice": _write_dice(one.dice), "events": events_to_json(one.events), "struck": one.struck}
        | ({"brief": True} if one.brief else {})
        for one in correction.replay
    ]
    return {
        "replaces": correction.replaces,
        "reason": correction.reason,
        "replay": replay,
        "retyped": correction.retyped,
    }


def _read_events(stored: list[Json], statuses: bool) -> tuple[Event, ...]:
    return events_from_json(stored if statuses else [event for event in stored if event["kind"] != Status.kind])


def read_replayed(stored: Json, *, statuses: bool = True) -> Replayed:
    told = _read_events(stored["events"], statuses)
    return Replayed(stored["step"], _read_dice(stored["dice"]), told, stored["struck"], stored.get("brief", False))


def _read_correction(stored: Json, statuses: bool) -> Correction:
    replay = tuple(read_replayed(one, statuses=statuses) for one in stored["replay"])
    return Correction(stored["replaces"], stored["reason"], replay, stored["retyped"])


def _write_failed(failed: FailedTry) -> Json:
    action = write_action(failed.action) if failed.action else None
    return {"action": action, "cause": failed.cause, "replaces": failed.replaces}


def _read_failed(stored: Json) -> FailedTry:
    return FailedTry(read_action(stored["action"]) if stored["action"] else None, stored["cause"], stored["replaces"])


def seal(previous: str, entry: Entry) -> Json:
    action = write_action(entry.action) if entry.action else None
    text = action.pop("text", None) if action else None
    optional = {
        "correction": _write_correction(entry.correction) if entry.correction else None,
        **{key: getattr(entry, key) for key in _PLAIN_KEYS},
        "failed": _write_failed(entry.failed) if entry.failed else None,
        # A name is never sealed, so that it can go when its account does.
        "marks": {mark: True if mark == "staff" else value for mark, value in entry.marks.items()},
        "prose": None if text is None else hash_of(text),
        "text": text,
    }
    stored: Json = {"step": entry.step, "round": entry.round, "action": action, "source": entry.source}
    stored |= {"dice": _write_dice(entry.dice), "events": events_to_json(entry.events)}
    stored |= {key: value for key, value in optional.items() if value not in (None, {})}
    return stored | {"hash": entry_hash(previous, stored)}


def read_entry(stored: Mapping[str, Any], staff_name: str = "", *, statuses: bool = True) -> Entry:
    """Reads a sealed entry. Leaving out its `statuses` saves most of the time and memory in a fight of many."""
    action = read_action(stored["action"]) if stored["action"] else None
    plain: Json = {key: stored.get(key) for key in _PLAIN_KEYS}
    return Entry(
        replace(action, text=stored.get("text")) if isinstance(action, Action) else action,
        stored["source"],
        _read_dice(stored["dice"]),
        _read_events(stored["events"], statuses),
        _read_correction(stored["correction"], statuses) if "correction" in stored else None,
        marks=stored.get("marks", {}) | ({"staff": staff_name} if staff_name else {}),
        step=stored["step"],
        round=stored["round"],
        hash=stored["hash"],
        failed=_read_failed(stored["failed"]) if "failed" in stored else None,
        **plain,
    )


def assemble(name: str, rules: str, head: Json, entries: Sequence[Json]) -> Json:
    (status,) = events_from_json(entries[-1]["events"][-1:])
    assert isinstance(status, Status)
    ending = {"entries": list(entries), "result": result_of(status)}
    return {"kind": KIND, "format": FORMAT, "rulebook": {"name": name, "text": rules}} | head | ending


def write_record(record: Record) -> Json:
    """Seals the record of a script, which is only worth the time when it is saved."""
    rulebook, head = record.fight.setup.rulebook, write_head(record.fight.setup, record.sheets, None)
    previous, entries = first_hash(head), []
    for entry in record.entries:
        entries.append(seal(previous, entry))
        previous = entries[-1]["hash"]
    return assemble(rulebook.name, rulebook.document.text, head, entries)
