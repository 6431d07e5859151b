"""What the caller is pinged about, and her push subscriptions."""

from datetime import datetime
from typing import Annotated

from ninja import Router
from pydantic import Field, Strict

from tussle.site.channels import preferences
from tussle.site.channels.models import Interest
from tussle.site.channels.push import services as push
from tussle.site.core.api.auth import ApiRequest
from tussle.site.core.api.parameters import Id
from tussle.site.core.api.schemas import Answer, Body, TextOrNull
from tussle.site.models import Preferences, PushSubscription

router = Router(tags=["Me"])


class NotificationsBody(Body):
    interests: list[Annotated[Interest, Strict(False)]] | None = Field(None, description="All that should ping her.")
    discord_id: str | None = Field(None, description="An empty one removes it.")


class NotificationsAnswer(Answer):
    interests: list[Interest]
    discord_id: TextOrNull


class SubscriptionKeys(Body):
    p256dh: str
    auth: str


class SubscriptionBody(Body):
    endpoint: str
    keys: SubscriptionKeys


class SubscriptionAnswer(Answer):
    id: int
    browser: str
    created: datetime


class PushAnswer(Answer):
    key: str | None = Field(description="The `applicationServerKey`. Null if the site has no HTTPS, so sends nothing.")
    subscriptions: list[SubscriptionAnswer]


@router.get("/me/notifications", response=NotificationsAnswer)
def read_notifications(request: ApiRequest) -> Preferences:
    return preferences.of(request.actor)


@router.patch("/me/notifications", response=NotificationsAnswer)
def change_notifications(request: ApiRequest, body: NotificationsBody) -> Preferences:
    return preferences.change(request.actor, body.interests, body.discord_id)


@router.get("/me/push", response=PushAnswer)
def read_push(request: ApiRequest) -> dict[str, object]:
    subscriptions = push.subscriptions_of(request.actor)
    return {"key": push.site_key().for_browsers if push.is_on() else None, "subscriptions": subscriptions}


@router.post("/me/push", response=SubscriptionAnswer)
def subscribe(request: ApiRequest, body: SubscriptionBody) -> PushSubscription:
    """It ends when this token does."""
    return push.subscribe(request.actor, body.endpoint, body.keys.p256dh, body.keys.auth)


@router.delete("/me/push/{int:id}", response={204: None})
def unsubscribe(request: ApiRequest, number: Id) -> None:
    push.unsubscribe(request.actor, number)
