"""A fight that is kept nowhere but in its link:

    fight = open_link(address)
    fight = fight.play(Action("Ash", "Attack"), faces=[4])
    print(fight.post(page, prose))

A move is played twice. A match with seats plays it first, and lets tactics follow. What that wrote is then replayed as
a reader of the link would, so a poster sees just what her readers will.

`faces` are dice from the forum's roller. With None, this device rolls.
"""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self

from tussle import limits
from tussle.engine import Action, AnyAction, Entry, Fight, Mark, Record, Setup, set_up
from tussle.errors import MALFORMED, IllegalActionError, RuleError, TussleError
from tussle.language import OutOfWorkError, WorkLimit
from tussle.links import posts
from tussle.links.contents import Contents, Practice, steps_of, write_start
from tussle.links.games import find_game, name_game
from tussle.links.packing import COPY_AGAIN, BrokenLinkError, altered, find_links, pack, too_large, too_long, unpack
from tussle.links.replay import copy_of, names_in, replay_opening, replay_step
from tussle.match import (
    SEAL_LENGTH,
    DrawnDice,
    EnteredFaces,
    Json,
    Marks,
    Match,
    SeatState,
    Stop,
    follow_summons,
    play_orders,
    write_record,
)
from tussle.odds.effort import Effort
from tussle.odds.opponent import Level, Opponent
from tussle.odds.play import Play
from tussle.practice import Partner, is_due
from tussle.render.markup import Line
from tussle.render.style import Style
from tussle.rulebook import Rulebook, Sheet
from tussle.text import find

Faces = Sequence[int] | EnteredFaces | None
_BY_JUDGE: Marks = {"staff": True}
_USUAL_STYLE = Style()
_WORK_OF_A_MOVE = 1_200


def _dice(faces: Faces) -> DrawnDice | EnteredFaces:
    if faces is None:
        return DrawnDice(secrets.token_hex())
    return faces if isinstance(faces, EnteredFaces) else EnteredFaces(faces)


def _seats(names: Iterable[str], tactics: Sequence[str]) -> list[SeatState]:
    return [SeatState(name, "tactic" if name in tactics else "player") for name in names]


@contextmanager
def _within(work: int) -> Iterator[WorkLimit]:
    """Refuses what would make a link that nobody could open."""
    try:
        with WorkLimit(work) as limit:
            yield limit
    except OutOfWorkError:
        raise too_long() from None


def _must_be_whole(live: Match) -> None:
    """Refuses what a link cannot hold."""
    if failed := next((entry.failed for entry in live.entries if entry.failed), None):
        raise RuleError(f"One of these picks can't be played. {failed.cause}", "Nothing was played. Pick again.")
    if any(not pick.marks.get("tactic") for pick in live.picks):
        cause = "A link can't keep a pick secret, so this game needs a judge."
        raise IllegalActionError(cause, "Send her your picks, and she enters everyone's at once.")
    live.must_have_used_faces()


@dataclass(frozen=True)
class LinkedFight:
    """It never changes. Each play gives a new one, or raises."""

    contents: Contents
    match: Match
    """Only to read. It has no seats, and its entries carry the link's seals."""
    work_left: int
    code: str
    """The part of its link after the `#`."""

    @classmethod
    def start(
        cls,
        setup: Setup,
        sheets: Sequence[Sheet],
        faces: Faces = None,
        *,
        style: Style = _USUAL_STYLE,
        tactics: Iterable[str] = (),
        judged: bool = False,
    ) -> Self:
        names = [sheet.name for sheet in sheets]
        by_tactic = tuple(find(name, names, "fighter") for name in tactics)
        live = Match.open(setup, sheets, _dice(faces), _seats(names, by_tactic), sealing=False)
        _must_be_whole(live)
        return cls.of(Record(tuple(sheets), tuple(live.entries), live.fight), style, by_tactic, judged)

    @classmethod
    def practise(cls, setup: Setup, sheets: Sequence[Sheet], level: Level, bonuses: bool) -> Self:
        """Starts a practice as the first fighter. Its dice come from one seed, so going back rolls nothing anew."""
        practice = Practice(level=level, bonuses=bonuses, seed=secrets.token_hex(4))
        live = Match.open(setup, sheets, DrawnDice(practice.seed), sealing=False)
        foes = tuple(one.name for one in live.fight.fighters[: len(sheets)] if one.team != live.fight.fighters[0].team)
        opened = cls.of(Record(tuple(sheets), tuple(live.entries), live.fight), tactics=foes)
        return replace(opened, contents=replace(opened.contents, practice=practice)).play()

    @classmethod
    def of(
        cls, record: Record, style: Style = _USUAL_STYLE, tactics: tuple[str, ...] = (), judged: bool = False
    ) -> Self:
        """A fight that was played elsewhere, up to any secret picks that are not opened."""
        setup, sheets = record.fight.setup, record.sheets
        opening = tuple(steps_of(record.entries[:1], {}))
        contents = Contents(name_game(setup.rulebook), write_start(setup, sheets), opening, style, tactics, judged)
        with _within(limits.LINK_WORK) as work:
            match = replay_opening(setup.rulebook, contents)
        return cls(contents, match, work.left, "")._after(record.entries[1:])

    @property
    def fight(self) -> Fight:
        return self.match.fight

    @property
    def rulebook(self) -> Rulebook:
        return self.fight.setup.rulebook

    @property
    def step(self) -> int:
        return self.match.step

    @property
    def seal(self) -> str:
        return self.seal_at(self.step)

    @property
    def style(self) -> Style:
        return self.contents.style

    @property
    def tactics(self) -> tuple[str, ...]:
        return self.contents.tactics

    @property
    def judged(self) -> bool:
        return self.contents.judged

    @property
    def practice(self) -> Practice | None:
        return self.contents.practice

    @property
    def opponent(self) -> Opponent:
        """Thinks by playouts alone, since a browser has no NumPy."""
        play = Play(best=True, claims=bool(self.practice and self.practice.bonuses))
        return Opponent(Effort(sample_work=_WORK_OF_A_MOVE), play, exact=False)

    @property
    def needs_rulebook(self) -> bool:
        """Whether the link opens only where its rulebook is at hand."""
        return bool(self.contents.game.name)

    def seal_at(self, step: int) -> str:
        return self.match.entries[step].hash[:SEAL_LENGTH]

    def play(self, *actions: AnyAction, faces: Faces = None) -> Self:
        """Plays these, and then the fighters that are left to a tactic. A round's secret picks must come together."""
        return self._keep(self.trying(*actions, faces=faces))

    def trying(self, *actions: AnyAction, faces: Faces = None) -> Match:
        """A copy of its match after these, which is in no link."""
        live = self._live(faces)
        for action in actions:
            if isinstance(action, Action):
                live.submit(action, self._marks)
            else:
                live.step_in(action, _BY_JUDGE)
        return live

    def play_orders(self, orders: Sequence[Action], faces: Faces = None) -> tuple[Self, Stop | None]:
        live = self._live(faces)
        stop = play_orders(live, orders, self._marks)
        if stop and any(not pick.marks.get("tactic") for pick in live.picks):
            raise IllegalActionError(stop.why, "Nothing was played, as everyone's picks must be entered at once.")
        return self._keep(live), stop

    def correct(
        self, step: int, action: Action | Mark | None, reason: str, faces: Faces = None, retype: bool = False
    ) -> Self:
        live = self._live(faces)
        live.correct(self.match.entries, step, action, reason, _BY_JUDGE, retype=retype)
        return self._keep(live)

    def changed(
        self,
        *,
        style: Style | None = None,
        tactics: Iterable[str] | None = None,
        judged: bool | None = None,
        faces: Faces = None,
    ) -> Self:
        """Changes what is under no seal. A fighter that is handed to its tactic moves at once, if it is its turn."""
        names = self.tactics if tactics is None else tuple(find(one, self.fight.everyone, "fighter") for one in tactics)
        judged = self.judged if judged is None else judged
        after = replace(self, contents=replace(self.contents, style=style or self.style, tactics=names, judged=judged))
        live = after._live(faces)
        for name in set(names) - set(self.tactics):
            live.set_run_by(name, "tactic")
        return after._keep(live)

    def link(self, base: str) -> str:
        return f"{posts.checked_address(base)}#{self.code}"

    def latest(self) -> list[Entry]:
        """The entries of the latest post."""
        return posts.latest(self.match.entries, self.judged)

    def lines(self, entries: Sequence[Entry] | None = None) -> list[Line]:
        return posts.lines(self.match, entries or self.latest(), self.style.markup)

    def post(self, base: str, prose: str = "", entries: Sequence[Entry] | None = None) -> str:
        return posts.post(prose, self.lines(entries), self.style, self.link(base))

    def record(self) -> Json:
        _, sheets = set_up(self.rulebook, **self.contents.start)
        return write_record(Record(tuple(sheets), tuple(self.match.entries), self.fight))

    @property
    def _marks(self) -> Marks:
        return _BY_JUDGE if self.judged else {}

    def _live(self, faces: Faces) -> Match:
        if self.practice:
            live = copy_of(self.match)
            live.dice = DrawnDice(self.practice.seed)
            return live
        live = copy_of(self.match, _seats(self.fight.everyone, self.tactics))
        live.dice = _dice(faces)
        follow_summons(live.seats, live.fight)
        return live

    def _keep(self, live: Match) -> Self:
        while self.practice and is_due(live):
            Partner(self.opponent, self.practice.level, self.practice.seed).move(live)
        _must_be_whole(live)
        return self._after(live.entries[self.step + 1 :])

    def _after(self, entries: Sequence[Entry]) -> Self:
        steps, match = tuple(steps_of(entries, names_in(self.match))), copy_of(self.match)
        contents = replace(self.contents, steps=self.contents.steps + steps)
        if len(contents.steps) > limits.LINK_STEPS:
            raise too_long()
        with _within(self.work_left) as work:
            for step in steps:
                replay_step(match, step, work)
        return replace(self, contents=contents, match=match, work_left=work.left, code=pack(contents.write()))


def _replayed(rulebook: Rulebook, contents: Contents, work: WorkLimit) -> Match:
    at = 0
    try:
        match = replay_opening(rulebook, contents)
        for step in contents.steps[1:]:
            at = match.step + 1
            replay_step(match, step, work)
    except TussleError as refusal:
        error = BrokenLinkError(f"Step {at} of this link breaks the rules. {refusal.problems[0].cause}", COPY_AGAIN)
        error.step = at
        raise error from None
    if match.picks:
        raise altered()
    return match


def open_link(text: str, rulebooks: Iterable[str] = ()) -> LinkedFight:
    """Replays and checks the last link in a text. `rulebooks` are the texts of those that it may name by digest."""
    data = unpack(text)
    try:
        try:
            contents = Contents.read(data)
        except TussleError:
            raise altered() from None
        if len(contents.steps) > limits.LINK_STEPS:
            raise too_large(f"{limits.LINK_STEPS:,} steps")
        rulebook = find_game(contents.game, rulebooks)
        with WorkLimit(limits.LINK_WORK) as work:
            match = _replayed(rulebook, contents, work)
    except OutOfWorkError:
        raise too_large(f"{limits.LINK_WORK:,} steps of work") from None
    except MALFORMED:
        raise altered() from None
    return LinkedFight(contents, match, work.left, find_links(text)[-1])
