"""What waits for a member, and what waits for a community's staff."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from tussle.site.models import Bout, Character, Community, Matter, Role, Seat
from tussle.site.services import characters
from tussle.site.services.access import Actor


@dataclass(frozen=True)
class Errand:
    kind: str
    title: str
    detail: str
    url: str
    community: Community
    due: datetime | None = None
    late: bool = False


def _seats() -> QuerySet[Seat]:
    return Seat.objects.select_related("bout__community").defer("bout__head", "bout__position")


def _seat_errand(kind: str, title: str, seat: Seat) -> Errand:
    bout, due = seat.bout, None if seat.bout.paused_since else seat.due
    url = bout.get_absolute_url() if kind == "challenge" else seat.get_absolute_url()
    return Errand(kind, title, bout.title, url, bout.community, due, seat.late)


def _member_errands(actor: Actor) -> Iterator[Errand]:
    own = Q(link_digest__in=actor.seat_links.values())
    if actor.account:
        own |= Q(account=actor.account, bout__community__in=actor.roles)
    asked = Q(waiting=True) | Q(must_post=True) | Q(accepted=False, bout__stage=Bout.Stage.PROPOSED)
    for seat in _seats().filter(own, asked).order_by(F("due").asc(nulls_last=True)):
        if seat.must_post:
            yield _seat_errand("post", f"Post the turn of {seat.name}", seat)
        elif seat.waiting:
            yield _seat_errand("turn", f"Take the turn of {seat.name}", seat)
        else:
            yield _seat_errand("challenge", f"Answer a challenge to {seat.name}", seat)
    refused = Character.objects.filter(owner=actor.account, community__in=actor.roles).exclude(refusal="")
    for one in refused.select_related("community") if actor.account else ():
        yield Errand("character", f"Mend the sheet of {one.name}", one.refusal, one.get_absolute_url(), one.community)


def for_member(actor: Actor) -> list[Errand]:
    return list(_member_errands(actor))


def _staff_errands(community: Community) -> Iterator[Errand]:
    matters = Matter.objects.filter(bout__community=community, settled=None).select_related("bout", "seat")
    for matter in matters.defer("bout__head", "bout__position"):
        title = (
            f"{matter.seat.name} asks about step {matter.step}" if matter.seat else f"A report on {matter.bout.title}"
        )
        yield Errand(matter.kind, title, matter.text, reverse("fight-staff", args=[matter.bout_id]), community)
    staff_run = Q(waiting=True) & ~Q(run_by=Seat.RunBy.PLAYER)
    for seat in _seats().filter(Q(due__lt=timezone.now()) | staff_run, bout__community=community):
        if seat.staff_run:
            yield _seat_errand("turn", f"Take the turn of {seat.name}", seat)
        elif seat.late and not seat.bout.paused_since:
            url = reverse("fight-staff", args=[seat.bout_id])
            yield Errand("late", f"{seat.name} is late", seat.bout.title, url, community, seat.due, late=True)
    for one in characters.pending(community).order_by("changed"):
        title = f"{'A change to' if one.sheet else 'A new character,'} {one.name}"
        yield Errand("character", title, f"From {one.owner.username}", one.get_absolute_url(), community)


def for_staff(actor: Actor, community: Community) -> list[Errand]:
    actor.must_be(Role.STAFF, community)
    return list(_staff_errands(community))
