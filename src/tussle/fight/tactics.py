"""Chooses moves for a fighter that nobody steers."""

from collections.abc import Iterator

from tussle.errors import IllegalActionError
from tussle.fight.actions import Action
from tussle.fight.choices import choices_among
from tussle.fight.scene import Scene
from tussle.fight.scope import FightScope
from tussle.fight.state import Fight
from tussle.formula.values import as_list
from tussle.rulebook.model import BUILT_IN_MOVES, PASS


def _preferences(fight: Fight, who: int) -> Iterator[str]:
    rulebook = fight.setup.rulebook
    yield from fight.fighters[who].sheet.tactic
    if rulebook.fight.tactic:
        default = FightScope(Scene(fight)).of(who).typed(rulebook.fight.tactic, as_list)
        yield from (str(move) for move in default if move in rulebook.moves or move in BUILT_IN_MOVES)
    else:
        yield from (name for name, move in rulebook.moves.items() if move.timing != "free")
    yield PASS
    yield from (name for name, move in rulebook.moves.items() if move.timing == "answer")


def _target(fight: Fight, who: int, move: str, allowed: tuple[str, ...]) -> str | None:
    """The first opponent, but never for a move that its user could aim at itself."""
    relation = fight.setup.rulebook.moves[move].targets
    meant = [who] if relation == "anyone" else fight.related(who, "allies" if relation == "allies" else "opponents")
    return next((name for other in meant if (name := fight.fighters[other].name) in allowed), None)


def tactic_action(fight: Fight, who: int) -> Action:
    """The first legal move of the fighter's tactic, else of the rulebook's, with no claims."""
    name = fight.fighters[who].name
    for choice in choices_among(fight, who, _preferences(fight, who)):
        move = choice.move
        if choice.refusal is None and not choice.targets:
            return Action(name, move)
        if choice.refusal is None and (target := _target(fight, who, move, choice.targets)):
            return Action(name, move, target)
    raise IllegalActionError(f"{name} has no legal move.", "Give the rulebook an answer that is always possible.")
