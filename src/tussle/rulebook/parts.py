"""Walks over everything in a rulebook, with the place of each part."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from tussle.errors import KeyPath
from tussle.language import Node
from tussle.rulebook.schema.code import Code, Formula, Procedure, Template
from tussle.rulebook.schema.forms import Form

_Part = TypeVar("_Part")
_LEAVES = (str, int, Code)


def as_typed(data: object, path: KeyPath) -> KeyPath:
    """The path without the keys that a short form leaves out, such as the place of a lone need in its list."""
    kept: list[str | int] = []
    for position, key in enumerate(path):
        if isinstance(data, dict) and isinstance(key, str):
            if key not in data:
                return (*kept, *path[position:])
            data = data[key]
        elif isinstance(data, list) and isinstance(key, int) and key < len(data):
            data = data[key]
        else:
            continue
        kept.append(key)
    return tuple(kept)


def _inside(whole: object) -> Iterable[tuple[str | int, object]]:
    if isinstance(whole, dict):
        return whole.items()
    if isinstance(whole, list):
        return enumerate(whole)
    if isinstance(whole, Form):
        given = whole.model_fields_set
        return [field for field in vars(whole).items() if field[0] in given]
    return ()


def parts(whole: object, kind: type[_Part], path: KeyPath = ()) -> Iterator[tuple[KeyPath, _Part]]:
    if isinstance(whole, kind):
        yield path, whole
    for key, part in _inside(whole):
        if not isinstance(part, _LEAVES):
            yield from parts(part, kind, (*path, key))
        elif isinstance(part, kind):
            yield (*path, key), part


def all_code(whole: object) -> list[Code]:
    return list(dict.fromkeys(code for _, code in parts(whole, Code)))


def nodes_in(code: Code) -> Iterator[Node]:
    roots = (code.tree,) if isinstance(code, Formula) else code.statements if isinstance(code, Procedure) else ()
    for root in code.blanks if isinstance(code, Template) else roots:
        yield from root.walk()


def all_nodes(whole: object) -> list[tuple[Code, Node]]:
    """Each node of all the code in a rulebook or in a part of one, with the code that holds it."""
    return [(code, node) for code in all_code(whole) for node in nodes_in(code)]
