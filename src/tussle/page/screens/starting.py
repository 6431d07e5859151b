"""Starting a fight: the stat blocks, who plays, and the house rules."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from hashlib import sha256

from tussle.engine import room_for, set_up
from tussle.errors import Faults, InputError, rewriting
from tussle.importers import read_stat_blocks
from tussle.language import Value, describe, read_number
from tussle.links import LinkedFight
from tussle.lint import sample_fighters
from tussle.odds.play import has_bonuses
from tussle.page import memory
from tussle.page.dice import with_dice
from tussle.page.exchange import Reply
from tussle.page.screens import practice
from tussle.page.screens.reading import rules_screen
from tussle.page.visit import Visit
from tussle.practice import LEVELS, twin_of
from tussle.render.sheets import stat_block
from tussle.render.style import Style
from tussle.rulebook import Rulebook, bundled_names, load_rulebook, read_options, read_sheet, rulebook_from_text
from tussle.text import capital
from tussle.widgets.sheets import without_false_group

_USUAL_STYLE = Style()


@dataclass(frozen=True)
class Understood:
    written: dict[str, object]
    stats: list[tuple[str, str]]
    ignored: list[str]
    problems: list[str]


def games(visit: Visit) -> dict[str, Rulebook]:
    """By address, with the community's own first."""
    own = {
        f"own-{sha256(name.encode()).hexdigest()[:8]}": rulebook_from_text(text, f"{name}.toml")
        for name, text in visit.request.rulebooks.items()
    }
    return own | {name: load_rulebook(name) for name in bundled_names()}


def game_address(
    visit: Visit, rulebook: Rulebook, options: Mapping[str, object] | None = None, style: Style = _USUAL_STYLE
) -> str:
    """A game travels in the link of a fight between made-up fighters, and so lasts as long as any link does."""
    linked = LinkedFight.start(*set_up(rulebook, sample_fighters(rulebook, 1), options), style=style)
    if linked.needs_rulebook and rulebook.digest not in (one.digest for one in games(visit).values()):
        mend = "It has to be published with the page: see “Add your own games” in Tussle's manual."
        raise InputError(f"{rulebook.name} is too long to travel in a link.", mend)
    return f"{linked.code}/new"


def typed_style(visit: Visit, usual: Style) -> Style:
    sent = visit.sent
    return replace(usual, format=sent.one("format"), compact="compact" in sent, health_bars="bars" in sent)


def _as_typed(value: Value) -> object:
    return "" if value is None else value if isinstance(value, bool) else describe(value)


def _understand(rulebook: Rulebook, options: Mapping[str, object], text: str) -> list[Understood]:
    with rewriting(lambda one: replace(one, cause=f"{capital(rulebook.label(str(one.path[0])))}: {one.cause}")):
        chosen, found = read_options(rulebook, options), []
    for pasted in read_stat_blocks(rulebook, text):
        written, faults = without_false_group(rulebook, pasted.written), Faults()
        with faults.gather():
            written = read_sheet(rulebook, chosen, written).as_written()
        stats = [(line[0].removesuffix(":"), line[1]) for line in stat_block(rulebook, written)[1:]]
        problems = [problem.message for problem in (*pasted.problems, *faults.problems)]
        found.append(Understood(written, stats, pasted.ignored, problems))
    return found


def _start(
    visit: Visit, rulebook: Rulebook, found: list[Understood], options: Mapping[str, object], style: Style
) -> Reply:
    sent, how = visit.sent, visit.sent.one("how")
    if len(found) == 1 and how == "practice":
        found = [*found, replace(found[0], written=twin_of(found[0].written))]
    if len(found) < 2:
        mend = "Paste one for each fighter, and start each with a line like Name: Briar."
        raise InputError("A fight needs two stat blocks or more.", mend)
    if any(one.problems for one in found):
        raise InputError("A stat block needs a look. The note under the box says why.")
    if rulebook.picks and how == "players":
        raise InputError("Secret picks need a judge here.", "A link can't hide anything from whoever opens it.")
    limit = int(read_number(typed, whole=True)) if (typed := sent.one("limit").strip()) else None
    rounds, turns = (None, limit) if sent.one("unit") == "turns" else (limit, None)
    setup, sheets = set_up(rulebook, [one.written for one in found], options, rounds, turns, "any_order" in sent)
    if how == "practice":
        return practice.begin(visit, setup, sheets, sent.one("bonuses") != "none")
    judged = how.startswith("judge")
    linked = with_dice(
        visit,
        "the start of the fight",
        lambda faces: LinkedFight.start(setup, sheets, faces, style=style, judged=judged),
        here=how == "judge",
    )
    usual = how == "judge" if judged else visit.stored("rolls_here", True)
    return memory.go_on(visit, linked, "post" if how == "players" else "", format=style.format, rolls_here=usual)


def _new_fight(visit: Visit, rulebook: Rulebook, usual: Mapping[str, object], style: Style) -> Reply:
    sent, here = visit.sent, f"{visit.part(0)}/{visit.part(1)}"
    if visit.part(2) == "rules":
        return rules_screen(visit, rulebook, usual, style, here)
    options = {
        name: f"option:{name}" in sent if field.type == "flag" else sent.one(f"option:{name}").strip()
        for name, field in rulebook.options.items()
        if sent and (field.type == "flag" or sent.one(f"option:{name}").strip())
    }
    text, found, link = sent.one("blocks"), list[Understood](), ""
    with visit.attempt():
        style = typed_style(visit, style) if sent else style
        if "example" in sent:
            blocks = (stat_block(rulebook, sheet) for sheet in sample_fighters(rulebook, 1))
            text = "\n\n".join([*([text] if text.strip() else []), *("\n".join(map("".join, one)) for one in blocks)])
        found = _understand(rulebook, options, text) if text.strip() else []
        if "share" in sent:
            link = f"{visit.request.base}#{game_address(visit, rulebook, options, style)}"
        elif "start" in sent:
            return _start(visit, rulebook, found, options, style)
    if "live" in sent:
        return visit.show("understood", found=found, text=text, troubles=visit.problems)
    needed = ("name", *(rulebook.label(name) for name, field in rulebook.sheet.items() if field.required))
    return visit.show(
        "new",
        rulebook.name,
        rulebook=rulebook,
        here=here,
        text=text,
        found=found,
        outline="\n".join(f"{capital(label)}:" for label in needed),
        levels=LEVELS,
        has_bonuses=has_bonuses(rulebook),
        teams=room_for(rulebook) > 2,
        options={name: _as_typed(one) for name, one in read_options(rulebook, usual).items()} | options,
        style=style,
        link=link,
    )


def listed(visit: Visit) -> Reply:
    if not (rulebook := games(visit).get(visit.part(1))):
        return visit.show("unopened", "This link did not open", problems=["This page has no such game."])
    return _new_fight(visit, rulebook, {}, Style(visit.stored("format", _USUAL_STYLE.format)))


def like(visit: Visit, linked: LinkedFight) -> Reply:
    """A new fight under another's rules."""
    return _new_fight(visit, linked.rulebook, linked.match.head["options"], linked.style)
