"""What a link holds: the game, the start, and what was done at each step. It holds no event and no prose."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import count
from typing import Any, NamedTuple, Self

from tussle.engine import AnyAction, Entry, Setup, read_action, write_action, write_setup
from tussle.links.games import Game
from tussle.links.packing import as_json
from tussle.match import Json, Marks
from tussle.odds.opponent import Level
from tussle.render.style import Style
from tussle.rulebook import Field, Form, Sheet, respelt

_FLAGS = ("judge", "tactic", "rolled", "corrects", "retyped")
_NEW = 0
Names = dict[str, list[str]]
"""For some keys of an action, the names that a link gives by their place."""


class Step(NamedTuple):
    done: Json
    """An action keyed as in a script, with any of `_FLAGS`. The opening has no action."""
    words: int | None
    faces: list[int]

    @property
    def marks(self) -> Marks:
        return {mark: True for mark, flag in (("staff", "judge"), ("tactic", "tactic")) if self.done.get(flag)}

    def action(self, names: Names) -> AnyAction | None:
        keys = {key: value for key, value in self.done.items() if key not in _FLAGS}
        keys |= {key: names[key][keys[key]] for key in names if type(keys.get(key)) is int}
        if "text" in keys or "dice" in keys:
            raise ValueError("a link has no such key")
        return read_action(keys | ({} if self.words is None else {"words": self.words})) if keys else None


def steps_of(entries: Iterable[Entry], names: Names) -> Iterator[Step]:
    """Leaves out the seals of secret picks, so a pick that is not opened leaves no trace."""
    faces: list[int] = []
    for entry in (one for one in entries if not one.commitment):
        done: Json = json.loads(as_json(write_action(entry.action))) if entry.action else {}
        done.pop("text", None)
        words = done.pop("words", None)
        done |= {key: names[key].index(done[key]) for key in names if done.get(key) in names[key]}
        faces += (die.face for die in entry.dice)
        # A round's dice fall when its last pick is made.
        waits = entry.salt and not entry.opens_picks
        flags = {
            "judge": bool(entry.marks.get("staff")),
            "tactic": bool(entry.marks.get("tactic")),
            "rolled": bool(faces and not waits and entry.source != "entered"),
            "corrects": entry.correction and [entry.correction.replaces, entry.correction.reason],
            "retyped": entry.correction and entry.correction.retyped,
        }
        yield Step(done | {flag: value for flag, value in flags.items() if value}, words, [] if waits else faces)
        faces = faces if waits else []


def write_start(setup: Setup, sheets: Sequence[Sheet]) -> Json:
    """The terms and sheets as arguments of `set_up`, without the values that the rulebook gives by default."""

    def own(values: Json, fields: dict[str, Any]) -> Json:
        def is_usual(field: Field | None, value: object) -> bool:
            if field is None or field.default is None:
                return value is None
            return value == respelt(setup.rulebook, field, field.default)

        return {name: value for name, value in values.items() if not is_usual(fields.get(name), value)}

    terms = write_setup(setup)
    terms["fighters"] = [own(sheet.as_written(), setup.rulebook.sheet) for sheet in sheets]
    terms["options"] = own(terms["options"], setup.rulebook.options)
    return {key: value for key, value in terms.items() if value}


class Practice(Form):
    """How Tussle plays the other side of a practice. Without it, the fighters in `tactics` follow their tactics."""

    level: Level
    bonuses: bool
    seed: str


class _Written(Form):
    rules: Game
    start: dict[str, Any]
    actions: list[dict[str, Any]]
    order: list[int]
    words: list[int | None]
    dice: list[int | list[int]]
    style: dict[str, str | bool] = {}
    tactics: list[str] = []
    judged: bool = False
    practice: Practice | None = None


@dataclass(frozen=True)
class Contents:
    game: Game
    start: Json
    steps: tuple[Step, ...]
    style: Style
    tactics: tuple[str, ...]
    judged: bool
    practice: Practice | None = None

    def write(self) -> Json:
        """Each action stands once, and like stands beside like, which packs far smaller than step after step."""
        places: dict[bytes, int] = {}
        order, usual = [], asdict(Style())
        for step in self.steps:
            order.append(places.get(key := as_json(step.done), _NEW))
            places.setdefault(key, len(places) + 1)
        written = {
            "style": {key: value for key, value in asdict(self.style).items() if value != usual[key]},
            "tactics": self.tactics,
            "judged": self.judged,
            "practice": self.practice and self.practice.model_dump(),
            "rules": self.game.model_dump(exclude_defaults=True),
            "start": self.start,
            "actions": [step.done for step, place in zip(self.steps, order, strict=True) if place == _NEW],
            "order": order,
            "words": [step.words for step in self.steps],
            "dice": [step.faces[0] if len(step.faces) == 1 else step.faces for step in self.steps],
        }
        return {key: value for key, value in written.items() if value}

    @classmethod
    def read(cls, data: object) -> Self:
        one = _Written.model_validate(data)
        new = count()
        done = [one.actions[next(new) if place == _NEW else place - 1] for place in one.order]
        steps = zip(done, one.words, ([faces] if isinstance(faces, int) else faces for faces in one.dice), strict=True)
        style: Json = one.style
        unsealed = Style(**style), tuple(one.tactics), one.judged, one.practice
        return cls(one.rules, one.start, tuple(Step(*step) for step in steps), *unsealed)
