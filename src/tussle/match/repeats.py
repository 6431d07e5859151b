"""Judges an action that was sent from an older step: it may be a repeat, however it is spelt, or still in time."""

from collections.abc import Sequence
from dataclasses import replace

from tussle.engine import Action, Entry, Fight, fighter_named, legal
from tussle.errors import TussleError
from tussle.match.record.sealing import hash_of
from tussle.rulebook import FewFaults, as_written, find_move, read_fields


def respelt(fight: Fight, action: Action) -> Action:
    """Spells the action as the fight does. It reads only names, so it gives the same at any later step."""
    rulebook, faults = fight.setup.rulebook, FewFaults()
    name, claims = find_move(rulebook, str(action.move)), action.claims
    if name in rulebook.moves and rulebook.moves[name].claims:
        read = read_fields(rulebook, rulebook.moves[name].claims, claims, "claim", faults)
        faults.raise_any()
        claims = {claim: as_written(value) for claim, value in read.items() if value}
    by, target = (typed and fight.names[fighter_named(fight, typed)] for typed in (action.by, action.target))
    made = {claim: value for claim, value in claims.items() if value}
    return replace(action, by=by or "", move=name, target=target, claims=made)


def digest(fight: Fight, action: Action, faces: Sequence[int]) -> str | None:
    """Hashes what the action means. None if it cannot be read, and so repeats nothing."""
    try:
        meant = respelt(fight, action)
    except TussleError:
        return None
    return hash_of([meant.by, meant.move, meant.target, dict(meant.claims), meant.text, list(faces)])


def digests(fight: Fight, action: Action, faces: Sequence[int]) -> str:
    """A digest of each way to send the action that is about to be played: with its usual target, and without."""
    try:
        meant = respelt(fight, action)
    except TussleError:
        return ""
    ways = [action]
    move = fight.setup.rulebook.moves.get(meant.move)
    usual = legal.usual_target(fight, fight.names.index(meant.by), move) if move else []
    if len(usual) == 1 and usual[0] is not None and meant.target in (None, implied := fight.names[usual[0]]):
        ways = [replace(action, target=None), replace(action, target=implied)]
    return " ".join(digest(fight, one, faces) or "" for one in ways)


def only_allies_moved(name: str, since: Sequence[Entry]) -> bool:
    """Whether a fighter's turn stayed open while others moved, picked or joined. `since` starts at what it saw."""
    return all(name in entry.status.waiting_for for entry in since) and all(
        "joined" in entry.marks
        or entry.picker not in (None, name)
        or (isinstance(entry.action, Action) and entry.action.by != name and not (entry.correction or entry.salt))
        for entry in since[1:]
    )
