"""Starts and ends push subscriptions, and keeps the site's keys."""

import re
from base64 import urlsafe_b64decode
from collections.abc import Collection

from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from tussle.errors import InputError
from tussle.site.channels import outbox
from tussle.site.core.access import Actor, row_in
from tussle.site.core.keys import digest_of
from tussle.site.fights.models import MAY_BE_ASKED
from tussle.site.models import Account, ApiToken, Bout, PushKey, PushSubscription

SERVICES = (
    r"fcm\.googleapis\.com|jmt\d{1,3}\.google\.com(?=/fcm/)|updates\.push\.services\.mozilla\.com"
    r"|([a-z0-9-]+\.)+(push\.apple\.com|notify\.windows\.com)"
)
"""The hosts of Google's, Mozilla's, Apple's and Microsoft's push services. Nothing is sent anywhere else."""
MOST_DEVICES = 10
_MARKS_KEPT, _AUTH_BYTES = 200, 16


def is_on() -> bool:
    """Browsers offer push only to a site on HTTPS, and push services ask who is sending."""
    return settings.PUBLIC_URL.startswith("https://")


def site_key() -> PushKey:
    """Gives the site's keys, and makes them if it has none."""
    if key := PushKey.objects.first():
        return key
    from webpush.vapid import VAPID  # It is slow to import, and few requests need it.

    private, public, for_browsers = VAPID.generate_keys()
    values = {"private_pem": private.decode(), "public_pem": public.decode(), "for_browsers": for_browsers}
    return PushKey.objects.get_or_create(values, pk=1)[0]


def is_known_service(endpoint: str) -> bool:
    return re.fullmatch(rf"https://(?:{SERVICES})/[!-~]{{1,2000}}", endpoint, re.ASCII) is not None


def _decoded(key: str) -> bytes:
    if not re.fullmatch(r"[\w-]{1,100}={0,2}", key, re.ASCII):
        raise ValueError(key)
    return urlsafe_b64decode(f"{key}==")


def _are_keys(p256dh: str, auth: str) -> bool:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _decoded(p256dh))
        return len(_decoded(auth)) == _AUTH_BYTES
    except ValueError:
        return False


@transaction.atomic
def subscribe(actor: Actor, endpoint: str, p256dh: str, auth: str) -> PushSubscription:
    """Stores a browser's subscription, in place of any that it had for anybody. Past the limit, her oldest ends."""
    account = actor.signed_in()
    if not is_known_service(endpoint):
        mend = "Use Chrome, Edge, Firefox or Safari."
        raise InputError("This browser's push service is not one that Tussle sends to.", mend, ("endpoint",))
    if not _are_keys(p256dh, auth):
        raise InputError("These are not the keys of a push subscription.", "Turn notifications on again.", ("keys",))
    PushSubscription.objects.filter(endpoint=endpoint).delete()
    keys = {"p256dh": p256dh.rstrip("="), "auth": auth.rstrip("=")}
    made = account.subscriptions.create(endpoint=endpoint, made_by=actor.browser, **keys)
    account.subscriptions.filter(pk__in=[one.pk for one in live_for([account])[:-MOST_DEVICES]]).delete()
    waiting = account.seats.filter(MAY_BE_ASKED, waiting=True).values("bout")
    for bout in Bout.objects.filter(pk__in=waiting, community__in=actor.roles):
        outbox.add_reminders(bout)
    return made


def live_for(accounts: Collection[Account]) -> list[PushSubscription]:
    """Lists their subscriptions, oldest first, and deletes those whose session or token has ended in any way."""
    found = list(PushSubscription.objects.filter(account__in=accounts))
    if not found:
        return []
    sessions = Session.objects.filter(expire_date__gt=timezone.now()).values_list("pk", flat=True)
    alive = {*map(digest_of, sessions), *ApiToken.objects.filter(account__in=accounts).values_list("digest", flat=True)}
    if ended := [one.pk for one in found if one.made_by not in alive]:
        PushSubscription.objects.filter(pk__in=ended).delete()
    return [one for one in found if one.made_by in alive]


def subscriptions_of(actor: Actor) -> list[PushSubscription]:
    return live_for([actor.signed_in()])


def could_start_here(actor: Actor) -> bool:
    """Says whether this browser has yet to turn notifications on, and the site can send them."""
    return bool(is_on() and actor.account and not actor.account.subscriptions.filter(made_by=actor.browser).exists())


def unsubscribe(actor: Actor, number: int) -> None:
    row_in(actor.signed_in().subscriptions.all(), "device", pk=number).delete()


def end_here(actor: Actor) -> None:
    """Ends the subscriptions of this browser."""
    PushSubscription.objects.filter(made_by=actor.browser).delete()


def forget(subscription: PushSubscription) -> None:
    PushSubscription.objects.filter(pk=subscription.pk).delete()


@transaction.atomic
def note_told(subscription: PushSubscription, marks: list[str]) -> None:
    for one in PushSubscription.objects.filter(pk=subscription.pk):
        one.told = [*one.told, *marks][-_MARKS_KEPT:]
        one.save(update_fields=["told"])
