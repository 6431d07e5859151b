"""Where an admin builds: on her community's draft, or on one that waits until she founds the community."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from django.db import transaction

from tussle import builder
from tussle.errors import InputError, under
from tussle.rulebook import check_length
from tussle.site.accounts.services import invitations
from tussle.site.communities.services import communities
from tussle.site.core import throttle
from tussle.site.core.access import Actor, community_for
from tussle.site.core.errors import NotFoundError, StaleError
from tussle.site.core.keys import digest_of
from tussle.site.core.texts import storable
from tussle.site.models import Community, Role, Workbench
from tussle.site.rulebooks.services import rulebooks
from tussle.text import clean

Answers = dict[str, Any]
_MOST_TYPED = 500_000


def digest_of_data(data: object) -> str:
    return digest_of(json.dumps(data, sort_keys=True, default=str))[:16]


@dataclass
class Desk:
    actor: Actor
    community: Community | None
    invitation: str
    bench: Workbench

    @property
    def name(self) -> str:
        return self.community.name if self.community else str(self.bench.settings["name"])

    @property
    def draft(self) -> str:
        return rulebooks.draft_of(self.actor, self.community) if self.community else self.bench.draft

    @cached_property
    def built(self) -> builder.Built | None:
        return builder.built_from(self.draft)

    @property
    def built_digest(self) -> str:
        return digest_of_data(self.built and [self.built.template, self.built.answers])

    @property
    def unsaved(self) -> str:
        """The template of her latest answers, if they are not in the draft."""
        known = self.bench.template in (one.name for one in builder.templates())
        return self.bench.template if known and self.bench.template in self.bench.answers else ""

    @property
    def template(self) -> str:
        return self.unsaved or (self.built.template if self.built else "")

    def answers(self, template: str) -> Answers:
        if template in self.bench.answers:
            return dict(self.bench.answers[template])
        if self.built and self.built.template == template:
            return self.built.answers
        along = builder.taken_along(self.template, self.answers(self.template)) if self.template else {}
        return {"game_name": self.name} | along

    def is_in_draft(self, template: str) -> bool:
        return bool(self.built and self.built.template == template and template not in self.bench.answers)

    def seen(self, template: str, step: str = "") -> str:
        """A digest of what a step's page relies on, or the last page."""
        answers = self.answers(template)
        return digest_of_data(
            [answers.get(key) for key in builder.keys_in(template, step)] if step else [answers, self.draft]
        )

    def loss(self, template: str) -> str:
        """What saving her answers would take out of the draft: "edits", "answers", "draft" or nothing."""
        if self.is_in_draft(template) or not self.community:
            return ""
        if not self.built:
            return "draft" if self.community.draft else ""
        if self.built.edited:
            return "edits"
        return "answers" if self.bench.answers and self.bench.based_on != self.built_digest else ""


def founding_bench(actor: Actor) -> Workbench | None:
    """That of the community which she began to found."""
    return Workbench.objects.filter(account=actor.account, community=None).first() if actor.account else None


def desk_for(actor: Actor, slug: str, invitation: str) -> Desk:
    """Without a slug, it is for founding."""
    if slug:
        community, account = community_for(actor, slug, Role.ADMIN), actor.signed_in()
        bench = Workbench.objects.filter(account=account, community=community).first()
        return Desk(actor, community, "", bench or Workbench(account=account, community=community))
    invitations.must_be_founder(actor, invitation)
    if bench := founding_bench(actor):
        return Desk(actor, None, invitation, bench)
    raise NotFoundError("unfinished community")


def as_it_is_now(desk: Desk) -> Desk:
    return desk_for(desk.actor, desk.community.slug if desk.community else "", desk.invitation)


@transaction.atomic
def begin_founding(actor: Actor, invitation: str, settings: communities.Settings) -> None:
    """Keeps the settings for later. The invitation is spent only by `found`."""
    invitations.must_be_founder(actor, invitation)
    with under("name"):
        kept = asdict(settings) | {"name": clean(settings.name)}
    Workbench.objects.update_or_create({"settings": kept}, account=actor.signed_in(), community=None)


def count_preview(desk: Desk) -> None:
    throttle.count(throttle.BUILDER_PREVIEWS, desk.bench.account_id)


def save_step(desk: Desk, template: str, step: str, typed: Mapping[str, Any], *, seen: str, page: str) -> None:
    """Keeps a step's answers, right or wrong, unless another page has changed them since this one was shown."""
    own = {key: typed[key] for key in builder.keys_in(template, step) if key in typed}
    own = json.loads(json.dumps(own).replace("\\\\", "\\u005c").replace("\\u0000", ""))  # PostgreSQL refuses NUL.
    if len(json.dumps(own)) > _MOST_TYPED:
        raise InputError("These answers are too long to keep.", "Make them shorter.")
    before, built = desk.answers(template), desk.built
    as_built = built and built.template == template and builder.mean_the_same(template, before | own, built.answers)
    with transaction.atomic():
        now, place = as_it_is_now(desk), f"{template}/{step}"
        bench, answers = now.bench, now.answers(template)
        if seen != now.seen(template, step) and not (page and bench.pages.get(place) == page):
            cause = "These answers were changed somewhere else while this page was open, so yours are not saved yet."
            raise StaleError(cause)
        bench.based_on = bench.based_on if bench.answers else now.built_digest
        bench.template, bench.pages[place], bench.answers[template] = template, storable(page)[:32], answers | own
        if as_built and answers == before and now.built == built:
            del bench.answers[template]
        bench.save()


def _forget_answers(desk: Desk, seen: str) -> None:
    bench = as_it_is_now(desk).bench
    if seen != digest_of_data(bench.answers):
        raise StaleError("Your answers changed while this page was open, so they were kept.", "Look again.")
    bench.answers, bench.pages = {}, {}
    bench.save()


@transaction.atomic
def start_over(desk: Desk, seen: str) -> None:
    _forget_answers(desk, seen)
    Workbench.objects.filter(pk=desk.bench.pk).delete()


@transaction.atomic
def save_draft(desk: Desk, text: str) -> None:
    """Replaces the draft, if it is still the one that this desk read."""
    if desk.community:
        rulebooks.save_draft(desk.actor, desk.community, text, digest_of(desk.draft))
        return
    check_length(text)
    if not Workbench.objects.filter(pk=desk.bench.pk, draft=desk.draft).update(draft=text):
        raise StaleError("Your game was changed somewhere else just now.", "Look at it before you go on.")


def save_answers(desk: Desk, template: str, seen: str, *, despite_loss: bool) -> None:
    """Builds her answers into the draft."""
    if desk.is_in_draft(template):
        return
    if seen != desk.seen(template):
        raise StaleError("Your answers or the draft changed while this page was open.", "Look again, then go on.")
    if desk.loss(template) and not despite_loss:
        raise InputError("Nothing was saved.", "Tick the box to say that the draft may be replaced.")
    text = builder.build(template, desk.answers(template), desk.draft)
    with transaction.atomic():
        _forget_answers(desk, digest_of_data(desk.bench.answers))
        save_draft(desk, text)


def found(desk: Desk) -> Community:
    desk = as_it_is_now(desk)
    communities.must_have_no_faults(desk.draft)
    with transaction.atomic():
        bench = as_it_is_now(desk).bench
        bench.delete()
        return communities.create(desk.actor, desk.invitation, desk.draft, communities.Settings(**bench.settings))


def build_draft(
    actor: Actor, community: Community, template: str, answers: Answers, seen: str | None, *, despite_loss: bool
) -> Community:
    """Builds answers straight into the draft, as a program does."""
    desk = desk_for(actor, community.slug, "")
    count_preview(desk)
    if not despite_loss and (desk.built.edited if desk.built else community.draft):
        raise StaleError("The draft has changes made by hand, which building would lose.", "Send despite_edits.")
    text = builder.build(template, answers, desk.draft)
    return rulebooks.save_draft(actor, community, text, seen or digest_of(desk.draft))
