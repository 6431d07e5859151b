"""The engine knows no game: with every name changed, the same fights happen."""

import ast
import json
import re
import tomllib
from pathlib import Path
from random import Random

import pytest

import tussle
from tests.fight.wander import some_action, some_opening
from tussle.dice.keyed import seeded_dice
from tussle.fight.events import events_to_json
from tussle.fight.play import play_action
from tussle.games import bundled_names, bundled_text, rulebook_from_text

# These names are also plain English, or words of the rule language.
ORDINARY = {"Close", "basis", "moves", "level", "group", "boss", "tier", "special", "learned", "abilities"}


def names_in(rulebook):
    tags = [tag for part in (*rulebook.moves.values(), *rulebook.effects.values()) for tag in part.tags]
    items = [item for items in rulebook.lists.values() for item in items]
    return {*rulebook.sheet, *rulebook.pools, *rulebook.values, *rulebook.moves, *rulebook.effects, *tags, *items}


def pattern_for(names):
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})(?!\w)")


def renamed(name):
    """The rulebook under new names, and a function that puts the old ones back into a text."""
    old = sorted(names_in(tussle.load_rulebook(name)))
    # The new names sort the other way round, so that nothing can lean on the alphabet either.
    new = {word: f"zz{999 - number}" for number, word in enumerate(old)}
    pattern, back = pattern_for(old), {after: before for before, after in new.items()}

    def change(part, key=""):
        if isinstance(part, dict):
            return {k if not key else change(k): change(value, k) for k, value in part.items()}
        if isinstance(part, list):
            return [change(item, key) for item in part]
        if not isinstance(part, str) or (key, part) == ("of", "moves"):
            return part
        return pattern.sub(lambda found: new[found[0]], part)

    rulebook = rulebook_from_text(json.dumps(change(tomllib.loads(bundled_text(name)))), "renamed.json")
    return rulebook, lambda text: re.sub(r"zz\d+", lambda found: back[found[0]], text)


def story(rulebook, seed):
    random = Random(seed)
    played = some_opening(random, rulebook)
    events = list(played.events)
    for step in range(20):
        if not played.fight.over:
            played = play_action(played.fight, some_action(random, played.fight), seeded_dice(seed, step))
            events += played.events
    return json.dumps(events_to_json(tuple(events)), indent=0)


@pytest.mark.parametrize("name", bundled_names())
def test_a_renamed_rulebook_gives_the_same_fights(name):
    original, (rulebook, restore) = tussle.load_rulebook(name), renamed(name)
    assert not names_in(rulebook) & names_in(original)
    for seed in range(8):
        assert restore(story(rulebook, seed)).splitlines() == story(original, seed).splitlines()


def words_in_code(path):
    """Identifiers and texts, but not docstrings, which may speak of any game."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    prose = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if id(node) not in prose:
            yield from (word for _, word in ast.iter_fields(node) if isinstance(word, str))


def test_no_name_from_a_game_is_in_python_code():
    names = {word for name in bundled_names() for word in (name, *names_in(tussle.load_rulebook(name)))}
    pattern, package = pattern_for(names - ORDINARY), Path(tussle.__file__).parent
    found = {
        (str(path.relative_to(package)), name)
        for path in package.rglob("*.py")
        for name in pattern.findall("\n".join(words_in_code(path)))
    }
    # The site's /healthz is about the server.
    assert sorted((file, name) for file, name in found if (Path(file).parts[0], name) != ("site", "health")) == []
