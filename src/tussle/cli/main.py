"""The `tussle` command and its list of subcommands."""

import io
import os
import sys
from typing import Annotated

import typer

from tussle.cli.check import check
from tussle.cli.output import REFUSED
from tussle.cli.play import play
from tussle.cli.roll import roll
from tussle.cli.words import words

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(play)
# A formula may start with a minus sign.
app.command(context_settings={"ignore_unknown_options": True})(roll)
app.command()(words)
app.command()(check)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"tussle {version('tussle')}")
        raise typer.Exit


@app.callback()
def _tussle(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A referee for play-by-post roleplay fights."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="tussle")
    except Exception as error:
        if os.environ.get("TUSSLE_DEBUG"):
            raise
        typer.echo(f"Tussle hit a fault of its own: {error!r}. Set TUSSLE_DEBUG=1 for details to report.", err=True)
        sys.exit(REFUSED)
