"""Slows down whoever tries something too often."""

import math
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from tussle.site.core.errors import ThrottledError
from tussle.site.core.jobs import CLOCKS_DIFFER
from tussle.site.core.keys import digest_of
from tussle.site.models import Tally
from tussle.text import counted


class Pace(NamedTuple):
    what: str
    most: int
    minutes: int


SIGN_IN_BY_NAME = Pace("sign-ins", 10, 15)
SIGN_IN_BY_ADDRESS = Pace("sign-ins from this address", 60, 15)
NEW_ACCOUNTS = Pace("new accounts from this address", 30, 60)
FREE_ROLLS = Pace("rolls", 20, 1)
ACTIONS = Pace("actions in this fight", 600, 1)
NEW_FIGHTS = Pace("new fights", 300, 1)
THREAD_CHECKS = Pace("thread checks", 20, 1)
BLOCK_CHECKS = Pace("checks of pasted blocks", 30, 1)
PASTES = Pace("pasted stat blocks", 20, 1)
PICTURES = Pace("new pictures", 20, 1)
RULEBOOK_CHECKS = Pace("rulebook checks", 90, 1)
RULEBOOK_PREVIEWS = Pace("previews of a rulebook", 10, 1)
BUILDER_PREVIEWS = Pace("previews in the builder", 150, 1)
TRANSFERS = Pace("exports and imports", 10, 60)
ODDS = Pace("questions about odds", 20, 1)
PRACTICES = Pace("new practices", 10, 1)
PRACTICE_MOVES = Pace("moves in practice", 90, 1)
NEW_TOKENS = Pace("new tokens", 20, 60)


def _key(pace: Pace, whose: object) -> str:
    return digest_of(f"{pace.what}:{whose}")


@transaction.atomic
def count(pace: Pace, whose: object) -> None:
    """Counts a try, and raises past the limit. Inside a transaction that fails, the try is not counted."""
    now = timezone.now()
    Tally.objects.filter(resets__lte=now).delete()
    resets = now + timedelta(minutes=pace.minutes)
    tally, _ = Tally.objects.get_or_create({"resets": resets}, key=_key(pace, whose))
    if tally.resets > resets + CLOCKS_DIFFER:  # The clock has been put back.
        tally.count, tally.resets = 0, resets
    if tally.count >= pace.most:
        wait = math.ceil((tally.resets - now) / timedelta(minutes=1))
        raise ThrottledError(f"There have been too many {pace.what}.", f"Try again in {counted(wait, 'minute')}.")
    tally.count += 1
    tally.save()


def forgive(pace: Pace, whose: object) -> None:
    Tally.objects.filter(key=_key(pace, whose)).delete()
