"""What waits for a member, and what waits for a community's staff."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice, starmap
from typing import NamedTuple, TypeVar

from django.db.models import Exists, F, Model, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from tussle.engine import Fight
from tussle.site.campaign.models import PATIENCE
from tussle.site.campaign.services import groups, outcomes, steals
from tussle.site.characters.services import asks, characters
from tussle.site.communities.models import rank
from tussle.site.core.access import Actor
from tussle.site.core.keys import digest_of
from tussle.site.fights.models import MAY_BE_ASKED, TIME_TO_THINK, WAITS_FOR_STAFF
from tussle.site.fights.services import judging
from tussle.site.inbox.services import held_links
from tussle.site.models import Bout, Character, Community, OwnerLink, Pairing, Request, Role, Seat, StaffTicket
from tussle.site.tournaments.services import tournaments
from tussle.text import counted, either

ASKING_KINDS = (Request.Kind.OUTCOME, Request.Kind.JOINING, Request.Kind.STEAL)
"""The requests that can wait for a player."""
_SHOWN_OF_A_KIND = 50
_Row = TypeVar("_Row", bound=Model)


@dataclass(frozen=True)
class InboxItem:
    kind: str
    title: str
    detail: str
    url: str
    community: Community
    due: datetime | None = None
    late: bool = False
    key: str = ""
    """What `queue.decide_many` takes, if it can be decided in bulk."""
    grave: bool = False
    """It deserves a look of its own, so "Tick all" passes it by."""


def _key(what: str, number: int, *shown: object) -> str:
    """Names an item and how it stands, so that a decision about it as it stood before can be refused."""
    return f"{what}:{number}:{int(digest_of(repr(shown))[:8], 16)}"


def key_of_request(request: Request) -> str:
    shown = request.title, request.points, str(request.consent), request.notes, _for_staff_to_decide(request)
    return _key("request", request.pk, *shown)


def key_of_late(seat: Seat) -> str:
    return _key("late", seat.pk, seat.due and seat.due.timestamp(), seat.waiting)


def key_of_link(opened: held_links.Opened) -> str:
    return _key("link", opened.held.pk, opened.gives)


def key_of_asked(asked: asks.Asked) -> str:
    return _key("ask", asked.asks[0].pk, [(one.pk, one.contested) for one in asked.asks])


def _seats() -> QuerySet[Seat]:
    return Seat.objects.select_related("bout__community").defer("bout__head", "bout__position")


def _of_fights(bouts: QuerySet[Bout]) -> Exists:
    """Matches rows that belong to these fights. With a join, SQLite would start from every one of the fights."""
    return Exists(bouts.filter(pk=OuterRef("bout")))


def _seat_item(kind: str, title: str, seat: Seat) -> InboxItem:
    bout, due = seat.bout, None if seat.bout.paused_since else seat.due
    url = bout.get_absolute_url() if kind == "challenge" else seat.get_absolute_url()
    return InboxItem(kind, title, bout.title, url, bout.community, due, seat.late)


def _member_items(actor: Actor) -> Iterator[InboxItem]:
    own = Q(link_digest__in=actor.seat_links.values())
    if actor.account:
        own |= Q(_of_fights(Bout.objects.filter(community__in=actor.roles)), account=actor.account)
    asked = Q(waiting=True) | Q(must_post=True) | Q(accepted=False, bout__stage=Bout.Stage.PROPOSED)
    challenges = set()
    for seat in (
        _seats().filter(own, MAY_BE_ASKED, asked, bout__judged=False).order_by(F("due").asc(nulls_last=True), "pk")
    ):
        if seat.must_post:
            yield _seat_item("post", f"Post {seat.name}'s turn", seat)
        elif seat.waiting:
            yield _seat_item("turn", f"Take {seat.name}'s turn", seat)
        elif seat.bout_id not in challenges and not seat.bout.boss_event:
            challenges.add(seat.bout_id)
            yield _seat_item("challenge", f"A challenge for {seat.name}", seat)
    refused = Character.objects.filter(owner=actor.account, community__in=actor.roles).exclude(refusal="")
    for one in refused.select_related("community") if actor.account else ():
        yield InboxItem("character", f"Fix {one.name}'s sheet", one.refusal, one.get_absolute_url(), one.community)


def _open_requests() -> QuerySet[Request]:
    return Request.objects.filter(status=Request.Status.PENDING).select_related("community__rules", "character", "bout")


def asks_of(actor: Actor, request: Request) -> str | None:
    """Says what the request wants from this member as a player, if anything."""
    if request.consent == Request.Consent.AWAITED:
        return "It needs your consent." if actor.owns(request.character) else None
    if request.kind == Request.Kind.JOINING:
        return "You lead the group." if groups.may_admit(actor, request) else None
    able = steals.defenders(actor, request) if steals.open_to_defenders(request) else []
    return "Choose a fight or a roll." if any(actor.owns(one) for one in able) else None


def _between_fights(actor: Actor) -> Iterator[InboxItem]:
    for request in _open_requests().filter(community__in=actor.roles, kind__in=ASKING_KINDS):
        if asked := asks_of(actor, request):
            url = request.get_absolute_url()
            yield InboxItem(request.kind, request.title, asked, url, request.community, request.due)


def _outcomes_to_request(actor: Actor) -> Iterator[InboxItem]:
    """Reminds winners of outcomes that they may request. They need not, so it stops after a while."""
    seated = Exists(Seat.objects.filter(bout=OuterRef("pk"), account=actor.account))
    lately = Bout.objects.filter(seated, community__in=actor.roles, ended__gt=timezone.now() - PATIENCE)
    for bout in lately.exclude(outcomes=[]).order_by("-ended") if actor.account else ():
        if any(actor.holds(risk.winner) for risk in outcomes.requestable(bout)):
            yield InboxItem(
                "outcome", "You won. Ask for a maim or a kill?", bout.title, bout.get_absolute_url(), bout.community
            )


def _marks_item(bout: Bout, fight: Fight) -> InboxItem:
    title, url = f"Mark {either(fight.to_mark, 'and')}", reverse("fight-marks", args=[bout.pk])
    return InboxItem("marks", title, f"{bout.title}, round {fight.round}", url, bout.community)


def _fights_to_judge(actor: Actor) -> Iterator[InboxItem]:
    places = [community for community, role in actor.roles.items() if rank(role) >= rank(Role.JUDGE)]
    judged = Bout.objects.filter(community__in=places, stage=Bout.Stage.RUNNING, judged=True, creator=actor.account)
    to_mark = dict(judging.awaiting_marks(judged))
    yield from starmap(_marks_item, to_mark.items())
    others = judged.exclude(pk__in=[bout.pk for bout in to_mark])
    for bout in others.select_related("community").defer("head", "position"):
        yield InboxItem(
            "turn", "Roll the next round", bout.title, reverse("fight-round", args=[bout.pk]), bout.community
        )


def for_member(actor: Actor) -> list[InboxItem]:
    return [*_member_items(actor), *_fights_to_judge(actor), *_between_fights(actor), *_outcomes_to_request(actor)]


def _for_staff_to_decide(request: Request) -> str | None:
    """Gives a line about the request, or None while it is not the staff's to decide."""
    if request.kind == Request.Kind.STEAL:
        return steals.for_staff(request)
    if request.kind == Request.Kind.HANDOVER and not request.character.active:
        return None
    if request.consent == Request.Consent.AWAITED:
        overdue = request.character.owner_id is None or timezone.now() - request.created > PATIENCE
        return "The player has not agreed yet, so it can only be refused." if overdue else None
    if request.bout and request.bout.paused_since and request.bout.held:
        return "On hold until staff reply to a question about the fight."
    if request.kind == Request.Kind.TRAINING:
        return " ".join([f"{counted(request.points or 0, 'point')}.", *request.details["flags"]])
    if flags := request.details.get("flags"):
        return " ".join(flags)
    if request.notes:
        return str(request.notes[-1])
    return request.bout.title if request.bout else request.thread


def _in_batches(rows: QuerySet[_Row]) -> Iterator[_Row]:
    """Yields the rows in growing batches, so that little more is read than is used."""
    start, size = 0, _SHOWN_OF_A_KIND + 1
    while batch := list(rows[start : start + size]):
        yield from batch
        if len(batch) < size:
            return
        start, size = start + size, 4 * size


def _tickets(community: Community) -> Iterator[InboxItem]:
    tickets = StaffTicket.objects.filter(_of_fights(community.bouts.all()), settled=None).select_related("bout", "seat")
    for ticket in _in_batches(tickets.defer("bout__head", "bout__position")):
        seat = ticket.seat
        title = f"{seat.name} asks about #{ticket.step}" if seat else f"A report on {ticket.bout.title}"
        yield InboxItem(ticket.kind, title, ticket.text, reverse("fight-staff", args=[ticket.bout_id]), community)


def _staff_turns(community: Community) -> Iterator[InboxItem]:
    seats = _seats().filter(_of_fights(community.bouts.filter(judged=False)), WAITS_FOR_STAFF)
    for seat in _in_batches(seats.exclude(thinking_since__gt=timezone.now() - TIME_TO_THINK)):
        yield _seat_item("turn", f"Take {seat.name}'s turn", seat)


def _marks(community: Community) -> Iterator[InboxItem]:
    return starmap(_marks_item, judging.awaiting_marks(community.bouts.filter(judged=False)))


def _without_judge(community: Community) -> Iterator[InboxItem]:
    judges = community.members.exclude(role=Role.PLAYER).values("account")
    left = community.bouts.filter(stage=Bout.Stage.RUNNING, judged=True).exclude(creator__in=judges)
    for bout in _in_batches(left.defer("head", "position")):
        url = reverse("fight-round", args=[bout.pk])
        yield InboxItem("turn", f"{bout.title} has no judge any more", "Take it over, or end it.", url, community)


def _late_players(community: Community) -> Iterator[InboxItem]:
    running = _of_fights(community.bouts.filter(paused_since=None))
    late = _seats().filter(running, due__lt=timezone.now(), run_by=Seat.RunBy.PLAYER)
    if community.late_hours:  # Those whom its rule has reminded need no staff.
        late = late.exclude(reminded_of=F("due"), grace_ends__gt=timezone.now())
    for seat in _in_batches(late.order_by("due", "pk")):
        url, title = reverse("fight-staff", args=[seat.bout_id]), f"{seat.name} is late"
        yield InboxItem("late", title, seat.bout.title, url, community, seat.due, late=True, key=key_of_late(seat))


def _matches(community: Community) -> Iterator[InboxItem]:
    for pairing, why in tournaments.troubles(Pairing.objects.filter(tournament__community=community)):
        title = f"{pairing.tournament.name}: {pairing.title}"
        yield InboxItem("match", title, why, pairing.get_absolute_url(), community)


def _sheets(community: Community) -> Iterator[InboxItem]:
    for one in _in_batches(characters.pending(community).order_by("changed", "pk")):
        title = f"{'A change to' if one.sheet else 'A new character,'} {one.name}"
        key = f"character:{one.pk}:{one.version}"
        yield InboxItem("character", title, f"From {one.player}", one.get_absolute_url(), community, key=key)


def _requests_for_staff(community: Community) -> Iterator[InboxItem]:
    for request in _in_batches(_open_requests().filter(community=community).defer("bout__head", "bout__position")):
        if (detail := _for_staff_to_decide(request)) is not None:
            url, key = request.get_absolute_url(), key_of_request(request)
            ends_play = outcomes.is_fatal(request) or request.kind == Request.Kind.HANDOVER
            grave = ends_play or bool(request.details.get("flags"))
            yield InboxItem(request.kind, request.title, detail, url, community, key=key, grave=grave)


def _held_links(community: Community) -> Iterator[InboxItem]:
    for one in held_links.waiting_in(community):
        title = f"Is {one.held.account.username} really {one.name}?"
        detail = f"Their link was made by former staff, so ask first. Tick and approve to give them {one.gives}."
        url = reverse("owner-links" if isinstance(one.link, OwnerLink) else "places", args=[community.slug])
        yield InboxItem("link", title, detail, url, community, key=key_of_link(one), grave=True)


def _asks(community: Community) -> Iterator[InboxItem]:
    for one in asks.waiting_in(community):
        title = f"{one.account.username} asks to play {either([each.name for each in one.characters], 'and')}"
        detail = f"The roster says {either(one.listed_as, 'and')}." if one.listed_as else "The roster names no player."
        if one.rivals:
            detail = f"Also wanted by {either([rival.username for rival in one.rivals], 'and')}. {detail}"
        url = reverse("owner-links", args=[community.slug])
        yield InboxItem("ask", title, detail, url, community, key=key_of_asked(one), grave=one.doubtful)


_KINDS = (
    _tickets,
    _held_links,
    _asks,
    _staff_turns,
    _marks,
    _without_judge,
    _late_players,
    _matches,
    _sheets,
    _requests_for_staff,
)


def staff_items(community: Community) -> Iterator[InboxItem]:
    return (item for kind in _KINDS for item in kind(community))


def for_staff(actor: Actor, community: Community) -> list[InboxItem]:
    actor.must_be(Role.STAFF, community)
    return list(staff_items(community))


class Front(NamedTuple):
    items: list[InboxItem]
    more: bool


def front_of_queue(actor: Actor, community: Community) -> Front:
    """Lists the oldest of each kind, so that a pile of one kind neither hides the others nor slows a page."""
    actor.must_be(Role.STAFF, community)
    kinds = [list(islice(kind(community), _SHOWN_OF_A_KIND + 1)) for kind in _KINDS]
    items = [item for kind in kinds for item in kind[:_SHOWN_OF_A_KIND]]
    return Front(items, more=len(items) < sum(map(len, kinds)))
