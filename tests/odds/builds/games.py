"""Small games in which new characters spread points."""

import json
import tomllib

from tests.engine.helpers import _merged
from tussle import load_rulebook
from tussle.rulebook import rulebook_from_text

BASE = """
format = 1
name = "Spread"
sheet.might = { type = "whole", min = 0 }
sheet.guard = { type = "whole", min = 0 }
sheet.heart = { type = "whole", min = 0 }
pools.grit = { full = "3 + me.heart", floor = 0 }
creation = { points = 3, base = { might = 0, guard = 0, heart = 0 } }
fight.on.loss = "if me.grit <= 0: me becomes out"
fight.score = "me.grit"
moves.Hit = { targets = "opponents", does = "foe loses d4 + me.might - foe.guard grit" }
"""


def game(text=""):
    return rulebook_from_text(json.dumps(_merged(tomllib.loads(BASE), tomllib.loads(text))), "spread.json")


def ilrea(points):
    text = load_rulebook("ilrea").document.text
    return rulebook_from_text(text.replace("\npoints = 16\n", f"\npoints = {points}\n"), "small.toml")


def quietly(doing, done, whole):
    pass
