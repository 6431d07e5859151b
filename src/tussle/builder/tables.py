"""Joins the tables that several files write into one rulebook, and lays it out as readable TOML."""

from collections.abc import Iterator, Mapping
from typing import Any

import tomlkit

from tussle.builder.wording import unshield

Path = tuple[str, ...]

_WIDTH = 118
_ORDER = (
    *("options", "lists", "sheet", "checks", "values", "formulas", "tables", "pools", "fight", "kinds", "moves"),
    *("effects", "procedures", "notes", "labels", "wording", "glossary"),
)
_HEADED = ("pools", "tables", "kinds", "moves", "effects")
"""Each of their entries gets a heading."""


def value_at(data: Any, path: Path) -> Any:
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def put(table: dict[str, Any], path: Path, value: Any) -> None:
    """Sets a key, or with None removes it."""
    for key in path[:-1]:
        table = table.get(key, {}) if value is None else table.setdefault(key, {})
    if value is None:
        table.pop(path[-1], None)
    else:
        table[path[-1]] = value


def _unshielded(part: Any) -> Any:
    if isinstance(part, dict):
        return {unshield(key): _unshielded(value) for key, value in part.items()}
    return list(map(_unshielded, part)) if isinstance(part, list) else unshield(part) if isinstance(part, str) else part


def merge(whole: dict[str, Any], part: dict[str, Any], *, wins: bool, joins: bool = False) -> None:
    """Adds a file's tables. Guides, hooks and lists of tables add up. Otherwise the first holds, unless this `wins`."""
    for key, value in _unshielded(part).items():
        before = whole.setdefault(key, value)
        if before is value:
            continue
        if isinstance(before, dict) and isinstance(value, dict):
            merge(before, value, wins=wins, joins=key == "on")
        elif isinstance(before, str) and (joins or key == "guide"):
            whole[key] = (before.rstrip() + ("\n" if joins else "\n\n") + value).lstrip()
        elif isinstance(before, list) and all(isinstance(item, dict) for item in before):
            before += value
        elif wins:
            whole[key] = value


def dotted(*path: str) -> str:
    return ".".join(tomlkit.key(part).as_string() for part in path)


def inline(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{dotted(k)} = {inline(v)}" for k, v in value.items()) + " }" if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    return tomlkit.string(value).as_string() if isinstance(value, str) else str(value).lower()


def lines_of(table: Mapping[str, Any], path: Path = ()) -> Iterator[str]:
    for name, value in table.items():
        key = dotted(*path, name)
        line = f"{key} = {inline(value)}"
        if isinstance(value, str) and "\n" in value:
            yield f'{key} = """\n{tomlkit.string(value.lstrip(), multiline=True).as_string()[3:]}'
        elif isinstance(value, Mapping) and value and (len(line) > _WIDTH or len(value) == 1 or "\\n" in line):
            yield from lines_of(value, (*path, name))
        elif isinstance(value, list) and len(line) > _WIDTH:
            yield "\n".join((f"{key} = [", *(f"  {inline(item)}," for item in value), "]"))
        else:
            yield line


def as_toml(data: Mapping[str, Any]) -> str:
    places = {name: place for place, name in enumerate(_ORDER)}
    top, blocks = {}, []
    for name in sorted(data, key=lambda name: places.get(name, len(places))):
        value = data[name]
        if name in ("checks", "tests") and isinstance(value, list) and all(isinstance(one, Mapping) for one in value):
            blocks += [[f"[[{name}]]", *lines_of(item)] for item in value]
        elif not isinstance(value, Mapping):
            top[name] = value
        elif name in _HEADED:
            blocks += [[f"[{dotted(name, key)}]", *lines_of(entry)] for key, entry in value.items()]
        elif value:
            blocks.append([f"[{name}]", *lines_of(value)])
    return "\n\n".join("\n".join(block) for block in (list(lines_of(top)), *blocks) if block) + "\n"
