"""Measures how the time for a script grows with its length. Ten times the actions may take 12 times as long."""

import platform
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tussle import referee
from tussle.render.markup import MARKDOWN
from tussle.render.posts import posts

SHORT, LONG, REPEATS, MOST = 1_000, 10_000, 5, 12
SHEET = "health = 1000000, strength = 9, endurance = 5, prowess = 0, boss = true"
ROUND = [("Ash", "Attack"), ("Birch", "Defend"), ("Birch", "Attack"), ("Ash", "Defend")]


def write_script(folder, actions):
    lines = (f'{{ by = "{by}", move = "{move}" }},\n' for by, move in islice(cycle(ROUND), actions))
    fighters = f'[{{ name = "Ash", {SHEET} }}, {{ name = "Birch", {SHEET} }}]'
    path = folder / f"{actions}.toml"
    path.write_text(f'rulebook = "ilrea"\nseed = 1\nfighters = {fighters}\nactions = [\n{"".join(lines)}]\n')
    return path


def seconds(script, times):
    """The mean processor time to read and referee the script, and then to render it."""
    refereeing = rendering = 0.0
    for _ in range(times):
        start = time.process_time()
        record = referee(script)
        middle = time.process_time()
        "\n\n".join(posts(record, MARKDOWN))
        refereeing, rendering = refereeing + middle - start, rendering + time.process_time() - middle
    return refereeing / times, rendering / times


def main():
    with TemporaryDirectory() as folder:
        short, long = (write_script(Path(folder), actions) for actions in (SHORT, LONG))
        referee(short)  # Loading the rulebook is a fixed cost, which would flatter the ratio.
        # Both lengths run for about as long, and by turns, so that a busy machine slows them alike.
        pairs = [(seconds(short, LONG // SHORT), seconds(long, 1)) for _ in range(REPEATS)]
    print(f"Python {platform.python_version()} on {platform.machine()}, medians of {REPEATS}")
    ratios = []
    for place, job in enumerate(("refereeing", "rendering")):
        few, many = (median(pair[length][place] for pair in pairs) for length in (0, 1))
        ratios.append(many / few)
        print(f"{job}: {SHORT:,} actions {few:.3f} s, {LONG:,} actions {many:.3f} s, ratio {ratios[-1]:.1f}")
    return int(max(ratios) > MOST)


if __name__ == "__main__":
    sys.exit(main())
