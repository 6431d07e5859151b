"""`tussle check`"""

import typer

from tussle.cli.output import DONE, FAILED, complain, print_json, problem_data
from tussle.errors import TussleError
from tussle.games import rulebook_from_text, rulebook_source
from tussle.reading.phrasing import counted
from tussle.render.markup import TEXT


def check_rulebook(name_or_path: str, as_json: bool) -> int:
    text, file = rulebook_source(name_or_path)
    try:
        loaded = rulebook_from_text(text, file)
    except TussleError as error:
        complain(error.problems)
        if as_json:
            print_json({"ok": False, "problems": [problem_data(problem) for problem in error.problems]})
        return FAILED
    if as_json:
        print_json({"ok": True, "problems": [], "name": loaded.name, "moves": list(loaded.moves)})
    else:
        holds = f"{counted(len(loaded.moves), 'move')} and {counted(len(loaded.effects), 'effect')}"
        typer.echo(TEXT.line((f"{loaded.name}: no problems found in its {holds}.",)))
    return DONE
