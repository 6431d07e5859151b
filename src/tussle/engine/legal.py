"""The one source of what a fighter may do. Each function gives the reason why not, or None."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from tussle import limits
from tussle.engine.interpreter.context import ActionContext
from tussle.engine.interpreter.references import as_fighter
from tussle.engine.interpreter.scope import FightScope
from tussle.engine.state import Fight
from tussle.errors import RuleError
from tussle.language import Number, Value, as_number, as_whole, number_text
from tussle.rulebook import BUILT_IN_MOVES, DRAW, PASS, YIELD, Bundle, Move, MoveName, Need, summoned_by
from tussle.text import counted, either

_Result = TypeVar("_Result")
_GONE = {"out": "is out of the fight", "dead": "is dead", "yielded": "has forfeited"}
_UNCLAIMED: Mapping[str, Value] = {"whole": 0, "number": 0, "flag": False, "list": ()}
NO_CLAIMS: Mapping[str, Value] = {}
_NOT_ASKED, _NOT_CLAIMED = Bundle("asked", {}), Bundle("claims", {})


def absence(fight: Fight, who: int) -> str | None:
    fighter = fight.fighters[who]
    if fight.over:
        return "The fight is over."
    return None if fighter.standing else f"{fighter.name} {_GONE[fighter.state]}."


def _must_answer(fight: Fight, who: int) -> str | None:
    fighter = fight.fighters[who]
    return f"{fighter.name} must defend first." if fighter.questions else None


def out_of_turn(fight: Fight, who: int) -> str | None:
    if (fight.sealed or fight.picks) and fight.has_picked(who):
        return f"{fight.fighters[who].name} has already picked, and a pick cannot be changed."
    if who in fight.acting:
        return None
    awaited = "the judge's marks" if fight.awaits_marks else either(fight.waiting_for)
    return f"It is not {fight.fighters[who].name}'s turn: the fight waits for {awaited}."


def not_offered(fight: Fight, who: int, move: str, scope: FightScope | None = None) -> str | None:
    """Why players are not offered a built-in move. Staff may still make it for one, so a replay never asks."""
    if move not in BUILT_IN_MOVES or getattr(fight.setup.rulebook.fight.built_in, move):
        return None
    if move == PASS and (fight.opening or not _has_other_move(scope or FightScope(ActionContext(fight)), who)):
        return None
    return f"This game has no {move}."


def _has_other_move(scope: FightScope, who: int) -> bool:
    return any(can_use(scope, who, move) for move in scope.rulebook.moves.values() if move.timing == "turn")


def is_pick(fight: Fight, move: str) -> bool:
    """Whether this move is made in secret."""
    if not (fight.setup.rulebook.picks and fight.in_round):
        return False
    return move == PASS or (move in (moves := fight.setup.rulebook.moves) and moves[move].timing == "turn")


def is_last_pick(fight: Fight, who: int) -> bool:
    """Whether its next pick, or any move in an open game, is the last of its turn."""
    count = fight.setup.rulebook.pick_count if fight.in_round else 0
    return count < 2 or fight.sealed.count(who) + len(fight.picks_of(who)) + 1 >= count


def built_in_refusal(fight: Fight, who: int, move: str, scope: FightScope | None = None) -> str | None:
    if gone := absence(fight, who):
        return gone
    if move == PASS and fight.opening:
        return out_of_turn(fight, who)
    if move == DRAW:
        refusal = f"{fight.fighters[who].name} has already offered a draw." if fight.fighters[who].offers_draw else None
    else:
        refusal = (out_of_turn(fight, who) if move == PASS else None) or _must_answer(fight, who)
    # A player may always leave.
    if refusal or move == YIELD or not fight.setup.rulebook.bans or fight.setup.first_engine:
        return refusal
    return _banned(scope or FightScope(ActionContext(fight)), who, move)


def _banned(scope: FightScope, who: int, move: str) -> str | None:
    """Why an effect forbids Pass or Draw. A fighter with no other way to end its turn may still pass."""
    refusal = _unless_words_to_come(scope, _forbidden, who, MoveName(move))
    return refusal if refusal and (move != PASS or _has_other_move(scope, who)) else None


def _unless_words_to_come(scope: FightScope, refuse: Callable[..., _Result], *about: object) -> _Result | None:
    """Waives a refusal that depends on the words of a post that is not written yet."""
    context, reads_before = scope.context, scope.context.word_reads
    refusal = refuse(scope, *about)
    waived = context.post_to_come and context.word_reads > reads_before and not context.fight.setup.first_engine
    return None if waived else refusal


def wrong_time(fight: Fight, who: int, move: Move) -> str | None:
    if fight.opening:
        return "The opening post comes first, with no roll."
    if move.timing == "answer" and not fight.fighters[who].questions:
        return f"{move.name} is for defending, and nobody is attacking {fight.fighters[who].name}."
    if move.timing == "free" and (who in fight.sealed or (fight.picks and fight.picks_of(who))):
        return f"{move.name} must come before the first pick."
    return _must_answer(fight, who) if move.timing == "turn" else None


def is_aimed(move: Move) -> bool:
    return move.timing != "answer" and move.targets != "self"


def targets_of(fight: Fight, who: int, move: Move) -> list[int | None]:
    """Who may be the move's `foe`. For an answer that is the one who asked."""
    if move.timing == "answer":
        return [question.asker for question in fight.fighters[who].questions[:1]] or [None]
    if move.targets == "self":
        return [who]
    if move.targets in ("fallen", "side"):
        # One who gave up has left for good, and a summon is called anew.
        side = fight.side(fight.fighters[who].team)
        fallen = [other for other in side if fight.fighters[other].state in ("out", "dead")]
        return [*fallen] if move.targets == "fallen" else [who, *fight.related(who, "allies"), *fallen]
    return [who, *fight.related(who, "others")] if move.targets == "anyone" else [*fight.related(who, move.targets)]


def no_target(move: Move) -> str:
    return (
        f"{move.name} is for a fallen ally." if move.targets == "fallen" else f"There is nobody to aim {move.name} at."
    )


def usual_target(fight: Fight, who: int, move: Move) -> list[int | None]:
    """Those whom the move is taken to mean when no target is named. It is clear if there is just one."""
    if move.timing != "answer" and move.targets == "others":
        return [*fight.related(who, "opponents")]
    return [who] if move.timing != "answer" and move.targets == "anyone" else targets_of(fight, who, move)


def move_scope(
    scope: FightScope, who: int, move: Move, target: int | None, claims: Mapping[str, Value] = NO_CLAIMS
) -> FightScope:
    asked, claimed = _NOT_ASKED, _NOT_CLAIMED
    if questions := scope.context.fight.fighters[who].questions:
        _, by, values = questions[0]
        asked = Bundle("asked", dict(values.items(), move=scope.rulebook.moves[by].name if by else None))
    if move.claims:
        claimed = Bundle("claims", {key: claims.get(key, _UNCLAIMED.get(one.type)) for key, one in move.claims.items()})
    scope.evaluation.spend(1 + (len(asked.values) + len(claimed.values)) // 8)
    return scope.only(
        {"me": scope.ref(who), "foe": scope.ref(target), "move": move.name, "asked": asked, "claims": claimed}
    )


def for_each_target(
    scope: FightScope, who: int, move: Move, targets: Sequence[int | None], ask: Callable[[FightScope], _Result]
) -> Iterator[_Result]:
    """Gives the result of `ask` against each target. Most rules never look at the target, and are worked out once."""
    for position, target in enumerate(targets):
        reads_before = scope.context.foe_reads
        result = ask(move_scope(scope, who, move, target))
        if scope.context.foe_reads == reads_before:
            yield from [result] * (len(targets) - position)
            return
        yield result


def _fails(scope: FightScope, need: Need) -> bool:
    return not scope.value(need.rule)


def unmet(scope: FightScope, needs: Iterable[Need], *, hiding: bool) -> str | None:
    """The message of the first unmet need, among those that hide their move or among the others."""
    for need in needs:
        if need.hides == hiding and _unless_words_to_come(scope, _fails, need):
            return scope.text(need.message) or "The rules do not allow this now."  # An empty message still refuses.
    return None


def costs_of(scope: FightScope, move: Move) -> dict[str, Number]:
    return {pool: max(0, scope.typed(cost, as_number)) for pool, cost in move.costs.items()}


def _picked_before(scope: FightScope, who: int) -> Iterator[tuple[int, Move, FightScope]]:
    """The earlier moves of its list, which are not yet paid for, each with how many picks have followed it."""
    for since, pick in enumerate(reversed(scope.context.fight.picks_of(who))):
        if move := scope.rulebook.moves.get(pick.move):
            yield since, move, move_scope(scope, who, move, pick.target, pick.claims)


def _spent(scope: FightScope, who: int, move: Move) -> tuple[int, int]:
    """How often the fighter has used the move, and how long it must wait for it. Each pick counts as a turn."""
    fighter, fight = scope.context[who], scope.context.fight
    used = fighter.uses.get(move.name, 0) if move.uses else 0
    wait = fighter.cooldowns[move.name] if move.name in fighter.cooldowns else 0  # noqa: SIM401 - its `get` is slow
    if not fight.picks:
        return used, wait
    wait -= len(fight.picks_of(who))
    for since, earlier, _ in _picked_before(scope, who):
        if earlier is move:
            used += 1
            with suppress(RuleError):  # One that rolls is known only once it is played.
                diceless = move_scope(FightScope(ActionContext(fight)), who, move, scope.who("foe"))
                wait = max(wait, (diceless.typed(move.cooldown, as_whole) if move.cooldown else 0) - since)
    return used, max(0, wait)


def _unaffordable(scope: FightScope, who: int, move: Move) -> str | None:
    fighter = scope.context[who]
    for name, cost in costs_of(scope, move).items():
        pool, now = scope.rulebook.pools[name], fighter.pools[name].now
        for _, earlier, inner in _picked_before(scope, who) if scope.context.fight.picks else ():
            now -= costs_of(inner, earlier).get(name, 0)
        if cost and now - cost < (scope.of(who).typed(pool.floor, as_number) if pool.floor else 0):
            price = f"{number_text(cost)} {scope.rulebook.unit(name, cost)}"
            usual = f"{move.name} costs {price}, and {fighter.name} has {number_text(now)}."
            return (pool.spent and scope.text(pool.spent)) or usual
    return None


def _forbidden(scope: FightScope, who: int, move: MoveName) -> str | None:
    rulebook = scope.rulebook
    for active in scope.effects(who, "forbids"):
        effect = rulebook.effects[active.name]
        if forbids := effect.forbids if move in rulebook.moves else rulebook.bans.get((active.name, move)):
            inner = scope.of_effect(who, active, move=move)
            if inner.holds(effect) and inner.value(forbids):
                reason = "now" if effect.hidden else f"because of {active.name}"
                refusal = f"{scope.context[who].name} cannot use {move} {reason}."
                return refusal if effect.hidden else f"{refusal} {effect.about}".strip()
    return None


def summon_refusal(fight: Fight, who: int, kind: str) -> str | None:
    fighter, most = fight.fighters[who], fight.setup.rulebook.summons[kind].most
    if fighter.summoner is not None:
        return "A summon cannot summon."
    like_it = [one.standing for one in fight.fighters if (one.summoner, one.summoned_as) == (who, kind)]
    if sum(like_it) >= most:
        return f"{fighter.name} can have only {most} {kind} at a time."
    if all(like_it) and len(fight.everyone) >= limits.FIGHTERS:
        return f"The fight is full: the limit is {limits.FIGHTERS} fighters."
    return None


def _summons_nothing(fight: Fight, who: int, move: Move) -> str | None:
    """Why none of the summons that the move makes under no condition could come."""
    steps = move.does.statements if move.does and move.timing != "answer" and fight.setup.rulebook.summons else ()
    refusals = [summon_refusal(fight, who, kind) for step in steps if (kind := summoned_by(step))]
    return refusals[0] if refusals and all(refusals) else None


def not_its_move(fight: Fight, who: int, move: Move) -> str | None:
    """Why a summon does not have the move at all. It has every answer, so that it can always defend."""
    fighter = fight.fighters[who]
    if not fighter.summoned_as or move.timing == "answer":
        return None
    own = fight.setup.rulebook.summons[fighter.summoned_as].moves
    has_it = move.name in own if own else not _summons_nothing(fight, who, move)
    return None if has_it else f"{fighter.name} does not have {move.name}."


def rule_refusal(scope: FightScope, who: int, move: Move) -> str | None:
    """Why the rules refuse the move, in turn or not. `scope` is from `move_scope`."""
    fight = scope.context.fight
    if scope.rulebook.summons and (refusal := not_its_move(fight, who, move) or _summons_nothing(fight, who, move)):
        return refusal
    fighter, (used, wait) = scope.context[who], _spent(scope, who, move)
    if move.uses and used >= (most := scope.typed(move.uses, as_whole)):
        if most < 1:
            return f"{fighter.name} has no uses of {move.name}."
        times = "once" if most == 1 else f"{most} times"
        return f"{move.name} works only {times} a fight, and {fighter.name} has used it up."
    if wait:
        return f"{move.name} is on cooldown for {counted(wait, 'more turn')}."
    return (
        _unless_words_to_come(scope, _forbidden, who, move.name)
        or unmet(scope, move.needs, hiding=False)
        or (_unless_words_to_come(scope, _unaffordable, who, move) if move.costs else None)
    )


def can_use(scope: FightScope, who: int, move: Move) -> bool:
    if move.timing == "answer" and not scope.context[who].questions:
        return False
    targets = targets_of(scope.context.fight, who, move)
    scope.evaluation.spend(len(scope.context.fight.fighters) // 8)
    refusals = for_each_target(
        scope, who, move, targets, lambda inner: unmet(inner, move.needs, hiding=True) or rule_refusal(inner, who, move)
    )
    return None in refusals


def _barred(scope: FightScope, move: Move) -> str | None:
    fight = scope.context.fight
    if not (fight.barred and any(name == move.name for name, _ in fight.barred)):
        return None
    target = as_fighter(scope.read("foe"))
    return None if target is None else fight.barred.get((move.name, fight.fighters[target].name))


def move_refusal(scope: FightScope, who: int, move: Move) -> str | None:
    """Why the move cannot be played now. `scope` is from `move_scope`."""
    fight = scope.context.fight
    return (
        absence(fight, who)
        or out_of_turn(fight, who)
        or unmet(scope, move.needs, hiding=True)
        or wrong_time(fight, who, move)
        or rule_refusal(scope, who, move)
        or _barred(scope, move)
    )


def claim_refusal(scope: FightScope, needs: list[Need]) -> str | None:
    return unmet(scope, needs, hiding=True) or unmet(scope, needs, hiding=False)


def most_words(scope: FightScope, who: int) -> int | None:
    maximum = scope.rulebook.fight.max_words
    return max(0, scope.of(who).typed(maximum, lambda value: as_whole(value or 0))) or None if maximum else None


def fewest_words(scope: FightScope, who: int) -> int:
    minimum = scope.rulebook.fight.min_words
    return scope.of(who).typed(minimum, as_whole) if minimum and scope.context[who].summoner is None else 0
