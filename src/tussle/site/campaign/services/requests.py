"""What all requests share: opening, finding and closing them."""

from typing import Any, Literal

from django.db import transaction
from django.db.models import QuerySet

from tussle.campaign import State
from tussle.site.campaign.models import REVERSED
from tussle.site.channels import outbox
from tussle.site.characters.services import ledger
from tussle.site.core.access import Actor, readable_row, storable_id
from tussle.site.core.errors import ForbiddenError, StaleError
from tussle.site.models import Bout, Character, Community, LedgerEntry, Request, Role

Kind = Request.Kind
Status = Request.Status
Verdict = Status | Literal["reversed"]
_RECENT = 10


def save(request: Request) -> Request:
    request.save()
    outbox.request_changed(request)
    return request


def open_request(kind: Kind, character: Character, title: str, **more: Any) -> Request:
    return save(Request(community=character.community, kind=kind, character=character, title=title, **more))


def flag(request: Request, flags: list[str]) -> None:
    """Marks a request as needing a look of its own. The mark stays."""
    if flags and not request.details.get("flags"):
        request.details["flags"] = flags
        save(request)


def request_for(actor: Actor, number: int) -> Request:
    return readable_row(actor, Request.objects.select_related("community__rules", "character"), "request", number)


def newest_in(
    community: Community, kind: Kind | None = None, verdict: Verdict | None = None, character: int | None = None
) -> QuerySet[Request]:
    status = Status.APPROVED if verdict == REVERSED else verdict
    wanted = {"kind": kind, "status": status, "character_id": None if character is None else storable_id(character)}
    found = community.requests.filter(**{key: value for key, value in wanted.items() if value is not None})
    found = found.select_related("entry__reversal").reverse()
    if status != Status.APPROVED:
        return found
    undone = [one.pk for one in found.filter(entry__reversal__isnull=False) if one.verdict == REVERSED]
    return found.filter(pk__in=undone) if verdict == REVERSED else found.exclude(pk__in=undone)


def pending_for(character: Character, kind: Kind | None = None) -> QuerySet[Request]:
    pending = character.requests.filter(status=Status.PENDING)
    return pending.filter(kind=kind) if kind else pending


def recently_refused(character: Character) -> QuerySet[Request]:
    return character.requests.filter(status=Status.REFUSED).reverse()[:_RECENT]


def locked_while_pending(request: Request) -> Request:
    """Reloads the request, and refuses if it is decided, so that of two who decide at once only one does."""
    request = Request.objects.get(pk=request.pk)
    if not request.pending:
        by = f" by {request.decided_by}" if request.decided_by else ""
        raise StaleError(f"{request.title}: this was already {request.verdict}{by}.", request.answer)
    return request


def carry_out(actor: Actor, request: Request, state: State, kind: str, reason: str) -> LedgerEntry:
    """Writes what an approved request does to its character."""
    # While it is pending, its own entry would have it withdrawn as no longer needed.
    Request.objects.filter(pk=request.pk).update(status=Status.APPROVED)
    character = ledger.locked(request.character)
    return ledger.write(actor, character, state, kind, reason, bout=request.bout, thread=request.thread)


def close(request: Request, actor: Actor, status: Status, answer: str = "") -> None:
    request.status, request.decided_by, request.answer = status, ledger.name_of(actor), answer
    save(request)


def withdraw(request: Request, reason: str) -> None:
    """Closes a request whose cause is gone, and takes back whatever it did."""
    ledger.take_back(ledger.THE_RULES, request.entry, reason)
    close(request, ledger.THE_RULES, Status.WITHDRAWN, reason)


def may_take_back(actor: Actor, request: Request) -> bool:
    """A player may withdraw what she asked for. Not a steal, which others have to answer, nor what the rules opened."""
    if request.kind == Kind.OUTCOME:
        return request.other is not None and actor.owns(request.other)
    return request.kind in (Kind.TRAINING, Kind.LEARNING, Kind.JOINING) and actor.owns(request.character)


@transaction.atomic
def take_back(actor: Actor, request: Request) -> Request:
    actor.must_be(Role.PLAYER, request.community)
    if not may_take_back(actor, request):
        raise ForbiddenError("Only whoever asked can withdraw this, and never a steal or what a fight brought.")
    close(request := locked_while_pending(request), actor, Status.WITHDRAWN, "They changed their mind.")
    return request


def from_fight(bout: Bout, kind: Kind) -> QuerySet[Request]:
    return bout.requests.filter(kind=kind).exclude(status=Status.WITHDRAWN)
