"""Runs the Jinja of a template's file, in such a way that what an admin typed can only ever be text."""

import re
import unicodedata
from collections.abc import Callable, Iterable, MutableMapping
from functools import cache
from typing import Any

from jinja2 import Environment, StrictUndefined, meta

from tussle.language import number_text, read_number
from tussle.text import either, fold

# While a file is written, these stand for the two characters that could end a TOML string.
_STAND_INS = "\ufdd0\ufdd1"
_SHIELD = str.maketrans('"\\', _STAND_INS, _STAND_INS)
_UNSHIELD = str.maketrans(_STAND_INS, '"\\')
_BRACKETS = re.compile(r"\([^()]*\)")
# What the engine and the templates already call a part of a fighter, or a value that effects change.
_TAKEN = ("name", "side", "state", "standing", "effects", "sheet", "full", "start", "tactic", "damage", "roll", "total")

Lookup = Callable[[str], Any]


def shield(text: str) -> str:
    return text.translate(_SHIELD)


def unshield(text: str) -> str:
    return text.translate(_UNSHIELD)


def key_of(name: str) -> str:
    """What formulas call something that she has named."""
    letters = unicodedata.normalize("NFKC", name).lower().replace("'", "").replace("’", "")
    key = "_".join(re.findall(r"[^\W_]+", "".join(c if f"_{c}".isidentifier() else " " for c in letters)))
    if not key:
        return "sign_" + "_".join(f"{ord(sign):x}" for sign in name[:4])
    if key in _TAKEN:
        return f"{key}_stat"
    return key if key.isidentifier() and not re.match(r"[dx](?![^\W\d_])", key) else f"stat_{key}"


def _word(name: str) -> str:
    """A name as a formula says it. No name holds a double quote."""
    return f"'{name}'" if name.isascii() and "'" not in name else shield(f'"{name}"')


def group(code: object) -> str:
    """The formula, in brackets unless it is one term."""
    outside = str(code)
    while _BRACKETS.search(outside):
        outside = _BRACKETS.sub("", outside)
    return f"({code})" if re.search(r"[-+*/ ]", outside) else str(code)


def _list(names: Iterable[object]) -> str:
    return "[" + ", ".join(f'"{name}"' for name in names) + "]"


def _either(names: Iterable[object], word: str = "or") -> str:
    return either([str(name) for name in names] or [""], word)


def _signed(number: object) -> str:
    return str(number) if str(number).startswith("-") else f"+{number}"


def _plain(value: object) -> object:
    if value is None:
        raise ValueError("The template writes an answer that was not given.")
    return str(value).lower() if isinstance(value, bool) else value


class _Jinja(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Gives a plain dict. Jinja's ChainMap is copied at each run, which takes longer than a short expression."""
        return {**self.globals, **(d or {})}


@cache
def _jinja() -> Environment:
    jinja = _Jinja(
        undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_plain, extensions=["jinja2.ext.do"]
    )
    jinja.filters |= {"key": key_of, "word": _word, "group": group, "list_of": _list, "either": _either}
    jinja.filters |= {"signed": _signed, "exact": read_number, "figure": number_text, "folded": fold, "zip": zip}
    jinja.tests["like_dice"] = re.compile(r"[\d.]*d?\d+%?|d", re.IGNORECASE).fullmatch
    return jinja


@cache
def _compiled(source: str, *, is_expression: bool) -> tuple[Callable[..., Any], set[str]]:
    names = meta.find_undeclared_variables(_jinja().parse("{{" + source + "}}" if is_expression else source))
    if is_expression:
        return _jinja().compile_expression(source, undefined_to_none=False), names
    return _jinja().from_string(source).render, names


def work_out(expression: str, look_up: Lookup) -> Any:
    run, names = _compiled(expression, is_expression=True)
    return run({name: look_up(name) for name in names})


def render(source: str, look_up: Lookup) -> str:
    if "{" not in source:
        return source
    run, names = _compiled(source, is_expression=False)
    return str(run({name: look_up(name) for name in names}))


def macros_in(source: str, look_up: Lookup) -> dict[str, Any]:
    run, names = _compiled(source, is_expression=False)
    module = run.__self__.make_module({name: look_up(name) for name in names})  # type: ignore[attr-defined]
    return {name: macro for name, macro in vars(module).items() if not name.startswith("_")}
