"""Every move that a fighter could pick, with its refusal if it has one: for forms, menus and tactics."""

from dataclasses import dataclass, replace
from typing import Literal

from tussle.errors import LimitError, RuleError
from tussle.fight import legal
from tussle.fight.scene import Scene
from tussle.fight.scope import FightScope
from tussle.fight.state import Fight
from tussle.reading.names import find
from tussle.rulebook.model import BUILT_IN_MOVES, PASS, Move
from tussle.rulebook.schema import Claim


@dataclass(frozen=True)
class ClaimChoice:
    name: str
    label: str
    about: str
    type: str
    of: tuple[str, ...]
    refusal: str | None
    hidden: bool


@dataclass(frozen=True)
class Choice:
    move: str
    about: str
    timing: Literal["turn", "free", "answer", "any time"]
    refusal: str | None = None
    hidden: bool = False
    """The fighter does not have the move at all, so a menu can leave it out."""
    targets: tuple[str, ...] = ()
    """Those whom it may be aimed at now. Empty for a move that takes no target."""
    claims: tuple[ClaimChoice, ...] = ()


def fighter_named(fight: Fight, typed: str) -> int:
    names = fight.names
    return names.index(typed if typed in names else find(typed, names, "fighter"))


def _claim(scope: FightScope, name: str, claim: Claim) -> ClaimChoice:
    hidden = legal.unmet(scope, claim.needs, hiding=True) is not None
    label, of = claim.label or name.replace("_", " "), scope.rulebook.choices(claim) or ()
    return ClaimChoice(name, label, claim.about, claim.type, of, legal.claim_refusal(scope, claim.needs), hidden)


def _examine(fight: Fight, who: int, move: Move, choice: Choice) -> Choice:
    targets = legal.targets_of(fight, who, move)
    scopes = [legal.move_scope(FightScope(Scene(fight)), who, move, target) for target in targets or [None]]
    if all(legal.unmet(scope, move.needs, hiding=True) for scope in scopes):
        return replace(choice, refusal=legal.move_refusal(scopes[0], who, move), hidden=True)
    if not targets:
        return replace(choice, refusal=legal.absence(fight, who) or f"There is nobody to aim {move.name} at.")
    refusals = [legal.move_refusal(scope, who, move) for scope in scopes]
    allowed = [scope for scope, refusal in zip(scopes, refusals, strict=True) if refusal is None]
    if not allowed:
        return replace(choice, refusal=refusals[0])
    # A claim is offered if it holds against any of the targets.
    claims = (
        min((_claim(scope, name, claim) for scope in allowed), key=lambda offer: offer.refusal is not None)
        for name, claim in move.claims.items()
    )
    return replace(
        choice, targets=tuple(str(s.names["foe"]) for s in allowed if legal.is_aimed(move)), claims=tuple(claims)
    )


def choice_of(fight: Fight, who: int, name: str) -> Choice:
    if name in BUILT_IN_MOVES:
        timing: Literal["turn", "any time"] = "turn" if name == PASS else "any time"
        return Choice(name, BUILT_IN_MOVES[name], timing, legal.built_in_refusal(fight, who, name))
    move = fight.setup.rulebook.moves[name]
    choice = Choice(name, move.about, move.timing)
    try:
        return _examine(fight, who, move, choice)
    except (RuleError, LimitError) as error:
        # One broken rule must not take the other moves with it.
        return replace(choice, refusal=f"The rulebook fails for this move. {error}")


def choices(fight: Fight, who: str) -> list[Choice]:
    """Every move in the rulebook, then Pass, Yield and Draw. Those without a refusal can be played."""
    position = fighter_named(fight, who)
    return [choice_of(fight, position, name) for name in (*fight.setup.rulebook.moves, *BUILT_IN_MOVES)]
