"""Checks the names in a formula against what can be seen from where it stands."""

from collections.abc import Callable
from dataclasses import replace

from tussle.errors import RuleError
from tussle.language import FUNCTIONS, ORDERINGS, PERCENTAGE, SPECIAL_FUNCTIONS, WORDS, Node, tree
from tussle.rulebook.check import vocabulary as shapes
from tussle.rulebook.check.checker import FIGHTER_VIEW, INHERITED, Checker, View
from tussle.rulebook.check.tables import RESERVED_NAMES
from tussle.rulebook.check.vocabulary import ANY, EFFECT, FIGHTER, MOVE, NUMBER, WORD, Shape
from tussle.rulebook.faults import FewFaults
from tussle.rulebook.model import Rulebook
from tussle.rulebook.schema.code import Formula, Template
from tussle.rulebook.tables import key_count
from tussle.text import counted

_GIVE_AN_ITEM = ("first", "last", "item", "commonest")
_GIVE_THE_LIST = ("reverse", "unique", "highest", "lowest")


class FormulaChecker(Checker):
    def __init__(self, rulebook: Rulebook, faults: FewFaults) -> None:
        super().__init__(rulebook, faults)
        self._parts = shapes.parts_by_shape(rulebook, self.asked)
        self.field_code = shapes.field_code(rulebook)

    def formula(self, formula: Formula | None, view: View, wanted: Shape = ANY, caller: Node | None = None) -> Shape:
        if formula is None:
            return ANY
        return self.visit(formula, view, lambda: self.expect(formula.tree, view, wanted), caller) or ANY

    def template(self, template: Template | None, view: View) -> None:
        if template:
            quiet = replace(view, may_roll=False)
            self.visit(template, quiet, lambda: [self.shape(blank, quiet) for blank in template.blanks])

    def expect(self, node: Node, view: View, wanted: Shape) -> Shape:
        found = self.shape(node, view)
        if ANY not in (found, wanted) and found != wanted and not (shapes.is_list(found) and shapes.is_list(wanted)):
            mend = self._with_owner(node.name, view) if isinstance(node, tree.Name) else ""
            self.report(node, f"{_a(wanted).capitalize()} is needed here, but this is {_a(found)}.", mend)
        return found

    def may_name(self, node: Node, name: str) -> None:
        if name in RESERVED_NAMES:
            self.report(node, f'"{name}" already means something else.', "Choose another name.")

    def loop(self, loop: tree.Loop, view: View) -> View:
        self.may_name(loop, loop.variable)
        inner = view.seeing(**{loop.variable: shapes.item_of(self.expect(loop.source, view, shapes.list_of(ANY)))})
        if loop.where:
            self.shape(loop.where, inner)
        return inner

    def shape(self, node: Node, view: View) -> Shape:
        self.spend()
        check: Callable[[Node, View], Shape] = getattr(self, f"_{type(node).__name__.lower()}")
        return check(node, view)

    def _with_owner(self, name: str, view: View) -> str:
        for owner, shape in (("me", FIGHTER), ("move", MOVE), ("this", EFFECT), ("asked", "asked"), ("options",) * 2):
            if name in self._parts[shape] and (owner in view.names or owner == "options"):
                return f'Did you mean "{owner}.{name}"?'
        return ""

    def _constant(self, node: tree.Constant, view: View) -> Shape:
        if not isinstance(node.value, str):
            return NUMBER
        return ANY if node.value in self.rulebook.symbols else WORD

    def _name(self, node: tree.Name, view: View) -> Shape:
        name, rulebook = node.name, self.rulebook
        if name in view.names:
            return view.names[name]
        if name in WORDS or name == "options":
            return ANY if name in WORDS else shapes.OPTIONS
        if name in rulebook.functions:
            return self._call(tree.Call(node.at, name, ()), view)
        if name in rulebook.symbols:
            return shapes.symbol_shape(rulebook, name)
        if name in INHERITED:
            self.report(node, f'There is no "{name}" at this point in the rules.')
        elif name == "of" and self.inside[-1].source[: node.at].rstrip().endswith("%"):
            self.report(node, *PERCENTAGE)
        elif mend := self._with_owner(name, view):
            self.report(node, f'Unknown name "{name}".', mend)
        else:
            self.unknown(node, "name", name, [*view.names, *rulebook.symbols, *rulebook.functions, *WORDS, "options"])
        return ANY

    def _attribute(self, node: tree.Attribute, view: View) -> Shape:
        owner = self.shape(node.owner, view)
        known = self._parts.get(owner, {})
        if not known:
            self.report(node, f'{_a(owner).capitalize()} has nothing called "{node.name}".')
        elif node.name not in known:
            self.unknown(node, "name", node.name, known)
        elif owner in (MOVE, ANY):
            inner = view.inherited().seeing(move=MOVE)
            for code in self.field_code.get(node.name, ()):
                if isinstance(code, Formula):
                    self.formula(code, inner, caller=node if owner == MOVE else None)
        elif owner == FIGHTER and node.name in self.rulebook.values:
            self.formula(self.rulebook.values[node.name], FIGHTER_VIEW, caller=node)
        return known.get(node.name, ANY)

    def _call(self, node: tree.Call, view: View) -> Shape:
        name, rulebook = node.name, self.rulebook
        given = [self.shape(argument, view) for argument in node.arguments]
        if name in rulebook.functions:
            parameters, formula = rulebook.functions[name]
            if self._counted(node, len(parameters)):
                inner = view.inherited().seeing(**dict(zip(parameters, given, strict=True)))
                return self.formula(formula, inner, caller=node)
        elif name in rulebook.tables:
            self._counted(node, key_count(rulebook.tables[name]))
        elif name == "can_use" and "fighters" in view.names:
            self._counted(node, 2)
        elif name in FUNCTIONS:
            return self._built_in(node, given)
        else:
            known = [*FUNCTIONS, *SPECIAL_FUNCTIONS, *rulebook.functions, *rulebook.tables]
            self.unknown(node, "function", name, known)
        return ANY

    def _counted(self, node: tree.Call, wanted: int) -> bool:
        if len(node.arguments) != wanted:
            self.report(node, f"{node.name} takes {counted(wanted, 'value')} in brackets, not {len(node.arguments)}.")
        return len(node.arguments) == wanted

    def _built_in(self, node: tree.Call, given: list[Shape]) -> Shape:
        try:
            FUNCTIONS[node.name].check_count(node.name, len(given))
        except RuleError as error:
            self.report(node, error.problems[0].cause, error.problems[0].mend)
            return ANY
        if node.name in _GIVE_AN_ITEM:
            return shapes.item_of(given[0])
        return given[0] if node.name in _GIVE_THE_LIST else NUMBER

    def _listof(self, node: tree.ListOf, view: View) -> Shape:
        return shapes.list_of(_common([self.shape(item, view) for item in node.items]))

    def _each(self, node: tree.Each, view: View) -> Shape:
        for loop in node.loops:
            view = self.loop(loop, view)
        return shapes.list_of(self.shape(node.value, view))

    def _draw(self, node: tree.Draw | tree.Rank, view: View) -> Shape:
        inner = self.loop(node.loop, view)
        self.expect(node.by, inner, NUMBER)
        if isinstance(node, tree.Draw):
            self._rolls(node, view)
        elif isinstance(node.ties, Node):
            self.expect(node.ties, inner, NUMBER)
        return shapes.list_of(inner.names[node.loop.variable])

    _rank = _draw

    def _choose(self, node: tree.Choose, view: View) -> Shape:
        self.shape(node.condition, view)
        return _common([self.shape(node.yes, view), self.shape(node.no, view)])

    def _arithmetic(self, node: tree.Arithmetic, view: View) -> Shape:
        operands = [node.first, *(operand for _, operand in node.rest)]
        if all(sign == "+" for sign, _ in node.rest):
            found = [self.shape(operand, view) for operand in operands]
            if any(map(shapes.is_list, found)) or set(found) == {ANY}:
                return _common(found)
            operands = [operand for operand, shape in zip(operands, found, strict=True) if shape not in (NUMBER, ANY)]
        return self._numbers(view, *operands)

    def _numbers(self, view: View, *nodes: Node) -> Shape:
        for node in nodes:
            self.expect(node, view, NUMBER)
        return NUMBER

    def _negative(self, node: tree.Negative, view: View) -> Shape:
        return self._numbers(view, node.operand)

    def _logic(self, node: tree.Logic | tree.Not, view: View) -> Shape:
        for operand in node.operands if isinstance(node, tree.Logic) else [node.operand]:
            self.shape(operand, view)
        return NUMBER

    _not = _logic

    def _compare(self, node: tree.Compare, view: View) -> Shape:
        if node.sign in ORDERINGS:
            return self._numbers(view, node.left, node.right)
        self.shape(node.left, view)
        self.expect(node.right, view, shapes.list_of(ANY) if node.sign in ("in", "not in") else ANY)
        return NUMBER

    def _on(self, node: tree.On, view: View) -> Shape:
        self.expect(node.effect, view, EFFECT)
        self.expect(node.bearer, view, FIGHTER)
        return EFFECT

    def _rolls(self, node: Node, view: View) -> None:
        if not view.may_roll:
            self.report(node, "Dice cannot be rolled here.", "Conditions, costs and changes roll none.")

    def _dice(self, node: tree.Dice, view: View) -> Shape:
        self._rolls(node, view)
        return self._numbers(view, node.count, node.sides)

    def _between(self, node: tree.Between, view: View) -> Shape:
        self._rolls(node, view)
        return self._numbers(view, node.low, node.high)

    def _faces(self, node: tree.Faces, view: View) -> Shape:
        return shapes.list_of(self._dice(node.dice, view))

    def _pick(self, node: tree.Pick, view: View) -> Shape:
        self._rolls(node, view)
        return shapes.item_of(self.expect(node.choices, view, shapes.list_of(ANY)))


def _common(found: list[Shape]) -> Shape:
    if len(set(found)) == 1:
        return found[0]
    return shapes.list_of(ANY) if found and all(map(shapes.is_list, found)) else ANY


def _a(shape: Shape) -> str:
    if shapes.is_list(shape):
        return "a list"
    return f"an {shape}" if shape == EFFECT else f"a {shape}" if shape in (NUMBER, WORD, FIGHTER, MOVE) else "a group"
