"""The worked example: a few turns that the engine plays with fixed dice."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from random import Random

from immutabledict import immutabledict

from tussle.engine import (
    ActionContext,
    AnyAction,
    Entry,
    Fight,
    FightScope,
    Mark,
    Setup,
    events,
    made_up_marks,
    open_fight,
    play_action,
    set_up,
)
from tussle.errors import TussleError
from tussle.language import Value, seeded_dice
from tussle.lint import Picker, sample_fighters
from tussle.render.markup import PLAIN, Line
from tussle.render.posts import block, round_title, turn_remarks, turns_of
from tussle.render.rules.formulas import Formulas
from tussle.render.rules.page import Chart, Lines, Row, Topic, paragraph, topic
from tussle.rulebook import Rulebook, Sheet, as_written, read_options

_SEEDS = range(1, 5)
_FEWEST_TURNS, _MOST_ACTIONS = 2, 6
_MOST_EVENTS = 150
_WORK = 3_000
"""The work allowed for each decision. Anyone may ask for the page, so it gets far less than a real fight."""
_SHOWN = 2
_ABOUT = "Tussle played this with made-up fighters."


def _shows_a_blow(rulebook: Rulebook, entries: list[Entry]) -> bool:
    """Whether the first pool changes, which is the one that usually decides a game."""
    pool = next(iter(rulebook.pools), None)
    changes = (event for entry in entries[1:] for event in entry.events if isinstance(event, events.PoolChanged))
    return any(change.pool == pool and change.how != "pays" and change.before != change.after for change in changes)


def _next_action(fight: Fight, rng: Random) -> AnyAction | None:
    if fight.awaits_marks:
        return replace(made_up_marks(fight, rng), reason="")
    return Picker(FightScope(ActionContext(fight, work=_WORK)), fight.acting[0], rng, pressing=True).action()


def sample_turn(rulebook: Rulebook, options: Mapping[str, object]) -> list[Entry]:
    """The example's last turn, which is empty for a game that cannot be played."""
    with suppress(TussleError):
        _, entries = _example(rulebook, read_options(rulebook, options))
        return [[], *turns_of(entries)][-1]
    return []


@lru_cache(maxsize=32)
def _example(rulebook: Rulebook, options: immutabledict[str, Value]) -> tuple[list[dict[str, object]], list[Entry]]:
    """The made-up fighters, and their fight."""
    fighters = sample_fighters(rulebook, _SEEDS[0])
    written = {name: as_written(value) for name, value in options.items() if value is not None}
    return fighters, _best(*set_up(rulebook, fighters, written))


def _play(setup: Setup, sheets: list[Sheet], seed: int) -> list[Entry]:
    played, rng, turns = open_fight(setup, sheets, seeded_dice(seed), _WORK), Random(seed), 0
    entries = [Entry(None, "drawn", played.dice, played.events)]
    for step in range(1, max(_MOST_ACTIONS, 2 * setup.rulebook.pick_count) + 1):
        if played.fight.over or not (action := _next_action(played.fight, rng)):
            break
        played = play_action(played.fight, action, seeded_dice(seed, step), _WORK)
        entries.append(Entry(played.action, "drawn", played.dice, played.events, step=step))
        ended = any(isinstance(event, events.TurnEnded) for event in played.events)
        turns += ended
        marked = isinstance(action, Mark)
        if (ended or marked) and turns >= _FEWEST_TURNS and _shows_a_blow(setup.rulebook, entries):
            break
    return entries


def _best(setup: Setup, sheets: list[Sheet]) -> list[Entry]:
    """Of the seeds that play, the one that shows a blow landing soonest."""
    played = []
    for seed in _SEEDS:
        with suppress(TussleError):
            entries = _play(setup, sheets, seed)
            if len(entries) > 1 and all(len(entry.events) <= _MOST_EVENTS for entry in entries):
                played.append(entries)
    return min(played, key=lambda entries: (not _shows_a_blow(setup.rulebook, entries), len(entries)), default=[])


def _fighter(code: Formulas, sheet: Mapping[str, object]) -> Row:
    """A fighter's name, with what every sheet must have."""
    names = (name for name, field in code.rulebook.sheet.items() if field.required and field.type != "list")
    return Row(str(sheet["name"]), ", ".join(f"{code.label(name)} {code.value(sheet.get(name))}" for name in names))


def _posts(rulebook: Rulebook, entries: list[Entry]) -> Iterator[tuple[Line, ...]]:
    title = "The fight begins"
    for turn in turns_of(entries):
        yield tuple(block(rulebook, title, turn_remarks(rulebook, turn), turn[-1].status, PLAIN))
        title = round_title(turn[-1].status.round)


def example_section(code: Formulas, options: immutabledict[str, Value]) -> Iterator[Topic]:
    """A game that cannot be played has no example."""
    try:
        written, entries = _example(code.rulebook, options)
    except TussleError:
        return
    if entries:
        fighters = Chart(tuple(_fighter(code, sheet) for sheet in written))
        posts = [Lines("post", lines) for lines in _posts(code.rulebook, entries)][-_SHOWN:]
        yield topic("A worked example", paragraph(_ABOUT), fighters, *posts, level=1)
