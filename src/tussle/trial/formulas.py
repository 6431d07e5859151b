"""Reads formulas into terms, and notes each die and divisor with the guards that lead to it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Literal, NamedTuple, Self

from tussle import limits
from tussle.errors import KeyPath
from tussle.formula import tree
from tussle.formula.build import WORDS
from tussle.formula.functions import ROUNDINGS
from tussle.rulebook.code import Code, Formula
from tussle.rulebook.model import SITUATION, MoveName
from tussle.trial.mentions import Mentions
from tussle.trial.spans import Spans
from tussle.trial.terms import Kind, Term, Terms, Unknown
from tussle.trial.unknowns import field_term


@dataclass(frozen=True)
class Place:
    """Where a formula stands: what its names mean, and what must hold for it to be reached."""

    names: Mapping[str, Term]
    guards: tuple[Term, ...] = ()
    path: KeyPath = ()
    quiet: bool = False
    """Only the value is wanted. The code's hazards are noted where it is read for its own sake."""

    def also(self, /, **names: Term) -> Self:
        return replace(self, names={**self.names, **names})

    def given(self, *guards: Term) -> Self:
        return replace(self, guards=(*self.guards, *guards))

    def situation(self, /, **names: Term) -> Self:
        return replace(self, names={name: self.names[name] for name in SITUATION if name in self.names} | names)


class Hazard(NamedTuple):
    what: Literal["sides", "count", "range", "divisor"]
    failing: Term
    place: Place
    at: int


class FormulaReader:
    def __init__(self, mentions: Mentions, terms: Terms, on_hazard: Callable[[Hazard], None]) -> None:
        self.rulebook, self.mentions, self.terms, self.on_hazard = mentions.rulebook, mentions, terms, on_hazard
        self._inside: set[object] = set()
        self._stats: dict[tuple[Term, str], Term] = {}
        self._changers: dict[str, list[str]] = defaultdict(list)
        self._tagged: dict[str, list[str]] = defaultdict(list)
        for name, effect in self.rulebook.effects.items():
            for changed in effect.changes:
                self._changers[changed].append(name)
            for word in dict.fromkeys((name, *effect.tags)):
                self._tagged[word].append(name)

    def fighter(self, label: str, kind: Kind = "fighter") -> Term:
        return Term("opaque", kind=kind, value=label)

    def sheet_of(self, fighter: Term) -> Term:
        return self.terms.once((fighter, "sheet"), Term("sheet", (fighter,), kind="sheet", value=fighter.value))

    @contextmanager
    def entering(self, key: object) -> Iterator[bool]:
        """Whether this is not already being read."""
        fresh = key not in self._inside
        self._inside.add(key)
        try:
            yield fresh
        finally:
            if fresh:
                self._inside.remove(key)

    def read(self, code: Code | None, place: Place, otherwise: Term | None = None) -> Term:
        if not isinstance(code, Formula):
            return otherwise or self.terms.one
        return self.term(code.tree, replace(place, path=code.path))

    def term(self, node: tree.Node, place: Place) -> Term:
        self.terms.tray.spend(2 + (len(place.names) + len(place.guards)) // 32)
        return _RULES[type(node)](self, node, place)

    def _hazard(self, what: Literal["sides", "count", "range", "divisor"], test: Term, place: Place, at: int) -> None:
        if not place.quiet:
            self.on_hazard(Hazard(what, test, place, at))

    def bears(self, fighter: Term, effect: str) -> Term:
        """How many copies of the effect the fighter has."""
        most = limits.EFFECTS if self.rulebook.effects[effect].again == "stack" else 1
        label = f"{fighter.value} has {effect}"
        if most > 1:
            # Only a fight can tell how high a stack gets.
            more = self.terms.once((fighter, effect, "stack"), self.terms.opaque(topic=effect, span=(1, most)))
        borne = self.terms.unknown(
            (fighter, "has", effect), effect, Unknown(label, (0, 1), says=("", label), is_effect=True)
        )
        return self.terms.choose(borne, more, self.terms.zero) if most > 1 else borne

    def _changes(self, fighter: Term, name: str) -> Iterator[tuple[Any, Term, Term, Place]]:
        for effect_name in self._changers.get(name, ()):
            effect, copies = self.rulebook.effects[effect_name], self.bears(fighter, effect_name)
            place = Place({"me": fighter, "foe": self.terms.lost(), "this": self.terms.lost()}, quiet=True)
            for change in effect.changes[name]:
                applies = self.terms.of("and", copies, self.read(effect.when, place), self.read(change.when, place))
                yield change, applies, copies, place

    def changed(self, fighter: Term, name: str, value: Term) -> Term:
        terms = self.terms
        with self.entering((fighter, "changes", name)) as fresh:
            changes = list(self._changes(fighter, name)) if fresh else []
            for key, sign in (("set", ""), ("add", "+"), ("times", "*"), ("at_least", "max"), ("at_most", "min")):
                for change, applies, copies, place in changes:
                    if formula := getattr(change, key):
                        amount = self.read(formula, place)
                        if not copies.unknown and sign in ("+", "*"):
                            amount = terms.of("*", amount, copies) if sign == "+" else terms.opaque(amount)
                        value = terms.choose(applies, terms.of(sign, value, amount) if sign else amount, value)
        return value

    def pool_size(self, fighter: Term, name: str, part: str) -> Term:
        """A pool's `full` or `start`, as it was worked out on entering."""
        key, pool, terms = (fighter, f"{part}.{name}"), self.rulebook.pools[name], self.terms
        with self.entering(key) as fresh:
            if key not in self._stats and fresh:
                place = Place({"me": fighter}, quiet=True)
                if part == "full":
                    size = self.read(pool.full, place, terms.zero)
                else:
                    full = self.pool_size(fighter, name, "full")
                    start = self.read(pool.start, place, full)
                    size = terms.of("min", start, full) if pool.start and pool.full else start
                # The effects of that moment need not be those of this one.
                moved = not size.topics.isdisjoint(self.rulebook.effects)
                self._stats[key] = terms.opaque(size, span=Spans(terms).of(size)) if moved else size
        return self._stats.get(key) or terms.lost()

    def pool(self, fighter: Term, name: str) -> Term:
        terms, pool = self.terms, self.rulebook.pools[name]
        now, start = (
            terms.once((fighter, "now", name), terms.opaque(topic=name)),
            self.pool_size(fighter, name, "start"),
        )
        fixed_floor = pool.floor is not None and isinstance(pool.floor.tree, tree.Constant)
        floor = self.read(pool.floor, Place({})) if fixed_floor else None
        if floor:
            now = terms.of("max", now, terms.of("min", floor, start))
        if (
            name not in self.mentions.filled
            and (pool.refills == "never" or not pool.full)
            and (floor or not pool.floor)
        ):
            return terms.of("min", now, terms.of("max", start, floor) if floor else start)
        return terms.of("min", now, self.pool_size(fighter, name, "full")) if pool.full else now

    def _of_fighter(self, fighter: Term, name: str, place: Place) -> Term:
        rulebook, terms = self.rulebook, self.terms
        if name == "sheet":
            return self.sheet_of(fighter)
        if name in rulebook.pools:
            return self.pool(fighter, name)
        if name in rulebook.values:
            with self.entering((fighter, "values", name)) as fresh:
                inner = replace(place, names={"me": fighter})
                value = self.read(rulebook.values[name], inner) if fresh else terms.lost()
            return self.changed(fighter, name, value)
        if name in rulebook.sheet:
            return self.changed(fighter, name, self.on_sheet(fighter, name))
        return terms.lost() if name == "effects" else terms.opaque(topic=name)

    def on_sheet(self, fighter: Term, name: str) -> Term:
        field = self.rulebook.sheet[name]
        return field_term(self.terms, self.rulebook, field, (fighter, name), f"{fighter.value}.{name}", fighter)

    def _of_move(self, move: MoveName, name: str, place: Place) -> Term:
        entry = self.rulebook.moves[move]
        value = {"name": move, "kind": entry.kind, "tags": tuple(entry.tags)}.get(name, entry.values.get(name))
        if isinstance(value, Formula):
            return self.read(value, place.situation(move=self.terms.constant(move)))
        return self.terms.constant(value)

    def _of_bundle(self, bundle: str, name: str, place: Place) -> Term:
        move = place.names["move"].value if "move" in place.names else None
        if bundle == "options" and name in self.rulebook.options:
            return field_term(self.terms, self.rulebook, self.rulebook.options[name], name, f"options.{name}")
        claim = self.rulebook.moves[move].claims.get(name) if isinstance(move, MoveName) else None
        if bundle == "claims" and claim and not claim.needs and claim.default is None:
            return field_term(self.terms, self.rulebook, claim, (move, name), f"claims.{name}")
        return self.terms.lost()

    def _attribute(self, node: tree.Attribute, place: Place) -> Term:
        name, inner = node.name, node.owner
        if isinstance(inner, tree.Name) and inner.name in ("options", "claims"):
            return self._of_bundle(inner.name, name, place)
        if isinstance(inner, tree.Attribute) and inner.name in ("full", "start") and name in self.rulebook.pools:
            owner = self.term(inner.owner, place)
            return self.pool_size(owner, name, inner.name) if owner.kind == "fighter" else self.terms.lost()
        owner = self.term(inner, place)
        if isinstance(owner.value, MoveName):
            return self._of_move(owner.value, name, place)
        if owner.kind == "fighter":
            return self._of_fighter(owner, name, place)
        if owner.kind == "sheet" and name in self.rulebook.sheet:
            return self.on_sheet(owner.parts[0], name)
        return owner if owner.kind == "sheet" and name == "sheet" else self.terms.opaque(owner, topic=name)

    def group(self, name: str) -> Term:
        """`allies`, or another list of fighters."""
        most = min(self.rulebook.fight.most_fighters or limits.FIGHTERS, limits.FIGHTERS)
        if name == "allies":
            allies = Unknown(name, (0, max(0, most - 2)), says=("there are no allies", "there are allies"))
            return self.terms.unknown(("group", name), name, allies, "fighters")
        return self.terms.opaque(topic="allies", span=(0, most - (name in ("opponents", "others"))), kind="fighters")

    def _name(self, node: tree.Name, place: Place) -> Term:
        name, rulebook = node.name, self.rulebook
        if name in place.names:
            return place.names[name]
        if name in WORDS:
            return self.terms.constant(WORDS[name])
        if name in ("fighters", "allies", "opponents", "others"):
            return self.group(name)
        if name in ("round", "waiting", "words"):
            return self.terms.opaque(topic=name, span=(0, inf))
        if name in rulebook.functions and not rulebook.functions[name].parameters:
            return self.read(rulebook.functions[name].formula, place.situation())
        return self.terms.constant(rulebook.symbols[name]) if name in rulebook.symbols else self.terms.lost()

    def _call(self, node: tree.Call, place: Place) -> Term:
        name, terms = node.name, self.terms
        arguments = [self.term(argument, place) for argument in node.arguments]
        if name in self.rulebook.functions:
            parameters, formula = self.rulebook.functions[name]
            return self.read(formula, place.situation(**dict(zip(parameters, arguments, strict=False))))
        if name in self.rulebook.tables:
            return terms.of("table", *arguments, table=self.rulebook.tables[name])
        if name in (*ROUNDINGS, "abs", "count") or (name in ("min", "max") and len(arguments) > 1):
            return terms.of(name, *arguments)
        return terms.lost() if name == "can_use" else terms.opaque(*arguments)

    def _chain(self, node: tree.Chain, place: Place) -> Term:
        value = self.term(node.first, place)
        for sign, operand in node.rest:
            right = self.term(operand, place)
            if sign in ("/", "//", "%"):
                self._hazard("divisor", self.terms.of("==", right, self.terms.zero), place, operand.at)
            value = self.terms.of(sign, value, right)
        return value

    def _choose(self, node: tree.Choose, place: Place) -> Term:
        test = self.term(node.condition, place)
        yes = self.term(node.yes, place.given(test))
        return self.terms.choose(test, yes, self.term(node.no, place.given(self.terms.of("not", test))))

    def _logic(self, node: tree.Logic, place: Place) -> Term:
        operands = []
        for operand in node.operands:
            operands.append(term := self.term(operand, place))
            place = place.given(term if node.word == "and" else self.terms.of("not", term))
        return self.terms.of(node.word, *operands)

    def _holding(self, whole: Term, item: Term) -> Term:
        """Whether a list holds the item, a move has the tag, or a fighter has the effect."""
        terms, fixed = self.terms, item.sign == "constant"
        if isinstance(whole.value, MoveName) and fixed:
            terms.tray.spend_on(self.rulebook.moves[whole.value].tags)
            return terms.constant(item.value in self.rulebook.moves[whole.value].tags)
        if isinstance(whole.value, tuple):
            terms.tray.spend(len(whole.value))
            return terms.of("or", *(terms.of("==", item, terms.constant(one)) for one in whole.value))
        if whole.kind == "fighter" and fixed:
            return terms.of("or", *(self.bears(whole, name) for name in self._tagged.get(str(item.value), ())))
        if whole.kind in ("list", "fighters"):
            return terms.of("and", whole, terms.opaque(whole, item))
        return terms.lost() if whole.kind == "fighter" else terms.opaque(whole, item)

    def _compare(self, node: tree.Compare, place: Place) -> Term:
        sign, left, right = node.sign, self.term(node.left, place), self.term(node.right, place)
        if sign in ("has", "lacks", "in", "not in"):
            held = self._holding(left, right) if sign in ("has", "lacks") else self._holding(right, left)
            return held if sign in ("has", "in") else self.terms.of("not", held)
        if (left.kind or right.kind) and () not in (left.value, right.value):
            return self.terms.opaque(left, right, span=(0, 1))
        return self.terms.of(sign, left, right)

    def _list(self, node: tree.ListOf, place: Place) -> Term:
        items = [self.term(item, place) for item in node.items]
        if all(item.sign == "constant" for item in items):
            return self.terms.constant(tuple(item.value for item in items))
        return self.terms.opaque(*items, span=(len(items), len(items)), kind="list")

    def inside(self, loop: tree.Loop, place: Place) -> Place:
        """The place of what is worked out for each item."""
        source = self.term(loop.source, place)
        item = self.fighter(loop.variable) if source.kind == "fighters" else self.terms.opaque(source)
        inner = place.also(**{loop.variable: item}).given(source)
        return inner.given(self.term(loop.where, inner)) if loop.where else inner

    def _over_items(self, loops: Sequence[tree.Loop], values: Sequence[object], place: Place) -> Term:
        inner = place
        for loop in loops:
            inner = self.inside(loop, inner)
        read = [self.term(value, inner) for value in values if isinstance(value, tree.Node)]
        return self.terms.opaque(*inner.guards[len(place.guards) :], *read, span=(0, inf), kind="list")

    def _rolled(self, low: Term, high: Term) -> Term:
        key = object()
        face = self.terms.unknown(key, f"die {id(key)}", Unknown("the dice", (-inf, inf), says=("", "")))
        return self.terms.of("min", self.terms.of("max", face, low), high)

    def _dice(self, node: tree.Dice, place: Place) -> Term:
        terms, count, sides = self.terms, self.term(node.count, place), self.term(node.sides, place)
        self._hazard("count", terms.of("<", count, terms.zero), place, node.at)
        self._hazard("sides", terms.of("<", sides, terms.one), place.given(count), node.at)
        kept = count if node.keep is None else terms.of("min", count, terms.constant(node.keep))
        # A die without sides gives no number, so what follows is not blamed for it too.
        return self._rolled(kept, terms.of("*", kept, terms.of("max", sides, terms.one)))

    def _between(self, node: tree.Between, place: Place) -> Term:
        low, high = self.term(node.low, place), self.term(node.high, place)
        self._hazard("range", self.terms.of("<", high, low), place, node.at)
        return self._rolled(low, self.terms.of("max", low, high))

    def _on(self, node: tree.On, place: Place) -> Term:
        held = self._holding(self.term(node.bearer, place), self.term(node.effect, place))
        return self.terms.choose(held, self.terms.opaque(held), self.terms.zero)


_RULES: dict[type[tree.Node], Callable[[FormulaReader, Any, Place], Term]] = {
    tree.Constant: lambda reader, node, place: reader.terms.constant(node.value),
    tree.Name: FormulaReader._name,
    tree.Attribute: FormulaReader._attribute,
    tree.Call: FormulaReader._call,
    tree.ListOf: FormulaReader._list,
    tree.Each: lambda reader, node, place: reader._over_items(node.loops, [node.value], place),
    tree.Rank: lambda reader, node, place: reader._over_items([node.loop], [node.by, node.ties], place),
    tree.Draw: lambda reader, node, place: reader._over_items([node.loop], [node.by], place),
    tree.Choose: FormulaReader._choose,
    tree.Chain: FormulaReader._chain,
    tree.Negative: lambda reader, node, place: reader.terms.of(
        "-", reader.terms.zero, reader.term(node.operand, place)
    ),
    tree.Not: lambda reader, node, place: reader.terms.of("not", reader.term(node.operand, place)),
    tree.Logic: FormulaReader._logic,
    tree.Compare: FormulaReader._compare,
    tree.On: FormulaReader._on,
    tree.Dice: FormulaReader._dice,
    tree.Between: FormulaReader._between,
    tree.Faces: lambda reader, node, place: reader.terms.opaque(reader.term(node.dice, place), kind="list"),
    tree.Pick: lambda reader, node, place: reader.terms.opaque(reader.term(node.choices, place)),
}
