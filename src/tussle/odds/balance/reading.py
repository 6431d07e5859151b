"""Follows the names in a rulebook's code, to find all that a move or a stat depends on."""

from collections.abc import Iterable

from tussle.language import statements, tree
from tussle.rulebook import Code, Rulebook, nodes_in, parts


def code_in(*things: object) -> list[Code]:
    return [code for _, code in parts(list(things), Code)]


def names_in(codes: Iterable[Code]) -> list[str]:
    named = (tree.Name, tree.Attribute, tree.Call)
    return list(dict.fromkeys(node.name for code in codes for node in nodes_in(code) if isinstance(node, named)))


def reached(rulebook: Rulebook, codes: Iterable[Code]) -> list[Code]:
    """This code, then that of the formulas and procedures that it names and the effects that it gives, and so on."""
    found = list(dict.fromkeys(codes))
    for code in found:
        names = names_in([code])
        given = (node.effect for node in nodes_in(code) if isinstance(node, statements.Give))
        named = (
            *(rulebook.functions[name].formula for name in names if name in rulebook.functions),
            *(rulebook.procedures.get(name) for name in names),
            *(rulebook.effects.get(one.name) for one in given if isinstance(one, tree.Name)),
        )
        found += [one for one in code_in(*named) if one not in found]
    return found


def gates_of(rulebook: Rulebook, move: str) -> list[Code]:
    """The code that decides whether a fighter may make the move."""
    one = rulebook.moves[move]
    pools = [[pool.full, pool.start] for pool in map(rulebook.pools.__getitem__, one.costs)]
    return reached(rulebook, code_in([need.rule for need in one.needs], one.costs, one.uses, pools))
