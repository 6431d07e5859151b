"""Finds the named formulas whose value nothing that happens in a fight can change."""

from tussle.language import tree
from tussle.rulebook.check.checker import INHERITED
from tussle.rulebook.check.vocabulary import FIGHTER_PARTS
from tussle.rulebook.model import Rulebook
from tussle.rulebook.schema.code import Formula

_CHANGING = (tree.Dice, tree.Between, tree.Pick, tree.Draw, tree.On)
_MOST_NAMES = 16
"""With more names than this, what a loop costs would depend on where the formula is used."""


def fixed_formulas(rulebook: Rulebook) -> frozenset[str]:
    """Those that read only their arguments, the options, `move`, and stats of `me` that no effect changes."""
    changing = {*FIGHTER_PARTS, "picked", "summoner", *rulebook.pools, *rulebook.values, *rulebook.changed_names}
    for move in rulebook.moves.values():
        changing.update(name for name, value in move.values.items() if isinstance(value, Formula))
    found: dict[str, bool] = {}

    def stays(node: tree.Node) -> bool:
        match node:
            case tree.Name(name=name) | tree.Call(name=name) if name in rulebook.functions:
                return is_fixed(name)
            case tree.Name(name=name) | tree.Call(name=name):
                return name in ("me", "move") or name not in (*INHERITED, "can_use")
            case tree.Attribute():
                return node.name not in changing
            case tree.Compare(sign="has" | "lacks"):
                return isinstance(node.left, tree.Name) and node.left.name == "move"
        return not isinstance(node, _CHANGING)

    def is_fixed(name: str) -> bool:
        if name not in found:
            found[name] = False  # In case it reads itself.
            parameters, formula = rulebook.functions[name]
            nodes = list(formula.tree.walk())
            names = len(parameters) + sum(isinstance(node, tree.Loop) for node in nodes)
            found[name] = names <= _MOST_NAMES and all(map(stays, nodes))
        return found[name]

    return frozenset(filter(is_fixed, rulebook.functions))
