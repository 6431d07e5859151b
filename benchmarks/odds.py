"""Measures odds against their peers, and how a balance study grows. Exits with 1 if a ratio misses its mark.

d20 cannot share an environment with lark, so uv runs it in one of its own. Name uv in UV if it is not on the path.
"""

import gc
import json
import os
import platform
import resource
import subprocess
import sys
import time
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the command sets it

import icepool

from tussle import load_rulebook
from tussle.engine.play import set_up
from tussle.odds.balance.question import Question
from tussle.odds.balance.study import balance
from tussle.odds.effort import Effort
from tussle.odds.forecast import forecast
from tussle.odds.play import Play
from tussle.odds.start import Start

STATS = ("level", "muscle", "resilience", "swiftness", "life")
DUELS = [
    ((1, 4, 9, 10, 20), (1, 8, 10, 5, 20), 36, 8),
    ((3, 9, 12, 11, 80), (3, 12, 10, 7, 90), 33, 40),
    ((5, 20, 25, 22, 400), (5, 25, 20, 15, 420), 40, 100),
]
"""Two rabbits, the turns that icepool needs to come within 1e-9, and how many times as fast the command must be."""
REPEATS, SAMPLES, PEER_SAMPLES, MOST_MEGABYTES = 7, 20_000, 1_000, 500
D20_LOOP = """
import json, sys, time, d20
rabbits, fights, wins = json.loads(sys.argv[1]), int(sys.argv[2]), 0
d20.roll("1d6")
start = time.process_time()
for _ in range(fights):
    lives, me = [rabbit[4] for rabbit in rabbits], 0
    while min(lives) > 0:
        (level, muscle, _, swift, _), (its_level, _, resilience, its_swift, _) = rabbits[me], rabbits[1 - me]
        damage = d20.roll(f"1d{muscle}").total * level
        if d20.roll(f"1d{2 + (swift // its_swift if swift > its_swift else 0)}").total > 1:
            lives[1 - me] -= max(0, damage - (d20.roll(f"1d{resilience}").total * its_level + 5) // 10)
        me = 1 - me
    wins += lives[0] > 0
print(json.dumps([time.process_time() - start, wins / fights]))
"""


def sheets(*rabbits):
    return [{"name": f"R{place}", **dict(zip(STATS, rabbit, strict=True))} for place, rabbit in enumerate(rabbits)]


def read(one, other):
    """Reading the rulebook and the sheets is start-up, as it is for the command's `seconds`."""
    return Start.before_opening(*set_up(load_rulebook("frith"), sheets(one, other)))


def ours(start, samples=None):
    return forecast(start, Effort(samples=samples)).wins["R0"]


def by_icepool(one, other, turns):
    def fallen(attacker, defender):
        (level, muscle, _, swift, _), (its_level, _, resilience, its_swift, life) = attacker, defender
        stopped = icepool.d(resilience).map(lambda face: (face * its_level + 5) // 10)
        hit = icepool.d(2 + (swift // its_swift if swift > its_swift else 0)) > 1
        damage = hit.if_else((icepool.d(muscle) * level - stopped).clip(0, None), 0)
        total, chances = icepool.Die([0]), [0.0]
        for _ in range(turns):
            total = (total + damage).clip(None, life)
            chances.append(total.quantity(life) / total.denominator())
        return chances

    theirs, own = fallen(one, other), fallen(other, one)
    return sum((theirs[turn] - theirs[turn - 1]) * (1 - own[turn - 1]) for turn in range(1, turns + 1))


def timed(work, *arguments, clock=time.process_time):
    start = clock()
    result = work(*arguments)
    return clock() - start, result


def best(work, *arguments):
    return min(timed(work, *arguments)[0] for _ in range(3))


def by_command(rulebook, fighters, *options):
    """The `seconds` that `tussle odds` reports from a fresh process, as the best of three."""
    with TemporaryDirectory() as folder:
        script = Path(folder) / "duel.json"
        script.write_text(json.dumps({"rulebook": rulebook, "fighters": fighters}))
        command = [sys.executable, "-m", "tussle", "odds", script, "--json", *options]
        runs = [json.loads(subprocess.check_output(command)) for _ in range(3)]
    assert runs[0]["method"] == "exact"
    return min(run["seconds"] for run in runs)


def exact_duels():
    for one, other, turns, mark in DUELS:
        assert abs(ours(read(one, other)) - by_icepool(one, other, turns)) < 1e-9
        runs = [(by_command("frith", sheets(one, other)), best(by_icepool, one, other, turns)) for _ in range(REPEATS)]
        us, peer = (1000 * median(side) for side in zip(*runs, strict=True))
        yield f"exact, life {one[4]}: we {us:.2f} ms, icepool {peer:.1f} ms, ratio {peer / us:.1f}", peer / us >= mark
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    yield f"most memory of the command: {megabytes:.0f} MB", megabytes < MOST_MEGABYTES


def duels_with_choices():
    def cats(*numbers):
        stats = ("health", "strength", "endurance", "prowess")
        return [{"name": f"C{place}", **dict(zip(stats, one, strict=True))} for place, one in enumerate(numbers)]

    for lives in ((20, 22), (80, 90)):
        rabbits = sheets((6, 9, 12, 11, lives[0]), (6, 12, 10, 7, lives[1]))
        yield f"frith with all specials, life {lives[0]}", "frith", [one | {"moves": ["Rake"]} for one in rabbits]
    yield "ilrea without magic", "ilrea", cats((16, 8, 6, 0), (18, 4, 8, 0))
    yield "ilrea with magic", "ilrea", cats((16, 4, 0, 10), (14, 0, 4, 12))
    healer, other = cats((30, 7, 9, 21), (30, 7, 9, 21))
    skilled = [healer | {"healer": True, "skills": ["Battle Fury"]}, other | {"skills": ["Second Wind"]}]
    yield "ilrea with magic, healing and skills", "ilrea", skilled


def best_play():
    for name, *duel in duels_with_choices():
        runs = [(by_command(*duel), by_command(*duel, "--play", "best")) for _ in range(3)]
        fixed, solved = (1000 * median(side) for side in zip(*runs, strict=True))
        yield f"{name}: tactic {fixed:.1f} ms, best {solved:.1f} ms, ratio {solved / fixed:.1f}", solved <= 10 * fixed


def sampled_duels():
    peer = [os.environ.get("UV", "uv"), "run", "--quiet", "--no-project", "--isolated", "--python", sys.executable]
    for one, other, _, _ in DUELS:
        command = [*peer, "--with", "d20==1.1.2", "python", "-c", D20_LOOP, json.dumps([one, other]), str(PEER_SAMPLES)]
        runs = [
            (timed(ours, read(one, other), SAMPLES), json.loads(subprocess.check_output(command))) for _ in range(3)
        ]
        assert abs(runs[0][0][1] - runs[0][1][1]) < 0.08
        us, theirs = SAMPLES / median(run[0][0] for run in runs), PEER_SAMPLES / median(run[1][0] for run in runs)
        yield (
            f"sampled, life {one[4]}: we {us:,.0f} a second, d20 {theirs:,.0f}, ratio {us / theirs:.0f}",
            us >= 5 * theirs,
        )


def studies():
    random = Random(1)
    roster = sheets(*([3, *(random.randint(6, 12) for _ in range(3)), random.randint(60, 90)] for _ in range(45)))

    def seconds(fighters, cores):
        question = Question(load_rulebook("frith"), roster[:fighters], play=Play())
        return timed(balance, question, cores, lambda done, whole: None, clock=time.perf_counter)[0]

    # 15 fighters make 210 pairings, and 45 make 1,980. The ratio is scaled up to just ten times.
    runs = [(seconds(15, 1), seconds(45, 1), seconds(45, 2)) for _ in range(3)]
    few, many, shared = map(median, zip(*runs, strict=True))
    growth = many / few * 2_100 / 1_980
    yield (
        f"balance: 210 pairings {few:.2f} s, 1,980 pairings {many:.2f} s, ratio for ten times {growth:.1f}",
        growth <= 11,
    )
    yield f"balance: 1,980 pairings on two cores {shared:.2f} s, ratio {many / shared:.2f}", many / shared >= 1.6


def main():
    gc.set_threshold(200_000)  # as the command sets it, and for both sides
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores")
    parts, missed = {"exact": exact_duels, "best": best_play, "sampled": sampled_duels, "balance": studies}, 0
    for name in sys.argv[1:] or parts:
        for line, holds in parts[name]():
            print(line + ("" if holds else "  MISSED"), flush=True)
            missed += not holds
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
