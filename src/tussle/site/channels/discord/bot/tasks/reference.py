"""The rules, free rolls, and help."""

from dataclasses import replace

from tussle.language import read_number
from tussle.render.discord import DISCORD, plain
from tussle.render.markup import TEXT
from tussle.render.rules.page import Chart, Page, Topic
from tussle.render.rules.write import Layout, write_page, write_topic
from tussle.site.channels.discord.bot.context import Context, press, task
from tussle.site.channels.discord.bot.replies import Option, Reply, heading, menu
from tussle.site.channels.discord.services import lookup, threads
from tussle.site.models import FreeRoll
from tussle.site.rolls import services as rolls
from tussle.site.rolls.presenters import lines_of
from tussle.site.rulebooks.services import rules_pages
from tussle.text import find

_LAYOUT = Layout(("### {}", "### {}", "### {}"))
_HELP = """\
**Tussle referees your fights.** You write, and it rolls and keeps count.
- `/character new`, `/character paste` or `/character edit`: send staff a sheet.
- `/sheet`: see a character, and all that it can do between fights.
- `/record` and `/rankings`: see wins, losses and who is on top.
- `/challenge`: start a fight. It gets a thread, with a button for each move.
- `/status`: see what waits for you, or how a fight stands.
- `/act` and `/yield`: play without the buttons. `/log`: get a fight as files.
- `/spend`, `/train`, `/tier`, `/steal` and `/consent`: between fights, if the game has them.
- `/rules`, `/odds` and `/roll`: read the rules, weigh a matchup, or roll any dice.
- `/contest`: set two characters' stats against each other.
- `/link`: play as the account that you have on the site. `/delete-account`: leave for good.
- `/staff` and `/admin` are for those who run the community."""


@task("help_text")
def help_text(ctx: Context) -> Reply:
    return Reply(_HELP.splitlines())


@task("roll")
def roll(ctx: Context, formula: str, label: str) -> Reply:
    return _rolled(rolls.roll(ctx.actor, ctx.community, formula, label))


@task("contest")
def contest(ctx: Context, stat: str, first: str, against: str, label: str | None) -> Reply:
    is_number = against.strip().isdecimal()
    second = int(read_number(against, whole=True)) if is_number else lookup.character_named(ctx, against)
    return _rolled(
        rolls.contest(ctx.actor, ctx.community, lookup.character_named(ctx, first), second, stat, label or "")
    )


def _rolled(made: FreeRoll) -> Reply:
    return Reply([*map(DISCORD.line, lines_of(made))], public=True)


def page_for(ctx: Context, exact: bool = False) -> Page:
    """Gives the community's rules, or in a fight's thread those that it is played by."""
    bout = threads.fight_in(ctx.community, ctx.caller.channel_id)
    return rules_pages.of_fight(bout, exact) if bout else rules_pages.of_community(ctx.community, exact)


def subjects(page: Page) -> dict[str, list[Topic]]:
    """Lists each topic with those under it, and then each move, effect or other row of a table."""
    found: dict[str, list[Topic]] = {}
    for place, topic in enumerate(page.topics):
        after = page.topics[place + 1 :]
        end = next((end for end, later in enumerate(after) if later.level <= topic.level), len(after))
        found.setdefault(topic.title, [topic, *after[:end]])
    titles = set(found)
    for topic in page.topics:
        for chart in (part for part in topic.parts if isinstance(part, Chart)):
            for row in (row for row in chart.rows if row.name not in titles):
                found.setdefault(row.name, []).append(replace(topic, parts=(Chart((row,), chart.columns),)))
    return found


@task("rules")
def rules(ctx: Context, subject: str | int | None) -> Reply:
    page = page_for(ctx)
    known = subjects(page)
    titles = list(dict.fromkeys(topic.title for topic in page.topics))
    topics = menu("Read about", [Option(title, press(rules, place)) for place, title in enumerate(titles)])
    if subject is None:
        lines = [heading(page.title), plain(page.about), "Choose a part, or open the files for all of it."]
        pages = {"rules.txt": page, "exact-rules.txt": page_for(ctx, exact=True)}
        return Reply(lines, topics, files={name: write_page(one, TEXT).encode() for name, one in pages.items()})
    name = (
        titles[subject % len(titles)]
        if isinstance(subject, int)
        else find(subject, list(known), "topic", prefixes=True)
    )
    return Reply([line for one in known[name] for line in write_topic(one, DISCORD, _LAYOUT).splitlines()], topics)
