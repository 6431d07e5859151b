"""Plays a link's steps through a `Match`, which checks each, and seals them.

A link's seal covers what was done and the digest of the rules, and no event or word. So it stays the same when those
change, and is not the seal that the same step has in a record.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import ClassVar

from tussle.engine import Action, Mark, Source, set_up
from tussle.errors import IllegalActionError
from tussle.language import WorkLimit
from tussle.links.contents import Contents, Names, Step
from tussle.match import EnteredFaces, Match, SeatState, hash_of
from tussle.rulebook import Rulebook


class _RolledFaces(EnteredFaces):
    source: ClassVar[Source] = "drawn"


def _dice(step: Step) -> EnteredFaces:
    return (_RolledFaces if step.done.get("rolled") else EnteredFaces)(step.faces)


def first_seal(contents: Contents) -> str:
    """The seal that comes before the opening's."""
    return hash_of([contents.game.digest, contents.start])


def names_in(match: Match) -> Names:
    """The digest of the rules covers the order of their moves, so a move keeps its place."""
    starters = [sheet["name"] for sheet in match.head["fighters"]]
    return {"by": starters, "target": starters, "move": list(match.fight.setup.rulebook.moves)}


def _work_beside_the_rules(match: Match) -> int:
    """Roughly what playing a step takes that no formula is charged for."""
    pools = len(match.fight.setup.rulebook.pools)
    return 40 + sum(15 + 3 * (pools + len(one.effects) + len(one.questions)) for one in match.fight.fighters)


def copy_of(match: Match, seats: Iterable[SeatState] = ()) -> Match:
    copy = replace(match, seats={seat.name: seat for seat in seats}, picks=[])
    copy.entries = list(match.entries)
    return copy


def _seal(match: Match, first: int, before: str, step: Step) -> None:
    """Seals the entries from `first` on. A round's last pick makes several."""
    for number in range(first, len(match.entries)):
        before = hash_of([before, number, list(step)])
        match.entries[number] = replace(match.entries[number], hash=before)


def replay_opening(rulebook: Rulebook, contents: Contents) -> Match:
    """The match has no seats, so no tactic plays by itself: what tactics did is in the link."""
    step = contents.steps[0]
    if step.action({}):
        raise IllegalActionError("A fight starts with its opening.")
    match = Match.open(*set_up(rulebook, **contents.start), _dice(step), sealing=False)
    match.must_have_used_faces()
    # A salt hides nothing once its pick is opened, and with a fixed one a link always gives the same record.
    match.new_salt = lambda: "0" * 32
    _seal(match, 0, first_seal(contents), step)
    return match


def replay_step(match: Match, step: Step, work: WorkLimit) -> None:
    action, first = step.action(names_in(match)), len(match.entries)
    match.dice, each = _dice(step), _work_beside_the_rules(match)
    match.pause = lambda: work.spend(each)
    work.spend(each)
    if match.picks and ("corrects" in step.done or not isinstance(action, Action)):
        raise IllegalActionError("The secret picks before it are not opened.")
    if "corrects" in step.done and (action is None or isinstance(action, Action | Mark)):
        work.spend(sum(2 + len(entry.correction.replay if entry.correction else ()) for entry in match.entries))
        replaces, reason = step.done["corrects"]
        retype = bool(step.done.get("retyped"))
        match.correct(match.entries, int(replaces), action, str(reason), {"staff": True}, retype=retype)
    elif action is None or "corrects" in step.done:
        raise IllegalActionError("It holds no move.")
    elif isinstance(action, Action):
        match.submit(action, step.marks)
    else:
        match.step_in(action, step.marks)
    match.must_have_used_faces()
    match.pause = lambda: None
    _seal(match, first, match.entries[first - 1].hash, step)
