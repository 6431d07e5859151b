"""What a formula can see. This plain scope serves free rolls; rulebooks and fights extend it."""

from collections.abc import Sequence
from typing import Self

from tussle.errors import RuleError
from tussle.language.context import Die, EvalContext
from tussle.language.functions import FUNCTIONS
from tussle.language.syntax.build import SPECIAL_FUNCTIONS, WORDS
from tussle.language.values import Value, describe, is_number
from tussle.language.working import Figure, Worked, Working
from tussle.text import suggestion


def unexplained(value: Value) -> Worked:
    return Worked(value, Figure(value) if is_number(value) else None)


class Scope:
    """Gives names their values. Each `explain_` method gives the same value as its twin, with its working."""

    def __init__(self, evaluation: EvalContext, names: dict[str, Value] | None = None) -> None:
        self.evaluation = evaluation
        self.names = names or {}
        self.workings: dict[str, Working] = {}

    def only(self, names: dict[str, Value]) -> Self:
        """A copy of this scope that has only these names."""
        scope = object.__new__(type(self))  # Several times as fast as copy(), and every loop comes through here.
        scope.__dict__ = self.__dict__ | {"names": names, "workings": {}}
        return scope

    def also(self, /, **names: Value) -> Self:
        scope = self.only(self.names | names)
        if self.workings:
            scope.workings = {name: working for name, working in self.workings.items() if name not in names}
        return scope

    def naming(self, name: str, value: Value) -> Self:
        """As `also`, for one name. It is quicker where there is no working to keep."""
        return self.also(**{name: value}) if self.workings else self.only({**self.names, name: value})

    def roller(self) -> str | None:
        """Whose dice are rolled here."""
        return None

    def roll(self, sides: int) -> Die:
        return self.evaluation.roll(sides, self.roller())

    def read(self, name: str) -> Value:
        if name in self.names:
            return self.names[name]
        if name in WORDS:
            return WORDS[name]
        return self.read_global(name)

    def read_global(self, name: str) -> Value:
        raise RuleError(f'"{name}" has no value here.', "Use numbers, dice such as 2d6, and signs.")

    def attribute(self, owner: Value, name: str) -> Value:
        if owner is None:
            return None
        raise RuleError(f'{describe(owner)} has nothing called "{name}".')

    def call(self, name: str, arguments: Sequence[Value]) -> Value:
        if name not in FUNCTIONS:
            raise RuleError(f'Unknown function "{name}".', suggestion(name, [*FUNCTIONS, *SPECIAL_FUNCTIONS]))
        function, items = FUNCTIONS[name], 0
        for argument in arguments:
            if type(argument) is tuple:
                items += len(argument)
        if items:
            self.evaluation.spend(items)
        function.check_count(name, len(arguments))
        return function.work(*arguments)

    def has(self, owner: Value, what: Value) -> bool:
        if owner is None:
            return False
        if isinstance(owner, tuple):
            return what in owner
        raise RuleError(f"{describe(owner)} cannot have effects or tags.")

    def on(self, effect: Value, bearer: Value) -> Value:
        if bearer is None:
            return None
        raise RuleError(f"{describe(bearer)} cannot bear {describe(effect)}.")

    def explain_read(self, name: str) -> Worked:
        if name in self.workings:
            # Told once only, so that a value used twice shows its dice once.
            return Worked(self.names[name], self.workings.pop(name))
        return unexplained(self.read(name))

    def explain_attribute(self, owner: Value, name: str) -> Worked:
        return unexplained(self.attribute(owner, name))

    def explain_call(self, name: str, arguments: Sequence[Worked]) -> Worked:
        return unexplained(self.call(name, [argument.value for argument in arguments]))
