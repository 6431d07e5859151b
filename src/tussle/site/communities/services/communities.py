"""Founding a community, its settings and its members."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cache, lru_cache
from itertools import count
from typing import Any
from zoneinfo import available_timezones

from django.db import transaction
from django.db.models import Case, QuerySet, When
from django.utils.text import slugify

from tussle.builder import check
from tussle.errors import Faults, InputError, Problem, under
from tussle.lint import Findings
from tussle.render.style import Style
from tussle.rulebook import as_written, bundled_names, bundled_text, read_options, read_rulebook, rulebook_from_text
from tussle.site.accounts.services import invitations
from tussle.site.communities.models import rank, role_name
from tussle.site.communities.services import membership, removals
from tussle.site.core.access import Actor, community_for, readable_communities, row_in
from tussle.site.core.errors import StaleError
from tussle.site.core.keys import digest_of
from tussle.site.core.texts import short_text, storable
from tussle.site.fights.services import clocks
from tussle.site.models import Bout, Community, DeletedCommunity, DiscordLink, Member, Role, Rules, Seat
from tussle.site.rankings.services import counting
from tussle.text import clean, suggestion
from tussle.text.documents import Document

_MOST_BOARDS = 50
_MOST_LATE_PASSES = 10
_LATEST_FIGHTS = 8


@cache
def time_zones() -> list[str]:
    return sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")


@dataclass(frozen=True)
class Settings:
    name: str
    about: str = ""
    time_zone: str = "UTC"
    format: str = Community.Format.BBCODE
    compact: bool = False
    health_bars: bool = False
    before_block: str = ""
    after_block: str = ""
    private: bool = False
    prose_on_forum: bool = False
    auto_rewards: bool = False
    challenge_odds: bool = False
    advice: bool = False
    boards: Sequence[str] = ()
    turn_hours: int | None = 72
    late_hours: int | None = None
    late_passes: int | None = 2
    options: Mapping[str, object] = field(default_factory=dict)


def style_from(settings: Mapping[str, Any]) -> Style:
    wrapper = (storable(settings[key]).strip() for key in ("before_block", "after_block"))
    return Style(settings["format"], settings["compact"], settings["health_bars"], *wrapper)


def _apply(community: Community, settings: Settings) -> None:
    faults = Faults()
    with faults.gather("name"):
        community.name = clean(settings.name)
    with faults.gather():
        community.about = short_text(settings.about, "about")
    with faults.gather("boards"):
        community.boards = list(dict.fromkeys(clean(board) for board in settings.boards if board.strip()))
    with faults.gather():
        community.turn_hours = clocks.checked_hours(settings.turn_hours, "turn_hours")
    with faults.gather():
        community.late_hours = clocks.checked_hours(settings.late_hours, "late_hours")
    community.late_passes = settings.late_passes
    if settings.late_passes is not None and not 1 <= settings.late_passes <= _MOST_LATE_PASSES:
        faults.add(f"Give from 1 to {_MOST_LATE_PASSES} turns.", path=("late_passes",))
    with faults.gather("options"):
        options = read_options(community.rulebook, settings.options)
        community.options = {name: as_written(value) for name, value in options.items()}
    with faults.gather():
        for key, value in asdict(style_from(vars(settings))).items():
            setattr(community, key, value)
    if settings.time_zone not in time_zones():
        faults.add("This is not one of the choices.", suggestion(settings.time_zone, time_zones()), ("time_zone",))
    if len(community.boards) > _MOST_BOARDS:
        faults.add(f"There are too many boards: the limit is {_MOST_BOARDS}.", path=("boards",))
    faults.raise_any()
    for key in ("time_zone", "private", "prose_on_forum", "auto_rewards", "challenge_odds", "advice"):
        setattr(community, key, getattr(settings, key))
    community.save()


def _loadable(text: str) -> str:
    with under("rulebook"):
        return rulebook_from_text(storable(text), "rulebook").document.text


def stored_rules(text: str) -> Rules:
    text = _loadable(text)
    return Rules.objects.get_or_create(digest=digest_of(text), defaults={"text": text})[0]


@lru_cache(maxsize=16)
def findings_in(text: str) -> Findings:
    """What `tussle check` finds. It is kept, since a review is followed by publishing the same text."""
    return check(read_rulebook(Document.parse(text, "rulebook")))


def must_have_no_faults(text: str) -> None:
    """Refuses the rules of a new community. It plays many fights, so call it outside any transaction."""
    if text not in map(bundled_text, bundled_names()) and (problems := findings_in(_loadable(text)).problems):
        raise InputError([Problem("This rulebook has faults.", "Fix them, and try again.", ("rulebook",)), *problems])


def was_deleted(slug: str) -> bool:
    """Says whether a deleted community had this address. No other gets it, or old links would lead to its rolls."""
    return DeletedCommunity.objects.filter(slug_digest=digest_of(slug)).exists()


def _free_slug(name: str) -> str:
    stem = slugify(name)[:40].strip("-_") or "community"
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in slugs if not (Community.objects.filter(slug=slug).exists() or was_deleted(slug)))


def found(actor: Actor, invitation: str, rules: str, settings: Settings) -> Community:
    """Founds a community, with the actor as its admin. The host needs no invitation."""
    invitations.must_be_founder(actor, invitation)
    must_have_no_faults(rules)
    return create(actor, invitation, rules, settings)


@transaction.atomic
def create(actor: Actor, invitation: str, rules: str, settings: Settings) -> Community:
    """Stores a new community whose rules have passed `must_have_no_faults`."""
    account = actor.signed_in()
    if invitation:
        invitations.spend(invitation, invitations.Purpose.COMMUNITY)
        account.workbenches.filter(community=None).delete()  # Without the link she can never finish it.
    else:
        actor.must_be_host()
    community = Community(slug=_free_slug(settings.name), rules=stored_rules(rules))
    _apply(community, replace(settings, boards=settings.boards or list(community.rulebook.boards)))
    community.members.create(account=account, role=Role.ADMIN)
    community.editions.create(number=1, rules=community.rules, note="The first version", by=account.username)
    return community


def settings_of(community: Community) -> dict[str, Any]:
    return {one.name: getattr(community, one.name) for one in fields(Settings)}


def _merged(now: Mapping[str, Any], seen: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Lays changes over the settings, one house rule at a time. Refuses one that somebody else changed meanwhile."""
    merged = dict(now)
    for key, value in changes.items():
        if key == "options" and isinstance(value, Mapping):
            merged[key] = _merged(now[key], seen[key], value)
        elif now.get(key) in (seen.get(key), value):
            merged[key] = value
        else:
            raise StaleError("Somebody changed this setting just now, so nothing was saved.", "Open it again.")
    return merged


@transaction.atomic
def change_settings(
    actor: Actor, community: Community, seen: Mapping[str, Any] | None = None, **changes: Any
) -> Community:
    """Changes any fields of `Settings`. Fights that are already proposed keep their options and deadline.

    A form gives the settings that it showed as `seen`, and only the fields and house rules that its user changed.
    """
    community = community_for(actor.afresh(), community.slug, Role.ADMIN)
    now = settings_of(community)
    _apply(community, Settings(**(now | changes if seen is None else _merged(now, seen, changes))))
    if community.time_zone != now["time_zone"]:
        counting.recount(community)  # Months now start at another hour.
    if (community.late_hours, community.late_passes) != (now["late_hours"], now["late_passes"]):
        # A reminder said what would happen under the old rule.
        Seat.objects.filter(bout__community=community, due__isnull=False).update(reminded_of=None)
    return community


def hosted(actor: Actor) -> QuerySet[Community]:
    actor.must_be_host()
    return Community.objects.all()


def readable(actor: Actor) -> QuerySet[Community]:
    return readable_communities(actor).order_by("name", "pk")


def role_name_of(actor: Actor, community: Community) -> str | None:
    return role_name(role) if (role := actor.role_in(community)) else None


def latest_fights(community: Community, stage: Bout.Stage) -> QuerySet[Bout]:
    """Leaves out the boss events that are open, which are listed by themselves."""
    fights = community.bouts.defer("head", "position").filter(stage=stage)
    return (fights if stage == Bout.Stage.OVER else fights.filter(boss_event=False))[:_LATEST_FIGHTS]


def has_fights(community: Community) -> bool:
    return community.bouts.exists()


def has_character(actor: Actor, community: Community) -> bool:
    return actor.account is not None and community.characters.filter(owner=actor.account).exists()


def awaits_imported_members(community: Community) -> bool:
    return community.places.exists()


def members_of(community: Community) -> QuerySet[Member]:
    ranked = Case(*(When(role=role, then=rank(role)) for role in Role.values))
    return community.members.select_related("account").order_by(ranked.desc(), "account__key")


def member_of(community: Community, account: int) -> Member:
    return row_in(members_of(community), "member", account_id=account)


def active_admins() -> QuerySet[Member]:
    """Every community's admins, but for imported ones who have yet to come."""
    return Member.objects.filter(role=Role.ADMIN, account__awaited_in=None)


@transaction.atomic
def set_role(actor: Actor, community: Community, account: int, role: Role | None, seen: int | None = None) -> None:
    """Sets a role, or with None removes the member and ends all invitations. `seen` is the role that a page showed."""
    actor.afresh().must_be(Role.ADMIN, community)
    member = member_of(community, account)
    if seen not in (None, member.role):
        cause = f"The role of {member.account.username} changed to {role_name(member.role)} while your page was open."
        raise StaleError(cause, "Nothing was saved. Open the list of members again.")
    if role != Role.ADMIN and list(active_admins().filter(community=community)) == [member]:
        raise InputError("A community needs an admin.", "Make somebody else an admin first.")
    if role is None:
        if member.account != actor.account:
            removals.note(member)
        membership.shut_out(member)
        membership.leave(member)
    else:
        invitations.set_role(member, role)


def has_server(community: Community) -> bool:
    """Says whether it has a Discord server, whose members join it by using the bot."""
    return DiscordLink.objects.filter(community=community).exclude(server_id=None).exists()
