"""Puts a change that a report offers into the draft."""

from collections.abc import Mapping
from itertools import takewhile
from typing import Any

from tussle import builder
from tussle.errors import TussleError
from tussle.odds.balance.tweaks import Tweak, written_at
from tussle.render.balance.advice import Advice
from tussle.site.core.access import Actor
from tussle.site.core.errors import NotFoundError, StaleError
from tussle.site.core.keys import digest_of
from tussle.site.models import Community, Job, Role
from tussle.site.odds.services.questions import rules_of
from tussle.site.rulebooks.services import rulebooks
from tussle.text.documents import Document


def advice_in(job: Job) -> list[Advice]:
    stored = (job.result or {}).get("advice", ())
    return [Advice(do, why, result, one and Tweak(tuple(one[0]), *one[1:])) for do, why, result, one in stored]


def _tables(text: str) -> Mapping[str, Any]:
    try:
        return Document.parse(text, "rulebook").data
    except TussleError:
        return {}


def _state(tweak: Tweak | None, studied: Mapping[str, Any], draft: Mapping[str, Any]) -> str:
    if not tweak or tweak.option:
        return "setting" if tweak else ""
    if (now := written_at(draft, tweak.path)) == tweak.new:
        return "done"
    return (
        "open" if written_at(draft, tweak.path[:2]) is not None and now == written_at(studied, tweak.path) else "stale"
    )


def states(actor: Actor, community: Community, job: Job) -> list[str]:
    """For each piece of advice, whether it can be put into the draft as that now stands."""
    if not (found := advice_in(job)) or not actor.is_at_least(Role.ADMIN, community):
        return []
    studied, draft = _tables(job.payload.get("draft") or rules_of(job).text), rulebooks.draft_of(actor, community)
    return [_state(one.tweak, studied, _tables(draft)) for one in found]


def put_in_draft(actor: Actor, community: Community, job: Job, place: int) -> None:
    draft, found = rulebooks.draft_of(actor, community), advice_in(job)
    if place not in range(len(found)) or not (tweak := found[place].tweak) or tweak.option:
        raise NotFoundError("change")
    if (state := states(actor, community, job)[place]) == "stale":
        raise StaleError("That part of the draft has changed since this report.", "Ask for a report on the draft.")
    if state == "open":
        # The forms write a list whole.
        path = tuple(map(str, takewhile(lambda key: isinstance(key, str), tweak.path)))
        value: Any = tweak.applied(_tables(draft))
        for key in path:
            value = value[key]
        text = builder.keep_changes(draft, builder.with_changes(Document.parse(draft, "rulebook").text, {path: value}))
        rulebooks.loaded(text)
        rulebooks.save_draft(actor, community, text, digest_of(draft))
