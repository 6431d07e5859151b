"""`tussle roll`"""

from dataclasses import asdict, replace
from typing import Annotated

import typer

from tussle.cli.output import AsJson, Format, InFormat, print_json, refusing
from tussle.dice.given import GivenDice
from tussle.dice.keyed import random_dice, seeded_dice
from tussle.errors import DiceError, TussleError, under
from tussle.fight.script import read_faces
from tussle.formula.roll import Roll, roll_formula
from tussle.formula.tray import DiceSource
from tussle.formula.values import number_text, plain
from tussle.render.rolls import roll_block


def _source(faces: str | None, seed: str | None) -> DiceSource:
    if faces is None:
        return random_dice() if seed is None else seeded_dice(seed)
    with under("--dice"):
        return GivenDice(read_faces(faces.strip("[] ").replace(",", " ").split()))


def _roll(formula: str, source: DiceSource) -> Roll:
    try:
        return roll_formula(formula, source)
    except TussleError as error:
        place = "--dice" if isinstance(error, DiceError) else "formula"
        error.problems = [
            replace(problem, path=(place if problem.offset is None else f"{place}, column {problem.offset + 1}",))
            for problem in error.problems
        ]
        raise


def roll(
    formula: Annotated[list[str], typer.Argument(metavar="FORMULA", help="Such as 2d6+3, 4d6kh3 or d%.")],
    dice: Annotated[str | None, typer.Option(metavar="3,5", help="Use these faces, left to right.")] = None,
    seed: Annotated[str | None, typer.Option(help="Draw the faces from this seed, the same every time.")] = None,
    format_: InFormat = Format.TEXT,
    as_json: AsJson = False,
) -> None:
    """Roll a formula and show its arithmetic."""
    with refusing(as_json):
        rolled = _roll(" ".join(formula), _source(dice, seed))
    if as_json:
        faces = [asdict(die) for die in rolled.dice]
        total = rolled.total
        print_json({"total": plain(total), "exact": number_text(total), "formula": rolled.formula, "dice": faces})
    else:
        typer.echo(format_.markup.lines(roll_block(rolled)))
