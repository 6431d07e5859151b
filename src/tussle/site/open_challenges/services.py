"""Posting an open challenge, and taking it up.

Taking it up makes an ordinary challenge, which the challenger accepts or declines. That is her say over who, and it
has both players give their seeds after the fight's anchor is published. If it is called off, this is open again.
"""

import json
from dataclasses import asdict, replace
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from tussle.errors import IllegalActionError, InputError
from tussle.site.characters.services import characters, ledger
from tussle.site.core import throttle
from tussle.site.core.access import Actor, row_in
from tussle.site.core.errors import ForbiddenError, StaleError
from tussle.site.core.keys import digest_of
from tussle.site.core.texts import short_text
from tussle.site.fights.services import challenges
from tussle.site.fights.services.challenges import Terms
from tussle.site.models import Bout, Character, Community, OpenChallenge, Role, Seat

DAYS = 14


def _current(community: Community) -> QuerySet[OpenChallenge]:
    """Finds those that have not ended, and whose challenger is still here and still plays the character."""
    posted = community.open_challenges.filter(ends__gt=timezone.now(), character__life="active")
    return posted.filter(character__owner=F("account"), community__members__account=F("account"))


def _fights_at(*stages: Bout.Stage) -> Exists:
    return Exists(Bout.objects.filter(open_challenge=OuterRef("pk"), stage__in=stages))


def open_in(community: Community) -> QuerySet[OpenChallenge]:
    taken = _fights_at(Bout.Stage.PROPOSED, Bout.Stage.RUNNING, Bout.Stage.OVER)
    return _current(community).filter(~taken).select_related("character", "account")


def is_open(posted: OpenChallenge) -> bool:
    return open_in(posted.community).filter(pk=posted.pk).exists()


def numbered(community: Community, number: int) -> OpenChallenge:
    return row_in(community.open_challenges.select_related("character"), "open challenge", pk=number)


def fight_of(posted: OpenChallenge) -> Bout | None:
    return posted.bouts.exclude(stage=Bout.Stage.CALLED_OFF).first()


def terms_of(posted: OpenChallenge) -> Terms:
    """Leaves out the options and the board that the community has dropped since."""
    terms, community = Terms(**posted.terms), posted.community
    per_fight = {name for name, option in community.rulebook.options.items() if option.per_fight}
    options = {name: value for name, value in terms.options.items() if name in per_fight}
    return replace(terms, options=options, board=terms.board if terms.board in community.boards else "")


def digest(posted: OpenChallenge) -> str:
    """A digest of what a taker agrees to, and can change: the rules, the terms and the challenger's sheet."""
    community = posted.community
    shown = [
        community.rules_id,
        community.options,
        asdict(terms_of(posted)),
        characters.fighting_sheet(posted.character),
    ]
    return digest_of(json.dumps(shown, sort_keys=True))[:12]


def own_fighters(actor: Actor, community: Community) -> QuerySet[Character]:
    actor.must_be(Role.PLAYER, community)
    return characters.owned_by(actor, characters.approved(community))


def _own(actor: Actor, community: Community, character: Character) -> Character:
    actor.must_be(Role.PLAYER, community)
    characters.must_be_approved_in(community, [character := ledger.locked(character)])
    if not actor.owns(character):
        raise ForbiddenError("Pick a character of your own.")
    return character


@transaction.atomic
def post(actor: Actor, community: Community, character: Character, terms: Terms, wanted: str = "") -> OpenChallenge:
    character = _own(actor.afresh(), community, character)
    characters.must_be_fit(character, real=not terms.spar)
    if _current(community).filter(~_fights_at(Bout.Stage.RUNNING, Bout.Stage.OVER), character=character).exists():
        raise InputError(f"{character.name} already has an open challenge.", "Withdraw that one first.")
    throttle.count(throttle.NEW_FIGHTS, actor.signed_in().pk)
    return community.open_challenges.create(
        character=character,
        account=actor.signed_in(),
        wanted=short_text(wanted, "wanted"),
        # As for a player, since the taker's challenge could not change a house rule.
        terms=asdict(challenges.checked_terms(Actor(), community, terms)),
        ends=timezone.now() + timedelta(days=DAYS),
    )


def why_not(actor: Actor, posted: OpenChallenge) -> str:
    """Says why this person cannot take it up, if they cannot."""
    if posted.account == actor.account:
        return "This is your own challenge."
    declined = Seat.objects.filter(bout__open_challenge=posted, character=posted.character, declined=True)
    if actor.account and declined.filter(bout__creator=actor.account).exists():
        return f"{posted.character.name}'s player has said no to you this time."
    return ""


@transaction.atomic
def take(actor: Actor, posted: OpenChallenge, character: Character, seen: str | None = None) -> Bout:
    """Takes it up, if nobody was quicker. `seen` is the digest that the taker's page showed."""
    community = Community.objects.get(pk=posted.community_id)
    posted, character = numbered(community, posted.pk), _own(actor.afresh(), community, character)
    if not is_open(posted):
        raise StaleError("Somebody else was quicker." if fight_of(posted) else "This challenge is not open any more.")
    if refusal := why_not(actor, posted):
        raise IllegalActionError(refusal)
    if seen is not None and seen != digest(posted):
        raise StaleError("This challenge changed while your page was open, so nothing was done.", "Look at it again.")
    bout = challenges.arrange(actor, community, [[posted.character], [character]], terms_of(posted))
    bout.open_challenge = posted
    bout.save(update_fields=["open_challenge"])
    return bout


def may_withdraw(actor: Actor, posted: OpenChallenge) -> bool:
    is_own = posted.account == actor.account
    return actor.is_at_least(Role.PLAYER if is_own else Role.STAFF, posted.community)


def withdraw(actor: Actor, posted: OpenChallenge) -> OpenChallenge:
    """Ends it. A challenge that a taker has made stays, to be accepted or declined."""
    if not may_withdraw(actor, posted):
        actor.must_be(Role.STAFF, posted.community)
    posted.ends = min(posted.ends, timezone.now())
    OpenChallenge.objects.filter(pk=posted.pk).update(ends=posted.ends)
    return posted
