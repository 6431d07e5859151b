"""The actions of a fight that count now, and how a correction replaces one and plays on from there."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tussle.errors import DiceError, IllegalActionError, InputError
from tussle.fight.actions import Action, AnyAction
from tussle.fight.play import Played, open_fight, play_action
from tussle.fight.record import Entry, Replayed
from tussle.fight.state import Fight, Setup
from tussle.formula.tray import DiceSource, Die
from tussle.rulebook.model import PASS, Rulebook
from tussle.rulebook.sheets import Sheet


class FreshLog:
    """Gives a correction the dice that a replayed step did not have before, and lists them."""

    def __init__(self, source_for: Callable[[int], DiceSource]) -> None:
        self._source_for = source_for
        self.rolled: list[Die] = []

    def roll(self, step: int, number: int, sides: int, whose: str | None) -> int:
        self.rolled.append(Die(sides, self._source_for(step).face(number, sides, whose)))
        return self.rolled[-1].face


class Counted(NamedTuple):
    action: AnyAction | None
    dice: tuple[Die, ...]


@dataclass(frozen=True)
class _KeptDice:
    kept: dict[tuple[int, int], int]
    step: int
    fresh: FreshLog

    def face(self, number: int, sides: int, whose: str | None) -> int:
        return self.kept.get((number, sides)) or self.fresh.roll(self.step, number, sides, whose)

    def close(self, rolled: int) -> None:
        """Dice that are no longer rolled stay in the entry that rolled them."""


def timing_of(rulebook: Rulebook, action: AnyAction | None) -> str:
    if not isinstance(action, Action):
        return "any time"
    if action.move in rulebook.moves:
        return rulebook.moves[action.move].timing
    return "turn" if action.move == PASS else "any time"


class History:
    def __init__(self, setup: Setup, sheets: Sequence[Sheet], entries: Iterable[Entry] = ()) -> None:
        self._setup, self._sheets = setup, sheets
        self.counted: dict[int, Counted] = {}
        self._faces: dict[int, dict[tuple[int, int], int]] = {}
        """Every face that each step has ever had, so that correcting back and forth rolls nothing anew."""
        for entry in entries:
            self.add(entry)

    def _count(self, step: int, action: AnyAction | None, dice: tuple[Die, ...]) -> None:
        self.counted[step] = Counted(action, dice)
        self._faces.setdefault(step, {}).update({(place, die.sides): die.face for place, die in enumerate(dice, 1)})

    def add(self, entry: Entry) -> None:
        if entry.correction is None:
            self._count(entry.step, entry.action, entry.dice)
            return
        for one in entry.correction.replay:
            if one.struck:
                del self.counted[one.step]
            else:
                replaced = one.step == entry.correction.replaces
                self._count(one.step, entry.action if replaced else self.counted[one.step].action, one.dice)

    def before(self, step: int) -> Fight:
        """The position in which that step was played."""
        fight = open_fight(self._setup, self._sheets, [die.face for die in self.counted[0].dice]).fight
        for earlier, (action, dice) in self.counted.items():
            if action and earlier < step:
                fight = play_action(fight, action, [die.face for die in dice]).fight
        return fight

    def may_strike(self, step: int) -> bool:
        """Only what neither rolled nor took a turn can simply go, or striking it would be a second try."""
        action, dice = self.counted[step]
        return not dice and timing_of(self._setup.rulebook, action) in ("free", "any time")

    def _play(self, fight: Fight, step: int, action: AnyAction, fresh: FreshLog) -> Played:
        return play_action(fight, action, _KeptDice(self._faces[step], step, fresh))

    def _replace(self, fight: Fight, step: int, action: Action, fresh: FreshLog) -> Played:
        old, rulebook = self.counted[step].action, self._setup.rulebook
        if not isinstance(old, Action):
            raise IllegalActionError("What staff did cannot be replaced.", "Strike it out, and do it again.")
        played = self._play(fight, step, replace(action, text=None, words=old.words), fresh)
        assert isinstance(played.action, Action)
        if played.action.by != old.by:
            raise IllegalActionError(f"Step {step} is a move by {old.by}, and so must its correction be.")
        if timing_of(rulebook, old) not in ("any time", timing_of(rulebook, played.action)):
            cause = f"{played.action.move} cannot stand in for {old.move}: a correction never hands a turn back."
            raise IllegalActionError(cause, "Choose a move that takes the same place in the turn.")
        return played

    def replay(self, step: int, action: Action | None, fresh: FreshLog) -> Iterator[tuple[Replayed, Played]]:
        """Each step from the corrected one on, with the position after it."""
        if step not in self.counted or step == 0:
            raise InputError(f"Step {step} is not an action that still counts.", path=("step",))
        fight = self.before(step)
        if action:
            played = self._replace(fight, step, action, fresh)
            yield Replayed(step, played.dice, played.events), played
        elif self.may_strike(step):
            played = Played(fight, None, (), ())
            yield Replayed(step, (), (), "Struck out by staff."), played
        else:
            raise IllegalActionError("Striking this out would hand a turn back.", "Replace it with another move.")
        for later, (counted, dice) in self.counted.items():
            if counted and later > step:
                try:
                    played = self._play(played.fight, later, counted, fresh)
                except DiceError:
                    raise
                except (IllegalActionError, InputError) as refusal:
                    yield Replayed(later, dice, (), refusal.problems[0].cause), played
                else:
                    yield Replayed(later, played.dice, played.events), played
