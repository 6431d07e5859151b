"""`tussle words`"""

from pathlib import Path

import typer

from tussle import limits
from tussle.cli.output import print_json
from tussle.errors import in_file
from tussle.reading.files import decode, read_text
from tussle.reading.phrasing import counted
from tussle.reading.words import count_words

_MOST_BYTES = 4 * limits.PROSE_CHARACTERS


def print_words(file: Path, as_json: bool) -> None:
    with in_file(str(file)):
        piped = str(file) == "-"
        text = decode(typer.get_binary_stream("stdin").read(_MOST_BYTES + 4)) if piped else read_text(file, _MOST_BYTES)
        count = count_words(text)
    if as_json:
        print_json({"words": count})
    else:
        typer.echo(counted(count, "word"))
