"""What a ruling would do. A preview never sees a new die, or staff could shop for one."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from tussle.engine import Action, AnyAction, Mark, Replayed, Status, status
from tussle.errors import DieNeededError, TussleError
from tussle.language import GivenDice, seeded_dice
from tussle.match.dice import EnteredFaces
from tussle.match.record.history import TOLD_STEPS, History, NewDice, as_kept
from tussle.render.narration import Remark, heading
from tussle.render.posts import action_text, replay_remarks, steps_text
from tussle.rulebook import Rulebook

_SETS_OF_MADE_UP_DICE = 3
_MOST_STEPS_NAMED = 12


@dataclass(frozen=True)
class Preview:
    action: AnyAction | None
    replay: tuple[Replayed, ...]
    """What would follow, up to the first new die."""
    status: Status | None
    """None where new dice come first."""
    later: Mapping[int, AnyAction]
    """The actions after the one that is corrected."""
    replaces: int | None = None
    may_be_struck: tuple[int, ...] = ()
    """Every step that counts now, and whose fate waits for the new dice."""
    likely_struck: tuple[int, ...] = ()
    """Those of them that were struck out with each of several sets of made-up dice."""
    may_count_again: tuple[int, ...] = ()
    """The steps that are struck out now, and that will or may be played again."""

    @property
    def struck(self) -> list[int]:
        """The steps that are sure to be struck out."""
        return [one.step for one in self.replay if one.struck]

    def _warning(self, title: str, steps: Sequence[int]) -> Iterator[Remark]:
        if steps:
            yield heading(title, f" {steps_text(steps)}.")
        for step in steps[:_MOST_STEPS_NAMED]:
            if step in self.later:
                yield Remark((f"Move #{step}: {action_text(self.later[step])}",))

    def warnings(self) -> Iterator[Remark]:
        """Words which steps would stop counting, or count again."""
        likely = set(self.likely_struck)
        unsure = [step for step in self.may_be_struck if step not in likely]
        yield from self._warning("This strikes out", self.struck)
        yield from self._warning("This will most likely strike out", self.likely_struck)
        yield from self._warning("Depending on the new dice, this may strike out", unsure)
        if any(step in self.later for step in (*self.struck, *self.may_be_struck)):
            yield Remark(("A move that is struck out no longer counts, and its player moves again.",), "heading")
        yield from self._warning("This may bring back", self.may_count_again)

    def remarks(self, rulebook: Rulebook) -> Iterator[Remark]:
        """Words what is known to follow."""
        if self.action and not self.replay:
            yield heading(action_text(self.action), ", which needs new dice.")
        yield from replay_remarks(rulebook, self.replay)


def _struck_with_made_up_dice(history: History, step: int, action: Action | Mark | None, seed: int) -> set[int]:
    """These dice have nothing to do with the chain, so they tell nothing about it."""
    struck = set()
    with suppress(TussleError):
        replay = history.replay(step, action, NewDice(lambda later: seeded_dice(seed, later)))
        for one, _ in islice(replay, TOLD_STEPS):
            if one.struck:
                struck.add(one.step)
    return struck


def preview_correction(
    history: History, step: int, action: Action | Mark | None, retyped: EnteredFaces | None
) -> Preview:
    """Typed faces hide nothing, so where dice are `retyped` they are all asked for first."""
    known, later = [], history.after(step)
    try:
        for one, played in as_kept(history.replay(step, action, NewDice(lambda _: retyped or GivenDice(())))):
            known.append(one)
            fight = played.fight
    except DieNeededError:
        if retyped:
            raise
        unknown = [number for number in later if not known or number > known[-1].step]
    else:
        back = tuple(one.step for one in known if one.step not in history.counted)
        return Preview(action, tuple(known), status(fight), later, step, may_count_again=back)
    at_risk = tuple(number for number in unknown if number in history.counted)
    tries = (_struck_with_made_up_dice(history, step, action, seed) for seed in range(_SETS_OF_MADE_UP_DICE))
    likely = tuple(sorted(set(at_risk).intersection(*tries)))
    back = tuple(number for number in (*(one.step for one in known), *unknown) if number not in history.counted)
    return Preview(action, tuple(known), None, later, step, at_risk, likely, back)
