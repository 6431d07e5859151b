"""Measures how far an estimate of best play is from the exact odds, and how the opponent's levels fare in fights.

Run it with `estimates`, `levels` or `playouts` for one part. Dice are seeded, so only the times vary.
"""

import os
import sys
import time
from dataclasses import replace
from math import inf, sqrt
from random import Random
from statistics import fmean, stdev

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the command sets it

from tussle import load_rulebook
from tussle.engine import open_fight, play_action, set_up
from tussle.language import seeded_dice
from tussle.odds.effort import Effort
from tussle.odds.forecast import forecast
from tussle.odds.opponent import Opponent
from tussle.odds.play import Play, action_of
from tussle.odds.search.estimate import Estimator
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
    "`pit`, where it pays to pass while the other sleeps": (
        "pit",
        PET | {"moves": ["Bite", "Lullaby", "Whirlpool"]},
        PET | {"moves": ["Ember"], "hp": 28},
    ),
}
SEEDS = [f"seed {number}" for number in range(5)]
FIGHTS, FIGHTS_BY_PLAYOUTS, WORK_OF_A_MOVE = 200, 30, 1_500
LEVELS = ("easy", "fair", "best")


def start_of(game, *sheets, play=BEST):
    rulebook = rulebook_from_text(game, "gamble.toml") if "\n" in game else load_rulebook(game)
    return Start.before_opening(*set_up(rulebook, [{"name": n} | s for n, s in zip("AB", sheets, strict=True)]), play)


def estimates():
    print("Duel | exact score | tactic's error | mean and worst error | the same with a quarter of the work | seconds")
    for name, duel in DUELS.items():
        start, usual = start_of(*duel), Effort()
        exact = 100 * forecast(start, Effort(work=inf)).score("A")
        cells = [f"{exact:.1f}", f"{abs(100 * forecast(start_of(*duel, play=Play()), usual).score('A') - exact):.1f}"]
        began = time.process_time()
        for work in (usual.sample_work, usual.sample_work / 4):
            efforts = (replace(usual, sample_work=work, seed=seed) for seed in SEEDS)
            errors = [abs(100 * Estimator(effort).odds(start).score("A") - exact) for effort in efforts]
            cells.append(f"{fmean(errors):.1f} ({max(errors):.1f})")
        print(name, *cells, f"{(time.process_time() - began) / len(SEEDS) / 1.25:.1f}", sep=" | ", flush=True)


def fight_the_best(start, number, opponent, level, solver):
    """One fight against exact best play. Gives its score, and how much of its chance its moves gave away."""
    fight, rng = open_fight(start.fight.setup, start.entering, seeded_dice(number)).fight, Random(number)
    own, step, given_away = number % 2, 0, 0
    while not fight.over:
        who, step = fight.acting[0], step + 1
        action = opponent.action(fight, who, level, rng) if who == own else solver.action(fight, who, "best", rng)
        if who == own:
            moves = solver.weigh(fight, who).moves
            made = next(one for one in moves if action_of(fight, one.aim, BEST) == action)
            given_away += max(one.score for one in moves) - made.score
        fight = play_action(fight, action, seeded_dice(number, step)).fight
    return solver.score(fight, own)[0], given_away


def with_error(shares):
    return f"{100 * fmean(shares):.0f} ± {196 * stdev(shares) / sqrt(len(shares)):.0f}"


def ladder(names, count, opponent=None):
    print("Twins of | score against exact best play, and chance given away, for", *LEVELS)
    for name in names:
        game, sheet, _ = DUELS[name]
        start, solver, cells = start_of(game, sheet, sheet), Opponent(Effort(inf, 100)), []
        for level in LEVELS:
            fights = (fight_the_best(start, number, opponent or solver, level, solver) for number in range(count))
            cells.append(", ".join(map(with_error, zip(*fights, strict=True))))
        print(name, *cells, sep=" | ", flush=True)


def levels():
    ladder([list(DUELS)[place] for place in (0, 2, 3)], FIGHTS)


def playouts():
    ladder(list(DUELS)[:1], FIGHTS_BY_PLAYOUTS, Opponent(Effort(sample_work=WORK_OF_A_MOVE), exact=False))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (estimates, levels, playouts)}
    for name in sys.argv[1:] or parts:
        parts[name]()
