"""What formulas see of a fight: its fighters, their effects, and stats as those effects change them."""

from collections.abc import Hashable, Sequence
from functools import lru_cache, partial
from typing import Literal, Self

from tussle.engine.interpreter.changes import Applying, changed
from tussle.engine.interpreter.context import ActionContext
from tussle.engine.interpreter.references import EffectRef, FighterPart, FighterRef, as_fighter, storable
from tussle.engine.interpreter.remembered import remembered
from tussle.engine.interpreter.topics import Effects, about
from tussle.engine.state import ActiveEffect
from tussle.errors import RuleError
from tussle.language import Die, Figure, Value, Worked, Working, is_number, second_look, tree
from tussle.rulebook import RESERVED_NAMES, Effect, MoveName, RuleScope

Section = Literal["changes", "losses", "gains"]

_NOBODY = "the fight"
_NO_MOVE = ()
_ref = lru_cache(maxsize=1024)(FighterRef)


def _not_filled(pool: str) -> RuleError:
    mend = "Pools are filled fighter by fighter, in the rulebook's order. Read the sheet here, or use on.enter."
    return RuleError(f'The pool "{pool}" is not filled yet.', mend)


class FightScope(RuleScope):
    def __init__(self, context: ActionContext) -> None:
        super().__init__(context.rulebook, context.fight.setup.options, context.evaluation)
        self.context = context

    def only(self, names: dict[str, Value]) -> Self:
        # Twice as fast as copying `__dict__`, and every hook, loop and named formula comes through here.
        scope = object.__new__(type(self))
        scope.evaluation, scope.names, scope.workings = self.evaluation, names, {}
        scope.rulebook, scope._options, scope.context = self.rulebook, self._options, self.context
        return scope

    def ref(self, who: int | None) -> FighterRef | None:
        return None if who is None else _ref(who, self.context.fight.fighters[who].sheet.name)

    def refs(self, fighters: Sequence[int]) -> tuple[Value, ...]:
        self.evaluation.spend(len(fighters) // 4)
        return tuple(map(self.ref, fighters))

    def who(self, name: str) -> int | None:
        return as_fighter(self.names.get(name))

    def of(self, who: int, /, **names: Value) -> Self:
        """A fresh scope in which this fighter is `me`."""
        return self.only({"me": self.ref(who), **names})

    def of_effect(self, who: int, active: ActiveEffect, /, **names: Value) -> Self:
        return self.only({"me": self.ref(who), "this": EffectRef(who, active), "foe": self.ref(active.source), **names})

    def kept(self, value: Value) -> Value:
        """Makes a value fit for the state. It is saved and shown after every action, so each item costs work."""
        self.evaluation.spend(len(value) if isinstance(value, tuple) else 0)
        return storable(value)

    def holds(self, effect: Effect) -> bool:
        """Whether the effect that this scope belongs to is at work now."""
        return effect.when is None or bool(self.value(effect.when))

    def effects(self, who: int, *topics: Hashable) -> Effects:
        """The fighter's effects, or at least those that have one of these topics. It charges for going through all."""
        active = self.context.fight.fighters[who].effects
        if len(active) >= 8:
            self.evaluation.spend(len(active) // 8)
        return active if type(active) is tuple else about(active, *topics)

    def current(self, who: int, effect: ActiveEffect) -> ActiveEffect | None:
        """The fighter's effect as it is now, unless it has ended."""
        for active in self.effects(who, effect.name):
            if active.name == effect.name and active.copy == effect.copy:
                return active
        return None

    def changing(self, who: int, section: Section, name: str) -> list[ActiveEffect]:
        """Those of the fighter's effects that change this number."""
        rulebook = self.rulebook
        if name not in rulebook.changed_names or not (effects := self.effects(who, name)):
            return []
        active = [one for one in effects if name in getattr(rulebook.effects[one.name], section)]
        # A change that reads what it changes gets the unchanged number.
        return [] if active and (section, who, name) in self.context.under_way else active

    def change(self, who: int, section: Section, name: str, base: Working) -> tuple[Working, tuple[str, ...]]:
        """`base` after the fighter's effects, and the names of those that players should see."""
        active = self.changing(who, section, name)
        return self._apply(who, section, name, base, active) if active else (base, ())

    def _apply(
        self, who: int, section: Section, name: str, base: Working, active: list[ActiveEffect]
    ) -> tuple[Working, tuple[str, ...]]:
        effects = self.rulebook.effects
        changes = {one.name: getattr(effects[one.name], section)[name] for one in active}
        self.evaluation.spend(sum([1 + len(changes[one.name]) for one in active]))
        self.context.under_way.add(key := (section, who, name))
        try:
            applying = [
                Applying(scope, change, change.label or ("" if effects[one.name].hidden else one.name))
                for one in active
                if (scope := self.of_effect(who, one)).holds(effects[one.name])
                for change in changes[one.name]
                if change.when is None or scope.value(change.when)
            ]
            if not applying:
                return base, ()
            return changed(base, applying), tuple(dict.fromkeys([one.name for one in applying if one.name]))
        finally:
            self.context.under_way.remove(key)

    def roller(self) -> str | None:
        return str(self.names["me"]) if "me" in self.names else None

    def roll(self, sides: int) -> Die:
        die = self.evaluation.roll(sides, self.roller())
        if not self.evaluation.narrated:
            return die
        # Where the fight itself rolls, a die belongs to the fighter that a loop has come to.
        named = (self.names.get("me"), *reversed(self.names.values()))
        return self.evaluation.mark(next((one.name for one in named if isinstance(one, FighterRef)), _NOBODY))

    def read(self, name: str) -> Value:
        if name == "foe":
            self.context.foe_reads += 1
        if name in self.names:
            return self.names[name]
        plain = self.rulebook.plain_names
        return plain[name] if name in plain else self.read_global(name)

    def read_global(self, name: str) -> Value:
        if name not in RESERVED_NAMES or name == "options":
            return super().read_global(name)
        fight, me = self.context.fight, self.who("me")
        if name == "fighters":
            return self.refs(fight.standing())
        if name == "round":
            return fight.round
        if me is not None and name in ("allies", "opponents", "others"):
            self.evaluation.spend(len(fight.fighters) // 16)
            return self.refs(fight.related(me, name))
        if me is not None and name == "waiting":
            return len(fight.fighters[me].questions)
        if me is not None and name == "words":
            self.context.word_reads += 1
            return fight.fighters[me].words
        return super().read_global(name)

    def _stat(self, who: int, name: str) -> tuple[Value, tuple[str, ...]]:
        rulebook = self.rulebook
        if formula := rulebook.values.get(name):
            # A plain number needs no scope of its own.
            value = (self if type(formula.tree) is tree.Constant else self.of(who)).value(formula)
        else:
            value = self.context.fight.fighters[who].sheet.values[name]
        if not (name in rulebook.changed_names and is_number(value) and (by := self.changing(who, "changes", name))):
            return value, ()
        working, changed_by = self._apply(who, "changes", name, Figure(value), by)
        return working.value, changed_by

    def _parts(self, who: int, name: str) -> Working | None:
        """What a declared value is made of, unless it starts as a plain number."""
        base = self.of(who).working(self.rulebook.values[name])
        plain = isinstance(base, Figure) and not (base.name or base.parts)
        return None if plain else self.change(who, "changes", name, base)[0]

    def _is_stat(self, name: str) -> bool:
        return name not in self.rulebook.pools and (name in self.rulebook.sheet or name in self.rulebook.values)

    def _of_fighter(self, owner: FighterRef, name: str) -> Value:
        fighter, rulebook = self.context.fight.fighters[owner.who], self.rulebook
        if name in rulebook.pools:
            try:
                return fighter.pools[name].now
            except KeyError:
                raise _not_filled(name) from None
        if name in rulebook.sheet or name in rulebook.values:
            return self._stat(owner.who, name)[0]
        if name in ("sheet", "full", "start"):
            return FighterPart(owner, name)
        if name == "effects":
            self.evaluation.spend(len(fighter.effects) // 2)
            return tuple(EffectRef(owner.who, active) for active in self.effects(owner.who))
        if name == "picked":
            return self.context.together.picked.get(owner.who) if self.context.together else None
        if name == "side":
            return self.context.fight.side_name(owner.who)
        if name == "summoner":
            return self.ref(fighter.summoner)
        value: Value = (
            getattr(fighter, name) if name in ("name", "state", "standing") else super().attribute(owner, name)
        )
        return value

    def _of_part(self, owner: FighterPart, name: str) -> Value:
        fighter = self.context[owner.fighter.who]
        if owner.part == "sheet":
            return fighter.sheet.values[name] if name in fighter.sheet.values else self.attribute(owner.fighter, name)
        if name not in fighter.pools:
            raise _not_filled(name) if name in self.rulebook.pools else RuleError(f'"{name}" is not a pool.')
        return fighter.pools[name].full if owner.part == "full" else fighter.pools[name].start

    def _of_effect(self, owner: EffectRef, name: str) -> Value:
        active = self.current(owner.bearer, owner.active) or owner.active
        if name in ("source", "bearer"):
            return self.ref(active.source if name == "source" else owner.bearer)
        if name in ("name", "tags"):
            return super().attribute(owner, name)
        return active.left if name == "left" else active.values.get(name)

    def attribute(self, owner: Value, name: str) -> Value:
        if type(owner) is FighterRef:
            return self._of_fighter(owner, name)
        if type(owner) is FighterPart:
            return self._of_part(owner, name)
        if type(owner) is EffectRef:
            return self._of_effect(owner, name)
        return super().attribute(owner, name)

    def has(self, owner: Value, what: Value) -> bool:
        if type(owner) is not FighterRef:
            return super().has(owner, what)
        for one in self.effects(owner.who, what):
            if what == one.name or self.tagged(self.rulebook.effects[one.name].tags, what):
                return True
        return False

    def on(self, effect: Value, bearer: Value) -> Value:
        if isinstance(bearer, FighterRef):
            return next((EffectRef(bearer.who, b) for b in self.effects(bearer.who, effect) if b.name == effect), None)
        return super().on(effect, bearer)

    def call(self, name: str, arguments: Sequence[Value]) -> Value:
        if name in self.rulebook.fixed_formulas and type(me := self.names.get("me")) is FighterRef:
            fight, formula = self.context.fight, self.rulebook.functions[name]
            fixed = formula, fight.setup.options, fight.fighters[me.who].sheet, me
            work = partial(RuleScope.call, self, name, arguments)
            return remembered(self.evaluation, fixed, (self.names.get("move", _NO_MOVE), *arguments), work)
        if name != "can_use":
            return super().call(name, arguments)
        from tussle.engine.legal import can_use  # The needs of a move are themselves formulas.

        who, move = as_fighter(arguments[0]), arguments[1]
        if who is None or not isinstance(move, MoveName) or move not in self.rulebook.moves:
            return False
        return can_use(self, who, self.rulebook.moves[move])

    def explain_attribute(self, owner: Value, name: str) -> Worked:
        if not isinstance(owner, FighterRef | FighterPart | EffectRef):
            return super().explain_attribute(owner, name)
        if isinstance(owner, FighterRef) and self._is_stat(name):
            value, changed_by = self._stat(owner.who, name)
        else:
            value, changed_by = self.attribute(owner, name), ()
        if not is_number(value):
            return Worked(value, None)
        if isinstance(owner, FighterPart):
            name, owner = name if owner.part == "sheet" else f"{owner.part}.{name}", owner.fighter
        whose = owner.name if isinstance(owner, FighterRef) and owner != self.names.get("me") else ""
        if name in self.rulebook.values:
            parts = None
            if isinstance(owner, FighterRef):
                parts = second_look(self, len(self.evaluation.rolled), lambda again: again._parts(owner.who, name))
            parts = parts if parts and parts.value == value else None
            return Worked(value, Figure(value, name, "bonus", whose, changed_by, parts=parts))
        return Worked(value, Figure(value, name, "stat", whose, changed_by))
