"""Free rolls. Each is numbered and stays in its member's public list, so that none can be quietly dropped."""

from django.db import transaction
from django.db.models import QuerySet

from tussle import limits
from tussle.campaign import State, contest_stats, roll_contest
from tussle.errors import DiceError, InputError, TussleError, under
from tussle.language import (
    DiceSource,
    Die,
    EvalContext,
    GivenDice,
    Roll,
    as_whole,
    random_dice,
    roll_formula,
)
from tussle.match import WatchedDice
from tussle.render.rolls import Contest, FailedRoll, contest_working
from tussle.rulebook import spellings
from tussle.site.characters.services import characters
from tussle.site.communities.services import communities
from tussle.site.core import throttle
from tussle.site.core.access import Actor, row_in, storable_id
from tussle.site.core.errors import NotFoundError
from tussle.site.core.texts import short_text
from tussle.site.models import Account, Character, Community, FreeRoll, Role
from tussle.text import find

_SET_NUMBER = "Set number"


def _attempt(formula: str, source: DiceSource, *, stored: bool = False) -> Roll | FailedRoll:
    """Raises only if the formula fails before its first die, or if given faces do not fit it."""
    watched = WatchedDice(source)
    try:
        return roll_formula(formula, watched, stored=stored)
    except TussleError as error:
        if isinstance(error, DiceError) or not watched.rolled:
            raise
        return FailedRoll(formula, tuple(watched.rolled), error.problems[0].message)


def roll(actor: Actor, community: Community, formula: str, label: str) -> FreeRoll:
    """Rolls and stores it. One that fails after a die is stored too, or failing on a bad die would be a free reroll."""
    account = actor.must_be(Role.PLAYER, community)
    label = short_text(label, "label", needed="Say what the roll is for, before you roll.")
    formula = short_text(formula, "formula")
    throttle.count(throttle.FREE_ROLLS, account.pk)
    with under("formula"):
        faces = [die.face for die in _attempt(formula, random_dice()).dice]
        if not faces:
            raise InputError("This rolls no dice.", "Write a formula such as d20 or 2d6 + 3.")
    return _store(community, account, label=label, formula=formula, faces=faces)


@transaction.atomic
def _store(community: Community, account: Account, **columns: object) -> FreeRoll:
    number = community.rolls.filter(account=account).count() + 1
    return community.rolls.create(account=account, number=number, **columns)


def contest(
    actor: Actor, community: Community, first: Character, second: Character | int, stat: str, label: str = ""
) -> FreeRoll:
    """Rolls a contest against a character or a set number, with the stats that a fight would have now."""
    account, game = actor.must_be(Role.PLAYER, community), community.game
    characters.must_be_approved_in(community, [one for one in (first, second) if isinstance(one, Character)])
    if first == second:
        raise InputError("A contest needs two different characters.", path=("second",))
    with under("stat"):
        stats = game.has(contest_stats(game.rulebook), "stats to contest")
        spelt = {game.rulebook.label(name): name for name in stats}
        stat = find(stat, spelt | spellings((name, game.rulebook.sheet[name]) for name in stats), "stat")

    def number_of(one: Character | int) -> int:
        if isinstance(one, int):
            if not 0 <= one <= limits.SIDES:
                raise InputError(f"Give a number from 0 to {limits.SIDES:,}.", path=("number",))
            return one
        return as_whole(game.sheet(State(characters.fighting_sheet(one))).values[stat])

    mine, theirs, word = number_of(first), number_of(second), game.rulebook.label(stat)
    names = [first.name, second.name if isinstance(second, Character) else _SET_NUMBER]
    label = (
        short_text(label, "label") or f"{first.name} against {names[1] if isinstance(second, Character) else theirs}"
    )
    throttle.count(throttle.FREE_ROLLS, account.pk)
    evaluation = EvalContext(random_dice())
    won, working = roll_contest(game, mine, theirs, evaluation)
    dice = evaluation.rolled
    told = {"stat": word, "names": names, "numbers": [mine, theirs], "winner": names[0 if won else 1]}
    told |= {"sides": [die.sides for die in dice], "working": contest_working(first.name, working, dice)}
    faces = [die.face for die in dice]
    return _store(community, account, label=label, formula=f"{word} contest", faces=faces, contest=told)


def worked(free_roll: FreeRoll) -> Roll | FailedRoll | Contest:
    if told := free_roll.contest:
        dice = tuple(map(Die, told["sides"], free_roll.faces))
        return Contest(told["stat"], told["names"], told["numbers"], told["winner"], told["working"], dice)
    return _attempt(free_roll.formula, GivenDice(free_roll.faces), stored=True)


def rolls_in(community: Community, account: int | None = None) -> QuerySet[FreeRoll]:
    """The newest first: everybody's, or those of one account."""
    rolls = community.rolls.select_related("account")
    return rolls if account is None else rolls.filter(account_id=storable_id(account))


def roller(community: Community, account: int) -> Account:
    """A member, or a former one who has rolled here."""
    if first := rolls_in(community, account).first():
        return first.account
    return communities.member_of(community, account).account


def roll_at(community: Community, account: int, number: int) -> FreeRoll:
    return row_in(rolls_in(community, account), "roll", number=number)


def marked_roll(community: Community, number: int, mark: str) -> FreeRoll:
    numbered = rolls_in(community).filter(number=storable_id(number))
    if found := next((one for one in numbered if one.mark == mark), None):
        return found
    raise NotFoundError("roll")


def rolls_meant(community: Community, account: int, number: int) -> tuple[list[FreeRoll], bool]:
    """The rolls that an address with no mark can mean, and whether it is certain. It may be from an earlier site."""
    here = rolls_in(community, account).values_list("account", flat=True)[:1]
    earlier = community.old_links.filter(number=storable_id(account)).exclude(account=None)
    rollers = {*here, *earlier.values_list("account", flat=True)}
    if found := list(rolls_in(community).filter(account__in=rollers, number=storable_id(number))):
        return found, len(rollers) == 1
    raise NotFoundError("roll")
