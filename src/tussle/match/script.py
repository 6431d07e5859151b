"""Referees a fight script from its first line to its last."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, NonNegativeInt

from tussle import limits
from tussle.campaign import Consequences, Tally, consequences, corrected_events, is_decided
from tussle.engine import Action, Entry, Fight, Record, read_action, set_up
from tussle.errors import DiceError, InputError, LimitError, Problem, TussleError, under
from tussle.language import DiceSource, read_faces, seeded_dice
from tussle.match.dice import DrawnDice, EnteredFaces
from tussle.match.live import Match
from tussle.rulebook import Form, fill_in, load_rulebook
from tussle.text import find
from tussle.text.documents import Document


class _RecordForm(Form):
    wins: NonNegativeInt = 0
    losses: NonNegativeInt = 0
    draws: NonNegativeInt = 0


class _ScriptForm(Form):
    rulebook: str
    options: dict[str, Any] = {}
    rounds: Any = None
    turns: Any = None
    any_order: Any = False
    seed: Annotated[str, BeforeValidator(str)] = Field(default_factory=secrets.token_hex)
    dice: Any = None
    fighters: list[Any]
    actions: list[Any] = []
    spar: bool = False
    records: dict[str, _RecordForm] = {}
    reward_dice: Any = None
    expect: dict[str, Any] = {}


def _any_order(written: object) -> bool | list[str]:
    if isinstance(written, bool):
        return written
    return [str(side) for side in (written if isinstance(written, list) else [written])]


@contextmanager
def _at(*path: str | int) -> Iterator[None]:
    """Places what goes wrong at this action, also where the fault itself lies in the rulebook."""
    try:
        with under(*path):
            yield
    except TussleError as error:
        if isinstance(error, DiceError):
            error.problems = [replace(problem, path=(*path, "dice")) for problem in error.problems]
        elif any(problem.file for problem in error.problems):
            error.problems.insert(0, Problem("A rule fails here, so nothing was played.", path=path))
        raise


def _entered(written: object, key: str = "dice") -> EnteredFaces:
    with under(key):
        # Each die takes a unit of work, so a longer list could never be used up.
        if isinstance(written, list) and len(written) > limits.STEPS:
            raise LimitError(f"There are too many faces: the limit is {limits.STEPS:,} steps.", "Give fewer.")
        return EnteredFaces(read_faces(written))


def _finish(match: Match, rng: Random) -> tuple[list[Entry], Fight]:
    """Plays on with tactics. Where they stop leading anywhere new, the fight is left at its last new position."""
    seen, last_new, kept = {match.fight}, match.fight, len(match.entries)
    while not match.fight.over and len(match.entries) < min(kept + limits.ACTIONS_WITHOUT_PROGRESS, limits.ACTIONS):
        match.play_next(rng)
        if match.fight not in seen:
            seen.add(match.fight)
            last_new, kept = match.fight, len(match.entries)
    return match.entries[:kept], last_new


def read_script(path: Path) -> Document:
    return Document.read(path, limits.SCRIPT_BYTES, {"actions": limits.ACTIONS, "fighters": limits.FIGHTERS})


def _read(data: Mapping[str, Any]) -> _ScriptForm:
    return fill_in(_ScriptForm, {key: value for key, value in data.items() if value is not None})


def play_script(data: Mapping[str, Any], folder: Path, *, finish: bool = False) -> Record:
    if "rulebook" not in data and "moves" in data:
        raise InputError("This is a rulebook, not a fight script.", "Check it with tussle check.")
    if "entries" in data:
        raise InputError("This is a record, not a fight script.", "Check it with tussle verify.")
    script = _read(data)
    if len(script.actions) > limits.ACTIONS:
        raise LimitError(f"There are too many actions: the limit is {limits.ACTIONS:,}.", "Use fewer.", ("actions",))
    with under("rulebook"):
        if not script.rulebook.strip():
            raise InputError("No rulebook is named.", "Give a bundled name, or the path of a .toml file.")
        rulebook = load_rulebook(script.rulebook, folder)
    any_order, drawn = _any_order(script.any_order), DrawnDice(script.seed)
    setup, sheets = set_up(rulebook, script.fighters, script.options, script.rounds, script.turns, any_order)
    with _at():
        match = Match.open(setup, sheets, drawn if script.dice is None else _entered(script.dice), sealing=False)
        match.must_have_used_faces()
    for position, written in enumerate(script.actions):
        with _at("actions", position):
            action = read_action(written)
            match.dice = drawn if written.get("dice") is None else _entered(written["dice"])
            if isinstance(action, Action):
                match.submit(action)
            else:
                match.step_in(action)
            match.must_have_used_faces()
    match.dice = drawn
    with _at():
        entries, fight = _finish(match, Random(script.seed)) if finish else (match.entries, match.fight)
    return Record(tuple(sheets), tuple(entries), fight)


def would_bring(data: Mapping[str, Any], record: Record) -> dict[str, Consequences]:
    """Works out what the fight that this script played would bring on a site. An undecided one brings nothing."""
    script, fight = _read(data), record.fight
    earlier = dict.fromkeys(fight.everyone, Tally())
    for name, one in script.records.items():
        with under("records", name):
            earlier[find(name, fight.everyone, "fighter")] = Tally(one.wins, one.losses, one.draws)
    if not is_decided(fight) or not (fight.setup.rulebook.rewards or fight.setup.rulebook.recovery):
        return {}
    entered = None if script.reward_dice is None else _entered(script.reward_dice, "reward_dice")

    def dice(fighter: str, key: str) -> DiceSource:
        return entered or seeded_dice(f"{script.seed}/rewards/{fighter}/{key}")

    try:
        dues = consequences(
            fight, corrected_events(record.entries), spar=script.spar, dice=dice, record=earlier.__getitem__
        )
        if entered:
            entered.finish()
    except DiceError as error:
        error.problems = [replace(problem, path=("reward_dice",)) for problem in error.problems]
        raise
    return dues


def referee(script: Mapping[str, Any] | str | Path, *, finish: bool = False) -> Record:
    """Play a script, given as a file's path or as data. With `finish`, play on to the end with tactics."""
    if isinstance(script, Mapping):
        return play_script(script, Path(), finish=finish)
    document = read_script(Path(script))
    with document.placing():
        return play_script(document.data, Path(script).parent, finish=finish)
