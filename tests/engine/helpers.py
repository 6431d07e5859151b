"""Tiny invented rulebooks, and fights under them."""

import json
import tomllib
from functools import reduce

import pytest

from tussle import Action, TussleError, choices, play, start
from tussle.engine import events
from tussle.rulebook.games import rulebook_from_text
from tussle.rulebook.model import Rulebook

BASE = """
format = 1
name = "Tiny"
sheet.might = { type = "whole", default = 3 }
pools.grit = { full = 10, floor = 0 }
fight.on.loss = "if me.grit <= 0: me becomes out"
moves.Poke = { targets = "others", does = "foe loses me.might grit" }
"""


def _merged(base: dict, more: dict) -> dict:
    both = {key: _merged(base[key], more[key]) for key in base if isinstance(more.get(key), dict)}
    return base | more | both


def rules(*texts: str) -> Rulebook:
    """The base rulebook with this TOML laid over it."""
    return rulebook_from_text(json.dumps(reduce(_merged, map(tomllib.loads, (BASE, *texts)))), "tiny.json")


def load_refusal(text: str) -> str:
    with pytest.raises(TussleError) as refused:
        rules(text)
    return str(refused.value)


def sheet(short: str | dict) -> dict:
    """Short for a sheet: "Ash/red" is Ash on the red side."""
    return dict(zip(("name", "side"), short.split("/"), strict=False)) if isinstance(short, str) else short


class Bout:
    """A fight that keeps its latest position and all of its events. It rolls only the faces that it is given."""

    def __init__(self, text: str = "", *fighters: str | dict, dice=(), **setup) -> None:
        sheets = [sheet(short) for short in fighters or ("Ash", "Bay")]
        self.fight, opening = start(rules(text), sheets, dice=dice, **setup)
        self.events = list(opening)

    def play(self, action, *faces: int) -> "Bout":
        self.fight, new = play(self.fight, action, faces)
        self.events += new
        return self

    def do(self, by: str, move: str, target: str | None = None, dice=(), **claims) -> "Bout":
        return self.play(Action(by, move, target, claims), *dice)

    def passes(self, count: int = 1) -> "Bout":
        for _ in range(count):
            self.do(self.fight.waiting_for[0], "Pass")
        return self

    def refusal(self, *action, **claims) -> str:
        with pytest.raises(TussleError) as refused:
            self.do(*action, **claims)
        return str(refused.value)

    def choice(self, who: str, move: str):
        return next(choice for choice in choices(self.fight, who) if choice.move == move)

    def pools(self, name: str = "grit") -> list:
        return [fighter.pools[name].now for fighter in self.fight.fighters]

    def effects(self, who: str) -> list[str]:
        return [active.name for active in self.fight.fighters[self.fight.names.index(who)].effects]

    def told(self, kind: type) -> list:
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def notes(self) -> list[str]:
        says = self.fight.setup.rulebook.notes
        return [says[note.note].says.fill(note.blanks) for note in self.told(events.Noted)]


def trying(statements: str, text: str = "", *fighters: str | dict, dice=(), **setup) -> Bout:
    """Ash does these statements, aimed at Bay."""
    move = f'moves.Try = {{ targets = "others", does = {json.dumps(statements)} }}\n'
    return Bout(move + text, *fighters, **setup).do("Ash", "Try", "Bay", dice)


def seen(formula: str, text: str = "", *fighters: str | dict, after: str = "", **setup) -> str:
    """What the formula comes to in a move by Ash at Bay."""
    note = f"notes.seen = {json.dumps('{' + formula + '}')}\n"
    return trying(f"{after}\nnote seen", note + text, *fighters, **setup).notes[-1]
