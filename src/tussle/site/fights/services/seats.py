"""Finds a fight's seats, and says what a person may do with them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from django.db.models import OuterRef, Subquery
from django.utils import timezone

from tussle.engine import Action, Fight, Join, timing_of
from tussle.errors import InputError, under
from tussle.rulebook import YIELD
from tussle.site.campaign.services import outcomes
from tussle.site.core.access import Actor
from tussle.site.fights.services import clocks
from tussle.site.models import Bout, Member, Seat
from tussle.text import fold
from tussle.text.prose import count_words


def seats_of(bout: Bout) -> list[Seat]:
    """Each also has `away_until`, if its player is away."""
    away = Member.objects.filter(
        community=bout.community_id, account=OuterRef("account"), away_until__gt=timezone.now()
    )
    seats = bout.seats.select_related("account", "character")
    return list(seats.annotate(away_until=Subquery(away.values("away_until"))))


def own(actor: Actor, seats: Iterable[Seat]) -> list[Seat]:
    return [seat for seat in seats if actor.holds(seat)]


def may_move(actor: Actor, seats: Iterable[Seat]) -> list[Seat]:
    """Those that are waited for, and that this person may play."""
    return [seat for seat in seats if seat.waiting and not seat.thinking_since and actor.may_play(seat)]


def awaited(actor: Actor, seats: Iterable[Seat]) -> Seat | None:
    """The first of this person's own that has a turn to take or to post."""
    return next((seat for seat in own(actor, seats) if seat.waiting or seat.must_post), None)


def may_be_given_time(actor: Actor, seats: Iterable[Seat]) -> list[Seat]:
    return [seat for seat in seats if seat.due and clocks.may_extend(actor, seat)]


def claimable(actor: Actor, bout: Bout) -> list[outcomes.Risk]:
    """The maims and kills that this person may request for a winner."""
    return [risk for risk in outcomes.requestable(bout) if actor.may_play(risk.winner)]


def joining(fight: Fight, written: Mapping[str, object]) -> Join:
    """The action that adds this fighter. Where its side is a fighter's name, it joins that fighter."""
    side, present = fold(str(written.get("side") or "")), (*(one.sheet for one in fight.fighters), *fight.arriving)
    if any(fold(sheet.side) == side for sheet in present):
        return Join(written)
    return Join(written, beside=next((sheet.name for sheet in present if fold(sheet.name) == side), None))


def writes_here(actor: Actor, seat: Seat) -> bool:
    """A turn that staff play, or whose prose stays on the forum, may be written elsewhere."""
    return actor.holds(seat) and not seat.bout.prose_on_forum


def pastes_here(actor: Actor, seat: Seat) -> bool:
    """A player whose prose stays on the forum may have it counted here."""
    return actor.holds(seat) and seat.bout.prose_on_forum


def with_paste(action: Action, paste: str) -> Action:
    """Gives the move the word count of a post that stays on the forum. The post itself goes no further."""
    if not paste.strip():
        return action
    with under("paste"):
        if action.text is not None:
            raise InputError('Give either "text" or "paste".')
        return replace(action, words=count_words(paste))


def with_prose(actor: Actor, seat: Seat, action: Action, text: str, paste: str = "") -> Action:
    """Puts the text on a move that ends the turn, or a yield. From one who writes here, no text counts as no words."""
    if action.move == YIELD and text.strip():
        return replace(action, text=text)
    ends_turn = timing_of(seat.bout.rulebook, action) == "turn"
    if ends_turn and paste.strip():
        return with_paste(action, paste)
    return replace(action, text=text) if ends_turn and (text.strip() or writes_here(actor, seat)) else action
