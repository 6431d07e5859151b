"""`tussle new`"""

import os
from importlib.resources import files
from pathlib import Path

from tussle.builder import build, example_script
from tussle.cli.output import report
from tussle.errors import InputError, in_file
from tussle.rulebook import rulebook_from_text

_FILES = ("rulebook.toml", "example.toml")


def _texts(template: str | None) -> list[str]:
    if template is None:
        return [files("tussle.rulebook").joinpath("templates", "starter", name).read_text("utf-8") for name in _FILES]
    text = build(template, {})
    return [text, example_script(rulebook_from_text(text, _FILES[0]))]


def _write_all(folder: Path, texts: list[str]) -> None:
    made: list[Path] = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in zip(_FILES, texts, strict=True):
            # "x" also spares a file that has appeared since we looked.
            with (folder / name).open("xb") as file:
                made.append(folder / name)
                file.write(text.encode())
    except OSError as error:
        for path in made:
            path.unlink()
        raise InputError(f"The files cannot be written here: {error.strerror}.", "Choose another folder.") from None


def start_rulebook(folder: Path, template: str | None, as_json: bool) -> None:
    texts = _texts(template)
    rulebook, example = paths = [str(folder / name) for name in _FILES]
    for path in filter(os.path.lexists, paths):
        with in_file(path):
            raise InputError("This exists already, so nothing was written.", "Choose another folder.")
    with in_file(str(folder)):
        _write_all(folder, texts)
    lines = (f"Wrote {rulebook} and {example}. Try:", f'tussle play "{example}"', f'tussle check "{rulebook}"')
    report(as_json, {"files": paths}, *lines)
