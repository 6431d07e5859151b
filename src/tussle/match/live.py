"""A live fight:

    match = Match.open(setup, sheets, dice, seats)
    while not match.fight.over:
        view = match.view(match.fight.waiting_for[0])   # what that seat sees and may do
        match.submit(Action(view.seat.name, view.moves[0].move))

Every change is an entry. `_write` numbers it, spends its link, seals it and tells the seats. Then fighters that are
left to a tactic take their part. A try that fails once the server has rolled is an entry too, since its failing
tells something about that link. It raises `FailedTryError`, and the host must keep what was written.

A fighter that the computer runs must think, which is slow. The match then waits: the host takes `thought_due`, thinks
where that holds nobody up, and gives the move to `play_thought`.

A host that stores fights builds a `Match` from what it kept, and keeps `sealed`.
"""

import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import filterfalse
from random import Random
from typing import Any, NamedTuple, Self, TypeAlias

from immutabledict import immutabledict

from tussle.engine import (
    Action,
    Adjust,
    AnyAction,
    Correction,
    End,
    Entry,
    FailedTry,
    Fight,
    Join,
    Mark,
    Played,
    Renewal,
    Replayed,
    Setup,
    fighter_named,
    made_up_marks,
    must_be_offered,
    open_fight,
    play_action,
    read_marks,
    status,
    tactic_action,
    try_pick,
    written_marks,
)
from tussle.errors import (
    DiceError,
    DieNeededError,
    FailedTryError,
    IllegalActionError,
    LimitError,
    RuleError,
    TussleError,
    under,
)
from tussle.language import DiceSource, Die
from tussle.match.dice import Dice, EnteredFaces, ServerDice, WatchedDice
from tussle.match.record.history import History, NewDice, as_kept
from tussle.match.record.picks import HeldPick, commitment_to, face_down, is_secret, known_to, with_own_picks
from tussle.match.record.preview import Preview, preview_correction
from tussle.match.record.sealing import Json, fight_digest, first_hash, read_head, seal, write_head
from tussle.match.repeats import respelt
from tussle.match.seats import (
    LEVELS,
    SeatState,
    due_by_themselves,
    follow_ending,
    follow_entry,
    follow_picks,
    follow_summons,
    last_poster,
)
from tussle.match.view import SeatView
from tussle.match.words import with_word_count
from tussle.odds.play import legal_aims, timing
from tussle.rulebook import Sheet, read_sheet

Marks: TypeAlias = Mapping[str, str | bool]
"""Who made an entry, if not the fighter's player: `staff`, `own_fight` and `tactic`. A hunter's own is `joined`.

The computer's have `tactic`, and its `level`. A judge who is no more than that acts as `staff`, with `judge`.
The rule for late turns does so with `late` and no name."""
_BY_PLAYER: Marks = immutabledict()
MOST_TACTIC_STEPS = 200


@dataclass(frozen=True)
class Submitted:
    entry: Entry | None
    """The move's entry. None is for a secret pick that waits for the others."""

    @property
    def pending(self) -> bool:
        return self.entry is None


@dataclass(frozen=True)
class WorkedOut:
    """A correction that is yet to be written. It holds the next link's dice, so nobody may be shown any of it."""

    played: Played
    outcome: Correction | FailedTry


class Thought(NamedTuple):
    """All that the computer is given to choose a move."""

    fight: Fight
    """It shows no secret pick but the fighter's own."""
    who: int
    level: str


def _as_recorded(fight: Fight, action: AnyAction) -> AnyAction:
    """A legal action as an entry holds it: spelt as the fight does, and without prose."""
    if isinstance(action, Action):
        return replace(respelt(fight, action), text=None)
    if isinstance(action, Mark):
        return written_marks(fight, read_marks(fight, action), action.reason)
    if isinstance(action, Join):
        sheet = read_sheet(fight.setup.rulebook, fight.setup.options, action.fighter)
        return replace(action, fighter=sheet.as_written())
    return action


@dataclass
class Match:
    head: Json
    """The terms, sheets and chain that were frozen at the start."""
    fight: Fight
    step: int
    last_hash: str | None
    """None in a match that seals nothing."""
    dice: Dice
    seats: dict[str, SeatState]
    """By name. A match with none keeps no posts, and plays no tactic unasked."""
    now: datetime | None = None
    """The time to put on new entries."""
    prose_on_forum: bool = False
    pause: Callable[[], None] = lambda: None
    """Called between the steps of a replay, so that a host can let other work run."""
    picks: list[HeldPick] = field(default_factory=list)
    """The secret picks that wait. A host stores them, and shows them only through `view`."""
    new_salt: Callable[[], str] = lambda: secrets.token_hex(16)
    can_think: bool = False
    """Whether the host looks at `thought_due`. If not, a fighter that would think follows its tactic."""
    entries: list[Entry] = field(default_factory=list, init=False)
    """Those made since it was opened or loaded."""
    sealed: list[Json] = field(default_factory=list, init=False)
    """The same entries as the record stores them."""

    def __post_init__(self) -> None:
        self._digest = fight_digest(self.head)

    @classmethod
    def open(
        cls,
        setup: Setup,
        sheets: Sequence[Sheet],
        dice: Dice,
        seats: Iterable[SeatState] = (),
        *,
        marks: Marks = _BY_PLAYER,
        now: datetime | None = None,
        prose_on_forum: bool = False,
        sealing: bool = True,
        can_think: bool = False,
    ) -> Self:
        """Freezes the fight and plays its opening, which is step 0."""
        head = write_head(setup, sheets, dice.published if isinstance(dice, ServerDice) else None)
        last_hash, by_name = first_hash(head) if sealing else None, {seat.name: seat for seat in seats}
        match = cls(head, Fight(setup), -1, last_hash, dice, by_name, now, prose_on_forum, can_think=can_think)
        watched = WatchedDice(match._next_dice())
        try:
            opening = open_fight(setup, sheets, watched)
        except TussleError as error:
            if match._gives_away(watched.rolled):
                # There is no record yet to hold the try, so the host must give the chain up.
                raise FailedTryError(error.problems) from None
            raise
        match._write(opening, marks)
        match.play_tactics()
        return match

    def view(self, name: str, owner: str = "") -> SeatView:
        """What that fighter's seat sees and may do. Its posts come from `entries`."""
        seat = self.seats.get(name) or SeatState(name)
        return SeatView(self.fight, self.step, seat, self.entries_at, known_to(self.picks, name, owner))

    def entries_at(self, steps: Sequence[int]) -> list[Entry]:
        return [entry for entry in self.entries if entry.step in steps]

    def submit(self, action: Action, marks: Marks = _BY_PLAYER, owner: str = "") -> Submitted:
        """Plays a fighter's move. An illegal one raises before any die. `owner` is who may see it, if it is secret."""
        by_player = not (marks.get("staff") or marks.get("tactic"))
        if is_secret(self.fight, action):
            held = self._held_for(action.by)
            if len(held) < self.fight.setup.rulebook.pick_count and any(pick.owner != owner for pick in held):
                # Else a refusal could tell what the earlier ones are.
                raise IllegalActionError("Somebody else began this list of picks, and only they can finish it.")
            if by_player:
                must_be_offered(with_own_picks(self.fight, held), action)
            made = len(self.entries)
            self.hold_pick(action, marks, owner)
            self.play_tactics()
            return Submitted(next((entry for entry in self.entries[made:] if entry.opens_picks), None))
        if by_player:
            must_be_offered(self.fight, action)
        entry = self.play_openly(with_word_count(action), marks)
        self.play_tactics(self.seats.get(entry.action.by) if isinstance(entry.action, Action) else None)
        return Submitted(entry)

    def play_tactic(self, who: int, marks: Marks = _BY_PLAYER, carrier: SeatState | None = None) -> None:
        """Plays one move for a fighter by its tactic, whoever runs it."""
        self._move(tactic_action(self._known_to(who), who, self.dice.hidden(self.step).randrange), marks, carrier)

    def _move(self, action: Action, marks: Marks, carrier: SeatState | None) -> None:
        if is_secret(self.fight, action):
            self.hold_pick(action, marks)
        else:
            self.play_openly(action, marks, carrier)

    def _known_to(self, who: int) -> Fight:
        return with_own_picks(self.fight, self._held_for(self.fight.names[who]))

    def _own_marks(self, who: int) -> Marks:
        run_by = self.seats[self.fight.names[who]].run_by
        return {"tactic": True, "level": run_by} if self.can_think and run_by in LEVELS else {"tactic": True}

    def _must_think(self, who: int) -> bool:
        """Whether the computer runs it, and it has a choice. With one legal move, nobody need wait."""
        if "level" not in self._own_marks(who):
            return False
        known = self._known_to(who)
        timings = [timing(known, aim) for aim in legal_aims(known.as_if_acting(who), who)]
        return (len(timings) if who in known.acting else timings.count("answer")) > 1

    @property
    def thought_due(self) -> Thought | None:
        who = next(filter(self._must_think, due_by_themselves(self.seats, self.fight)), None)
        if who is None:
            return None
        return Thought(self._known_to(who), who, self.seats[self.fight.names[who]].run_by)

    def play_thought(self, action: Action | None) -> None:
        """Plays the move that `thought_due` asked for. With none, or if it fails, tactics take over for now."""
        carrier = None if self.fight.setup.rulebook.picks else last_poster(self.seats.values(), self.step)
        step = self.step
        if action:
            with suppress(IllegalActionError, RuleError, LimitError):
                self._move(action, self._own_marks(fighter_named(self.fight, action.by)), carrier)
        self.can_think = self.step > step and not self.entries[-1].failed
        self.play_tactics(carrier)

    def drop_picks(self, why: Renewal) -> None:
        """Has everyone pick again. An export carries no secret pick, and a backup's may have been opened since."""
        if self.fight.sealed:
            self.renew_chain()
            self.fight = self.fight.changed(sealed=())
            self._write(self._unchanged(), {}, dropped=why)
            self.play_tactics()

    def play_next(self, rng: Random) -> None:
        """Plays a fight on that nobody steers or judges: the next fighter's tactic, or made-up marks."""
        if self.fight.awaits_marks:
            self.step_in(made_up_marks(self.fight, rng))
        else:
            self.play_tactic(self.fight.awaited[0])

    def set_run_by(self, name: str, run_by: str) -> None:
        if any(one.name == name and one.summoner is not None for one in self.fight.fighters):
            raise IllegalActionError(f"{name} is a summon, so the rules say who plays them.", "Hand over the summoner.")
        self.seats[name].run_by = run_by
        follow_summons(self.seats, self.fight)
        self.play_tactics()

    def step_in(self, action: Adjust | End | Join | Mark, marks: Marks = _BY_PLAYER, run_by: str = "player") -> Entry:
        """Plays what staff do. `run_by` is for the seat of a fighter that joins."""
        played = self._play(action, marks)
        if self.seats and isinstance(played.action, Join):
            # A fighter whose joining was struck out gives up its seat to the newcomer of that name.
            name = str(played.action.fighter["name"])
            self.seats[name] = SeatState(name, run_by)
        entry = self._write(played, marks)
        self.play_tactics()
        return entry

    def preview_step_in(self, action: Adjust | End | Join | Mark) -> Preview:
        try:
            played = play_action(self.fight, action, ())
        except DieNeededError:
            return Preview(action, (), None, {})
        return Preview(action, (Replayed(self.step + 1, played.dice, played.events),), status(played.fight), {})

    def history(self, entries: Iterable[Entry]) -> History:
        """What counts now. `entries` are all of the fight's, in order, and are read once."""
        return History(*read_head(self.fight.setup.rulebook, self.head), entries, self.pause)

    def correct(
        self,
        entries: Iterable[Entry],
        step: int,
        action: Action | Mark | None,
        reason: str,
        marks: Marks,
        *,
        retype: bool = False,
    ) -> Entry:
        """Replaces the action at `step`, or with None strikes it out, and replays the `entries` after it."""
        return self.write_correction(self.work_out_correction(entries, step, action, reason, retype=retype), marks)

    def work_out_correction(
        self, entries: Iterable[Entry], step: int, action: Action | Mark | None, reason: str, *, retype: bool = False
    ) -> WorkedOut:
        """The slow half of `correct`. It needs no seats, and a host need hold no lock for it."""
        history, new_dice = self._to_correct(entries, step, action, retype), NewDice(self._next_dice)
        self.renew_chain()
        replay: list[Replayed] = []
        try:
            for one, played in as_kept(history.replay(step, action, new_dice)):
                if not replay:
                    replacement = played.action
                replay.append(one)
                fight = played.fight
        except TussleError as error:
            if not self._gives_away(new_dice.rolled):
                raise
            tried = _as_recorded(history.before(step), action) if action else None
            return WorkedOut(self._unchanged(), FailedTry(tried, error.problems[0].cause, step))
        played = Played(fight, replacement, tuple(new_dice.rolled), (status(fight),))
        return WorkedOut(played, Correction(step, reason, tuple(replay), retype))

    def write_correction(self, worked_out: WorkedOut, marks: Marks) -> Entry:
        """The quick half of `correct`. Nothing may have been played since the slow half."""
        if isinstance(worked_out.outcome, FailedTry):
            self._write(worked_out.played, marks, failed=worked_out.outcome)
            raise FailedTryError(worked_out.outcome.cause)
        dropped = "corrected" if self.fight.sealed else None
        entry = self._write(worked_out.played, marks, correction=worked_out.outcome, dropped=dropped)
        self.play_tactics()
        return entry

    def preview_correction(
        self,
        entries: Iterable[Entry],
        step: int,
        action: Action | Mark | None,
        faces: Sequence[int] = (),
        *,
        retype: bool = False,
    ) -> Preview:
        """`faces` are only for dice that are typed again."""
        history = self._to_correct(entries, step, action, retype)
        return preview_correction(history, step, action, EnteredFaces(faces) if retype else None)

    def renew_chain(self) -> None:
        """If the chain must be given up, writes an entry with a new anchor. It spends no link."""
        if isinstance(self.dice, ServerDice) and (why := self.dice.renewal_due):
            self._write(self._unchanged(), {}, renewal=why, anchor=self.dice.renew())

    def must_have_used_faces(self) -> None:
        """Refuses entered faces that are left over. Call it before keeping what was played with them."""
        if isinstance(self.dice, EnteredFaces):
            self.dice.finish()

    def _next_dice(self, replayed: int | None = None) -> DiceSource:
        return self.dice.for_step(self._digest, self.step + 1, replayed)

    def _gives_away(self, rolled: Sequence[Die]) -> bool:
        """Whether a failure after these dice tells something about the next link."""
        return bool(rolled) and isinstance(self.dice, ServerDice)

    def _unchanged(self, dice: Sequence[Die] = ()) -> Played:
        return Played(self.fight, None, tuple(dice), (status(self.fight),))

    def _play(self, action: AnyAction, marks: Marks) -> Played:
        self.renew_chain()
        watched = WatchedDice(self._next_dice())
        try:
            return play_action(self.fight, action, watched)
        except TussleError as error:
            if not self._gives_away(watched.rolled):
                raise
            failed = FailedTry(_as_recorded(self.fight, action), error.problems[0].cause)
            self._write(self._unchanged(watched.rolled), marks, failed=failed)
            raise FailedTryError(error.problems) from None

    def play_openly(self, action: Action, marks: Marks, carrier: SeatState | None = None) -> Entry:
        """Plays and writes a move that is no secret pick."""
        return self._write(self._play(action, marks), marks, carrier)

    def _held_for(self, typed: str) -> list[HeldPick]:
        with under("by"):
            name = self.fight.names[fighter_named(self.fight, typed)]
        return [pick for pick in self.picks if pick.action.by == name and not pick.dropped]

    def hold_pick(self, action: Action, marks: Marks, owner: str = "") -> None:
        """Holds a legal pick back, and writes only its commitment."""
        _, action = try_pick(with_own_picks(self.fight, self._held_for(action.by)), with_word_count(action))
        self.renew_chain()
        pick = HeldPick(action, self.new_salt(), self.step + 1, dict(marks), owner)
        self.picks = [*(one for one in self.picks if not (one.dropped and one.action.by == action.by)), pick]
        self._write(face_down(self.fight, action.by), marks, commitment=commitment_to(action, pick.salt))
        self._open_picks()

    def _open_picks(self) -> None:
        """If all are made, plays the picks in the order that fighters are listed, however they came in."""
        if not self.fight.sealed or self.fight.awaited:
            return
        held = [pick for who in sorted(self.fight.acting) for pick in self._held_for(self.fight.names[who])]
        self.fight = before = self.fight.changed(sealed=())
        for pick in held:
            watched = WatchedDice(self._next_dice())
            try:
                self._write(play_action(self.fight, pick.action, watched), pick.marks, salt=pick.salt)
            except TussleError as error:
                if isinstance(error, DiceError) or not self.seats:
                    raise
                # Undoing the last pick instead would let its maker learn something, and then choose again.
                self.fight, failed = before, FailedTry(replace(pick.action, text=None), error.problems[0].cause)
                self._write(self._unchanged(watched.rolled), {}, failed=failed, salt=pick.salt, dropped="failed")
                return
        self.picks = []
        if self.seats:
            follow_picks(self.seats.values(), self.entries[-len(held) :], self.prose_on_forum)

    def _write(self, played: Played, marks: Marks, carrier: SeatState | None = None, **parts: Any) -> Entry:
        """`parts` are the further fields of a correction's, a renewal's or a failed try's entry."""
        if isinstance(self.dice, ServerDice) and "renewal" not in parts:
            parts["link"], parts["anchor"] = self.dice.spend()
        if self.now:
            marks = {"at": self.now.isoformat(timespec="seconds"), **marks}
        self.step += 1
        parts.update(marks=marks, step=self.step, round=self.fight.round)
        entry = Entry(played.action, self.dice.source, played.dice, played.events, **parts)
        # A correction's position comes from a replay, which knows nothing of what the host bars.
        self.fight = played.fight.changed(barred=self.fight.barred)
        if not self.fight.sealed:
            self.picks = [replace(pick, dropped=True) for pick in self.picks]
        if self.last_hash is not None:
            self.sealed.append(seal(self.last_hash, entry))
            entry = replace(entry, hash=self.sealed[-1]["hash"])
            self.last_hash = entry.hash
        self.entries.append(entry)
        if self.seats:
            follow_summons(self.seats, self.fight)
            follow_entry(self.seats.values(), entry, self.prose_on_forum, carrier)
        return entry

    def play_tactics(self, carrier: SeatState | None = None) -> None:
        """Ends every change: plays for the fighters that are left to their tactics, as long as it is their move."""
        self._open_picks()  # The last who had yet to pick may have left.
        if not self.seats:
            return
        for _ in range(MOST_TACTIC_STEPS):
            if (who := next(filterfalse(self._must_think, due_by_themselves(self.seats, self.fight)), None)) is None:
                break
            try:
                self.play_tactic(who, self._own_marks(who), carrier)
            except (IllegalActionError, RuleError, LimitError):
                break  # It waits for staff like any other fighter, and the move that came before it stands.
        follow_ending(self.seats.values(), self.fight)

    def _to_correct(self, entries: Iterable[Entry], step: int, action: Action | Mark | None, retype: bool) -> History:
        if retype and not (isinstance(self.dice, EnteredFaces) and action):
            raise IllegalActionError("Only a move's dice that were entered by hand can be typed again.")
        history = self.history(entries)
        if retype:
            history.forget_faces(step)
        return history
