"""`tussle words`"""

import sys
from pathlib import Path

import typer

from tussle import limits
from tussle.cli.output import print_json
from tussle.errors import InputError, LimitError, in_file
from tussle.reading.files import decode, read_text
from tussle.reading.phrasing import counted
from tussle.reading.words import count_words

_MOST_BYTES = 4 * limits.PROSE_CHARACTERS


def _piped_text() -> str:
    if sys.stdin is None:
        raise InputError("Nothing is piped in.", "Name a file.")
    data = sys.stdin.buffer.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise LimitError(f"The text is larger than the limit of {_MOST_BYTES:,} bytes.", "Make it smaller.")
    return decode(data)


def print_words(file: Path, as_json: bool) -> None:
    with in_file(str(file)):
        count = count_words(_piped_text() if str(file) == "-" else read_text(file, _MOST_BYTES))
    if as_json:
        print_json({"words": count})
    else:
        typer.echo(counted(count, "word"))
