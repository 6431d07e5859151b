"""Plays a fighter's action: reads it, refuses it if it is illegal, and only then does it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from tussle import limits
from tussle.engine import legal
from tussle.engine.actions import Action
from tussle.engine.events import Moved, Opened
from tussle.engine.flow.marks import post_made
from tussle.engine.flow.picks import hold_pick
from tussle.engine.flow.turns import close_turn
from tussle.engine.interpreter.moments import fire_for
from tussle.engine.interpreter.run import set_state, use_move
from tussle.engine.interpreter.scope import FightScope
from tussle.engine.menu import fighter_named
from tussle.engine.state import Fight
from tussle.errors import IllegalActionError, InputError, under
from tussle.language import Value
from tussle.rulebook import (
    BUILT_IN_MOVES,
    DRAW,
    OPENING_POST,
    PASS,
    YIELD,
    FewFaults,
    Move,
    as_written,
    find_move,
    read_fields,
)
from tussle.text import counted, either, fold


def _refuse(refusal: str | None, *path: str) -> None:
    if refusal:
        raise IllegalActionError(refusal, path=path)


def _target(fight: Fight, who: int, move: Move, typed: str | None) -> int | None:
    allowed = legal.targets_of(fight, who, move)
    if allowed == [None]:
        # An answer with nobody behind it. If no attack waits at all, that is the refusal to give.
        return None
    names = [fight.fighters[other].name for other in allowed if other is not None]
    if not names:
        raise IllegalActionError(legal.no_target(move), "Choose another move.")
    mend = f"Choose {either(names)}."
    if typed is None:
        usual = legal.usual_target(fight, who, move)
        if len(usual) != 1:
            raise IllegalActionError(f"{move.name} needs a target.", mend)
        return usual[0]
    target = fighter_named(fight, typed)
    if target not in allowed:
        cause = legal.absence(fight, target) or f"{move.name} cannot be aimed at {fight.fighters[target].name}."
        raise IllegalActionError(cause, mend)
    return target


def _claims(scope: FightScope, move: Move, given: Mapping[str, object]) -> dict[str, Value]:
    if not move.claims:
        _refuse(f"{move.name} has no bonuses." if any(given.values()) else None)
        return {}
    faults = FewFaults()
    values = read_fields(scope.rulebook, move.claims, given, "bonus", faults)
    faults.raise_any()
    return {name: value for name, value in values.items() if value}


@contextmanager
def _judging(scope: FightScope, who: int, words: int | None, ends_turn: bool, leaves: bool = False) -> Iterator[None]:
    """Adds an action's words to its turn, for the rules inside to see. Then refuses a turn too long, or too short."""
    if words is not None and (type(words) is not int or not 0 <= words <= limits.PROSE_CHARACTERS):
        raise InputError(f"A word count is a whole number from 0 to {limits.PROSE_CHARACTERS:,}.", path=("words",))
    if words is None or who not in scope.context.fight.acting:
        yield
        return
    total, late = scope.context[who].words + words, scope.context.fight.setup.first_engine
    if not late:
        scope.context.update_fighter(who, words=total)
    yield
    if words and not leaves and (most := legal.most_words(scope, who)) and total > most:
        cause = f"This turn has {counted(total, 'word')}, and the most is {most}."
        raise IllegalActionError(cause, f"Cut {total - most}.", ("text",))
    if ends_turn and total < (fewest := legal.fewest_words(scope, who)):
        cause = f"This turn has {counted(total, 'word')}, and needs at least {fewest}."
        raise IllegalActionError(cause, f"Write {fewest - total} more.", ("text",))
    if late:
        scope.context.update_fighter(who, words=total)


def agrees_to_draw(fight: Fight, who: int) -> bool:
    """Whether it has offered a draw. A summoner speaks for its summons."""
    one, summoner = fight.fighters[who], fight.fighters[fight.entrant_behind(who)]
    return one.offers_draw or (summoner.offers_draw and summoner.standing)


def _note_move(scope: FightScope, who: int) -> None:
    """Turns all offers of a draw down, unless the mover made one, and notes that the round has had a move."""
    context = scope.context
    if not agrees_to_draw(context.fight, who):
        for other, fighter in enumerate(context.fight.fighters):
            if fighter.offers_draw:
                context.update_fighter(other, offers_draw=False)
    if context.fight.round_untouched:
        context.update(round_untouched=False)


def _built_in(scope: FightScope, who: int, name: str, action: Action) -> Action:
    context = scope.context
    with _judging(
        scope,
        who,
        action.words,
        ends_turn=name == PASS and legal.is_last_pick(context.fight, who),
        leaves=name == YIELD,
    ):
        _refuse(legal.built_in_refusal(context.fight, who, name, scope), "move")
        _refuse(f"{name} takes no target." if action.target is not None else None, "target")
        _refuse(f"{name} has no bonuses." if any(action.claims.values()) else None, "claims")
    if legal.is_pick(context.fight, name):
        _note_move(scope, who)
        hold_pick(scope, who, name, None, legal.NO_CLAIMS)
        return Action(context[who].name, name, text=action.text, words=action.words)
    context.tell(
        Opened(context[who].name) if name == PASS and context.fight.opening else Moved(context[who].name, name)
    )
    if name == DRAW:
        context.update_fighter(who, offers_draw=True)
    elif name == YIELD:
        fire_for(scope, who, "yield")
        set_state(context, who, "yielded" if context[who].standing else context[who].state)
    else:
        _note_move(scope, who)
        close_turn(scope, who)
    return Action(context[who].name, name, text=action.text, words=action.words)


def start_move(scope: FightScope, who: int, move: Move, target: int | None, claims: Mapping[str, Value]) -> bool:
    """Does a move that is known to be legal, all but closing the turn. True if that is due."""
    _note_move(scope, who)
    if legal.is_pick(scope.context.fight, move.name):
        hold_pick(scope, who, move.name, target, claims)
        return False
    use_move(scope, who, move, target, claims)
    if move.timing == "turn":
        post_made(scope, who, str(move.name), target)
    return move.timing == "turn"


def make_move(scope: FightScope, who: int, move: Move, target: int | None, claims: Mapping[str, Value]) -> None:
    """Does a move that is known to be legal."""
    if start_move(scope, who, move, target, claims):
        close_turn(scope, who)


def play_move(scope: FightScope, action: Action) -> Action:
    """Plays the action, and gives it back with its names as the fight spells them."""
    context, fight = scope.context, scope.context.fight
    with under("by"):
        who = fighter_named(fight, action.by)
    with under("move"):
        name = find_move(scope.rulebook, str(action.move))
    if action.early and (name in BUILT_IN_MOVES or scope.rulebook.moves[name].timing != "answer"):
        _refuse(f"{name} is not for defending, so it cannot be early.", "move")
    if name == PASS and not fight.opening and fold(str(action.move)) == fold(OPENING_POST):
        _refuse("The opening posts are over.", "move")
    if name in BUILT_IN_MOVES:
        return _built_in(scope, who, name, action)
    move = scope.rulebook.moves[name]
    if action.early:
        context.update(acting=fight.as_if_acting(who).acting)
    _refuse(legal.absence(fight, who) or legal.out_of_turn(context.fight, who), "by")
    with under("target"):
        target = _target(fight, who, move, action.target)
    with under("claims"):
        claims = _claims(scope, move, action.claims)
    inner = legal.move_scope(scope, who, move, target, claims)
    with _judging(scope, who, action.words, ends_turn=move.timing == "turn" and legal.is_last_pick(fight, who)):
        _refuse(legal.move_refusal(inner, who, move), "move")
        for claim in claims:
            _refuse(legal.claim_refusal(inner, move.claims[claim].needs), "claims", claim)
    context.update(acting=fight.acting)
    make_move(scope, who, move, target, claims)
    aimed_at = fight.fighters[target].name if target is not None and legal.is_aimed(move) else None
    written = {claim: as_written(value) for claim, value in claims.items()}
    return Action(context[who].name, name, aimed_at, written, action.text, action.words, action.early)
