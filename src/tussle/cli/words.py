"""`tussle words`"""

from pathlib import Path
from typing import Annotated

import typer

from tussle import limits
from tussle.cli.output import AsJson, print_json, refusing
from tussle.errors import in_file
from tussle.fight.legal import counted
from tussle.reading.files import decode, read_text
from tussle.reading.words import count_words

_MOST_BYTES = 4 * limits.PROSE_CHARACTERS


def words(
    file: Annotated[Path, typer.Argument(readable=False, help="A text file, or - for what is piped in.")],
    as_json: AsJson = False,
) -> None:
    """Count the words of a post, without markup, quotes, addresses, notes and result blocks."""
    with refusing(as_json), in_file(str(file)):
        piped = str(file) == "-"
        text = decode(typer.get_binary_stream("stdin").read(_MOST_BYTES + 4)) if piped else read_text(file, _MOST_BYTES)
        count = count_words(text)
    if as_json:
        print_json({"words": count})
    else:
        typer.echo(counted(count, "word"))
