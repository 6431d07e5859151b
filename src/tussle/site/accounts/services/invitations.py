"""Links that make the first admin, found a community, join one or reset a password. No e-mail is needed."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from tussle.site.accounts.services.accounts import choose_password, invitations_by, save_new, save_password
from tussle.site.communities.models import rank
from tussle.site.communities.services import membership
from tussle.site.core.access import Actor, row_in
from tussle.site.core.errors import ForbiddenError, RefusedError
from tussle.site.core.keys import digest_of, new_secret
from tussle.site.models import Account, Community, Invitation, Member, Role

Purpose = Invitation.Purpose
DAYS = {Purpose.HOST: 7, Purpose.COMMUNITY: 14, Purpose.JOIN: 14, Purpose.RESET: 2, Purpose.ROSTER: 60}


class DeadLinkError(RefusedError):
    status = 404

    def __init__(self) -> None:
        super().__init__("This link has been used, has run out or was withdrawn.", "Ask whoever sent it for a new one.")


def _issue(purpose: Purpose, route: str = "invitation", /, **details: object) -> str:
    secret, digest = new_secret()
    expires = timezone.now() + timedelta(days=DAYS[purpose])
    Invitation.objects.create(purpose=purpose, digest=digest, expires=expires, **details)
    return reverse(route, args=[secret])


@transaction.atomic
def first_admin_link() -> str | None:
    """A link that makes the host, if there is none. Earlier links stay valid, as several servers may each print one."""
    return None if Account.objects.filter(is_host=True).exists() else _issue(Purpose.HOST)


def invite_founder(actor: Actor) -> str:
    return _issue(Purpose.COMMUNITY, issuer=actor.must_be_host())


def _role_to_invite(role: int) -> Role:
    return Role.STAFF if role == Role.PLAYER else Role.ADMIN


def invite_member(actor: Actor, community: Community, role: Role) -> str:
    """Makes a link to join. Many can use a players' link, but one for staff or an admin works once."""
    issuer = actor.must_be(_role_to_invite(role), community)
    return _issue(Purpose.JOIN, community=community, role=role, issuer=issuer, single_use=role != Role.PLAYER)


@transaction.atomic
def new_roster_link(actor: Actor, community: Community) -> str:
    """Makes the link with which anyone can ask for imported characters. It replaces the last."""
    end_roster_link(actor, community)
    details = {"community": community, "role": Role.PLAYER, "issuer": actor.account, "single_use": False}
    return _issue(Purpose.ROSTER, "roster-link", **details)


def end_roster_link(actor: Actor, community: Community) -> None:
    actor.must_be(Role.STAFF, community)
    community.invitations.filter(purpose=Purpose.ROSTER).delete()


def open_in(actor: Actor, community: Community, purpose: Purpose = Purpose.JOIN) -> QuerySet[Invitation]:
    """The links that still work. Only staff see any."""
    links = community.invitations.filter(purpose=purpose, expires__gt=timezone.now())
    links = links.select_related("issuer").order_by("pk")
    if not actor.is_staff(community):
        return links.none()
    return links.filter(pk__in=[link.pk for link in links if _issuer_still_may(link)])


def withdraw(actor: Actor, community: Community, number: int) -> None:
    actor.must_be(Role.STAFF, community)
    invitation = row_in(community.invitations.all(), "invitation", pk=number)
    actor.must_be(_role_to_invite(invitation.role or Role.PLAYER), community)
    invitation.delete()


def may_reset(actor: Actor, account: Account) -> bool:
    """Whether the actor outranks the account in all its communities, since a reset hands over the whole account."""
    if actor.account and actor.account.is_host:
        return True
    roles = Actor(account).roles
    # A judge outranks a player, but has no power over members.
    outranks = all(rank(actor.roles.get(one)) > max(rank(role), rank(Role.JUDGE)) for one, role in roles.items())
    return bool(roles) and not account.is_host and outranks


def unchecked_reset_link(account: Account, issuer: Account | None = None) -> str:
    Invitation.objects.filter(purpose=Purpose.RESET, account=account).delete()
    return _issue(Purpose.RESET, account=account, issuer=issuer)


def reset_link(actor: Actor, account: Account) -> str:
    issuer = actor.signed_in()
    if not may_reset(actor, account):
        cause = f"{account.username} has a role as high as yours, or is also in a community where you are not staff."
        raise ForbiddenError(cause, "Ask the site's host for the link.")
    return unchecked_reset_link(account, issuer)


def _issuer_still_may(invitation: Invitation) -> bool:
    """Whether its issuer could still make this link. If not, it no longer works."""
    issuer = Actor(invitation.issuer)
    if invitation.account and invitation.issuer:
        return may_reset(issuer, invitation.account)
    if invitation.purpose == Purpose.COMMUNITY:
        return invitation.issuer is not None and invitation.issuer.is_host
    return not invitation.community or issuer.is_at_least(_role_to_invite(invitation.role or 0), invitation.community)


def set_role(member: Member, role: int) -> None:
    """Stores a role. A link that died with an earlier loss of rank is deleted, so that no promotion revives it."""
    for link in invitations_by(member.account):
        if not _issuer_still_may(link):
            link.delete()
    member.role = role
    member.save()


def join_as(community: Community, account: Account, role: int) -> None:
    """Makes the account a member with at least this role."""
    member = membership.join(community, account)
    set_role(member, max(member.role, role, key=rank))


def invitation_at(secret: str, *, to_roster: bool = False) -> Invitation:
    invitation = Invitation.objects.filter(digest=digest_of(secret), expires__gt=timezone.now()).first()
    if invitation is None or (invitation.purpose == Purpose.ROSTER) != to_roster or not _issuer_still_may(invitation):
        raise DeadLinkError
    return invitation


def must_be_founder(actor: Actor, secret: str) -> None:
    """Raises unless the actor is signed in, and has a link that works or is the host."""
    actor.signed_in()
    if not secret:
        actor.must_be_host()
    elif invitation_at(secret).purpose != Purpose.COMMUNITY:
        raise DeadLinkError


def spend(secret: str, *purposes: Purpose) -> Invitation:
    """Uses a link up. Call it inside the transaction that does what the link is for."""
    invitation = invitation_at(secret)
    spent = Invitation.objects.filter(pk=invitation.pk).delete()[0] if invitation.single_use else True
    if invitation.purpose not in purposes or not spent:
        raise DeadLinkError
    return invitation


@transaction.atomic
def accept(secret: str, account: Account) -> Community | None:
    """Makes the account, if it is new, the host or a member. A founder's link is kept until the community is made."""
    invitation = invitation_at(secret)
    if invitation.purpose != Purpose.COMMUNITY:
        spend(secret, Purpose.HOST, Purpose.JOIN)
    if account.pk is None:
        save_new(account)
    if invitation.purpose == Purpose.HOST:
        account.is_host = True
        account.save(update_fields=["is_host"])
        Invitation.objects.filter(purpose=Purpose.HOST).delete()
    elif invitation.community:
        join_as(invitation.community, account, invitation.role or Role.PLAYER)
    return invitation.community


def reset_password(secret: str, password: str) -> Account:
    account = invitation_at(secret).account
    if account is None:
        raise DeadLinkError
    choose_password(account, password)
    with transaction.atomic():
        spend(secret, Purpose.RESET)
        account.awaited_in = None  # Setting a password also takes over an imported account.
        account.save(update_fields=["awaited_in"])
        save_password(account)
    return account
