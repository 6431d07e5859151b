"""A fight while one action is being played: the position so far, the dice and the events."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from tussle import limits
from tussle.engine.events import Checked, EffectGiven, Event, Named, Ordered, PoolChanged, Rolled, Scored, Tested
from tussle.engine.state import Ending, Fight, Fighter
from tussle.errors import TussleError
from tussle.language import DiceSource, Die, EvalContext, Working, dice_in, without_repeats

_PLACES = {name: place for place, name in enumerate(Fighter._fields)}


class Together(NamedTuple):
    """Picks that are being played off, and what waits until all of them have run."""

    picked: Mapping[int, str]
    effects: tuple[Callable[[], None], ...] = ()
    falls: tuple[Callable[[], None], ...] = ()
    verdicts: tuple[Ending, ...] = ()


class ActionContext:
    def __init__(self, fight: Fight, dice: DiceSource | EvalContext | None = None, work: int = limits.STEPS) -> None:
        self.fight = fight
        self.rulebook = fight.setup.rulebook
        self.evaluation = dice if isinstance(dice, EvalContext) else EvalContext(dice, work)
        self.events: list[Event] = []
        self.verdict: Ending | None = None
        """An ending that has been called. No more statements run, and the fight then ends."""
        self.together: Together | None = None
        self.round_added = False
        self.idled = 0
        self.under_way: set[object] = set()
        """The hooks, moves and changes being worked out, none of which may start inside itself."""
        self.foe_reads = 0
        """How often `foe` was read. What was worked out without it holds for every target."""
        self.word_reads = 0
        self.post_to_come = False
        """Moves are being offered, so a rule that reads `words` cannot refuse one yet."""
        self._told: set[int] = set()
        self._shown: set[int] = set()
        self._all_told_up_to = 0

    def __getitem__(self, who: int) -> Fighter:
        return self.fight.fighters[who]

    def update(self, **changes: Any) -> None:
        self.evaluation.spend(3)
        self.fight = self.fight.updated(changes)

    def update_fighter(self, who: int, **changes: Any) -> None:
        fighters = list(self.fight.fighters)
        parts = list(fighters[who])  # As `_replace`, in half the time.
        for name in changes:
            parts[_PLACES[name]] = changes[name]
        fighters[who] = tuple.__new__(Fighter, parts)
        self.evaluation.spend(3)
        self.fight = self.fight.updated({"fighters": tuple(fighters)})

    def keep_only_if(self, change: Callable[[], None], holds: Callable[[], bool]) -> None:
        """Does `if holds(): change()`, but calls `holds` only after a change: for odds, each call splits cases."""
        fight, verdict, round_added, under_way = self.fight, self.verdict, self.round_added, set(self.under_way)
        together = self.together
        try:
            change()
            same = self.fight is fight and self.together is together
            if (same and (self.verdict, self.round_added) == (verdict, round_added)) or holds():
                return
        except TussleError:
            if holds():
                raise
        self.fight, self.verdict, self.round_added, self.under_way = fight, verdict, round_added, under_way
        self.together = together

    def hold_back(self, kind: Literal["effects", "falls"], change: Callable[[], None]) -> None:
        """Makes a change at once or, while picks are played off, when all of them have run."""
        if self.together is None:
            change()
        elif kind == "effects":
            self.together = self.together._replace(effects=(*self.together.effects, change))
        else:
            self.together = self.together._replace(falls=(*self.together.falls, change))

    def call_ending(self, ending: Ending) -> None:
        if self.together is None:
            self.verdict = ending
        else:
            self.together = self.together._replace(verdicts=(*self.together.verdicts, ending))

    @property
    def decided(self) -> bool:
        """A rule has called the ending, or no two sides still stand."""
        team = None
        for fighter in self.fight.fighters if self.verdict is None else ():
            if fighter.state == "standing":
                if team is not None and team != fighter.team:
                    return False
                team = fighter.team
        return True

    def tell(self, event: Event) -> None:
        """Adds an event. A die is told once only, however often the rules use its face."""
        if not self.evaluation.narrated:
            return
        if isinstance(event, Named | Tested | PoolChanged | Scored):
            if dice := dice_in(event.working):
                self.evaluation.spend_on(dice)
                event = replace(event, working=without_repeats(event.working, self._told))
        elif isinstance(event, Checked):
            event = replace(event, working=self._show(event.working))
        elif isinstance(event, EffectGiven) and event.lasts:
            self._show(event.lasts)
        elif isinstance(event, Rolled | Ordered):
            for score in event.scores if isinstance(event, Ordered) else ():
                self._show(score)
            self._told.update(map(id, event.dice))
            event = replace(event, shown=tuple(at for at, die in enumerate(event.dice) if id(die) in self._shown))
        self.events.append(event)

    def has_shown(self, working: Working) -> bool:
        return any(id(die) in self._shown for die in dice_in(working))

    def _show(self, working: Working) -> Working:
        """Notes that a reader has seen these dice. They are still told, as a record lists each die in one place."""
        dice = set(map(id, dice_in(working)))
        seen = (dice & self._told) | (dice & self._shown)
        self._shown |= dice
        return without_repeats(working, seen)

    def dice_since(self, rolled_before: int) -> tuple[Die, ...]:
        return tuple(self.evaluation.rolled[rolled_before:])

    def tell_other_dice(self) -> None:
        """Adds an event for the dice that are in none yet, whose value the rules keep quiet or never use."""
        if not self.evaluation.narrated:
            return
        if untold := tuple(die for die in self.dice_since(self._all_told_up_to) if id(die) not in self._told):
            self.tell(Rolled(untold))
        self._all_told_up_to = len(self.evaluation.rolled)
