"""The screens that change nothing: a post, the log and the rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tussle.engine import Entry, status
from tussle.links import LinkedFight, dice_notes
from tussle.match import marks_of
from tussle.page import memory
from tussle.page.exchange import Reply
from tussle.page.visit import Visit
from tussle.render.markup import Line
from tussle.render.posts import turn_remarks, turns_of
from tussle.render.rules.build import rules_page
from tussle.render.rules.write import write_page
from tussle.render.standing import outcome
from tussle.render.style import Style
from tussle.rulebook import Rulebook
from tussle.widgets.standing import standing, told


@dataclass(frozen=True)
class Logged:
    entries: Sequence[Entry]
    lines: list[tuple[bool, Line]]
    marks: list[str]
    corrected_by: int | None


def logged(linked: LinkedFight, entries: Sequence[Entry]) -> list[Logged]:
    """An item for each turn that has something to tell."""
    corrections = [(one.correction, one.step) for one in linked.match.entries if one.correction]
    replaced = {again.step: step for correction, step in corrections for again in correction.replay}
    items = (
        Logged(
            turn,
            told(turn_remarks(linked.rulebook, turn)),
            [] if linked.practice else [*dice_notes(turn), *marks_of(turn, dice=False)],
            replaced.get(turn[-1].step),
        )
        for turn in turns_of(entries)
    )
    return [item for item in items if item.lines]


def show_fight(visit: Visit, linked: LinkedFight, template: str, title: str, /, **shown: object) -> Reply:
    """Adds what all the screens of a fight show."""
    now = status(linked.fight)
    return visit.show(
        template,
        title,
        linked=linked,
        code=linked.code,
        tab=visit.part(1),
        matchup=memory.title_of(linked),
        outcome=outcome(now) if now.ended else "",
        standing=standing(linked.rulebook, now),
        other=None if linked.practice else memory.other_position(visit, linked),
        **shown,
    )


def post(visit: Visit, linked: LinkedFight) -> Reply:
    prose = memory.prose_of(visit, linked)
    text = linked.post(visit.request.base, prose or visit.sent.one("text"))
    if "live" in visit.sent:
        return visit.show("ready", text=text)
    title = "Your post is ready" if linked.step else "The fight is on"
    shown = {"result": logged(linked, linked.latest()), "draft": visit.stored("draft", "")}
    return show_fight(visit, linked, "post", title, text=text, prose=prose, **shown)


def log(visit: Visit, linked: LinkedFight) -> Reply:
    counted = linked.match.history(linked.match.entries).counted
    fixable = {step for step, one in counted.items() if one.action}
    return show_fight(visit, linked, "log", "The log", log=logged(linked, linked.match.entries), fixable=fixable)


def rules_screen(visit: Visit, rulebook: Rulebook, options: Mapping[str, object], style: Style, back: str) -> Reply:
    page = rules_page(rulebook, options, visit.part(1) == "rules", exact=visit.address.endswith("/exact"))
    shown = {"rules": page, "text": write_page(page, style.markup), "back": back}
    return visit.show("rules", "Rules", code=back if visit.part(1) == "rules" else "", tab="rules", **shown)


def rules(visit: Visit, linked: LinkedFight) -> Reply:
    return rules_screen(visit, linked.rulebook, linked.match.head["options"], linked.style, linked.code)
