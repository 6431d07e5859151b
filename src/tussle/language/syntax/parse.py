"""Reads the text of a formula, as people type it, into a tree."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from threading import Lock
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken
from lark.exceptions import VisitError

from tussle import limits
from tussle.errors import InputError, LimitError, Problem, TussleError
from tussle.language.syntax.advice import advice
from tussle.language.syntax.build import FormulaBuilder, LineBuilder, fault
from tussle.language.syntax.tree import Node
from tussle.text import quoted

_BUILDING = Lock()
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_INVISIBLE = dict.fromkeys((0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF), ord(" "))
# One character for one, so that offsets still point into the text as it was written.
_TYPOGRAPHY = _FULL_WIDTH | _INVISIBLE | str.maketrans("×·÷−–—\u2010\u2011“”„‘’", '**/-----"""\'\'')
_TEXT_OR_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|#[^\n]*""")
_ASSIGNS_TO_A_PART = re.compile(r"\w+\.\w+\s*=")
_DEEPEST_TREE = 3 * limits.NESTING
_SHORT = 200
_WORD = re.compile(r"(?<![\w.])\w+")
_WORD_GOES_ON = re.compile(r"\w")
_HEADING = re.compile(r"(if|else|for)\b[^:]*")


class Phrases:
    """A rulebook's names of several words, which formulas may use without quotes."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._phrases = {n for n in names if n[:1].isalpha() and not n.isidentifier()}
        self._lengths: dict[str, set[int]] = {}
        for phrase in self._phrases:
            if len(phrase) <= limits.NAME_CHARACTERS and (first := _WORD.match(phrase)):
                self._lengths.setdefault(first[0], set()).add(len(phrase))

    def _joined(self, text: str) -> str:
        pieces, done = [], 0
        for word in _WORD.finditer(text):
            at = word.start()
            ends = (at + length for length in self._lengths.get(word[0], ()) if done <= at <= len(text) - length)
            fitting = (end for end in ends if text[at:end] in self._phrases and not _WORD_GOES_ON.match(text, end))
            if end := max(fitting, default=0):
                pieces += [text[done:at], "_" * (end - at)]
                done = end
        return "".join(pieces) + text[done:]

    def prepare(self, text: str) -> str:
        """Text of the same length for the grammar: plain signs, each phrase as one word, and no comments."""
        joined = self._joined(text) if self._lengths else text
        return _TEXT_OR_COMMENT.sub(_blank_out, joined.translate(_TYPOGRAPHY))


NO_PHRASES = Phrases()


def _blank_out(found: re.Match[str]) -> str:
    length = len(found[0])
    return f'"{"_" * (length - 2)}"' if found[1] else " " * length


@cache
def _built_parser() -> Lark:
    grammar = files("tussle.language.syntax").joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=["formula", "line"])


@cache
def _parser() -> Lark:
    # Lark reads its grammar with `ast`, which on Python 3.11 can fail if two threads are in it at once.
    with _BUILDING:
        return _built_parser()


def too_deep(at: int) -> LimitError:
    cause = f"This is nested too deeply: the limit is {limits.NESTING} levels."
    return LimitError([Problem(cause, "Split it into named values.", offset=at)])


def _check_size(text: str, start: int) -> None:
    depth = 0
    for at, character in enumerate(text[: limits.FORMULA_CHARACTERS]):
        depth += (character in "([") - (character in ")]")
        if depth > limits.NESTING:
            raise too_deep(start + at)
    if len(text) > limits.FORMULA_CHARACTERS:
        cause = f"This formula is too long: the limit is {limits.FORMULA_CHARACTERS:,} characters."
        raise LimitError([Problem(cause, "Split it into named values.", offset=start)])


def _parse(text: str, rule: str) -> Tree[Token] | None:
    """Gives the grammar's tree, or None if it is too deep."""
    level = [parsed := _parser().parse(text, start=rule)]
    for _ in range(_DEEPEST_TREE):
        level = [child for branch in level for child in branch.children if isinstance(child, Tree)]
        if not level:
            return parsed
    return None


# Each edit of a rulebook reads it again, and nearly all its lines are as they were.
_remembered_parse = lru_cache(maxsize=1024)(_parse)


def _what_is_missing(text: str, rule: str) -> str:
    if text.count("(") > text.count(")"):
        return "Close the bracket."
    if text.count("[") > text.count("]"):
        return "Close the square bracket."
    if rule == "line" and _HEADING.fullmatch(text):
        return "End an if, else or for line with a colon."
    return "Add the missing part."


def _unexpected(error: UnexpectedToken, source: str, start: int, text: str, rule: str) -> InputError:
    ended = error.token.type == "$END"
    at = start + (len(text.rstrip()) if ended else error.token.start_pos or 0)
    if said := advice(text, at - start, is_step=rule == "line"):
        return fault(at, *said)
    if ended:
        return fault(at, "This ends too soon.", _what_is_missing(text, rule))
    written = quoted(source[at : at + len(error.token)])
    if rule == "line" and error.token == "=" and _ASSIGNS_TO_A_PART.match(text):
        return fault(
            at, "Only a value of your own can be named with =.", 'Start the line with "set", or use gains or loses.'
        )
    return fault(at, f"{written} does not fit here.", "Check the spelling, and the signs and brackets before it.")


def parse_part(source: str, start: int, text: str, rule: str) -> Any:
    """Parse `text`, the prepared form of the part of `source` that begins at `start`."""
    _check_size(text, start)
    try:
        parsed = (_remembered_parse if len(text) <= _SHORT else _parse)(text, rule)
    except UnexpectedToken as error:
        raise _unexpected(error, source, start, text, rule) from None
    except UnexpectedCharacters as error:
        if said := advice(text, error.pos_in_stream or 0, is_step=rule == "line"):
            raise fault(start + (error.pos_in_stream or 0), *said) from None
        mend = "Close the quotes on the same line." if error.char in "\"'" else "Remove it."
        raise fault(start + (error.pos_in_stream or 0), f"{error.char!r} has no meaning here.", mend) from None
    if parsed is None:
        raise too_deep(start)
    try:
        return (LineBuilder if rule == "line" else FormulaBuilder)(source, start).transform(parsed)
    except VisitError as error:
        if isinstance(error.orig_exc, TussleError):
            raise error.orig_exc from None
        raise


def parse_formula(source: str, phrases: Phrases = NO_PHRASES, start: int = 0, end: int | None = None) -> Node:
    text = phrases.prepare(source[start:end])
    if not text.strip():
        raise fault(start, "The formula is empty.", "Write one such as 2d6 + 3.")
    node: Node = parse_part(source, start, text, "formula")
    return node
