"""`tussle sheet`"""

from pathlib import Path

import typer

from tussle import limits
from tussle.cli.output import print_json, say
from tussle.cli.piped import file_or_pipe
from tussle.errors import in_file
from tussle.importers import read_listed_sheets
from tussle.render.markup import Markup
from tussle.render.sheets import stat_block
from tussle.rulebook import load_rulebook, read_options


def print_sheets(file: Path, name_or_path: str, markup: Markup, as_json: bool) -> None:
    rulebook = load_rulebook(name_or_path)
    with in_file(str(file)):
        content = file_or_pipe(file, limits.TABLE_BYTES)
        sheets, ignored = read_listed_sheets(rulebook, read_options(rulebook, {}), content)
    if as_json:
        print_json([sheet.as_written() for sheet in sheets])
    else:
        typer.echo("\n\n".join(markup.lines(stat_block(rulebook, sheet.as_written())) for sheet in sheets))
    for note in ignored:
        say(f"Ignored: {note}", err=True)
