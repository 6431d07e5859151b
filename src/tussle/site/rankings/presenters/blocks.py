"""Rankings and badges as text to paste."""

from tussle.render.markup import Bold, Line
from tussle.site.models import Community
from tussle.site.rankings.presenters.wording import short_record
from tussle.site.rankings.services import rankings
from tussle.site.rankings.services.rankings import Period

TOP = 20
_SIGNATURES = {
    "bbcode": "[url={page}][img]{badge}[/img][/url]",
    "markdown": "[![My record]({badge})]({page})",
    "html": '<a href="{page}"><img src="{badge}" alt="My record"></a>',
    "plain": "{badge}",
}


def top_lines(community: Community, period: Period, address: str = "") -> list[Line]:
    rows: list[Line] = [
        (f"#{place} ", Bold(one.character.name), f" · {one.rating} · {short_record(one.record)}")
        for place, one in rankings.top(community, period, TOP)
    ]
    link = [(f"See everyone at {address}",)] if address else []
    return [(Bold(f"{community.name} rankings"), f" · {period.title}"), *(rows or [("No fights count yet.",)]), *link]


def rankings_block(community: Community, period: Period, address: str) -> str:
    return community.style.markup.block(top_lines(community, period, address))


def signature(community: Community, page: str, badge: str) -> str:
    return _SIGNATURES[community.format].format(page=page, badge=badge)
