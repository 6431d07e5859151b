"""Measures today's code and release 0.1.0 by turns. Exits with 1 if a ratio misses its mark.

The release comes from git, so this needs a clone with its history. Name parts, such as `pit`, to run only those.
"""

import io
import json
import os
import platform
import resource
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "351765377d76abeda91700d2341e9d4dd000e07c"
TURNS = 3

PETS = (
    {"name": "A", "strength": 3, "dexterity": 5, "mentality": 2},
    {"name": "B", "strength": 2, "dexterity": 4, "mentality": 3},
)
PIT_DUELS = {
    "two with cooldowns": (
        ["Headbutt", "Lava Spit", "Venom Fang", "Mud Sling", "Roar", "Bite"],
        ["Whirlpool", "Healing Aura", "Mud Sling", "Blur", "Ember", "Scratch"],
    ),
    "three with cooldowns": (
        ["Lullaby", "Headbutt", "Lava Spit", "Venom Fang", "Roar", "Bite"],
        ["Whirlpool", "Healing Aura", "Lava Spit", "Mud Sling", "Blur", "Scratch"],
    ),
    "one that takes control": (
        ["Spook", "Lava Spit", "Venom Fang", "Roar", "Focus", "Bite"],
        ["Headbutt", "Healing Aura", "Mud Sling", "Blur", "Ember", "Scratch"],
    ),
}
"""A tactic plays the first legal move, so it is the cooldowns that bring later moves into play."""

CREATURES = (
    ("Kiln", "Embers", 22, 2, 4, 4, ["Lava Spit", "Spook", "Ember", "Focus"]),
    ("Newt", "Marsh", 24, 4, 3, 2, ["Whirlpool", "Headbutt", "Bite", "Venom Fang", "Mud Sling", "Cleanse"]),
    ("Soot", "Embers", 18, 3, 6, 2, ["Headbutt", "Spook", "Venom Fang", "Scratch", "Blur"]),
    ("Willow", "Marsh", 20, 1, 4, 4, ["Lullaby", "Healing Aura", "Gust", "Daybreak"]),
    ("Flint", "Embers", 20, 3, 5, 3, ["Lullaby", "Lava Spit", "Constrict", "Bite", "Roar", "Cleanse"]),
    ("Reed", "Marsh", 21, 2, 5, 3, ["Spook", "Whirlpool", "Mud Sling", "Scratch", "Sticky Tongue"]),
)
"""Each has two moves with cooldowns, and most moves leave an effect, so that fights soon differ."""


SAMPLED_PAIRINGS = 1_000
PAIRINGS_IN_THE_RELEASE = f"""
import json, random, sys, time
from tussle import load_rulebook
from tussle.fight.play import set_up
from tussle.odds.effort import Effort
from tussle.odds.forecast import forecast
from tussle.odds.start import Start

rules, sheets, began = load_rulebook("ilrea"), json.load(sys.stdin), time.process_time()
for seed in range({SAMPLED_PAIRINGS}):
    forecast(Start.before_opening(*set_up(rules, random.Random(seed).sample(sheets, 2))), Effort(charted=False))
print(time.process_time() - began)
"""


class Version:
    """One version's command, which runs in a fresh process in the scratch folder."""

    def __init__(self, source, folder):
        self.source, self.folder = source, folder

    def run(self, *arguments):
        """What it prints as JSON, and the processor time that it and its workers took."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [sys.executable, "-m", "tussle", *map(str, arguments), "--json"]
        printed = subprocess.check_output(command, cwd=self.folder, env=os.environ | {"PYTHONPATH": str(self.source)})
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return json.loads(printed), after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def odds(self, script, *options):
        (self.folder / "fight.json").write_text(json.dumps(script))
        return self.run("odds", "fight.json", *options)[0]


def pit_scripts():
    def script(moves, hps=(30, 32)):
        fighters = [pet | {"hp": hp, "moves": own} for pet, hp, own in zip(PETS, hps, moves, strict=True)]
        return {"rulebook": "pit", "fighters": fighters}

    yield from ((name, script(moves)) for name, moves in PIT_DUELS.items())
    yield "three with cooldowns, 80 and 90 HP", script(PIT_DUELS["three with cooldowns"], (80, 90))


def pit_duels(release, today):
    for name, script in pit_scripts():
        turns = [[version.odds(script) for version in (release, today)] for _ in range(TURNS)]
        old, new = turns[0]
        assert old["method"] == new["method"] == "exact"
        assert all(abs(old["wins"][pet] - new["wins"][pet]) < 1e-9 for pet in old["wins"])
        then, now = (median(odds["seconds"] for odds in side) for side in zip(*turns, strict=True))
        yield f"exact pit duel, {name}: 0.1.0 {then:.2f} s, today {now:.2f} s, ratio {then / now:.1f}", then >= 5 * now


def all_builds(release, today):
    """Compares the whole command with 20 times what the release takes for 1,000 seeded pairings of its builds."""
    turns, settings = [], os.environ | {"PYTHONPATH": str(release.source), "OPENBLAS_NUM_THREADS": "1"}
    for _ in range(TURNS):
        study, seconds = today.run("balance", "ilrea", "--all-builds")
        command, sheets = [sys.executable, "-c", PAIRINGS_IN_THE_RELEASE], json.dumps(study["sheets"])
        sampled = float(subprocess.check_output(command, input=sheets, text=True, env=settings, cwd=release.folder))
        turns.append((sampled * 20_000 / SAMPLED_PAIRINGS, seconds))
    then, now = map(median, zip(*turns, strict=True))
    line = f"all {len(study['fighters']):,} ilrea builds: today {now:.1f} s, 20,000 pairings in 0.1.0 {then:.0f} s"
    yield f"{line}, ratio {then / now:.1f}", then >= now


def team_scripts():
    keys = ("name", "side", "hp", "strength", "dexterity", "mentality", "moves")
    fighters = [dict(zip(keys, creature, strict=True)) for creature in CREATURES]
    yield "examples/teams.toml", tomllib.loads((ROOT / "examples/teams.toml").read_text())
    for each in (2, 3):
        yield f"{each} against {each}", {"rulebook": "pit", "fighters": fighters[: 2 * each]}


def pit_teams(release, today):
    def sample(version, script):
        """The fights of a usual sample, and its processor time less that of a sample of one."""
        (version.folder / "fight.json").write_text(json.dumps(script))
        odds, seconds = version.run("odds", "fight.json")
        return odds["samples"], seconds - version.run("odds", "fight.json", "--samples", 1)[1]

    for name, script in team_scripts():
        turns = [[sample(version, script) for version in (release, today)] for _ in range(TURNS)]
        (few, then), (many, now) = (map(median, zip(*side, strict=True)) for side in zip(*turns, strict=True))
        ratio = (many / now) / (few / then)
        line = f"0.1.0 {few:,} fights in {then:.1f} s, today {many:,} in {now:.1f} s, ratio {ratio:.1f}"
        yield f"sampled pit teams, {name}: {line}", ratio >= 5


PARTS = {"builds": all_builds, "pit": pit_duels, "teams": pit_teams}
"""Each takes the release and today's code, and yields lines, each with whether its mark is met."""


def main():
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores")
    missed = 0
    with TemporaryDirectory() as name:
        folder = Path(name)
        archive = subprocess.check_output(["git", "archive", "--format=zip", RELEASE, "src"], cwd=ROOT)
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        for part in sys.argv[1:] or PARTS:
            for line, holds in PARTS[part](Version(folder / "src", folder), Version(ROOT / "src", folder)):
                print(line + ("" if holds else "  MISSED"), flush=True)
                missed += not holds
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
