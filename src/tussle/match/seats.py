"""Who plays each fighter, and which steps make up its posts."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from tussle.engine import Action, Correction, Entry, Fight, Mark, events
from tussle.render.posts import author_of, prose_of

_MOST_STEPS_CARRIED = 50
LEVELS = ("easy", "fair", "best")
"""How well a fighter plays that the computer runs."""
BY_ITSELF = ("tactic", *LEVELS)


@dataclass
class SeatState:
    """What a match keeps for each fighter. The site stores these fields in columns of the same names."""

    name: str
    run_by: str = "player"
    """`player`, `staff`, `answers` (staff, but its tactic answers attacks), `tactic`, or one of `LEVELS`."""
    waiting: bool = False
    must_post: bool = False
    """Its last turn is rolled, and not yet on the forum."""
    on_clock: bool = False
    """Whoever keeps time sets this. The match clears it to stop the clock."""
    open_steps: list[int] = field(default_factory=list)
    """The steps of its turn so far."""
    posted_steps: list[int] = field(default_factory=list)
    """The steps of its last finished turn."""
    self_played_steps: list[int] = field(default_factory=list)
    """The steps since then in which an effect played one of its turns."""
    prose_step: int = 0
    """The last step that holds its prose."""
    closing_prose: str = ""
    earlier_closings: list[str] = field(default_factory=list)
    """Closing prose for endings that corrections undid."""

    def excuse_post(self) -> None:
        if self.must_post:
            self.must_post = self.on_clock = False


def _opening_if_unposted(seats: Collection[SeatState], writer: SeatState | None = None) -> list[int]:
    """The first post carries step 0, with its anchor and seeds. Only players' count: the staff's may go unpasted."""
    posters = (seat for seat in seats if seat is writer or seat.run_by == "player")
    return [] if any(seat.open_steps or seat.posted_steps for seat in posters) else [0]


def _follow_new_dice(seats: Collection[SeatState], step: int) -> None:
    """The next post carries a new anchor, or a try whose dice do not count, to the thread."""
    opening = _opening_if_unposted(seats)
    for seat in seats:
        if seat.waiting:
            seat.open_steps = sorted({*opening, *seat.open_steps, step})


def _follow_correction(seats: Collection[SeatState], correction: Correction) -> None:
    """The correction's own block tells all that it replays, and a turn that is struck out is not to be posted."""
    struck = {one.step for one in correction.replay if one.struck}
    for seat in seats:
        seat.open_steps = [step for step in seat.open_steps if step < correction.replaces]
        seat.self_played_steps = [step for step in seat.self_played_steps if step < correction.replaces]
        if seat.posted_steps and seat.posted_steps[-1] in struck:
            seat.posted_steps, seat.must_post, seat.on_clock = [], False, False


def _follow_move(
    seats: Collection[SeatState], seat: SeatState, entry: Entry, turn_ended: bool, prose_on_forum: bool
) -> None:
    if seat.posted_steps and not seat.waiting:
        # An offer or a yield out of turn must not push aside the last turn, which may still have to be posted.
        seat.posted_steps = [*seat.posted_steps, entry.step]
        return
    by_tactic, by_staff = entry.marks.get("tactic"), entry.marks.get("staff")
    if seat.waiting and not seat.on_clock and not by_tactic:
        # Whoever answers a post has seen it, whether or not its writer said so.
        for other in seats:
            other.must_post = False
    seat.open_steps = [*seat.open_steps, *_opening_if_unposted(seats, seat), entry.step]
    if turn_ended or seat.name not in entry.status.waiting_for:
        seat.posted_steps, seat.open_steps, seat.self_played_steps = seat.open_steps, [], []
        if turn_ended and prose_on_forum and not (by_tactic or by_staff):
            seat.must_post = True


def _carry(carrier: SeatState, step: int) -> bool:
    """Adds a step to the post that holds the step before it, if that has room."""
    if carrier.open_steps[-1:] == [step - 1] and len(carrier.open_steps) < _MOST_STEPS_CARRIED:
        carrier.open_steps = [*carrier.open_steps, step]
    elif carrier.posted_steps[-1:] == [step - 1] and len(carrier.posted_steps) < _MOST_STEPS_CARRIED:
        carrier.posted_steps = [*carrier.posted_steps, step]
    else:
        return False
    return True


def follow_entry(
    seats: Collection[SeatState], entry: Entry, prose_on_forum: bool, carrier: SeatState | None = None
) -> None:
    """Adds a new entry to the posts that it belongs in, and notes who is waited for now.

    Nobody would paste what a tactic plays, so it goes in the post of the `carrier`, whose move brought it about.
    """
    ended = {event.who for event in entry.events if isinstance(event, events.TurnEnded)}
    overruled = {event.who for event in entry.events if isinstance(event, events.TurnOverruled)}
    if entry.renewal or entry.failed:
        _follow_new_dice(seats, entry.step)
    elif entry.correction:
        _follow_correction(seats, entry.correction)
    elif isinstance(entry.action, Mark):
        for seat in seats:
            seat.excuse_post()  # The judge has read it, whether or not its writer said that it is posted.
    elif isinstance(action := entry.action, Action) and not entry.salt:
        mover = next(seat for seat in seats if seat.name == action.by)
        if action.text is not None:
            mover.prose_step = entry.step
        if carrier is None or carrier is mover or not _carry(carrier, entry.step):
            _follow_move(seats, mover, entry, mover.name in ended, prose_on_forum)
    for seat in seats:
        seat.waiting = seat.name in entry.status.waiting_for
        if seat.name == entry.picker:
            seat.excuse_post()
        if seat.name in overruled:
            seat.self_played_steps = [*seat.self_played_steps, entry.step]
        if seat.name in ended and not seat.must_post:
            seat.on_clock = False


def follow_picks(seats: Collection[SeatState], opened: Sequence[Entry], prose_on_forum: bool) -> None:
    """Gives everyone who picked a post: their own steps, and the last, which played the round."""
    opening = _opening_if_unposted(seats)
    for seat in seats:
        if own := [entry for entry in opened if author_of(entry) == seat.name]:
            steps = {*opening, *seat.open_steps, *(entry.step for entry in own), opened[-1].step}
            seat.posted_steps, seat.open_steps = sorted(steps), []
            seat.self_played_steps = [step for step in seat.self_played_steps if step == opened[-1].step]
            seat.prose_step = max([seat.prose_step, *(entry.step for entry in own if prose_of([entry]))])
            seat.must_post = prose_on_forum and not (own[-1].marks.get("tactic") or own[-1].marks.get("staff"))


def follow_summons(seats: dict[str, SeatState], fight: Fight) -> None:
    """Gives each summon a seat, which its tactic runs or else whoever runs its summoner."""
    for who, fighter in enumerate(fight.fighters):
        if fighter.summoner is not None:
            run_by = "tactic" if fight.has_no_player(who) else seats[fight.names[fighter.summoner]].run_by
            seats.setdefault(fighter.name, SeatState(fighter.name)).run_by = run_by


def follow_ending(seats: Collection[SeatState], fight: Fight) -> None:
    """No post is owed once the fight is over, and closing prose is put aside if its fighter fights on."""
    standing = {fighter.name for fighter in fight.fighters if fighter.standing}
    for seat in seats:
        if fight.over:
            seat.must_post = False
        elif seat.closing_prose and seat.name in standing:
            seat.earlier_closings, seat.closing_prose = [*seat.earlier_closings, seat.closing_prose], ""


def last_poster(seats: Collection[SeatState], step: int) -> SeatState | None:
    """The person's seat whose post ends with this step, and so can carry the next."""
    posters = (seat for seat in seats if seat.run_by not in BY_ITSELF)
    return next((seat for seat in posters if [step] in (seat.open_steps[-1:], seat.posted_steps[-1:])), None)


def due_by_themselves(seats: Mapping[str, SeatState], fight: Fight) -> Iterator[int]:
    """Yields the fighters that are due a move which no person makes."""
    run_by = {who: seats[fight.fighters[who].name].run_by for who in fight.awaited}
    answering = (who for who in run_by if run_by[who] == "answers" and fight.fighters[who].questions)
    playing = (who for who in run_by if run_by[who] in BY_ITSELF)
    return chain(answering, playing, _answering_early(seats, fight))


def _answering_early(seats: Mapping[str, SeatState], fight: Fight) -> Iterator[int]:
    """Yields those that defend by themselves before their turn, so that each attacker's post has its result."""
    fighters = fight.fighters
    for who in () if fight.over else fight.standing():
        asker = next((question.asker for question in fighters[who].questions), None)
        by_itself = seats[fighters[who].name].run_by in ("answers", *BY_ITSELF)
        if by_itself and asker is not None and fight.in_any_order(asker):
            yield who
