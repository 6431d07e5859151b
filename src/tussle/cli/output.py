"""What all commands share: formats, JSON, exit statuses and how a refusal is shown."""

import json
import os
import sys
from dataclasses import replace
from enum import StrEnum

import typer

from tussle.errors import Problem, TussleError
from tussle.render.markup import MESSAGE, TERMINAL, TEXT, Markup
from tussle.render.style import MARKUPS, Style

DONE, FAILED, REFUSED = 0, 1, 2
_ENDS = 500


class Format(StrEnum):
    TEXT = "text"
    BBCODE = "bbcode"
    MARKDOWN = "markdown"
    HTML = "html"

    @property
    def markup(self) -> Markup:
        if self is Format.TEXT:
            return TERMINAL if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else TEXT
        return MARKUPS[self]

    def styled(self, compact: bool, bars: bool | None, before: str, after: str) -> Markup:
        """Text has health bars unless `bars` says otherwise, and the others have none."""
        if self is not Format.TEXT:
            return Style(self, compact, bool(bars), before, after).markup
        wrapper = Style("plain", before_block=before, after_block=after).markup.wrapper
        return replace(self.markup, compact=compact, bars=bars is not False, wrapper=wrapper)

    def for_page(self, compact: bool, bars: bool | None, before: str, after: str) -> Style:
        """The style that a link carries. Text is for a terminal, so it leaves the page's usual format."""
        return Style(Style.format if self is Format.TEXT else self.value, compact, bool(bars), before, after)


def print_json(data: object) -> None:
    typer.echo(json.dumps(data))


def say(*lines: str, err: bool = False) -> None:
    """Prints lines that may hold a name or a path, without any code that could steer a terminal."""
    typer.echo(MESSAGE.lines((line,) for line in lines), err=err)


def report(as_json: bool, data: object, *lines: str) -> None:
    """Gives a command's answer, to a program or to a person."""
    if as_json:
        print_json(data)
    else:
        say(*lines)


def _shortened(message: str) -> str:
    """Cuts the middle out of a long message, which may quote a whole file."""
    return message if len(message) <= 2 * _ENDS else f"{message[:_ENDS]} … {message[-_ENDS:]}"


def complain(problems: list[Problem]) -> None:
    say(*(_shortened(str(problem)) for problem in problems), err=True)


def problem_data(problem: Problem) -> dict[str, object]:
    place = {"file": problem.file, "line": problem.line, "column": problem.column, "key": problem.key}
    return place | {"message": problem.message}


def report_refusal(error: TussleError, as_json: bool) -> None:
    complain(error.problems)
    if as_json:
        print_json({"error": str(error), "problems": [problem_data(problem) for problem in error.problems]})
