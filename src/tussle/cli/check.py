"""`tussle check`"""

from typing import Annotated

import typer

from tussle.cli.output import FAILED, AsJson, complain, print_json, problem_data, refusing
from tussle.errors import TussleError
from tussle.fight.legal import counted
from tussle.games import rulebook_from_text, rulebook_source
from tussle.render.markup import TEXT


def check(
    rulebook: Annotated[str, typer.Argument(help="A bundled name, or the path of a .toml file.")],
    as_json: AsJson = False,
) -> None:
    """Check a rulebook, and list its problems with line and column."""
    with refusing(as_json):
        text, file = rulebook_source(rulebook)
    try:
        loaded = rulebook_from_text(text, file)
    except TussleError as error:
        complain(error.problems)
        if as_json:
            print_json({"ok": False, "problems": [problem_data(problem) for problem in error.problems]})
        raise typer.Exit(FAILED) from None
    if as_json:
        print_json({"ok": True, "problems": [], "name": loaded.name, "moves": list(loaded.moves)})
    else:
        holds = f"{counted(len(loaded.moves), 'move')} and {counted(len(loaded.effects), 'effect')}"
        typer.echo(TEXT.line((f"{loaded.name}: no problems found in its {holds}.",)))
