"""Accounts, passwords and API tokens."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count, filterfalse

from django.contrib.auth import authenticate
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from tussle import limits
from tussle.errors import InputError, Problem, under
from tussle.site.core import throttle
from tussle.site.core.access import Actor, row_in
from tussle.site.core.keys import digest_of, new_secret
from tussle.site.core.texts import short_text, storable
from tussle.site.models import Account, ApiToken, DiscordUser, Invitation
from tussle.text import clean, fold, suggestion


def account_named(name: str) -> Account:
    if account := Account.objects.filter(key=fold(storable(name))).first():
        return account
    known = Account.objects.filter(is_deleted=False).values_list("username", flat=True)
    raise InputError(f'There is no account called "{name}".', suggestion(name, known))


def account_for_host(actor: Actor, name: str) -> Account:
    actor.must_be_host()
    return account_named(name)


def name_variants(name: str, numbers: Iterable[int]) -> Iterator[str]:
    """The name, and then "name (2)" and so on, for when it is taken."""
    yield name
    for ending in (f" ({number})" for number in numbers):
        yield name[: limits.NAME_CHARACTERS - len(ending)].rstrip() + ending


def nameless(number: int, taken: Callable[[str], bool]) -> tuple[str, str]:
    """The name and key of a deleted account. No typed name folds to capitals, so it cannot be looked up."""
    names = name_variants(f"Deleted account {number}", count(2))
    return next(filterfalse(taken, names)), f"DELETED {number}"


def choose_password(account: Account, password: str) -> None:
    try:
        validate_password(password, account)
    except ValidationError as error:
        raise InputError(Problem(message, path=("password",)) for message in error.messages) from None
    account.set_password(password)


def new_account(name: str, password: str) -> Account:
    """Makes an account without saving it, so that the slow password hash holds up no transaction."""
    with under("username"):
        account = Account(username=clean(name), key=fold(clean(name)))
    choose_password(account, password)
    return account


def sign_up(name: str, password: str, address: str) -> Account:
    """`new_account`, throttled by the visitor's address."""
    throttle.count(throttle.NEW_ACCOUNTS, address)
    return new_account(name, password)


def save_new(account: Account) -> None:
    try:
        with transaction.atomic():
            account.save()
    except IntegrityError:
        raise InputError("This name is taken.", "Choose another, or sign in if it is yours.", ("username",)) from None


def sign_in(name: str, password: str, address: str) -> Account:
    name = storable(name)
    throttle.count(throttle.SIGN_IN_BY_ADDRESS, address)
    throttle.count(throttle.SIGN_IN_BY_NAME, fold(name))
    account = authenticate(username=name, password=password)
    if account is None:
        raise InputError("The name or the password is wrong.", "Staff can give you a link to set a new password.")
    throttle.forgive(throttle.SIGN_IN_BY_NAME, fold(name))
    return account


def roles_by_slug(account: Account) -> dict[str, int]:
    return dict(account.memberships.order_by("pk").values_list("community__slug", "role"))


def invitations_by(account: Account) -> QuerySet[Invitation]:
    """The links that stand or fall with the account that made them. Those for imported accounts do not."""
    return Invitation.objects.filter(issuer=account).exclude(purpose=Invitation.Purpose.PLACE)


def save_password(account: Account) -> None:
    """Stores a new password, and ends every other way in that a holder of the old one could have made.

    Sessions and Discord link codes are signed with the password, so they end by themselves.
    """
    account.save(update_fields=["password"])
    account.tokens.all().delete()
    account.subscriptions.all().delete()
    DiscordUser.objects.filter(account=account).delete()
    Invitation.objects.filter(account=account).delete()
    invitations_by(account).delete()


def change_password(actor: Actor, old: str, new: str) -> None:
    account = actor.signed_in()
    throttle.count(throttle.SIGN_IN_BY_NAME, account.key)
    wrong = InputError("This is not your current password.", path=("old",))
    if not account.check_password(old):
        raise wrong
    unchanged = Account.objects.filter(pk=account.pk, password=account.password)
    choose_password(account, new)
    with transaction.atomic():
        if not unchanged.exists():  # It was reset while the slow hashes were worked out.
            raise wrong
        save_password(account)


def issue_token(account: Account, label: str) -> str:
    secret, digest = new_secret()
    account.tokens.create(digest=digest, label=short_text(label, "label", needed="Say what the token is for."))
    return secret


def new_token(actor: Actor, label: str) -> str:
    """`issue_token`, throttled. The host's command line skips this."""
    account = actor.signed_in()
    throttle.count(throttle.NEW_TOKENS, account.pk)
    return issue_token(account, label)


def tokens_of(actor: Actor) -> QuerySet[ApiToken]:
    return actor.signed_in().tokens.order_by("pk")


def token_with(secret: str) -> ApiToken:
    return ApiToken.objects.get(digest=digest_of(secret))


def revoke_token(actor: Actor, number: int) -> None:
    row_in(actor.signed_in().tokens.all(), "token", pk=number).delete()
