"""Tells events as lines of a post: first what happened, then its working."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from tussle.engine import EffectStatus, Event, Status, events
from tussle.language import Adjusted, Die, Figure, Series, Throw, Working, bounded, dice_in, tree
from tussle.render.markup import Aside, Bold, Line, inside_block
from tussle.render.sums import Sums, as_it_fell, bracketed, dice_text, needed, number, possessive, stated, thrown
from tussle.rulebook import DRAW, PASS, YIELD, Rulebook, filled
from tussle.text import capital, counted, either

WIDTH = 60
"""Short remarks share a line up to this length."""

_BUILT_IN = {PASS: "passes.", YIELD: "forfeits.", DRAW: "would take a draw."}
_UNITS = {"turns": "turn", "opposing_turns": "opposing turn", "rounds": "round"}
_ROLLS = {"wins": " and wins the roll", "natural": " and wins the roll", "ties": " and ties", "loses": ""}
_MOST_SCORES_SHOWN = 4
_Step = events.Named | events.Summed | events.Tested | events.Checked | events.Rolled
"""An event that is only working."""


class Remark(NamedTuple):
    line: Line
    role: Literal["heading", "detail", "tail", "rider"] = "detail"
    """A detail starts a line under a heading. A tail follows a detail if it fits, and a rider follows anything."""


def heading(title: str, *rest: str) -> Remark:
    return Remark((Bold(title), *rest), "heading")


def side_title(side: events.SideStatus) -> str:
    return f"{possessive(side.name)} side" if side.name in side.fighters else side.name


def time_left(effect: EffectStatus, more: bool = False) -> str:
    if effect.left is None or effect.unit is None:
        return ""
    unit = _UNITS[effect.unit]
    if effect.left == 0:
        return "this round" if effect.unit == "rounds" else "this turn"
    return counted(effect.left, f"more {unit}" if more else unit)


def _aside(*texts: str) -> Aside:
    return Aside(f": {'; '.join(filter(None, texts))}" if any(texts) else "")


def _not_shown(dice: Sequence[Die], shown: Sequence[int]) -> str:
    skipped = set(shown)
    return dice_text(die for place, die in enumerate(dice) if place not in skipped)


def _rules_out_a_face(step: _Step) -> bool:
    """Whether a test only rules out one special face, such as a fumble's."""
    fell = as_it_fell(step.working) if isinstance(step, events.Checked) else None
    return fell is not None and fell[1] == "!=" and not dice_in(fell[0]) and not dice_in(fell[2])


class Narrator:
    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook, self._wording = rulebook, rulebook.wording
        self._sums = Sums(self.label)
        self._last_move: events.Moved | None = None
        self._held: list[_Step] = []
        """The working that waits until its outcome has been told."""
        self._hook: events.HookRan | None = None
        """The effect that causes the next outcome."""
        self._last: Remark | None = None
        """The last outcome under this heading."""
        self._pair: set[str] = set()
        """The two whose picks were last held against each other."""
        self._asked: set[tuple[str, str]] = set()
        self._holders: dict[tuple[str, str], str] = {}
        """The side that holds a pool for a fighter, by the names of those two."""

    def label(self, name: str) -> str:
        part, dot, pool = name.partition(".")
        if dot and pool in self._rulebook.pools:
            return f"{'starting' if part == 'start' else part} {self._rulebook.label(pool)}"
        return self._rulebook.label(name)

    def values(self, values: Iterable[tuple[str, str]]) -> list[str]:
        return [f"{self.label(name)} {value}" for name, value in values]

    def remarks(self, told: Sequence[Event]) -> Iterator[Remark]:
        if told and isinstance(told[-1], Status):
            self._asked = {value for one in told[-1].fighters for asked in one.questions for value in asked.values}
            for side in told[-1].sides:
                held = [pool.name for pool in side.pools if self._rulebook.pools[pool.name].side != "total"]
                self._holders |= {(who, pool): side_title(side) for who in side.fighters for pool in held}
        ended: list[str] = []
        for event, following in pairwise([*told, None]):
            match event, following:
                case events.EffectEnded(who, effect), events.EffectEnded(same) if same == who:
                    ended.append(effect)
                case events.EffectEnded(who, effect), _:
                    self._hook = None if self._hook and self._hook.effect == effect else self._hook
                    text = f"{either([*ended, effect], 'and')} {'end' if ended else 'ends'} for {who}."
                    yield from self._placed(event, Remark((text,), "tail"))
                    ended = []
                case events.RoundStarted(), Status():
                    pass  # A round that starts with nothing to tell is only named in the next block's title.
                case _ if isinstance(event, _Step):
                    self._hold(event)
                case _ if event:
                    yield from self._told(event)
        yield from self._working()

    def _told(self, event: Event) -> Iterator[Remark]:
        if (line := self._heading(event)) or isinstance(event, events.HookRan | events.TurnEnded | events.Clashed):
            yield from self._working()
            yield from [Remark(line, "heading")] if line else []
            self._hook, self._last = event if isinstance(event, events.HookRan) else None, None
        elif remark := self._outcome(event):
            yield from self._placed(event, remark)

    def _placed(self, event: Event, remark: Remark) -> Iterator[Remark]:
        """Yields an outcome under its cause, and after the working of the outcome that it follows from."""
        if self._last and self._held and isinstance(event, events.StateChanged | events.EffectEnded):
            yield from self._working()
            self._last = None
        if hook := self._hook:
            cause = hook.effect if getattr(event, "who", None) == hook.who else f"{hook.effect} on {hook.who}"
            remark = Remark((f"{cause}: ", *remark.line))
        # After a working on the same line, it would be missed.
        follows = self._last and not any(isinstance(piece, Aside) and piece for piece in self._last.line)
        self._hook, self._last = None, remark
        yield remark._replace(role="detail") if remark.role == "tail" and not follows else remark

    def _hold(self, step: _Step) -> None:
        if isinstance(step, events.Tested | events.Checked) and self._held:
            if _rules_out_a_face(self._held[-1]):
                self._held.pop()
            elif _rules_out_a_face(step) and isinstance(self._held[-1], events.Tested | events.Checked):
                return
        self._held.append(step)

    def _named(self, working: Working) -> events.Named | events.Summed | None:
        """The held step that worked this number out."""
        name = working.name if isinstance(working, Figure) and working.role == "stat" and not working.owner else None
        named = (one for one in reversed(self._held) if isinstance(one, events.Named | events.Summed))
        return next((one for one in named if (one.name, one.working.value) == (name, working.value)), None)

    def _in_place(self, working: Working) -> Working:
        """Puts a number's own working in its place, unless the rulebook has a label for its own line."""
        if not (named := self._named(working)) or named.name in self._rulebook.labels:
            return working
        self._held = [step for step in self._held if step is not named]
        return named.working

    def _working(self) -> Iterator[Remark]:
        held, hook, self._held = self._held, self._hook, []
        for step in held:
            if line := self._step(step):
                yield Remark((Aside(f"{hook.effect} on {hook.who}: "), *line) if hook else line)

    def _step(self, step: _Step) -> Line:
        match step:
            case events.Named(name, working) | events.Summed(name, working):
                value, behind = number(working.value), self._sums.behind(working)
                if (name, value) in self._asked:
                    return (Bold(f"{capital(self.label(name))} {value}"), _aside(behind))
                shown = "" if isinstance(working, Throw) and len(working.dice) == 1 else f" {value}"
                return (Aside(f"{capital(self.label(name))}{shown}{_aside(behind)}"),)
            case events.Rolled(dice, name, chose) if name:
                faces = ", ".join(str(die.face) for die in dice)
                gives = "" if chose == faces else f", which gives {chose or 'nothing'}"
                return (Aside(f"{capital(self.label(name))}: {dice_text(dice)}{gives}"),)
            case events.Rolled():
                return (Aside(text),) if (text := _not_shown(step.dice, step.shown)) else ()
        text = stated(self._sums, step.working)
        return (Aside(text if dice_in(step.working) else capital(text)),)

    def _heading(self, event: Event) -> Line:
        match event:
            case events.Moved():
                return self._move(event)
            case events.TurnOverruled(who, effect, skipped):
                did = "misses this turn" if skipped else "does not get to choose"
                return (Bold(who), f" {did}: {effect}." if effect else f" {did}.")
            case events.Picked(who):
                return (Bold(who), " has picked, in secret.")
            case events.PicksOpened(place):
                self._pair = set()
                return (Bold(f"Pick {place}"),) if self._rulebook.pick_count > 1 else ()
            case events.Lapsed(who, move, why):
                return (Bold(who), f" can't use {move} now. {why}")
            case events.Clashed():
                return self._clash(event)
            case events.RoundStarted(count):
                return (Bold(f"Round {count}"),)
            case events.Joined(who, waits):
                return (Bold(who), " joins when this round ends." if waits else " joins the fight.")
            case events.Marked():
                return self._marks(event)
            case events.LimitReached():
                return (Bold("Time is up!"),)
            case events.Opened(who):
                return (Bold(who), " sets the scene.")
            case events.TieBreak():
                return (Bold("Tie-break!"),)
            case events.RoundAdded():
                return (Bold("One more round!"),)
        return ()

    def _marks(self, event: events.Marked) -> Line:
        assert self._rulebook.marks
        told = []
        for name, mark in event.marks:
            category = self._rulebook.marks.categories[name]
            worth = "" if category.worth == 1 else f" × {number(category.worth)}"
            if not category.penalty:
                told.append(f"{self.label(name)} {number(mark)}/{number(category.most)}{worth}")
            elif mark:
                told.append(f"{self.label(name)} {number(-mark)}{worth}")
        got = f"{event.who} gets {number(event.total)} {'mark' if event.total == 1 else 'marks'}"
        return (Bold(got), f": {', '.join(told)}" if told else "")

    def _clash(self, event: events.Clashed) -> Line:
        """Says how two fighters' picks compare, once for the pair."""
        told, self._pair = self._pair, {event.who, event.foe}
        if told == self._pair:
            return ()
        mine, theirs = f"{possessive(event.who)} {event.move}", f"{possessive(event.foe)} {event.against}"
        if event.against is None:
            return (Bold(f"{mine} catches {event.foe} with no move."),)
        if event.how == "tie":
            return (Bold(f"{mine} ties with {theirs}."),)
        return (Bold(f"{mine} beats {theirs}." if event.how == "win" else f"{theirs} beats {mine}."),)

    def _move(self, event: events.Moved) -> Line:
        self._last_move = event
        if event.move in _BUILT_IN:
            label = self._rulebook.move_label(event.move)
            usual = _BUILT_IN[event.move] if label == event.move else f"uses {{move}}, and {_BUILT_IN[event.move]}"
            said = self._wording.moves.get(event.move, f"{{me}} {usual}")
            return filled(said, me=Bold(event.who), move=Bold(label), foe="nobody")
        move, own = self._rulebook.moves[event.move], self._wording.moves
        labels = {name: claim.label or self.label(name) for name, claim in move.claims.items()}
        claims = "; ".join(f"{labels[name]}: {value}" if value else labels[name] for name, value in event.claims)
        if move.timing == "answer":
            usual = "{me} defends against {foe} with {move}" if event.target else "{me} defends with {move}"
        else:
            usual = "{me} uses {move} on {foe}" if event.target else "{me} uses {move}"
        line = filled(
            own.get(event.move, usual), me=Bold(event.who), move=Bold(event.move), foe=event.target or "nobody"
        )
        return (*line, f" {bracketed(claims)}" if claims else "")

    def _outcome(self, event: Event) -> Remark | None:
        match event:
            case events.Ordered(_, dice) if dice or not self._rulebook.picks:
                return Remark(self._order(event), "rider")
            case events.PoolChanged(how=how):
                return Remark(self._pool(event), "rider" if how == "pays" else "detail")
            case events.Noted():
                return Remark(self._note(event), "tail")
            case events.Scored(side, working, roll) if roll:
                natural = getattr(self._rulebook.fight.side_roll, "natural", None)
                got = f"a natural {natural}" if roll == "natural" else number(working.value)
                return heading(f"{side[0]} rolls {got}{_ROLLS[roll]}", _aside(self._sums.behind(working)))
            case events.Scored(side, working):
                score = f"{either(side, 'and')} {'score' if side[1:] else 'scores'} {number(working.value)}"
                return Remark((score, _aside(self._sums.behind(working))))
            case events.StateChanged(who, state) if state == "dead" or self._last_move != events.Moved(who, YIELD):
                says = {"standing": "{me} is back in the fight!", "yielded": "{me} forfeits."}
                says |= {"out": self._wording.out, "dead": self._wording.dead}
                return Remark((Bold("".join(filled(says[state], me=who))),))
            case events.EffectGiven():
                return self._effect_given(event)
            case events.EffectBlocked(who, effect, by) if by == effect:
                return Remark((f"{who} already has {effect}.",), "tail")
            case events.EffectBlocked(who, effect, by):
                return Remark((f"{who} shrugs off {effect}{f', thanks to {by}' if by else ''}.",), "tail")
        return None

    def _order(self, event: events.Ordered) -> Line:
        if self._rulebook.fight.any_order and not event.dice:
            return ("Anyone can post first",)
        first, *others = event.order
        did, formula = "goes first", self._rulebook.fight.order
        if formula and event.dice and event.dice[0].needed and event.dice[0].whose == first:
            by = {getattr(node.by, "name", "") for node in formula.tree.walk() if isinstance(node, tree.Draw)}
            did = f"wins the {self.label(stat)} roll" if len(by) == 1 and (stat := by.pop()) else "wins the roll"
        differ = len({score.value for score in event.scores}) > 1
        scores = event.scores if event.dice or (differ and len(event.scores) <= _MOST_SCORES_SHOWN) else ()
        more = _not_shown(event.dice, event.shown)
        ranked = (" against " if len(scores) == 2 else "; ").join(
            stated(self._sums, one) for one in sorted(scores, key=lambda one: -one.value)
        )
        then = f", then {either(others, 'and')}" if others[1:] else ""
        return (f"{first} {did}{then}", _aside(ranked, f"then {more}" if ranked and more else more))

    def _note(self, event: events.Noted) -> Line:
        note, test = self._rulebook.notes[event.note], self._held[-1] if self._held else None
        text, staff = note.says.fill(event.blanks).strip(), " (for staff)" if event.for_staff else ""
        if not (note.means and isinstance(test, events.Tested | events.Checked) and (fell := as_it_fell(test.working))):
            return (Bold(text), staff)
        self._held.pop()
        left, sign, right = fell
        named = self._named(left)
        left = self._in_place(left) if named and isinstance(named.working, Throw) else left
        got = "rolled" if isinstance(left, Throw) else "got"
        result = f"{got} {number(left.value)}, needed {needed(left, sign, right.value, note.means == 'success')}"
        ours = "" if self._named(left) else self._sums.behind(left)
        ours = thrown(left) if isinstance(left, Throw) and len(left.dice) == 1 else ours
        theirs = "" if self._named(right) else self._sums.behind(right)
        move = self._last_move.move if self._last_move else ""
        # A target that is only the move's own number needs no working.
        theirs = "" if theirs == self._sums.behind(Figure(right.value, move, "bonus")) else theirs
        behind = " ".join(filter(None, (ours, theirs and f"against {theirs}")))
        return (Bold(text.removesuffix(".")), f" {bracketed(result)}{staff}", Aside(behind and f" · {behind}"))

    def _effect_given(self, event: events.EffectGiven) -> Remark:
        who, effect, move = event.who, event.effect, self._last_move
        lasts = time_left(effect, more=move is not None and move.who == who and effect.unit == "turns")
        behind = _aside(self._sums.behind(event.lasts) if event.lasts else "")
        if lasts and move == events.Moved(who, effect.name) and effect.name not in self._wording.effects:
            return Remark((f"lasts {lasts}", behind), "rider")
        text = "".join(filled(self._wording.effects.get(effect.name, "{me} gets {effect}"), me=who, effect=effect.name))
        lasts = f" for {lasts}" if lasts else ""
        return Remark((Bold(text.rstrip(".!") if lasts else text), lasts, behind or ("." if lasts else "")), "tail")

    def _blocked(self, event: events.PoolChanged) -> Line:
        """Words a blow that came to nothing because more was taken off it."""
        sum_, move = event.working, self._last_move
        while isinstance(sum_, Adjusted) and sum_.how == "raised":
            sum_ = sum_.inner
        if not isinstance(sum_, Series) or event.working.value or any(sign != "-" for sign, _ in sum_.rest):
            return ()
        if event.pool != self._rulebook.first_bar or not move or event.who not in (move.who, move.target):
            return ()
        amount, against = number(sum_.first.value), number(sum_.first.value - sum_.value)
        parts = (sum_.first, *(part for _, part in sum_.rest))
        plain = len(parts) == 2 and all(isinstance(one, Figure) and not (one.dice or one.parts) for one in parts)
        text = "".join(filled(self._wording.blocked, me=event.who, amount=amount, against=against))
        return (Bold(text), _aside("" if plain else self._sums.behind(sum_)))

    def _pool(self, event: events.PoolChanged) -> Line:
        who, before, after = self._holders.get((event.who, event.pool), event.who), event.before, event.after
        if event.how == "pays":
            cost = f"{number(event.working.value)} {self._rulebook.unit(event.pool, event.working.value)}"
            return (f"costs {cost} ({number(after)} left)",)
        if event.how == "loses" and (blocked := self._blocked(event)):
            return blocked
        working = self._in_place(event.working)
        if event.how == "set":
            way = f"stays at {number(after)}" if after == before else f"goes from {number(before)} to {number(after)}"
            behind = self._sums.behind(bounded(working, least=after, most=after))
            return (Bold(f"{possessive(who)} {self.label(event.pool)} {way}"), _aside(behind))
        amount, behind = max(after - before, before - after), self._sums.behind(working)
        how = event.how if not amount else "gains" if after > before else "loses"
        left = (
            "" if not amount else f"{number(after)} left" if how == "loses" and after >= 0 else f"now {number(after)}"
        )
        # The pool may have had less room, or less left, than the sum asked for.
        if amount < working.value:
            left = "full" if event.how == "gains" else f"stops at {number(after)}" if after else "none left"
        if amount != working.value and behind:
            behind = self._sums.worked_out(working)
        if left == "full" and not amount:
            return (Bold(f"{possessive(who)} {self.label(event.pool)} is already full"), _aside(behind))
        own = (self._wording.loses if how == "loses" else self._wording.gains).get(event.pool)
        told = f"{who} {how} {number(amount) if amount else 'no'} {self._rulebook.unit(event.pool, amount)}"
        told = "".join(filled(own, me=who, amount=number(amount))) if own and amount else told
        return (Bold(told), f" {bracketed(left)}" if left else "", _aside(behind))


def without_working(remarks: Iterable[Remark]) -> Iterator[Remark]:
    """Leaves only what happened."""
    for remark in remarks:
        if line := tuple(piece for piece in remark.line if piece and not isinstance(piece, Aside)):
            yield remark._replace(line=line)


def lay_out(remarks: Iterable[Remark], indent: str) -> list[Line]:
    lines: list[Line] = []
    before: Remark | None = None
    for remark in remarks:
        follows = before and remark.role == "tail" and before.role in ("detail", "tail")
        # Without the indent, so that lines break alike in every format.
        fits = follows and len("".join(lines[-1]).lstrip()) + len("".join(remark.line)) <= WIDTH
        if fits or (before and remark.role == "rider"):
            lines[-1] += (" " if "".join(lines[-1]).endswith((":", ".", "!")) else " · ", *remark.line)
        else:
            lines.append(remark.line if remark.role == "heading" else (indent, *remark.line))
        before = remark
    return list(map(inside_block, lines))
