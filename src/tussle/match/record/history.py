"""The actions of a fight that count now, and how a correction replaces one and plays on from there."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from tussle import limits
from tussle.engine import (
    Action,
    AnyAction,
    Dice,
    Entry,
    Fight,
    Mark,
    Played,
    Replayed,
    Setup,
    events,
    fighter_named,
    open_fight,
    play_action,
    timing_of,
)
from tussle.errors import DiceError, IllegalActionError, InputError, LimitError, under
from tussle.language import DiceSource, Die, Figure
from tussle.match.dice import DiceFrom, WatchedDice
from tussle.rulebook import Sheet, find_move

TOLD_STEPS = 100
"""How many of its steps a correction keeps whole, and tells."""


class NewDice:
    """Gives a correction the dice that a replayed step did not have before, and lists them."""

    def __init__(self, source_for: Callable[[int], DiceSource]) -> None:
        self._source_for = source_for
        self.rolled: list[Die] = []

    def after(self, step: int, kept: dict[tuple[int, int], int]) -> DiceSource:
        """A step's `kept` faces, and else new ones. Dice that are no longer rolled stay in the entry that has them."""

        def face(number: int, sides: int, whose: str | None) -> int:
            if old := kept.get((number, sides)):
                return old
            return WatchedDice(self._source_for(step), self.rolled).face(number, sides, whose)

        return DiceFrom(face)


def in_brief(one: Replayed) -> Replayed:
    """Keeps a step's dice, its notes for staff, and the changes to pools without their working."""
    kept: list[events.Event] = []
    for event in one.events:
        if isinstance(event, events.PoolChanged):
            kept.append(replace(event, working=Figure(event.working.value)))
        elif isinstance(event, events.Noted) and event.for_staff:
            kept.append(event)
    return replace(one, events=tuple(kept), brief=True)


def as_kept(steps: Iterable[tuple[Replayed, Played]]) -> Iterator[tuple[Replayed, Played]]:
    """Shortens a replay to what its entry keeps, and refuses one that is too large even so."""
    parts = 0
    for place, (whole, played) in enumerate(steps):
        one = whole if place < TOLD_STEPS else in_brief(whole)
        parts += 1 + len(one.events) + len(one.dice) // 8
        if parts > limits.CORRECTION_PARTS:
            cause = f"This would play too much again: the limit is {limits.CORRECTION_PARTS:,} steps and events."
            raise LimitError(cause, "Correct a later step, or adjust the fight.")
        yield one, played


class Counted(NamedTuple):
    action: AnyAction | None
    dice: tuple[Die, ...]


def _play_again(fight: Fight, action: AnyAction, dice: Dice) -> Played:
    """Replays an action, and waives the word minimum: the words may have come with a move that no longer counts."""
    try:
        return play_action(fight, action, dice)
    except IllegalActionError as refusal:
        if not isinstance(action, Action) or refusal.problems[0].path != ("text",):
            raise
        return play_action(fight, replace(action, words=None), dice)


class History:
    def __init__(
        self,
        setup: Setup,
        sheets: Sequence[Sheet],
        entries: Iterable[Entry] = (),
        pause: Callable[[], None] = lambda: None,
    ) -> None:
        """`pause` is called before each step that is replayed, so that a host can let other work run."""
        self._setup, self._sheets, self._pause = setup, sheets, pause
        self._last_before: tuple[int, Fight] | None = None
        self.counted: dict[int, Counted] = {}
        self._actions: dict[int, AnyAction | None] = {}
        """Also those that a correction made illegal. They count again if another makes them legal, dice and all."""
        self._faces: dict[int, dict[tuple[int, int], int]] = {}
        """Every face that each step has ever had, so that correcting back and forth rolls nothing anew."""
        self._picks: dict[int, list[int]] = {}
        """For each opened pick, the steps of all its round's. They count together or not at all."""
        self._opening: list[int] = []
        for entry in entries:
            self.add(entry)

    def _count(self, step: int, dice: tuple[Die, ...]) -> None:
        self.counted[step] = Counted(self._actions[step], dice)
        self._faces.setdefault(step, {}).update({(place, die.sides): die.face for place, die in enumerate(dice, 1)})

    def add(self, entry: Entry) -> None:
        if entry.failed and entry.salt:
            for step in self._opening:
                del self.counted[step], self._actions[step]
            self._opening, self._last_before = [], None
        if entry.renewal or entry.failed or entry.commitment or entry.dropped in ("imported", "restored"):
            return
        if entry.salt:
            self._opening.append(entry.step)
            self._picks[entry.step] = self._opening
            self._opening = [] if entry.opens_picks else self._opening
        self._last_before = None
        # Only the word count is replayed, so that taking prose down changes nothing.
        action = replace(entry.action, text=None) if isinstance(entry.action, Action) else entry.action
        self._actions[entry.correction.replaces if entry.correction else entry.step] = action
        if entry.correction is None:
            self._count(entry.step, entry.dice)
            return
        if entry.correction.retyped:
            self.forget_faces(entry.correction.replaces)
        for one in entry.correction.replay:
            if one.struck:
                del self.counted[one.step]
            else:
                self._count(one.step, one.dice)
        self.counted = dict(sorted(self.counted.items()))

    def forget_faces(self, step: int) -> None:
        """Makes the step's next replay ask for all of its dice, where entered ones were mistyped."""
        self._faces[step] = {}

    def before(self, step: int) -> Fight:
        """The position in which that step was played."""
        if self._last_before and self._last_before[0] == step:
            return self._last_before[1]
        fight = open_fight(self._setup, self._sheets, [die.face for die in self.counted[0].dice]).fight
        for earlier, (action, dice) in self.counted.items():
            if action and earlier < step:
                self._pause()
                fight = _play_again(fight, action, [die.face for die in dice]).fight
        self._last_before = step, fight
        return fight

    def positions(self) -> Iterator[tuple[Fight, AnyAction]]:
        """Each action that counts, after the position in which it was played."""
        fight = self.before(0)
        for action, dice in self.counted.values():
            if action:
                yield fight, action
                fight = _play_again(fight, action, [die.face for die in dice]).fight

    def offered_at(self, step: int) -> Fight:
        """The position whose choices could replace that step. For an early answer, it is as if in turn."""
        fight, action = self.before(step), self.counted[step].action
        return (
            fight.as_if_acting(fight.names.index(action.by)) if isinstance(action, Action) and action.early else fight
        )

    def after(self, step: int) -> dict[int, AnyAction]:
        """The actions that correcting this step would try again, also those that are struck out now."""
        return {later: action for later, action in self._actions.items() if action and later > step}

    def may_strike(self, step: int) -> bool:
        """Only what never rolled and took no turn can simply go, or striking it would be a second try."""
        action = self.counted[step].action
        idle = timing_of(self._setup.rulebook, action) in ("free", "any time") and not isinstance(action, Mark)
        return step > 0 and not self._faces[step] and idle

    def may_replace(self, step: int, move: str) -> bool:
        """Whether the move can take that step's place without giving its fighter another try."""
        old = self.counted[step].action
        if not isinstance(old, Action):
            return False
        was, now = (timing_of(self._setup.rulebook, one) for one in (old, replace(old, move=move)))
        if self._setup.rulebook.picks and "turn" in (was, now):
            return was == now
        if old.early:
            return now == "answer"
        if self._faces[step] and was in ("free", "any time") and now != "turn":
            # Its turn would still be open, and the move free to be rolled again.
            return move == old.move
        later = (action for number, action in self._actions.items() if number > step)
        # Else a move made of an idle step could push out the one that its fighter really rolled afterwards.
        return was == now or (was == "any time" and not any(isinstance(a, Action) and a.by == old.by for a in later))

    def _play(self, fight: Fight, step: int, action: AnyAction, new_dice: NewDice) -> Played:
        return _play_again(fight, action, new_dice.after(step, self._faces[step]))

    def _replace(self, fight: Fight, step: int, action: Action | Mark, new_dice: NewDice) -> Played:
        """Plays the new move. Every refusal comes before any die, so that a preview gives it too."""
        old = self.counted[step].action
        if isinstance(old, Mark) and isinstance(action, Mark):
            return self._play(fight, step, action, new_dice)
        if isinstance(old, Mark) or isinstance(action, Mark):
            raise IllegalActionError("Marks can only be corrected to other marks, and a move to another move.")
        if not isinstance(old, Action):
            raise IllegalActionError("What staff did cannot be replaced.", "Strike it out, and do it again.")
        with under("by"):
            if fight.names[fighter_named(fight, action.by)] != old.by:
                raise IllegalActionError(f"#{step} is a move by {old.by}, and so must its correction be.")
        with under("move"):
            move = find_move(self._setup.rulebook, str(action.move))
        if not self.may_replace(step, move):
            cause = f"{move} cannot stand in for {old.move}: a correction never hands a turn back."
            raise IllegalActionError(cause, "Choose a move that takes the same place in the turn.")
        return self._play(fight, step, replace(action, text=None, words=old.words, early=old.early), new_dice)

    def replay(self, step: int, action: Action | Mark | None, new_dice: NewDice) -> Iterator[tuple[Replayed, Played]]:
        """Each step from the corrected one on, with the position after it. Those that stay struck are left out."""
        if step not in self.counted or step == 0:
            raise InputError(f"#{step} is not an action that still counts.", path=("step",))
        fight = self.before(step)
        if action:
            played = self._replace(fight, step, action, new_dice)
            yield Replayed(step, played.dice, played.events), played
        elif self.may_strike(step):
            played = Played(fight, None, (), ())
            yield Replayed(step, (), (), "Struck out by staff."), played
        elif isinstance(self.counted[step].action, Mark):
            raise IllegalActionError("Marks cannot be struck out.", "Correct them to other marks.")
        else:
            raise IllegalActionError("Striking this out would hand a turn back.", "Replace it with another move.")
        for together, group in groupby(self.after(step).items(), lambda later: self._picks.get(later[0], [later[0]])):
            self._pause()
            made = dict(group)
            try:
                replayed = list(self._play_together(played.fight, made, new_dice))
            except (IllegalActionError, InputError) as refusal:
                if isinstance(refusal, DiceError) or step in together:
                    raise
                for later in (later for later in made if later in self.counted):
                    yield Replayed(later, self.counted[later].dice, (), refusal.problems[0].cause), played
            else:
                yield from replayed
                played = replayed[-1][1]

    def _play_together(
        self, fight: Fight, made: dict[int, AnyAction], new_dice: NewDice
    ) -> Iterator[tuple[Replayed, Played]]:
        """Plays one step, or a round's picks. If only some of those counted, the rest would be made knowing them."""
        pickers = {action.by for step, action in made.items() if step in self._picks and isinstance(action, Action)}
        if pickers and not fight.over and pickers != set(fight.waiting_for):
            raise IllegalActionError("Other fighters must pick in this round now.")
        for step, action in made.items():
            played = self._play(fight, step, action, new_dice)
            fight = played.fight
            yield Replayed(step, played.dice, played.events), played
