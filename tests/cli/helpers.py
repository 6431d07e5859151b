"""Runs the commands in this process, on small scripts."""

import json
from pathlib import Path

from typer.testing import CliRunner

from tussle.cli.app import app

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
SHEETS = """\
rulebook = "ilrea"
fighters = [
  { name = "Alice", health = 18, strength = 9, endurance = 3, prowess = 0 },
  { name = "Bob", health = 16, strength = 5, endurance = 9, prowess = 0 },
]
"""
DUEL = f"""{SHEETS}\
actions = [
  {{ by = "Alice", move = "Attack", claims = {{ vitals = ["throat"] }}, dice = [14] }},
  {{ by = "Bob", move = "Defend", claims = {{ ears = true }}, dice = [6] }},
]
"""


def tussle(*arguments, status=0, stdin=None):
    ran = CliRunner().invoke(app, [str(argument) for argument in arguments], input=stdin, catch_exceptions=False)
    assert ran.exit_code == status, ran.output
    return ran


def printed(*arguments, **how):
    return json.loads(tussle(*arguments, "--json", **how).stdout)


def refusal(*arguments, **how):
    ran = tussle(*arguments, status=2, **how)
    assert ran.stdout == ""
    return ran.stderr
