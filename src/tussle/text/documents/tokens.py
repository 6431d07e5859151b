"""The strings, words and signs of a TOML or JSON text. It reads broken text too, so that faults can be placed."""

import re
from collections.abc import Iterator

from tussle.errors import KeyPath, Problem

Token = re.Match[str]
"""Its `lastgroup` is `string`, `unclosed`, `word`, `newline` or `sign`."""

STRING = r"""
    "{3} (?> [^"\\]++ | \\. | "{1,2}+(?!") )*+ "{3,5}
  | '{3} (?> [^']++ | '{1,2}+(?!') )*+ '{3,5}
  | (?!"{3}) " (?> [^"\\\n]++ | \\[^\n] )*+ "
  | (?!'{3}) ' [^'\n]*+ '
"""
_TOKEN = re.compile(
    rf"""
    \#[^\n]*+
  | (?P<string> {STRING} )
  | (?P<unclosed> (?:"{{3}}|'{{3}}).*+ | ["'][^\n]*+ )
  | (?P<word> [^\s"'\#\[\]{{}},.=:]++ )
  | (?P<newline> \n )
  | (?P<sign> \S )
    """,
    re.VERBOSE | re.DOTALL,
)


def tokens(text: str) -> Iterator[Token]:
    """Every token but comments and spaces."""
    return (token for token in _TOKEN.finditer(text) if token.lastgroup)


def nesting_change(token: Token) -> int:
    return 1 if token[0] in ("[", "{") else -1 if token[0] in ("]", "}") else 0


def problem_at(text: str, index: int, explanation: tuple[str, str], path: KeyPath = ()) -> Problem:
    """A cause and its mend, at the line and column of the character at `index`."""
    line, column = text.count("\n", 0, index) + 1, index - text.rfind("\n", 0, index)
    return Problem(*explanation, path, line=line, column=column)
