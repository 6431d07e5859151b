"""The complaints of the TOML and JSON parsers, reworded for people who do not program."""

import json
import re
import tomllib

from tussle.errors import Problem
from tussle.text.documents.tokens import Token, nesting_change, problem_at, tokens
from tussle.text.names import quoted

_Explanation = tuple[str, str]

_TOML_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)\Z")
_BARE_VALUE = re.compile(r"[^\n,\]}#]*+")
_CLOSERS = {"[": "]", "{": "}"}

_BACKSLASH = ("This backslash starts no known escape.", "For a backslash itself, type two: \\\\.")
_HIDDEN = ("There is a hidden control character here.", "Delete it, or type the line again.")
_TWICE = ("This key already has a value.", "Remove one of the two, or rename it.")
_HEADING = (
    "This heading is not closed where it should be.",
    'Write it as [name] or [[name]], with quotes around a name that has spaces: [table."Two Words"].',
)
_NO_VALUE = ("A value is missing here.", 'Give a number, true or false, "text" or a [list].')
_LAST_COMMA = ("A comma is followed by nothing.", "Remove the last comma.")
_ONE_LINE = ("A table in { } must close on the line where it opens.", "Add the missing }, or join the lines.")

# Each is found by how the parser's own message starts.
_TOML: dict[str | tuple[str, ...], _Explanation] = {
    "Expected '=' after": (
        "A key must be followed by = and its value.",
        'Write key = value. A key with spaces or signs needs quotes: "Two Words" = 1.',
    ),
    "Expected ']": _HEADING,
    "Expected newline": (
        "There is more on this line after its value or heading.",
        'Put text in quotes, as in "4-6", give each key its own line, and start a note with #.',
    ),
    "Invalid statement": (
        "This line is neither a key = value nor a [heading].",
        "Start a note with #, and put quotes around a key that has accents or signs.",
    ),
    "Invalid initial character": ("A key is missing here.", "Put quotes around a key that has accents or signs."),
    "Cannot declare": ("This table is declared twice.", "Keep one heading, and move all of its keys under it."),
    ("Cannot overwrite", "Duplicate inline"): _TWICE,
    ("Cannot mutate", "Cannot redefine"): (
        "This adds to a table or list that was already written elsewhere.",
        "Keep all of its entries in one place.",
    ),
    "Unclosed array": ("A comma or a closing ] is missing before this.", "Add it, or put text in quotes."),
    "Unclosed inline": ("A comma or a closing } is missing before this.", "Add it, or put text in quotes."),
    ("Unescaped", "Invalid hex"): _BACKSLASH,
    "Escaped character": ("The escape before this stands for no character.", "Type the character itself."),
    ("Illegal character", "Found invalid character"): _HIDDEN,
    "Invalid date": ("There is no such date.", "Write it as year-month-day, or put it in quotes if it is text."),
}
_JSON: dict[str | tuple[str, ...], _Explanation] = {
    "Expecting property name": ("A key in double quotes is missing here.", 'Write it as "key": value.'),
    "Expecting ':'": ("A colon is missing after the key.", 'Write it as "key": value.'),
    "Expecting ','": ("A comma or a closing bracket is missing before this.", "Add it, or put text in quotes."),
    "Illegal trailing comma": _LAST_COMMA,
    "Extra data": ("There is more text after the end of the document.", "Remove it, or check the brackets before it."),
    "Invalid \\": _BACKSLASH,
    "Invalid control": ("Text in JSON cannot hold a tab or a control character.", "Remove it, or write \\t for a tab."),
}


def explain_toml(text: str, error: tomllib.TOMLDecodeError) -> Problem:
    # Before Python 3.14 the place is only in the message.
    message = str(error)
    place = _TOML_PLACE.search(message)
    index = index_of(text, int(place[1]), int(place[2])) if place and place[1] else len(text)
    if unclosed := _unclosed(text, index, "three quotes for text of several lines"):
        return unclosed
    if message.startswith("Invalid value"):
        return problem_at(text, index, _bad_value(text, index))
    if message.startswith(("Unclosed inline", "Invalid initial")) and _innermost_bracket(text, index) == "{":
        if text.startswith(("\n", "#"), index):
            return problem_at(text, index, _ONE_LINE)
        if text.startswith("}", index):
            return problem_at(text, index, _LAST_COMMA)
    explanation = _look_up(_TOML, message, "TOML")
    if explanation is _BACKSLASH:
        index = max(text.rfind("\\", 0, index), 0)
    elif message.startswith(("Cannot overwrite", "Cannot declare")):
        index = _start_of_statement(text, index)
    return problem_at(text, index, explanation)


def explain_json(text: str, error: json.JSONDecodeError) -> Problem:
    index = error.pos
    if not text.strip():
        return Problem("The file is empty.", 'It should hold keys and values in braces: {"key": 1}.')
    if text.startswith(("//", "/*", "#"), index):
        return problem_at(text, index, ("JSON cannot hold notes.", "Remove this one."))
    if text.startswith("'", index):
        return problem_at(text, index, ("JSON does not take single quotes.", 'Use double quotes: "text".'))
    if unclosed := _unclosed(text, index, "\\n for a new line"):
        return unclosed
    before = text[:index].rstrip()
    if text.startswith(("]", "}"), index) and before.endswith(","):
        return problem_at(text, len(before) - 1, _LAST_COMMA)
    if error.msg.startswith("Expecting value"):
        return problem_at(text, index, _bad_value(text, index))
    return problem_at(text, index, _look_up(_JSON, error.msg, "JSON"))


def _look_up(known: dict[str | tuple[str, ...], _Explanation], message: str, language: str) -> _Explanation:
    fallback = (f"This cannot be read as {language}.", "Check the quotes, commas and brackets near here.")
    return next((explanation for start, explanation in known.items() if message.startswith(start)), fallback)


def _bad_value(text: str, index: int) -> _Explanation:
    bare = _BARE_VALUE.match(text, index)
    written = bare[0].strip() if bare else ""
    if not written:
        return _NO_VALUE
    if "=" in written and _innermost_bracket(text, index) == "[":
        return "A list is still open here.", "Close it with ] before this key, or put { } around keys inside a list."
    if written.lower() in ("yes", "no", "on", "off"):
        return f"{written} is not a value.", f"Write true or false, or {quoted(written)} if it is text."
    if written[0] == "." and written[1:].isdigit():
        return "A number cannot start with a point.", "Put a 0 before it."
    return "Text needs quotes around it.", f"Write {quoted(written)}."


def _unclosed(text: str, index: int, several_lines: str) -> Problem | None:
    """The problem of a quote or bracket that is never closed, placed where it opens and not where parsing stops."""
    for token in tokens(text):
        if token.start() > index:
            break
        # An apostrophe in the middle of a word opens nothing.
        unclosed = token.lastgroup == "unclosed" and not text[token.start() - 1 : token.start()].isalnum()
        if unclosed or _ends_at_the_next_opening(token):
            quote = token[0][:3] if token[0].startswith(('"""', "'''")) else token[0][0]
            mend = f"End it with {quote}" + (f" on the same line, or use {several_lines}." if len(quote) == 1 else ".")
            return problem_at(text, token.start(), ("The text that starts here is never closed.", mend))
    if not text[index:].strip() and (opened := _open_brackets(text, index)):
        bracket = opened[-1]
        mend = f"Add the missing {_CLOSERS[bracket[0]]}."
        return problem_at(text, bracket.start(), (f"This {bracket[0]} is never closed.", mend))
    return None


def _ends_at_the_next_opening(token: Token) -> bool:
    """Whether a text of several lines runs on to a later `key = ` and takes its three quotes for its own end."""
    earlier, _, last_line = token[0].rpartition("\n")
    return bool(earlier) and token.lastgroup == "string" and last_line.rstrip("\"'").rstrip().endswith("=")


def _open_brackets(text: str, index: int) -> list[Token]:
    opened: list[Token] = []
    for token in tokens(text[:index]):
        if token[0] in _CLOSERS:
            opened.append(token)
        elif opened and token[0] == _CLOSERS[opened[-1][0]]:
            opened.pop()
    return opened


def _innermost_bracket(text: str, index: int) -> str:
    opened = _open_brackets(text, index)
    return opened[-1][0] if opened else ""


def _start_of_statement(text: str, index: int) -> int:
    """Where the key or heading starts whose value, perhaps of many lines, ends at `index`."""
    start, depth, is_new = 0, 0, True
    for token in tokens(text[:index]):
        if is_new and token.lastgroup != "newline":
            start = token.start()
        depth += nesting_change(token)
        is_new = token.lastgroup == "newline" and depth == 0
    return start


def index_of(text: str, line: int, column: int) -> int:
    return sum(len(earlier) + 1 for earlier in text.split("\n", line - 1)[:-1]) + column - 1
