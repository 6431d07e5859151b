"""Starts for odds, and two slow ways to the same answers that go through `play` alone."""

from collections import Counter, defaultdict
from functools import cache

from tussle import DieNeededError, load_rulebook
from tussle.engine.play import open_fight, play_action, set_up
from tussle.engine.tactics import tactic_action
from tussle.language.keyed_dice import seeded_dice
from tussle.odds.effort import Effort
from tussle.odds.forecast import forecast
from tussle.odds.start import Start

RABBIT = ("level", "muscle", "resilience", "swiftness", "life")
CAT = {"health": 10, "strength": 0, "endurance": 0, "prowess": 0}
PET = {"hp": 12, "strength": 2, "dexterity": 4, "mentality": 1, "moves": ["Bite"]}


def before(rulebook, *sheets, **terms):
    rules = load_rulebook(rulebook) if isinstance(rulebook, str) else rulebook
    return Start.before_opening(
        *set_up(rules, [{"name": n} | s for n, s in zip("ABCD", sheets, strict=False)], **terms)
    )


def rabbit(*numbers, **more):
    return dict(zip(RABBIT, numbers, strict=True)) | more


def exact(start):
    odds = forecast(start, Effort())
    assert odds.method == "exact", odds.why_sampled
    return odds


def sampled(start, samples, seed="test"):
    return forecast(start, Effort(samples=samples, seed=seed))


def shares(odds):
    return {"A": odds.wins["A"], "B": odds.wins["B"], "draw": odds.draw, "endless": odds.endless}


def every_way(attempt, faces=(), chance=1.0):
    try:
        yield attempt(faces).fight, chance
    except DieNeededError as needed:
        for face in range(1, needed.sides + 1):
            yield from every_way(attempt, (*faces, face), chance / needed.sides)


def by_every_face(start):
    """The chance of each ending and round, from playing every face of every die. The fight must be short."""

    @cache
    def ends(fight, number):
        if fight.over:
            return {("".join(fight.winners) or "draw", number): 1.0}
        action = tactic_action(fight, fight.acting[0])
        return mixed(every_way(lambda faces: play_action(fight, action, faces)))

    def mixed(ways):
        found = defaultdict(float)
        for fight, chance in ways:
            for end, share in ends(fight, fight.round).items():
                found[end] += chance * share
        return found

    return mixed(every_way(lambda faces: open_fight(start.fight.setup, start.entering, faces)))


def by_playing(start, fights):
    """How often the first fighter wins seeded fights, and the rounds that each took."""
    wins, rounds = Counter(), []
    for seed in range(fights):
        fight, step = open_fight(start.fight.setup, start.entering, seeded_dice(seed)).fight, 0
        while not fight.over:
            step += 1
            fight = play_action(fight, tactic_action(fight, fight.acting[0]), seeded_dice(seed, step)).fight
        wins.update(fight.winners)
        rounds.append(fight.round)
    return wins[start.sheets[0].name] / fights, rounds
