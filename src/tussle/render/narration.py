"""Tells events as lines of a post."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from tussle.fight import events
from tussle.fight.events import EffectStatus, Event
from tussle.reading.phrasing import counted
from tussle.render.markup import Bold, Line
from tussle.render.sums import Sums, dice_text, number
from tussle.rulebook.model import DRAW, PASS, YIELD, Rulebook

WIDTH = 78
"""Short remarks share a line up to this length."""

_BUILT_IN = {PASS: "passes.", YIELD: "yields.", DRAW: "offers a draw."}
_STATES = {"standing": "is back in the fight!", "out": "is out!", "dead": "is dead!", "yielded": "yields."}
_UNITS = {"turns": "turn", "opposing_turns": "opposing turn", "rounds": "round"}


class Remark(NamedTuple):
    line: Line
    role: Literal["heading", "detail", "tail", "rider"] = "detail"
    """A detail starts a line under a heading. A tail follows a detail if it fits, and a rider follows anything."""


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def time_left(effect: EffectStatus, more: bool = False) -> str:
    if effect.left is None or effect.unit is None:
        return ""
    unit = _UNITS[effect.unit]
    if effect.left == 0:
        return "this round" if effect.unit == "rounds" else "this turn"
    return counted(effect.left, f"more {unit}" if more else unit)


class Narrator:
    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self._sums = Sums(self.label)
        self._last_move: events.Moved | None = None

    def label(self, name: str) -> str:
        part, dot, pool = name.partition(".")
        if dot and pool in self._rulebook.pools:
            return f"{'starting' if part == 'start' else part} {self._rulebook.label(pool)}"
        return self._rulebook.label(name)

    def values(self, values: Iterable[tuple[str, str]]) -> list[str]:
        return [f"{self.label(name)} {value}" for name, value in values]

    def remarks(self, told: Iterable[Event]) -> Iterator[Remark]:
        for event in told:
            if remark := self._heading(event) or self._detail(event):
                yield remark

    def _heading(self, event: Event) -> Remark | None:
        line: Line = ()
        match event:
            case events.Moved():
                line = self._move(event)
            case events.TurnOverruled(who, effect, skipped):
                cause = f" ({effect})" if effect else ""
                line = (Bold(who), f" loses the turn{cause}." if skipped else f" does not choose this turn{cause}.")
            case events.RoundStarted(count):
                line = (Bold(f"Round {count}"),)
            case events.Joined(who, waits):
                line = (Bold(who), " joins when this round ends." if waits else " joins the fight.")
            case events.LimitReached():
                line = (Bold("The limit is reached."),)
            case events.RoundAdded():
                line = (Bold("One more round is added."),)
        return Remark(line, "heading") if line else None

    def _move(self, event: events.Moved) -> Line:
        self._last_move = event
        if event.move in _BUILT_IN:
            return (Bold(event.who), f" {_BUILT_IN[event.move]}")
        move = self._rulebook.moves[event.move]
        labels = {name: claim.label or self.label(name) for name, claim in move.claims.items()}
        claims = "; ".join(f"{labels[name]}: {value}" if value else labels[name] for name, value in event.claims)
        answers = move.timing == "answer"
        target = f" on {event.target}" if event.target and not answers else ""
        verb = " answers with " if answers else " uses "
        return (Bold(event.who), verb, Bold(event.move), target, f" ({claims})" if claims else "")

    def _detail(self, event: Event) -> Remark | None:
        match event:
            case events.Ordered(order, dice):
                return Remark((f"Order: {dice_text(dice)}{' → ' * bool(dice)}{', '.join(order)}",), "rider")
            case events.HookRan(who, effect):
                return Remark((f"{effect} on {who}:",))
            case events.Named(name, working):
                text = f"{capital(self.label(name))}: {self._sums.worked_out(working)}"
                return Remark((text,), "tail")
            case events.Tested(working):
                return Remark((self._sums.test(working),), "tail")
            case events.Rolled(dice, name, chose):
                text = f"{capital(self.label(name))}: {dice_text(dice)} → {chose or 'none'}"
                return Remark((text if name else f"Rolled {dice_text(dice)}",), "tail")
            case events.PoolChanged():
                return Remark(self._pool(event), "tail")
            case events.Noted(note, blanks, _, for_staff):
                return Remark(
                    (Bold(self._rulebook.notes[note].says.fill(blanks).strip()), " (for staff)" * for_staff), "tail"
                )
            case events.Scored(side, working):
                return Remark((f"Score of {', '.join(side)}: {self._sums.worked_out(working)}",))
            case events.StateChanged(who, state) if self._last_move != events.Moved(who, YIELD):
                return Remark((Bold(f"{who} {_STATES[state]}"),))
        return self._effect(event)

    def _effect(self, event: Event) -> Remark | None:
        match event:
            case events.EffectGiven(who, effect):
                own = self._last_move is not None and self._last_move.who == who and effect.unit == "turns"
                lasts = time_left(effect, more=own)
                return Remark((f"{who} gets ", Bold(effect.name), f" for {lasts}." if lasts else "."), "tail")
            case events.EffectBlocked(who, effect, by) if by == effect:
                return Remark((f"{who} already has {effect}.",), "tail")
            case events.EffectBlocked(who, effect, by):
                return Remark((f"{effect} does not land on {who}{f' ({by})' if by else ''}.",), "tail")
            case events.EffectEnded(who, effect):
                return Remark((f"{effect} ends for {who}.",), "tail")
        return None

    def _pool(self, event: events.PoolChanged) -> Line:
        pool, working = self.label(event.pool), event.working
        change = f" ({number(event.before)} → {number(event.after)})"
        if event.how == "pays":
            return (f"Costs {number(working.value)} {pool}{change}",)
        how, amount = event.how, working.value
        if how == "set":
            how, amount = (
                "gains" if event.after >= event.before else "loses",
                max(event.after - event.before, event.before - event.after),
            )
        sum_ = f": {self._sums.worked_out(working)}" if self._sums.says_more_than_its_value(working) else ""
        return (Bold(f"{event.who} {how} {number(amount) if amount else 'no'} {pool}"), change * bool(amount), sum_)


def _length(line: Line) -> int:
    return sum(map(len, line))


def lay_out(remarks: Iterable[Remark], indent: str) -> list[Line]:
    lines: list[Line] = []
    before: Remark | None = None
    for remark in remarks:
        joins = before and (remark.role == "rider" or (remark.role == "tail" and before.role in ("detail", "tail")))
        if joins and _length(lines[-1]) + _length(remark.line) <= WIDTH:
            lines[-1] += (" " if "".join(lines[-1]).endswith((":", ".", "!")) else " · ", *remark.line)
        else:
            lines.append(remark.line if remark.role == "heading" else (indent, *remark.line))
        before = remark
    return lines
