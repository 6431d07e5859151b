"""What a rulebook's code mentions: which effects it gives and reads, which pools it fills, and how fights end."""

from collections import defaultdict

from tussle.errors import KeyPath
from tussle.language import statements, tree
from tussle.rulebook import Field, Move, Rulebook, all_nodes, parts

_ENDINGS = (statements.Become, statements.Win, statements.EndWithoutWinner)


def _word(node: tree.Node) -> str | None:
    if isinstance(node, tree.Constant) and isinstance(node.value, str):
        return node.value
    return node.name if isinstance(node, tree.Name) else None


class Mentions:
    """Where a name is worked out in the fight, every name that it could turn out to be counts as mentioned."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        placed = all_nodes(rulebook)
        nodes = [node for _, node in placed]
        self.asks = any(isinstance(node, statements.Ask) for node in nodes)
        self.filled = {node.pool for node in nodes if isinstance(node, statements.ChangePool) and node.how == "gains"}
        self.filled |= {node.name for node in nodes if isinstance(node, statements.SetValue)}
        self.numbers = {node.name for node in nodes if isinstance(node, tree.Attribute | statements.NameValue)}
        self.endings = [
            code.path for code, node in placed if isinstance(node, _ENDINGS) and "end_bands" not in code.path
        ]
        self.filled.add(rulebook.fight.rounds_won)
        self._written = {text for _, text in parts(rulebook.document.data, str)}
        # Giving or ending an effect is not reading it.
        handled = {node.effect for node in nodes if isinstance(node, statements.Give | statements.EndEffect)}
        handled |= {node.effect for node in handled if isinstance(node, tree.On)}
        self._said = {word for node in nodes if node not in handled and (word := _word(node))}
        filtered = {node.source for node in nodes if isinstance(node, tree.Loop) and node.where}
        self._reads_all = "effect_end" in rulebook.fight.on or any(
            isinstance(node, tree.Attribute) and node.name == "effects" and node not in handled and node not in filtered
            for node in nodes
        )
        tested = [node.right for node in nodes if isinstance(node, tree.Compare) and node.sign in ("has", "lacks")]
        tested += [node.effect for node in nodes if isinstance(node, tree.On)]
        self._reads_any = any(_word(node) not in rulebook.symbols for node in tested)
        self._givers: dict[str | None, set[KeyPath]] = defaultdict(set)
        for code, node in placed:
            if isinstance(node, statements.Give):
                self._givers[word if (word := _word(node.effect)) in rulebook.effects else None].add(code.path)
        self._used = {_word(node.move) for node in nodes if isinstance(node, statements.Use)}
        fields = {id(field): field for _, field in parts(rulebook, Field) if field.of == ["effects"]}
        self._tags = {tag for effect in rulebook.effects.values() for tag in effect.tags}
        self._offered = {field.only for field in fields.values()}
        self._kept = {field.only for field in rulebook.sheet.values() if field.always_on}

    def _among(self, effect: str, narrowings: set[str]) -> bool:
        return not narrowings.isdisjoint(("", *self.rulebook.effects[effect].tags))

    def kept_on(self, effect: str) -> bool:
        return self.rulebook.effects[effect].everyone or self._among(effect, self._kept)

    def givers(self, effect: str) -> set[KeyPath]:
        """The places of the code that may give it."""
        indirect = effect in self._said or effect in self._written or self._among(effect, self._offered)
        return self._givers[effect] | self._givers[None] if indirect else self._givers[effect]

    def given_only_by(self, move: Move) -> set[str]:
        """The effects that nobody can have until this move has been used."""
        own = move.does.path if move.does and move.does.path[0] == "moves" else None
        given = {name for name, paths in self._givers.items() if name and own in paths} - self._tags
        return {name for name in given if self.givers(name) == {own} and not self.kept_on(name)}

    def is_read(self, effect: str) -> bool:
        names = (effect, *self.rulebook.effects[effect].tags)
        indirect = self._among(effect, self._offered) or not self._written.isdisjoint(names)
        return self._reads_all or not self._said.isdisjoint(names) or (self._reads_any and indirect)

    def may_be_used_by_a_statement(self, move: str) -> bool:
        worked_out = not self._used <= self.rulebook.moves.keys()
        return move in self._used or (worked_out and (move in self._said or move in self._written))
