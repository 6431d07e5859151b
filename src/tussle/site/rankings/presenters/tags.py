"""Template tags that other features' pages use: a character's record, and what a link to a page previews as."""

from typing import Any

from django import template
from django.template import Context

from tussle.campaign import Tally
from tussle.site.core.pages import address
from tussle.site.models import Bout, Character, Tournament
from tussle.site.rankings.presenters.badge import HEIGHT, WIDTH, badge_path
from tussle.site.rankings.presenters.blocks import signature
from tussle.site.rankings.presenters.wording import record_text, short_record
from tussle.site.rankings.services.careers import Career

register = template.Library()
_RIVALS_IN_SIGHT = 5


@register.filter
def in_short(record: Tally) -> str:
    return short_record(record)


@register.inclusion_tag("rankings/career.html", takes_context=True)
def career_of(context: Context, character: Character) -> dict[str, Any]:
    request, career, badge = context["request"], Career(character), badge_path(character)
    page = address(request, character)
    return {
        "character": character,
        "community": character.community,
        "career": career,
        "rivals": career.rivals[:_RIVALS_IN_SIGHT],
        "more_rivals": career.rivals[_RIVALS_IN_SIGHT:],
        "badge": {"path": badge, "width": WIDTH, "height": HEIGHT},
        "signature": badge and signature(character.community, page, address(request, badge)),
    }


@register.inclusion_tag("rankings/preview.html", takes_context=True)
def link_preview(context: Context) -> dict[str, Any]:
    """Describes the page's subject to Discord and the like. It says nothing of a private community."""
    community = context.get("community")
    if not community or community.private:
        return {}
    title, about, image, wide = context.get("page_name") or community.name, community.about, community.picture_url, ""
    subject = context.get("bout") or context.get("character") or context.get("tournament")
    if isinstance(subject, Bout):
        title, about = subject.title, subject.outcome or ("Under way" if subject.started else "Not started yet")
    elif isinstance(subject, Character):
        title, about = subject.name, f"Played by {subject.player}: {record_text(Career(subject).record)}"
        image, wide = subject.picture_url, "" if subject.picture else badge_path(subject) or ""
    elif isinstance(subject, Tournament):
        title, about = subject.name, f"Tournament: {subject.get_stage_display()}"
    image = (wide or image) and address(context["request"], wide or image)
    return {"title": title, "about": about, "site": community.name, "image": image, "wide": wide}
