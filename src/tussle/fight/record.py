"""The record of a fight: what it started from, and every action with its dice and events."""

from dataclasses import dataclass
from typing import Any, Literal

from tussle.fight.actions import AnyAction
from tussle.fight.events import Event, events_to_json
from tussle.fight.state import Fight, Setup
from tussle.fight.status import result
from tussle.fight.written import write_action
from tussle.formula.tray import Die
from tussle.rulebook.fields import as_written
from tussle.rulebook.sheets import Sheet

KIND, FORMAT = "tussle record", 1
Source = Literal["entered", "drawn"]


@dataclass(frozen=True)
class Entry:
    action: AnyAction | None
    """None for the opening."""
    source: Source
    dice: tuple[Die, ...]
    events: tuple[Event, ...]


@dataclass(frozen=True)
class Record:
    sheets: tuple[Sheet, ...]
    entries: tuple[Entry, ...]
    fight: Fight
    """The position after the last entry."""


def write_setup(setup: Setup) -> dict[str, Any]:
    return {
        "options": {name: as_written(value) for name, value in setup.options.items()},
        "rounds": setup.rounds,
        "turns": setup.turns,
        "any_order": list(setup.any_order),
    }


def write_record(record: Record) -> dict[str, Any]:
    setup = record.fight.setup
    return {
        "kind": KIND,
        "format": FORMAT,
        "rulebook": {"name": setup.rulebook.name, "text": setup.rulebook.document.text},
        **write_setup(setup),
        "fighters": [sheet.as_written() for sheet in record.sheets],
        "entries": [
            {
                "step": step,
                "action": write_action(entry.action) if entry.action else None,
                "source": entry.source,
                "dice": [{"sides": die.sides, "face": die.face} for die in entry.dice],
                "events": events_to_json(entry.events),
            }
            for step, entry in enumerate(record.entries)
        ],
        "result": result(record.fight),
    }
