"""What odds assume of the players, and the moves that they choose between. It needs no NumPy."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from tussle.engine import (
    NO_CLAIMS,
    Action,
    ActionContext,
    Aim,
    Fight,
    FightScope,
    legal,
    make_move,
    play_move,
    usual_moves,
)
from tussle.errors import LimitError, RuleError
from tussle.language import Number, Value, as_number
from tussle.rulebook import DRAW, PASS, Move, Rulebook, as_written


@dataclass(frozen=True)
class Play:
    best: bool = False
    """Each side plays for the highest score. Otherwise each fighter follows its tactic."""
    claims: bool = False
    """They tick the usual bonuses."""
    without: frozenset[tuple[int, str]] = frozenset()
    """Fighters, each with a move that best play must do without wherever it has another."""


TACTICS = Play()


class Weighed(NamedTuple):
    aim: Aim
    score: float
    """Its maker's chance to win after it, plus half the chance that nobody does."""
    share: float
    """How often best play makes it."""


def moves_to_try(fight: Fight, who: int) -> list[str]:
    """Its moves, in the order that settles a tie: its tactic's first, then the rest, then free ones, then Pass."""
    moves, usual = fight.setup.rulebook.moves, list[str]()
    with suppress(RuleError, LimitError):
        usual = usual_moves(fight, who)
    names = [str(name) for name in dict.fromkeys((*fight.fighters[who].sheet.tactic, *usual, *moves)) if name in moves]
    timely = [name for name in names if not legal.wrong_time(fight, who, moves[name])]
    return [*sorted(timely, key=lambda name: moves[name].timing == "free"), PASS]


def aims_of(fight: Fight, who: int, name: str) -> list[Aim]:
    """The legal ways to make one move, the usual target first. One whose rules fail has none."""
    scope, move = FightScope(ActionContext(fight)), fight.setup.rulebook.moves.get(name)
    with suppress(RuleError, LimitError):
        if move is None:
            refused = legal.not_offered(fight, who, name, scope) or legal.built_in_refusal(fight, who, name, scope)
            return [] if refused else [Aim(who, name, None)]
        targets = list(dict.fromkeys((*legal.usual_target(fight, who, move), *legal.targets_of(fight, who, move))))
        refusals = legal.for_each_target(scope, who, move, targets, lambda inner: legal.move_refusal(inner, who, move))
        return [Aim(who, name, target) for target, refusal in zip(targets, refusals, strict=True) if not refusal]
    return []


def legal_aims(fight: Fight, who: int) -> Iterator[Aim]:
    """Every legal move and target, but for giving up and Draw."""
    for name in moves_to_try(fight, who):
        yield from aims_of(fight, who, name)


def can_agree(fight: Fight, who: int) -> bool:
    """Whether a Draw by this fighter would end the fight."""
    return all(fight.fighters[other].offers_draw for other in fight.related(who, "others"))


def best_aims(fight: Fight, who: int) -> list[Aim]:
    """What best play chooses between. It offers no draw, which the other would take only to its own gain."""
    return [*legal_aims(fight, who), *(aims_of(fight, who, DRAW) if can_agree(fight, who) else ())]


def timing(fight: Fight, aim: Aim) -> str:
    move = fight.setup.rulebook.moves.get(aim.move)
    return move.timing if move else "turn"


def _worth(scope: FightScope, move: Move, name: str, value: Value) -> Number:
    claim = move.claims[name]
    with suppress(RuleError, LimitError):
        if claim.worth is None or legal.claim_refusal(scope, claim.needs):
            return 0
        with suppress(RuleError):
            return scope.also(value=value).typed(claim.worth, as_number)
        return 1  # It rolls dice, so it is known only once it is ticked.
    return 0


def has_bonuses(rulebook: Rulebook) -> bool:
    return any(claim.worth for move in rulebook.moves.values() for claim in move.claims.values())


def usual_claims(fight: Fight, aim: Aim) -> Mapping[str, Value]:
    """Each allowed bonus that adds something, with the best single choice of a list. None that asks for a number."""
    move = fight.setup.rulebook.moves.get(aim.move)
    if move is None or not move.claims:
        return NO_CLAIMS
    scope, claims = FightScope(ActionContext(fight)), dict[str, Value]()
    for name, claim in move.claims.items():
        listed = scope.rulebook.choices(claim) or ()
        kinds: dict[str, list[Value]] = {"flag": [True], "choice": [*listed], "list": [(one,) for one in listed]}
        best: Number = 0
        for value in kinds.get(claim.type, ()):
            inner = legal.move_scope(scope, aim.who, move, aim.target, claims | {name: value})
            if (worth := _worth(inner, move, name, value)) > best:
                best, claims[name] = worth, value
    return claims


def play_aim(scope: FightScope, aim: Aim, claims: bool = False) -> None:
    """Makes a legal move, with the usual bonuses if `claims`."""
    fight = scope.context.fight
    if move := scope.rulebook.moves.get(aim.move):
        make_move(scope, aim.who, move, aim.target, usual_claims(fight, aim) if claims else NO_CLAIMS)
    else:
        play_move(scope, aim.action(fight))


def action_of(fight: Fight, aim: Aim, play: Play) -> Action:
    claims = usual_claims(fight, aim) if play.claims else NO_CLAIMS
    return replace(aim.action(fight), claims={name: as_written(value) for name, value in claims.items()})
