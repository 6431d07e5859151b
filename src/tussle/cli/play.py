"""`tussle play`"""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from tussle import limits
from tussle.cli.output import (
    DONE,
    FAILED,
    REFUSED,
    AsJson,
    Format,
    InFormat,
    complain,
    print_json,
    refusing,
    report_refusal,
)
from tussle.cli.saving import record_paths, save_record
from tussle.errors import Problem, TussleError
from tussle.fight.expect import unmet
from tussle.fight.script import play_script
from tussle.fight.status import result
from tussle.reading.documents import Document
from tussle.render.posts import posts

_NO_END = "The tactics lead to no end, so the fight is left open."


@dataclass(frozen=True)
class _Run:
    format_: Format
    finish: bool
    as_json: bool

    def play(self, script: Path, save_as: Path | None) -> int:
        document = Document.read(script, limits.SCRIPT_BYTES)
        with document.placing():
            record = play_script(document.data, script.parent, finish=self.finish)
            outcome = result(record.fight)
            failures = [document.locate(problem) for problem in unmet(document.data.get("expect", {}), outcome)]
        if save_as:
            save_record(record, save_as)
        if self.as_json:
            print_json(outcome | ({"failures": [str(failure) for failure in failures]} if failures else {}))
        else:
            typer.echo("\n\n".join(posts(record, self.format_.markup)))
        if self.finish and not record.fight.over:
            complain([Problem(_NO_END, "Its fighters can agree a Draw, or staff can end it.", file=str(script))])
        if failures:
            complain(failures)
        return FAILED if failures else DONE


def play(
    scripts: Annotated[list[Path], typer.Argument(metavar="SCRIPT...", readable=False, help="TOML or JSON files.")],
    format_: InFormat = Format.TEXT,
    finish: Annotated[bool, typer.Option("--finish", help="Play on to the end with the fighters' tactics.")] = False,
    save: Annotated[
        Path | None, typer.Option(help="Write the record to this file, or for several scripts into this folder.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Referee fight scripts, and print each turn ready to paste."""
    with refusing(as_json):
        records = record_paths(scripts, save)
    run, worst = _Run(format_, finish, as_json), DONE
    for position, (script, save_as) in enumerate(zip(scripts, records, strict=True)):
        if position and not as_json:
            typer.echo()
        try:
            worst = max(worst, run.play(script, save_as))
        except TussleError as error:
            report_refusal(error, as_json)
            worst = REFUSED
    raise typer.Exit(worst)
