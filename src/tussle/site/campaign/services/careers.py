"""What a player does with a character between fights."""

from collections.abc import Mapping, Sequence
from datetime import date

from django.db import transaction
from django.utils import timezone

from tussle.campaign import State, condition, growth, must_be_active, thread_key, training
from tussle.errors import IllegalActionError, InputError
from tussle.site.campaign.services import grants, requests, threads
from tussle.site.characters.services import ledger
from tussle.site.core.access import Actor
from tussle.site.core.errors import StaleError
from tussle.site.core.texts import short_text, storable
from tussle.site.models import Character, LedgerEntry, Request
from tussle.text import counted, find, fold

_MOST_POSTS = 100


@transaction.atomic
def spend(actor: Actor, character: Character, amounts: Mapping[str, int]) -> LedgerEntry:
    character = ledger.locked_for_its_player(actor, character)
    state = growth.spend(character.community.game, character.state, amounts)
    return ledger.write(actor, character, state, "spending", f"Spent {counted(sum(amounts.values()), 'point')}")


def tier_locked_until(character: Character) -> date | None:
    """Gives the first date on which the tier may change, if that is still to come."""
    community = character.community
    first = growth.next_tier_change(community.game, character.state) if community.rulebook.tiers else None
    return first if first and first > timezone.localdate(timezone=community.zone) else None


@transaction.atomic
def change_tier(actor: Actor, character: Character, tier: object) -> Character:
    character = ledger.locked_for_its_player(actor, character)
    today = timezone.localdate(timezone=character.community.zone)
    state = growth.change_tier(character.community.game, character.state, tier, today)
    if state != character.state:
        ledger.write(actor, character, state, "tier", "A change of tier")
    return character


@transaction.atomic
def buy(actor: Actor, character: Character, ware: str, price: int | None = None) -> LedgerEntry:
    """Buys a ware. If `price` is given, it is the one that the buyer saw, and no other is charged."""
    character = ledger.locked_for_its_player(actor, character)
    prices = grants.prices_in(character.community)
    if not prices:
        raise IllegalActionError("Nothing is for sale yet.")
    ware = find(ware, list(prices), "ware")
    if price not in (None, prices[ware]):
        raise StaleError(f"{ware} now costs {prices[ware]}, not {price}, so nothing was bought.")
    state = growth.buy(character.community.game, character.state, ware, prices[ware])
    return ledger.write(actor, character, state, "purchase", f"Bought {ware}")


@transaction.atomic
def use_item(actor: Actor, character: Character, item: str) -> LedgerEntry:
    character = ledger.locked_for_its_player(actor, character)
    state = growth.use_item(character.community.game, character.state, item)
    return ledger.write(actor, character, state, "item", f"Used {growth.without_item(character.state, item)[1]}")


@transaction.atomic
def heal(actor: Actor, healer: Character, patient: Character, thread: str) -> LedgerEntry:
    healer, patient = ledger.locked_for_its_player(actor, healer), ledger.locked(patient)
    if healer.community != patient.community:
        raise InputError("A healer can only heal in their own community.")
    game, now, thread = healer.community.game, timezone.now(), short_text(thread, "thread")
    amount = condition.healing_by(game, healer.state, now)
    state = condition.heal(game, patient.state, amount, thread, now)
    threads.must_be_unhealed_in(patient, thread_key(thread))
    return ledger.write(actor, patient, state, "healing", f"Healed by {healer.name} for {amount}", thread=thread)


def _flag_same_title(character: Character, title: str) -> list[str]:
    """Flags a repeated title. Only a person can tell one thread, named by title and by address, from two."""
    standing = (Request.Status.PENDING, Request.Status.APPROVED)
    earlier = character.requests.filter(kind=Request.Kind.TRAINING, status__in=standing).exclude(points=0)
    seen = any(fold(one.details.get("title", "")) == fold(title) for one in earlier)
    return ["An earlier training thread had the same title."] if seen else []


def request_training(
    actor: Actor, character: Character, title: str, stat: str, posts: Sequence[str], thread: str = ""
) -> Request:
    character = ledger.locked_for_its_player(actor, character)
    title, thread = short_text(title, "title"), short_text(thread, "thread")
    if len(posts) > _MOST_POSTS:
        raise InputError(f"Give at most {_MOST_POSTS} posts.", path=("posts",))
    posts = [storable(post) for post in posts if post.strip()]
    # Counting long posts is slow, so it holds the write lock only if something has changed meanwhile.
    found = training.assess(character.community.game, character.state, title, stat, posts, thread)
    with transaction.atomic():
        now = ledger.locked_for_its_player(actor, character)
        if _basis(now) != _basis(character):
            found = training.assess(now.community.game, now.state, title, stat, posts, thread)
        return _open_training(actor, now, found, title, posts, thread)


def _basis(character: Character) -> object:
    return character.stored_state, character.community.rules_id, character.community.options


def _open_training(
    actor: Actor, character: Character, found: training.Assessment, title: str, posts: Sequence[str], thread: str
) -> Request:
    for earlier in requests.pending_for(character, Request.Kind.TRAINING):
        if earlier.details["key"] != found.thread:
            continue
        if earlier.points:
            raise IllegalActionError("This thread is already waiting for staff.", "If it is another, give its address.")
        requests.close(earlier, actor, Request.Status.WITHDRAWN, "They sent the thread in again.")
    threads.must_be_no_spar(character, thread or title)
    flags = [*found.flags, *_flag_same_title(character, title)]
    pays = zip(found.words, found.points_by_post, strict=True)
    notes = [f"Post {n} has {counted(words, 'word')} and pays {points}." for n, (words, points) in enumerate(pays, 1)]
    return requests.open_request(
        Request.Kind.TRAINING,
        character,
        f"{character.name} trains {character.community.rulebook.label(found.stat)} in {title}",
        points=found.points,
        thread=thread or title,
        notes=notes,
        details={
            "stat": found.stat,
            "key": found.thread,
            "title": title,
            "posts": posts[: len(found.words)],
            "flags": flags,
        },
    )


def check_training(request: Request) -> Character:
    character = ledger.locked(request.character)
    game = character.community.game
    must_be_active(character.state)
    game.require(game.has(game.rulebook.training, "training").needs, character.state)
    threads.must_be_no_spar(character, request.thread)
    return character


def approve_training(actor: Actor, request: Request) -> LedgerEntry:
    character, details = check_training(request), request.details
    state = training.train(
        character.community.game, character.state, details["stat"], details["key"], request.points or 0
    )
    return requests.carry_out(actor, request, state, "training", request.title)


@transaction.atomic
def ask_to_learn(actor: Actor, character: Character, field: str, thing: str, thread: str = "") -> Request:
    """Asks staff to add something to a list on the sheet. The sheet's rules are checked now and on approval."""
    character = ledger.locked_for_its_player(actor, character)
    game, old = character.community.game, character.state
    new = growth.learn(game, old, field, thing)
    field = growth.field_named(game, field, list(game.rulebook.sheet))
    details = {"field": field, "thing": new.sheet[field][-1]}
    if any(one.details == details for one in requests.pending_for(character, Request.Kind.LEARNING)):
        raise IllegalActionError("This is already waiting for staff.")
    title = f"{character.name} learns {details['thing']}"
    return requests.open_request(
        Request.Kind.LEARNING, character, title, details=details, thread=short_text(thread, "thread")
    )


def check_learning(request: Request) -> State:
    """Gives the character's state with the thing learned."""
    character = ledger.locked(request.character)
    return growth.learn(character.community.game, character.state, **request.details)


def approve_learning(actor: Actor, request: Request) -> LedgerEntry:
    return requests.carry_out(actor, request, check_learning(request), "learning", request.title)
