"""A loaded rulebook, and the names and words that all rulebooks share."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from tussle.language import Value, statements, tree
from tussle.rulebook.schema.code import Formula
from tussle.rulebook.schema.tables import Field, Kind, Sections
from tussle.text.documents import Document

State = Literal["standing", "out", "dead", "yielded"]
STATES: tuple[State, ...] = get_args(State)

PASS, YIELD, DRAW = "Pass", "Yield", "Draw"
BUILT_IN_MOVES = {
    PASS: "Give up this turn's move.",
    YIELD: "Leave the fight.",
    DRAW: "Offer a draw, or agree to one.",
}
OPENING_POST = "Opening post"
"""What players call Pass before the first round, where it is all that they can do."""

WHOLE_FIGHT_MOMENTS = ("start", "round_start", "round_end", "limit", "end")
ONE_FIGHTER_MOMENTS = ("enter", "turn_start", "turn_end", "loss", "effect_end", "yield")

SITUATION = ("me", "foe", "move", "this", "effect", "asked", "claims", "claimed", "lost", "pool", "side", "value")
"""The names that depend on where a formula stands. Named formulas inherit them."""


class MoveName(str):
    """A move as formulas see it: equal to its name, and with fields to read."""

    __slots__ = ()


class EffectName(str):
    """An effect as formulas see it, whether or not anyone bears it."""


class Move(Kind):
    """A move with all that it takes from its kinds."""

    name: MoveName
    also: list[str]
    kinds: tuple[str, ...]
    values: dict[str, Value]

    @property
    def known_as(self) -> set[str]:
        """The words by which `picks.beats` can name it."""
        return {self.name, *self.kinds, *self.tags}


class NamedFormula(NamedTuple):
    parameters: tuple[str, ...]
    formula: Formula


class Rulebook(Sections):
    """A game's rules, loaded and checked. Two are equal when they say the same, whatever their comments."""

    moves: dict[str, Move]
    functions: dict[str, NamedFormula]
    symbols: dict[str, Value]
    """The declared names that formulas may use without quotes."""
    effect_places: dict[str, int]
    changed_names: frozenset[str]
    """All that some effect changes. Other numbers need no search through effects."""
    fixed_formulas: frozenset[str]
    """The named formulas that nothing in a fight can change, and whose values may so be remembered."""
    plain_names: dict[str, Value]
    """The words and symbols that mean the same anywhere in a fight."""
    timed_in: dict[str, frozenset[str]]
    """The effects, by the key of `lasts` that they give."""
    moments: frozenset[str]
    """Those that some effect, or the fight, has a hook for."""
    reads_round: bool = False
    reads_words: bool = False
    """Whether a rule of the fight reads `words`."""
    bans: dict[tuple[str, str], Formula]
    """When an effect forbids a built-in move, by the names of both."""
    digest: str
    document: Document

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rulebook) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"<Rulebook {self.name!r}>"

    def label(self, name: str) -> str:
        """What players read for a stat, pool, option or value."""
        declared = (section.get(name) for section in (self.pools, self.sheet, self.options))
        labels = (self.labels.get(name), *(part.label for part in declared if part))
        return next(filter(None, labels), name.replace("_", " "))

    def unit(self, pool: str, amount: Value) -> str:
        """What players read after so much of a pool."""
        return (self.pools[pool].singular if amount == 1 else "") or self.label(pool)

    def move_label(self, move: str) -> str:
        """What players read for a move."""
        return (getattr(self.fight.built_in, move) if move in BUILT_IN_MOVES else "") or str(move)

    def button_label(self, move: str) -> str:
        """What players press for a move. They say "forfeit" where files say Yield."""
        return "Forfeit" if self.move_label(move) == move == YIELD else self.move_label(move)

    @property
    def move_spellings(self) -> dict[str, str]:
        """All that players may type for a move, with the name that it stands for."""
        opening = {} if self.fight.opening == "none" else {OPENING_POST: PASS}
        built_in = {typed: name for name in BUILT_IN_MOVES for typed in (self.move_label(name), name)}
        return spellings(self.moves.items()) | built_in | opening

    @property
    def first_bar(self) -> str | None:
        """The pool that stands for health, where a chart or a rule between fights needs one."""
        return next((name for name, pool in self.pools.items() if pool.show == "bar"), None)

    @property
    def pick_count(self) -> int:
        """How many secret picks each fighter makes in a round. 0 in a game that is played in the open."""
        return self.picks.count if self.picks else 0

    def beats(self, move: Move, other: Move) -> bool:
        chart = self.picks.beats if self.picks else {}
        return any(other.known_as.intersection(chart.get(word, ())) for word in move.known_as)

    def clashes(self, move: Move) -> bool:
        """Whether `picks.beats` names the move, on either side."""
        chart = self.picks.beats if self.picks else {}
        return any(move.known_as.intersection((word, *beaten)) for word, beaten in chart.items())

    @property
    def state_words(self) -> list[str]:
        """The states whose words the rulebook has not taken for a formula, list, move or effect."""
        return [name for name in STATES if name not in self.functions and type(self.symbols[name]) is str]

    def choices(self, field: Field) -> tuple[str, ...] | None:
        """What a choice, or each item of a list, may be. None where it is free."""
        only = field.only
        if field.type not in ("choice", "list") or field.of in ([], ["text"], ["whole"], ["number"], ["flag"]):
            return None
        if field.of == ["moves"]:
            return tuple(move.name for move in self.moves.values() if not only or only in (*move.kinds, *move.tags))
        if field.of == ["effects"]:
            return tuple(EffectName(name) for name, effect in self.effects.items() if not only or only in effect.tags)
        return tuple(self.lists.get(field.of[0], field.of) if len(field.of) == 1 else field.of)


def band_note(position: int) -> str:
    """The name of the note that an end band says. It has a space, so no note of the author's can have it."""
    return f"end band {position + 1}"


def summoned_by(step: statements.Statement) -> str | None:
    """What a step summons, if it is such a step and names it outright."""
    match step:
        case statements.Summon(what=tree.Name(name=name) | tree.Constant(value=str(name))):
            return name
    return None


def spellings(declared: Iterable[tuple[str, Field | Move]]) -> dict[str, str]:
    """Each name and alias, with the name that it stands for."""
    listed = list(declared)
    return {alias: name for name, part in listed for alias in part.also} | {name: name for name, _ in listed}
