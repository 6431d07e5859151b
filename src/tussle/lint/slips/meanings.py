"""Works out which words each part of a formula can come to."""

from collections import defaultdict
from collections.abc import Iterable

from tussle.language import WORDS, Node, statements, tree
from tussle.rulebook import BUILT_IN_MOVES, INHERITED, STATES, Field, Rulebook, Survey, parts, shapes

Words = frozenset[str] | None
"""The words that a value, or the items of a list, can be. None if it can be any, or is no word."""
_OF_THE_LIST = ("first", "last", "item", "commonest", "reverse", "unique")
_DEEPEST = 24


def _union(found: Iterable[Words]) -> Words:
    known = list(found)
    return None if not known or None in known else frozenset(word for words in known for word in words or ())


class Meanings:
    """The words that each part of a formula can be. It may list too many, but never too few."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook, self._survey = rulebook, Survey(rulebook)
        self.placed = self._survey.placed
        self.move_tags = frozenset(t for one in (*rulebook.moves.values(), *rulebook.kinds.values()) for t in one.tags)
        self.effect_tags = frozenset(tag for effect in rulebook.effects.values() for tag in effect.tags)
        self._known: dict[object, Words] = {}
        self._depth = 0
        self._sources: dict[str, list[Node]] = defaultdict(list)
        for _, node in self.placed:
            if isinstance(node, tree.Loop):
                self._sources[node.variable].append(node.source)
            elif isinstance(node, statements.NameValue):
                self._sources[node.name].append(node.value)
            elif isinstance(node, tree.Call) and node.name in rulebook.functions:
                for name, argument in zip(rulebook.functions[node.name].parameters, node.arguments, strict=False):
                    self._sources[name].append(argument)

    def shape(self, node: Node) -> str:
        found = self._survey.shapes[node]
        return next(iter(found)) if len(found) == 1 else shapes.ANY

    def is_bound(self, node: Node) -> bool:
        return node in self._survey.bound

    def body(self, node: Node) -> Node:
        """What a named formula stands for. Any other node stands for itself."""
        if isinstance(node, tree.Name | tree.Call) and node not in self._survey.bound:
            function = self.rulebook.functions.get(node.name)
            return self.body(function.formula.tree) if function else node
        return node

    def word(self, node: Node) -> str | None:
        """The word itself, if the node is one that is written out."""
        if isinstance(node, tree.Constant):
            return node.value if isinstance(node.value, str) else None
        if not isinstance(node, tree.Name) or node in self._survey.bound or node.name in WORDS:
            return None
        is_word = isinstance(self.rulebook.symbols.get(node.name), str) and node.name not in self.rulebook.functions
        return node.name if is_word else None

    def words(self, node: Node) -> Words:
        key = self._key(node)
        if key not in self._known and self._depth < _DEEPEST:
            self._known[key] = None  # A value that is made from itself can be anything.
            self._depth += 1
            self._known[key] = self._work_out(node)
            self._depth -= 1
        return self._known.get(key)

    def _key(self, node: Node) -> object:
        if isinstance(node, tree.Attribute):
            return self.shape(node.owner), node.name
        return (node.name, node in self._survey.bound) if isinstance(node, tree.Name) else node

    def _work_out(self, node: Node) -> Words:
        if (word := self.word(node)) is not None:
            return frozenset((word,))
        match self.body(node):
            case tree.Name(name=name) as named:
                return self._bound(name) if named in self._survey.bound else self._listed(name)
            case tree.Attribute(owner=owner, name=name):
                return self._part(self.shape(owner), name)
            case tree.ListOf(items=inner):
                return _union(map(self.words, inner))
            case tree.Arithmetic(first=first, rest=rest):
                return _union(map(self.words, (first, *(operand for _, operand in rest))))
            case tree.Choose(yes=yes, no=no):
                return _union(map(self.words, (yes, no)))
            case tree.Each(value=only) | tree.Pick(choices=only):
                return self.words(only)
            case tree.Call(name=name, arguments=(only, *_)) if name in _OF_THE_LIST:
                return self.words(only)
        return None

    def _listed(self, name: str) -> Words:
        symbol = self.rulebook.symbols.get(name)
        return frozenset(map(str, symbol)) if isinstance(symbol, tuple) else None

    def _bound(self, name: str) -> Words:
        rulebook = self.rulebook
        if name in INHERITED:
            given = {"move": (*rulebook.moves, *BUILT_IN_MOVES), "pool": rulebook.pools}
            return frozenset(given[name]) if name in given else None
        return _union([*map(self.words, self._sources[name]), *([frozenset(STATES)] if name == "state" else [])])

    def _held(self, field: Field | None) -> Words:
        choices = self.rulebook.choices(field) if field else None
        return None if choices is None else frozenset(choices)

    def _part(self, owner: str, name: str) -> Words:
        rulebook, moves = self.rulebook, self.rulebook.moves.values()
        match owner, name:
            case shapes.FIGHTER, "state":
                return frozenset(STATES)
            case shapes.FIGHTER | shapes.SHEET, _:
                return self._held(rulebook.sheet.get(name))
            case shapes.OPTIONS, _:
                return self._held(rulebook.options.get(name))
            case shapes.CLAIMS, _:
                return _union(self._held(move.claims[name]) for move in moves if name in move.claims)
            case (shapes.MOVE, "name") | (shapes.ASKED, "move"):
                return self._bound("move")
            case shapes.MOVE, "kind":
                # A kind that is only built upon is no move's nearest.
                built_on = {kind for move in moves for kind in move.kinds[1:]}
                return frozenset(rulebook.kinds.keys() - built_on | {move.kind for move in moves})
            case shapes.MOVE, "tags":
                return self.move_tags
            case shapes.MOVE, _:
                fields = (field for path, field in parts(rulebook.kinds, Field) if path[-2:] == ("fields", name))
                return _union(map(self._held, (*fields, *(m.fields[name] for m in moves if name in m.fields))))
        return None
