"""Who is asking, and what they may see and do."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from django.db.models import Model, Q, QuerySet
from django.utils.functional import cached_property

from tussle.site.communities.models import rank
from tussle.site.core.errors import ForbiddenError, NotFoundError, SignInNeededError
from tussle.site.core.keys import digest_of
from tussle.site.models import Account, ApiToken, Bout, Character, Community, Request, Role, Seat, Tournament

_Row = TypeVar("_Row", bound=Model)
_InCommunity = TypeVar("_InCommunity", Character, Request, Tournament)
_LARGEST_ID = 2**63 - 1
_HOLDERS = {Role.PLAYER: "members", Role.JUDGE: "judges and staff", Role.STAFF: "the staff", Role.ADMIN: "the admins"}


@dataclass(frozen=True)
class Actor:
    account: Account | None = None
    seat_links: Mapping[int, str] = field(default_factory=dict)
    """The digests of the private links that this browser has opened, by seat."""
    browser: str = ""
    """A digest of the session or API token. It is all that tells apart two who hold one private link."""

    @property
    def identity(self) -> str:
        """What a secret pick knows its maker by. Staff can get any seat or link, so holding one is not enough."""
        return f"account {self.account.pk}" if self.account else f"browser {self.browser}"

    # Not functools': on Python 3.11 all actors would share its lock, and one who waits to write would block the writer.
    @cached_property
    def roles(self) -> dict[int, int]:
        return dict(self.account.memberships.values_list("community_id", "role")) if self.account else {}

    def afresh(self) -> "Actor":
        """The same person, whose roles will be read again. Inside a transaction, it sees a removal that came first."""
        return replace(self)

    def role_in(self, community: Community) -> int:
        return self.roles.get(community.pk, 0)

    def is_at_least(self, role: Role, community: Community) -> bool:
        return rank(self.role_in(community)) >= rank(role)

    def is_staff(self, community: Community) -> bool:
        return self.is_at_least(Role.STAFF, community)

    def runs(self, bout: Bout) -> bool:
        """Says whether this person may rule on the fight: staff on any, and a judge on those that she judges."""
        own = bout.judged and self.account is not None and bout.creator_id == self.account.pk
        return self.is_at_least(Role.JUDGE if own else Role.STAFF, bout.community)

    def must_run(self, bout: Bout) -> None:
        if not self.runs(bout):
            self.signed_in()
            judge = "this fight's judge, or " if bout.judged else ""
            raise ForbiddenError(f"Only {judge}the staff of {bout.community.name} can do this.")

    def signed_in(self) -> Account:
        if self.account is None:
            raise SignInNeededError("Sign in first.")
        return self.account

    def must_be(self, role: Role, community: Community) -> Account:
        account = self.signed_in()
        if not self.is_at_least(role, community):
            raise ForbiddenError(f"Only {_HOLDERS[role]} of {community.name} can do this.")
        return account

    def must_be_host(self) -> Account:
        account = self.signed_in()
        if not account.is_host:
            raise ForbiddenError("Only the site's host can do this.")
        return account

    def holds(self, seat: Seat) -> bool:
        """Says whether the seat is this person's own, by account or by private link."""
        if seat.summoner:
            return seat.run_by != Seat.RunBy.TACTIC and self.holds(seat.summoner)
        if seat.link_digest and self.seat_links.get(seat.pk) == seat.link_digest:
            return True
        return self.account is not None and seat.account_id == self.account.pk and seat.bout.community_id in self.roles

    def may_play(self, seat: Seat) -> bool:
        return self.holds(seat) or self.runs(seat.bout)

    def must_play(self, seat: Seat) -> None:
        if not self.may_play(seat):
            self.signed_in()
            raise ForbiddenError(f"Only the player of {seat.name}, or staff, can do this.")

    def owns(self, character: Character) -> bool:
        return (
            self.account is not None and character.owner_id == self.account.pk and character.community_id in self.roles
        )

    def may_act_for(self, character: Character) -> bool:
        return self.owns(character) or self.is_staff(character.community)

    def must_act_for(self, character: Character) -> None:
        self.must_be(Role.PLAYER, character.community)
        if not self.may_act_for(character):
            raise ForbiddenError(f"Only the player of {character.name}, or staff, can do this.")

    def may_read(self, community: Community) -> bool:
        return not community.private or community.pk in self.roles


def _only(found: QuerySet[_Row]) -> _Row | None:
    """Gives the row that a unique key finds. `first` would sort, which takes Django longer than the query itself."""
    return next(iter(found.order_by()), None)


def actor_with_token(secret: str) -> Actor | None:
    token = _only(ApiToken.objects.select_related("account").filter(digest=digest_of(secret)))
    return Actor(token.account, browser=token.digest) if token else None


def must_be_member_for(actor: Actor, thing: Request | Tournament) -> None:
    actor.must_be(Role.PLAYER, thing.community)


def must_be_staff_for(actor: Actor, thing: Character | Request | Tournament) -> None:
    actor.must_be(Role.STAFF, thing.community)


def readable_communities(actor: Actor) -> QuerySet[Community]:
    return Community.objects.filter(Q(private=False) | Q(pk__in=actor.roles)).select_related("rules")


def community_for(actor: Actor, slug: str, role: Role | None = None) -> Community:
    """The community, if the actor may read it and has at least `role` in it."""
    community = _only(Community.objects.select_related("rules").filter(slug=slug))
    if community is None or not actor.may_read(community):
        raise NotFoundError("community")
    if role:
        actor.must_be(role, community)
    return community


def storable_id(number: int) -> int:
    return number if 0 <= number <= _LARGEST_ID else 0


def row_in(rows: QuerySet[_Row], what: str, **numbers: int) -> _Row:
    """Gives the row that has these numbers, such as `pk=3`, or says that there is no such `what`."""
    if row := _only(rows.filter(**{key: storable_id(number) for key, number in numbers.items()})):
        return row
    raise NotFoundError(what)


def readable_row(actor: Actor, rows: QuerySet[_InCommunity], what: str, number: int) -> _InCommunity:
    """Gives the row of that id. One in a community that the actor may not read is refused as if it were not there."""
    if not actor.may_read((row := row_in(rows, what, pk=number)).community):
        raise NotFoundError(what)
    return row


def character_for(actor: Actor, number: int) -> Character:
    return readable_row(actor, Character.objects.select_related("community__rules", "owner"), "character", number)


def bout_for(actor: Actor, number: int) -> Bout:
    bout = row_in(Bout.objects.select_related("community", "rules"), "fight", pk=number)
    if not (actor.may_read(bout.community) or any(map(actor.holds, bout.seats.all()))):
        raise NotFoundError("fight")
    return bout


def seat_for(actor: Actor, number: int) -> Seat:
    seat = row_in(Seat.objects.all(), "fight", pk=number)
    seat.bout = bout_for(actor, seat.bout_id)
    return seat


def playable_character(actor: Actor, number: int) -> Character:
    character = character_for(actor, number)
    actor.must_act_for(character)
    return character


def character_for_staff(actor: Actor, number: int) -> Character:
    character = character_for(actor, number)
    actor.must_be(Role.STAFF, character.community)
    return character


def playable_bout(actor: Actor, number: int) -> Bout:
    bout = bout_for(actor, number)
    seats = list(bout.seats.all())
    actor.must_play(next(filter(actor.may_play, seats), seats[0]))
    return bout


def bout_for_staff(actor: Actor, number: int) -> Bout:
    bout = bout_for(actor, number)
    actor.must_run(bout)
    return bout


def playable_seat(actor: Actor, number: int) -> Seat:
    seat = seat_for(actor, number)
    actor.must_play(seat)
    return seat


def seat_for_staff(actor: Actor, number: int) -> Seat:
    seat = seat_for(actor, number)
    actor.must_run(seat.bout)
    return seat
