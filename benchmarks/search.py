"""Measures how far an estimate of best play is from the exact odds, and how the opponent's levels fare in fights."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the command sets it

from tussle import load_rulebook
from tussle.engine import set_up
from tussle.odds.play import Play
from tussle.odds.start import Start
from tussle.rulebook import rulebook_from_text

GAMBLE = """
format = 1
name = "Gamble"
sheet.hp = { type = "whole" }
sheet.might = { type = "whole" }
pools.hp = { full = "me.sheet.hp", floor = 0 }
fight.on.loss = "if me.hp <= 0: me becomes out"
[moves]
Jab = { targets = "opponents", does = "foe loses d(me.might) hp" }
Haymaker = { targets = "opponents", does = "if d4 == 4: foe loses 14 hp" }
Heal = { uses = 2, does = "me gains 9 hp" }
"""
BEST = Play(best=True)
PET = {"hp": 22, "strength": 2, "dexterity": 4, "mentality": 3}
DUELS = {
    "A risky move and a heal": (GAMBLE, {"hp": 20, "might": 4}, {"hp": 20, "might": 7}),
    "`ilrea`, with magic and a skill": (
        "ilrea",
        {"health": 30, "strength": 6, "endurance": 6, "prowess": 20, "skills": ["Inner Power"], "healer": True},
        {"health": 34, "strength": 14, "endurance": 8, "prowess": 0, "skills": ["Battle Fury"]},
    ),
    "`frith`, with specials": (
        "frith",
        {"level": 6, "muscle": 5, "resilience": 8, "swiftness": 10, "life": 70},
        {"level": 3, "muscle": 14, "resilience": 12, "swiftness": 12, "life": 80},
    ),
    "`pit`, with three moves": (
        "pit",
        PET | {"moves": ["Ember", "Lava Spit", "Healing Aura"]},
        PET | {"moves": ["Scratch", "Venom Fang", "Headbutt"], "strength": 3},
    ),
}


def start_of(game, *sheets, play=BEST):
    rulebook = rulebook_from_text(game, "gamble.toml") if "\n" in game else load_rulebook(game)
    return Start.before_opening(*set_up(rulebook, [{"name": n} | s for n, s in zip("AB", sheets, strict=True)]), play)
