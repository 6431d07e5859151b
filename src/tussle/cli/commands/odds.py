"""`tussle odds`"""

import os
import time
from dataclasses import replace
from pathlib import Path

import typer

from tussle.cli.commands.roll import placing_in_formula
from tussle.cli.output import Format, print_json
from tussle.cli.progress import Progress
from tussle.errors import InputError, Problem
from tussle.match import play_script, read_script
from tussle.odds.advice import advise
from tussle.odds.data import advice_data, odds_data, roll_data
from tussle.odds.effort import USUAL_SEED, Effort
from tussle.odds.forecast import forecast
from tussle.odds.plans import plans
from tussle.odds.play import Play
from tussle.odds.rolls import roll_odds
from tussle.odds.start import Start
from tussle.render.odds import advice_lines, odds_lines, roll_lines

_DRAWN = "The script leaves out dice and has no seed, so the position that these odds start from was drawn at random."


def print_roll_odds(formula: str, seed: str | None, format_: Format, as_json: bool) -> None:
    started = time.perf_counter()
    with placing_in_formula():
        odds = roll_odds(formula, seed or USUAL_SEED)
    if as_json:
        print_json(roll_data(odds) | {"seconds": time.perf_counter() - started})
    else:
        typer.echo(format_.markup.lines(roll_lines(odds, format_.markup.bars)))


def print_odds(
    script: Path, play: Play, effort: Effort, seed: str | None, advised: bool, format_: Format, as_json: bool
) -> None:
    if not (script.suffix or os.path.lexists(script)):
        mend = 'Give a fight script, such as examples/matchup.toml. For dice, write it like "tussle odds --roll 2d6".'
        raise InputError([Problem("There is no such file.", mend, file=str(script))])
    document = read_script(script)
    written = {key: value for key, value in document.data.items() if value is not None}
    with document.placing(), Progress("Working out the odds") as progress:
        opened = bool(written.get("actions")) or "dice" in written
        effort = replace(effort, seed=seed or str(written.get("seed", USUAL_SEED)), heartbeat=progress.beat)
        record = play_script(written if opened else written | {"seed": effort.seed}, script.parent)
        start = (
            Start(record.fight, play=play) if opened else Start.before_opening(record.fight.setup, record.sheets, play)
        )
        started = time.perf_counter()
        odds, advice = forecast(start, effort), advise(record.fight, effort, play=play) if advised else []
        seconds = time.perf_counter() - started
    if as_json:
        advice_part = {"advice": list(map(advice_data, advice))} if advised else {}
        print_json(odds_data(odds) | {"seconds": seconds} | advice_part)
        return
    lines = odds_lines(odds, list(plans(record.fight)), format_.markup.bars)
    if opened and "seed" not in written and any(entry.dice and entry.source == "drawn" for entry in record.entries):
        lines.append((_DRAWN,))
    weighed = list(advice_lines(advice))
    if advised and not opened and (faces := [die.face for die in record.entries[0].dice]):
        weighed.append((f"That is for one way that the opening can go: dice = {faces}. Put others in the script.",))
    typer.echo("\n\n".join(format_.markup.lines(part) for part in (lines, weighed) if part))
