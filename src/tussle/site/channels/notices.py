"""Words the jobs of the outbox, for any channel."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from django.urls import reverse
from django.utils import timezone

from tussle.render.markup import Bold
from tussle.site.campaign.services import groups
from tussle.site.channels import outbox
from tussle.site.channels.interface import Notice, NoticeLine, Topic
from tussle.site.channels.models import Interest
from tussle.site.channels.news import verdict_of
from tussle.site.core.access import Actor
from tussle.site.core.keys import digest_of
from tussle.site.inbox.services import waiting
from tussle.site.models import Bout, Community, Job, News, Request, Seat
from tussle.text import counted

AWAITS_MARKS = "It waits for the judge's marks. No clock is running."


def awaited_seats(bout: Bout, seats: Iterable[Seat]) -> dict[str, Seat]:
    """Gives the seats that a fight waits for, each under a mark that stays the same for the whole of a turn."""
    if bout.stage == Bout.Stage.PROPOSED:
        return {f"{seat.pk}:{seat.account_id}": seat for seat in seats if not (seat.accepted or bout.boss_event)}
    acting = (seat for seat in seats if seat.waiting and seat.clock_started)
    return {f"{seat.pk}:{seat.account_id}:{seat.clock_started}": seat for seat in acting}


def turn_line(bout: Bout, seat: Seat, mark: str) -> NoticeLine:
    to = [] if seat.staff_run else [seat.account]
    if not bout.started:
        return NoticeLine((Bold(seat.name), " has a challenge to accept or decline."), to, mark=mark)
    if seat.thinking_since:
        return NoticeLine((Bold(seat.name), " is thinking…"), mark=mark)
    due = None if bout.paused_since else seat.due
    return NoticeLine(("It is ", Bold(seat.name), "'s turn."), to, due, mark, link=seat.get_absolute_url())


def _fight(blank: Notice, job: Job) -> Notice | None:
    if (bout := blank.community.bouts.select_related("rules").filter(pk=job.payload["id"]).first()) is None:
        return None
    awaited = awaited_seats(bout, seats := list(bout.seats.select_related("account")))
    lines = [NoticeLine((Bold(bout.title),))]
    lines += [turn_line(bout, seat, mark) for mark, seat in awaited.items() if not seat.staff_run]
    if bout.boss_event and bout.stage == Bout.Stage.PROPOSED:
        lines.append(NoticeLine(("A boss event is open. Anyone can join.",), mark="open to hunters"))
    if bout.stage == Bout.Stage.RUNNING and not awaited and (fight := bout.fight()).awaits_marks:
        lines.append(NoticeLine((AWAITS_MARKS,), mark=f"marks:{fight.round}:{fight.to_mark}"))
    if bout.outcome:
        players = [seat.account for seat in seats if not seat.declined]
        lines.append(NoticeLine((f"{bout.outcome}.",), players, mark=bout.outcome, interest=Interest.FIGHTS))
    return replace(blank, lines=lines, link=bout.get_absolute_url(), bout=bout)


def _deadline(blank: Notice, job: Job) -> Notice | None:
    seat = Seat.objects.select_related("bout", "account").filter(pk=job.payload["id"]).first()
    if seat is None or seat.due is None or seat.bout.paused_since or not outbox.reminds_of(job, seat.due):
        return None
    what = "post" if seat.must_post else "turn"
    state = "is running" if seat.due > timezone.now() else "has run"  # The channel may have been down.
    text = (f"Time {state} out for ", Bold(seat.name), f"'s {what} in {seat.bout.title}.")
    line = NoticeLine(text, [seat.account], seat.due, interest=Interest.REMINDERS)
    if seat.last_chance:
        line = replace(line, text=(*text, f" This is the last chance. {seat.late_warning}"), due=seat.last_chance)
    return replace(blank, lines=[line], link=seat.get_absolute_url(), bout=seat.bout)


def _request(blank: Notice, job: Job) -> Notice | None:
    request = blank.community.requests.filter(pk=job.payload["id"], status=Request.Status.PENDING).first()
    if request is None or request.kind not in waiting.ASKING_KINDS:
        return None
    if blank.topic == Topic.REQUEST_DEADLINE and not outbox.reminds_of(job, request.due):
        return None
    group = request.details.get("from") or request.details.get("group")
    concerned = [request.character, *(groups.members_of(blank.community, group) if group else ())]
    owners = dict.fromkeys(one.owner for one in concerned if one.owner)
    if not (asked := {owner: what for owner in owners if (what := waiting.asks_of(Actor(owner), request))}):
        return None
    line = NoticeLine((Bold(request.title), f". {next(iter(asked.values()))}"), list(asked), request.due)
    if blank.topic == Topic.REQUEST_DEADLINE:
        line = replace(line, interest=Interest.REMINDERS)
    return replace(blank, lines=[line], link=request.get_absolute_url(), request=request)


def _decision(blank: Notice, job: Job) -> Notice | None:
    request = blank.community.requests.exclude(status=Request.Status.PENDING).filter(pk=job.payload["id"]).first()
    if request is None:
        return None
    owners = [one.owner for one in (request.character, request.other) if one]
    title = NoticeLine((Bold(request.title), "."), owners, interest=Interest.CHARACTERS)
    return replace(blank, lines=[title, *(NoticeLine((text,)) for text in verdict_of(request))], bout=request.bout)


def _sheet(blank: Notice, job: Job) -> Notice | None:
    character = blank.community.characters.filter(pk=job.payload["id"]).first()
    if character is None or character.status == "pending":
        return None
    verdict = f"sent back: {character.refusal}" if character.refusal else "approved."
    text = ("The sheet of ", Bold(character.name), f" is {verdict}")
    line = NoticeLine(text, [character.owner], interest=Interest.CHARACTERS)
    return replace(blank, lines=[line], link=character.get_absolute_url() if character.refusal else "")


def _queue(blank: Notice, job: Job) -> Notice | None:
    titles = {
        digest_of(f"{one.url} {one.key} {one.title} {one.detail} {one.due}")[:16]: one.title
        for one in waiting.staff_items(blank.community)
    }
    lines = [NoticeLine((Bold("New for staff"), f", with {counted(len(titles), 'thing')} in the queue:"))]
    lines += [NoticeLine((title,), mark=mark, in_list=True) for mark, title in titles.items()]
    return replace(blank, lines=lines, link=reverse("queue", args=[blank.community.slug]), for_staff=True)


def _greeting(blank: Notice, job: Job) -> Notice | None:
    for_staff = bool(job.payload["id"])
    text = f"Tussle will post notices here for the {'staff' if for_staff else 'players'} of {blank.community.name}."
    return replace(blank, lines=[NoticeLine((text,))], for_staff=for_staff)


def _refusal(blank: Notice, job: Job) -> Notice | None:
    """Names the fight by its number, since its title may be what is refused."""
    bout = blank.community.bouts.filter(pk=job.payload["id"]).first()
    line = NoticeLine(("⚠ ", Bold(f"Fight #{bout.pk}" if bout else "A notice"), f": {job.payload['text']}"))
    return replace(blank, lines=[line], link=bout.get_absolute_url() if bout else "", for_staff=True)


def _news(blank: Notice, job: Job) -> Notice | None:
    unread = list(News.objects.filter(subject=job.payload["subject"], read=False).select_related("member__account"))
    lines = [
        NoticeLine(
            (one.text,),
            [one.member.account],
            mark=f"news {one.pk}",
            interest=Interest(one.interest),
            link=one.get_absolute_url(),
        )
        for one in unread
    ]
    return replace(blank, lines=lines, link=unread[0].path) if unread else None


def _to_members_only(notice: Notice) -> Notice:
    """Leaves out whoever has left the community, though a fight or a character may still be hers."""
    people = {one for line in notice.lines for one in line.to if one}
    members = set(notice.community.members.filter(account__in=people).values_list("account", flat=True))
    lines = [replace(line, to=[one for one in line.to if one and one.pk in members]) for line in notice.lines]
    return replace(notice, lines=lines)


_WRITERS: dict[Topic, Callable[[Notice, Job], Notice | None]] = {
    Topic.FIGHT: _fight,
    Topic.DEADLINE: _deadline,
    Topic.REQUEST: _request,
    Topic.REQUEST_DEADLINE: _request,
    Topic.DECISION: _decision,
    Topic.SHEET: _sheet,
    Topic.QUEUE: _queue,
    Topic.GREETING: _greeting,
    Topic.REFUSAL: _refusal,
    Topic.NEWS: _news,
}


def notice_for(job: Job, community: Community) -> Notice | None:
    """Words a job as things stand now. Gives None if its cause has passed."""
    topic = Topic(job.payload["about"])
    notice = _WRITERS[topic](Notice(job.pk, job.created, community, topic, job.attempts), job)
    return _to_members_only(notice) if notice else None
