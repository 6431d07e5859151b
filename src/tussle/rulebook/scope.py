"""What formulas see of a rulebook: its options, names, formulas, tables and moves."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

from tussle.errors import DiceError, LimitError, RuleError, TussleError
from tussle.language import (
    EvalContext,
    Figure,
    Scope,
    Value,
    Worked,
    Working,
    describe,
    evaluate,
    explain,
    is_number,
    number_working,
)
from tussle.rulebook.model import BUILT_IN_MOVES, SITUATION, EffectName, MoveName, Rulebook
from tussle.rulebook.schema.code import Code, Formula, Template
from tussle.rulebook.schema.marks import TOTAL
from tussle.rulebook.tables import look_up

_Result = TypeVar("_Result")
_CHARACTERS_A_UNIT_OF_WORK = 10


@dataclass(eq=False, slots=True)
class Bundle:
    """Values under one name, such as `options` or `asked`."""

    name: str
    values: Mapping[str, Value]

    def __str__(self) -> str:
        return self.name


class RuleScope(Scope):
    on_demand: Mapping[str, Callable[[], Value]] = {}
    """Names that are worked out only if they are read. The rulebook's own names come first."""

    def __init__(self, rulebook: Rulebook, options: Mapping[str, Value], evaluation: EvalContext) -> None:
        super().__init__(evaluation)
        self.rulebook = rulebook
        self._options = Bundle("options", options)

    def placed(self, code: Code, error: TussleError | RecursionError) -> TussleError:
        """What to raise for an error in this code: it is placed there in the rulebook file."""
        if isinstance(error, RecursionError):
            error = LimitError("The rules nest too deeply here.", "Look for a rule that depends on itself.")
        if not isinstance(error, DiceError):
            locate = self.rulebook.document.locate
            error.problems = [p if p.file else locate(replace(p, path=code.path)) for p in error.problems]
        return error

    def within(self, code: Code, work: Callable[[], _Result]) -> _Result:
        """Does the work, and places anything that goes wrong at this code."""
        try:
            return work()
        except (TussleError, RecursionError) as error:
            raise self.placed(code, error) from None

    def value(self, formula: Formula) -> Value:
        try:  # As `within`, without two more calls for each of the many formulas.
            return evaluate(formula.tree, self)
        except (TussleError, RecursionError) as error:
            raise self.placed(formula, error) from None

    def typed(self, formula: Formula, as_type: Callable[[Value], _Result]) -> _Result:
        try:
            return as_type(evaluate(formula.tree, self))
        except (TussleError, RecursionError) as error:
            raise self.placed(formula, error) from None

    def worked(self, formula: Formula) -> Worked:
        return self.within(formula, lambda: explain(formula.tree, self))

    def working(self, formula: Formula) -> Working:
        return self.within(formula, lambda: number_working(explain(formula.tree, self)))

    def blanks(self, template: Template) -> tuple[str, ...]:
        def texts() -> Iterator[str]:
            self.evaluation.spend(len(template.source) // _CHARACTERS_A_UNIT_OF_WORK)
            for blank in template.blanks:
                text = describe(evaluate(blank, self))
                self.evaluation.spend(len(text) // _CHARACTERS_A_UNIT_OF_WORK)
                yield text

        return self.within(template, lambda: tuple(texts()))

    def text(self, template: Template) -> str:
        return template.fill(self.blanks(template))

    def situation(self, /, **names: Value) -> Self:
        """This scope without the values that statements have named."""
        known = self.names
        return self.only({name: known[name] for name in SITUATION if name in known} | names)

    def _takes_nothing(self, name: str) -> bool:
        return name in self.rulebook.functions and not self.rulebook.functions[name].parameters

    def read_global(self, name: str) -> Value:
        if name == "options":
            return self._options
        if self._takes_nothing(name):
            return self.call(name, ())
        if name in self.rulebook.symbols:
            return self.rulebook.symbols[name]
        if name in self.on_demand:
            return self.on_demand[name]()
        raise RuleError(f'"{name}" has no value here.', "Give it one on every path that leads here.")

    def attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Bundle):
            return owner.values.get(name)
        if isinstance(owner, MoveName):
            if owner in BUILT_IN_MOVES:
                return {"name": owner, "kind": "", "tags": ()}.get(name)
            move = self.rulebook.moves[owner]
            if name in ("name", "kind", "tags"):
                return owner if name == "name" else move.kind if name == "kind" else tuple(move.tags)
            value = move.values.get(name)
            return self.situation(move=owner).value(value) if isinstance(value, Formula) else value
        if isinstance(owner, EffectName) and name in ("name", "tags"):
            return tuple(self.rulebook.effects[owner].tags) if name == "tags" else EffectName(owner)
        return super().attribute(owner, name)

    def _inside(self, name: str, arguments: Sequence[Value]) -> Self:
        self.evaluation.spend(2)
        return self.situation(**dict(zip(self.rulebook.functions[name].parameters, arguments, strict=True)))

    def call(self, name: str, arguments: Sequence[Value]) -> Value:
        if name in self.rulebook.functions:
            return self._inside(name, arguments).value(self.rulebook.functions[name].formula)
        if name in self.rulebook.tables:
            found = look_up(name, self.rulebook.tables[name], arguments)
            self.evaluation.spend(
                len(self.rulebook.tables[name].bands) // 2 + (len(found) if isinstance(found, tuple) else 0)
            )
            return found
        return super().call(name, arguments)

    def tagged(self, tags: list[str], what: Value) -> bool:
        if len(tags) >= 64:
            self.evaluation.spend(len(tags) // 64)
        return what in tags

    def has(self, owner: Value, what: Value) -> bool:
        if isinstance(owner, MoveName):
            return owner not in BUILT_IN_MOVES and self.tagged(self.rulebook.moves[owner].tags, what)
        if isinstance(owner, EffectName):
            return what == owner or self.tagged(self.rulebook.effects[owner].tags, what)
        return super().has(owner, what)

    def explain_read(self, name: str) -> Worked:
        if self._takes_nothing(name) and name not in self.names:
            return self.explain_call(name, ())
        return super().explain_read(name)

    def explain_attribute(self, owner: Value, name: str) -> Worked:
        if isinstance(owner, MoveName) and isinstance(field := self.rulebook.moves[owner].values.get(name), Formula):
            value, working = self.situation(move=owner).worked(field)
            if isinstance(working, Figure) and working == Figure(working.value):
                return Worked(value, replace(working, name=str(owner), role="bonus"))
            return Worked(value, working)
        value = self.attribute(owner, name)
        if isinstance(owner, MoveName):
            return _figure(value, owner)
        if isinstance(owner, Bundle) and (owner.name, name) == ("marks", TOTAL):
            name = owner.name
        return _figure(value, name if isinstance(owner, Bundle) else "", stat=owner is not self._options)

    def explain_call(self, name: str, arguments: Sequence[Worked]) -> Worked:
        if name in self.rulebook.tables:
            return _figure(self.call(name, [argument.value for argument in arguments]), name)
        if name not in self.rulebook.functions:
            return super().explain_call(name, arguments)
        parameters, formula = self.rulebook.functions[name]
        inside = self._inside(name, [argument.value for argument in arguments])
        inside.workings = {p: a.working for p, a in zip(parameters, arguments, strict=True) if a.working}
        return inside.worked(formula)


def _figure(value: Value, name: str, *, stat: bool = False) -> Worked:
    if not is_number(value):
        return Worked(value, None)
    return Worked(value, Figure(value, str(name), "stat" if stat else "bonus") if name else Figure(value))
