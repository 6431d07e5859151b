"""A position in a fight. It is immutable and holds no history, so equal positions compare equal."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from immutabledict import immutabledict

from tussle.language import Number, Value, exact
from tussle.rulebook import Rulebook, Sheet, State

ROUND = -1
"""Stands for the round in `ActiveEffect.counting`, where any other number is a fighter's turn."""


@dataclass(frozen=True)
class Setup:
    """What is frozen when a fight starts."""

    rulebook: Rulebook
    options: immutabledict[str, Value]
    rounds: int | None = None
    turns: int | None = None
    any_order: tuple[str, ...] = ()
    """The sides whose members all have their turns open at once."""
    first_engine: bool = False
    """Version 0.1.0 started it, and so it replays only as that version played: a move is judged before its words are
    added, and nothing forbids a built-in move."""


class Level(NamedTuple):
    """How much is in a pool."""

    now: Number
    start: Number
    full: Number | None

    def plus(self, other: "Level") -> "Level":
        full = None if self.full is None or other.full is None else exact(self.full + other.full)
        return Level(exact(self.now + other.now), exact(self.start + other.start), full)


class ActiveEffect(NamedTuple):
    """An effect on a fighter."""

    name: str
    copy: int
    """Tells stacked effects of one name apart."""
    source: int | None
    values: immutabledict[str, Value]
    left: int | None = None
    """The turns or rounds of its duration that have not started yet."""
    counting: frozenset[int] = frozenset()
    """Those that have started and not ended."""

    def timed(self, left: int, counting: frozenset[int] = frozenset()) -> "ActiveEffect":
        return ActiveEffect(self.name, self.copy, self.source, self.values, left, counting)


class Question(NamedTuple):
    """An attack, or the like, that waits for its target's answer."""

    asker: int | None
    move: str | None
    values: immutabledict[str, Value]


class Pick(NamedTuple):
    """A move that waits until everyone has picked."""

    who: int
    move: str
    target: int | None
    claims: immutabledict[str, Value]


class Fighter(NamedTuple):
    sheet: Sheet
    team: int
    state: State = "standing"
    pools: immutabledict[str, Level] = immutabledict()
    effects: tuple[ActiveEffect, ...] = ()
    uses: immutabledict[str, int] = immutabledict()
    cooldowns: immutabledict[str, int] = immutabledict()
    """How many more of its turns must end before each move is ready."""
    questions: tuple[Question, ...] = ()
    words: int = 0
    """The words written so far in its open turn."""
    offers_draw: bool = False
    summoner: int | None = None
    summoned_as: str = ""
    """Its name among the rulebook's summons."""

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def standing(self) -> bool:
        return self.state == "standing"


class Unmarked(NamedTuple):
    """A fighter whom a judge is to mark. Where that is for one post, it has the post's target and move."""

    who: int
    target: int | None = None
    move: str | None = None


How = Literal["last standing", "limit", "agreed", "rule", "staff", "left to staff"]


class Ending(NamedTuple):
    how: How
    team: int | None = None


@dataclass(frozen=True)
class Fight:
    setup: Setup = field(hash=False)
    fighters: tuple[Fighter, ...] = ()
    """In listed order. Everything else names a fighter by its position here."""
    order: tuple[int, ...] = ()
    queue: tuple[int, ...] = ()
    """Those whose turn in this round has not started."""
    acting: tuple[int, ...] = ()
    """Those whose turn is open."""
    picks: tuple[Pick, ...] = ()
    """The picks made in this round, unhidden. A fighter that has made all of its picks is no longer `acting`."""
    sealed: tuple[int, ...] = ()
    """Who made each pick that a match keeps secret. A match stores this, and never a position with `picks`."""
    in_round: bool = False
    opening: bool = False
    """The first round waits for the opening posts."""
    closing: bool = False
    """The limit is reached, and only the waiting answers remain."""
    rounds_left: int | None = None
    turns_left: int | None = None
    tie_rounds: int = 0
    """The rounds that have been added to break a tie."""
    arriving: tuple[Sheet, ...] = ()
    """Those who join when the round ends."""
    unmarked: tuple[Unmarked, ...] = ()
    marks_asked: bool = False
    """The marks of this round, or of the fight that ends with it, have been asked for."""
    ending: Ending | None = None
    counted_round: int = 0
    """The round if a rule reads it, and otherwise 0, so that positions in different rounds can be equal."""
    round: int = field(default=0, compare=False)
    round_untouched: bool = field(default=False, compare=False)
    barred: immutabledict[tuple[str, str], str] = field(default=immutabledict(), compare=False)
    """Why the host refuses a move on a target, by their names. No rule sees it, so a replay does without it."""

    def changed(self, **changes: Any) -> Self:
        return self.updated(changes)

    def updated(self, changes: dict[str, Any]) -> Self:
        """As `dataclasses.replace`, but several times as fast: every statement of every rule comes through here."""
        fight = object.__new__(type(self))
        object.__setattr__(fight, "__dict__", self.__dict__ | changes)
        return fight

    @property
    def over(self) -> bool:
        return self.ending is not None

    @property
    def outside_rounds(self) -> bool:
        """Whether it waits for an opening post or an answer after the limit. Those move no clock and run no hook."""
        return self.opening or self.closing

    @property
    def names(self) -> list[str]:
        return [fighter.name for fighter in self.fighters]

    @property
    def everyone(self) -> list[str]:
        """The names, and those of the fighters that join when the round ends."""
        return [*self.names, *(sheet.name for sheet in self.arriving)]

    @property
    def has_round_to_join(self) -> bool:
        return not (self.over or self.closing or (self.rounds_left == 1 and not (self.round_untouched or self.opening)))

    @property
    def waiting_for(self) -> tuple[str, ...]:
        return tuple(self.fighters[who].name for who in self.awaited)

    @property
    def awaited(self) -> tuple[int, ...]:
        """Those whose turn is open, and who have yet to pick."""
        return tuple(who for who in self.acting if not self.has_picked(who)) if self.sealed else self.acting

    def picks_of(self, who: int) -> list[Pick]:
        return [pick for pick in self.picks if pick.who == who]

    def has_picked(self, who: int) -> bool:
        """Whether it has made all of this round's secret picks."""
        return 0 < self.setup.rulebook.pick_count <= self.sealed.count(who) + len(self.picks_of(who))

    @property
    def to_mark(self) -> tuple[str, ...]:
        """Those whose marks the fight waits for. It waits for marks only once no turn is open."""
        due = () if self.acting or self.ending else (self.fighters[one.who] for one in self.unmarked)
        return tuple(fighter.name for fighter in due if fighter.standing)

    @property
    def awaits_marks(self) -> bool:
        return bool(self.unmarked and self.to_mark)

    @property
    def winners(self) -> tuple[str, ...]:
        team = self.ending.team if self.ending else None
        return () if team is None else tuple(self.fighters[who].name for who in self.side(team))

    def entrants(self) -> list[int]:
        """All who came into the fight, which leaves out summons."""
        return [who for who, fighter in enumerate(self.fighters) if fighter.summoner is None]

    def entrant_behind(self, who: int) -> int:
        """The fighter itself, or its summoner."""
        summoner = self.fighters[who].summoner
        return who if summoner is None else summoner

    def side(self, team: int) -> list[int]:
        """Its entrants, the fallen too."""
        return [who for who in self.entrants() if self.fighters[who].team == team]

    def side_name(self, who: int) -> str:
        first = self.fighters[self.fighters[who].team]
        return first.sheet.side or first.name

    def in_any_order(self, who: int) -> bool:
        """Whether its turn may be open while others' are."""
        return self.setup.rulebook.fight.any_order or self.side_name(who) in self.setup.any_order

    def sharing(self, who: int, pool: str) -> list[int]:
        """Those who hold this pool together with the fighter, itself included. Each has a copy of the same level."""
        how, fighter = self.setup.rulebook.pools[pool].side, self.fighters[who]
        if how == "shared":
            return [other for other, one in enumerate(self.fighters) if one.team == fighter.team]
        return self.side(fighter.team) if how == "pooled" and fighter.summoner is None else [who]

    def plays_itself(self, who: int) -> bool:
        """Whether the engine plays it, so that nobody is ever waited for. Only a match can make a secret pick."""
        return self.has_no_player(who) and not self.setup.rulebook.picks

    def has_no_player(self, who: int) -> bool:
        """Whether it is a summon that is left to its tactic."""
        kind = self.fighters[who].summoned_as
        return bool(kind) and self.setup.rulebook.summons[kind].played_by == "tactic"

    def as_if_acting(self, who: int) -> Self:
        """The position in which to judge an early answer."""
        return self if who in self.acting else self.changed(acting=(*self.acting, who))

    def standing(self) -> list[int]:
        return [who for who, fighter in enumerate(self.fighters) if fighter.state == "standing"]

    def related(self, who: int, relation: str) -> list[int]:
        """The "allies", "opponents" or "others" of a fighter that are still standing."""
        team, everyone, allied = self.fighters[who].team, relation == "others", relation == "allies"
        return [
            other
            for other, fighter in enumerate(self.fighters)
            if fighter.state == "standing" and other != who and (everyone or (fighter.team == team) == allied)
        ]
