"""Works out from a fight's record what its thread has yet to be told, wherever the moves were made."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from tussle.engine import Entry
from tussle.match import proof_apart
from tussle.render.discord import DISCORD, plain, quoted_prose
from tussle.render.markup import Line
from tussle.render.posts import prose_of, turns_of
from tussle.site.channels import notices
from tussle.site.channels.discord.bot import fight_messages
from tussle.site.channels.discord.bot.replies import Reply, heading
from tussle.site.channels.discord.bot.tasks import fights
from tussle.site.channels.discord.services import threads
from tussle.site.core.keys import digest_of
from tussle.site.fights.services import disputes, records
from tussle.site.fights.services.seats import seats_of
from tussle.site.models import Bout, Seat
from tussle.text import counted

_MOST_TURNS_AT_ONCE = 12
Told = dict[str, Any]
"""How far a thread has been told. It is stored, so its keys never change."""


@dataclass(frozen=True)
class Post:
    reply: Reply
    told: Told = field(default_factory=dict)
    """What has been told once it is sent."""
    prose: Sequence[str] = ()
    """A mark for each piece of prose in it. It holds no result, so it can be deleted when one is taken down."""
    block: Sequence[str] = ()
    """A result block that follows it in a message of its own."""


def _block_lines(block: Sequence[Line]) -> list[str]:
    lines, proof = proof_apart(block)
    return [*map(DISCORD.line, lines), *(f"-# {DISCORD.line(line)}" for line in proof)]


def _closing_mark(seat: Seat, text: str) -> str:
    return digest_of(f"{seat.pk} {text}")[:12]


def _remaining_prose(bout: Bout, seats: Sequence[Seat]) -> list[str]:
    """Gives the marks of all prose that has not been taken down."""
    closings = ((seat, text) for seat in seats for text in (*seat.earlier_closings, seat.closing_prose) if text)
    return [*map(str, threads.steps_with_prose(bout)), *(_closing_mark(*one) for one in closings)]


def _turn(bout: Bout, turn: Sequence[Entry], told: Told) -> Iterator[Post]:
    for entry in (one for one in turn if one.step > told.get("quoted", -1)):
        for text in prose_of([entry]):
            yield Post(Reply(quoted_prose(text)), {"quoted": entry.step}, [str(entry.step)])
    writer = records.writer_of(bout, markup=replace(DISCORD, compact=bout.community.compact))
    yield Post(Reply(_block_lines(writer.turn(turn))), {"step": turn[-1].step})


def _turns(bout: Bout, told: Told, prose: Sequence[str]) -> Iterator[Post]:
    turns = list(turns_of(step.entry for step in records.steps_after(bout, told.get("step", -1))))
    if len(turns) > _MOST_TURNS_AT_ONCE:
        *missed, last = turns
        note = f"This thread has missed {counted(len(missed), 'turn')}. The log has them all."
        yield Post(Reply([note], files=fight_messages.log_file(bout)), {"step": missed[-1][-1].step}, prose)
        turns = [last]
    for turn in turns:
        yield from _turn(bout, turn, told)


def _side_posts(bout: Bout, seats: Sequence[Seat]) -> Iterator[Post]:
    """Gives the posts for closing prose, questions to staff, and their answers."""
    for seat in (one for one in seats if one.closing_prose):
        lines = [heading(seat.name, " closes:"), *quoted_prose(seat.closing_prose)]
        block = records.writer_of(bout, markup=DISCORD).closing(records.last_entry(bout))
        yield Post(Reply(lines), prose=[_closing_mark(seat, seat.closing_prose)], block=_block_lines(block))
    for ticket in disputes.tickets_of(bout):
        if ticket.kind == ticket.Kind.NOTE:
            yield Post(Reply([heading(f"From {ticket.settled_by}", f", about #{ticket.step}: {ticket.text}")]))
            continue
        opening = f"{ticket.seat.name} asks staff" if ticket.seat else "For staff"
        yield Post(Reply([heading(opening, f", about #{ticket.step}: {ticket.text}")]))
        if ticket.settled:
            answer = heading(f"Staff reply ({ticket.settled_by})", f", about #{ticket.step}: {ticket.answer}")
            yield Post(Reply([answer]))


def _not_yet_told(side_posts: Iterable[Post], told: Told) -> Iterator[Post]:
    marks = list(told.get("asides", ()))
    for post in side_posts:
        if (mark := digest_of("".join(post.reply.lines))[:12]) not in marks:
            yield replace(post, told={"asides": (marks := [*marks, mark])})
            if post.block:
                yield Post(Reply(list(post.block)))


def _footer(bout: Bout, seats: Sequence[Seat], told: Told) -> Post:
    called = notices.awaited_seats(bout, seats)
    newly_called = [seat for mark, seat in called.items() if mark not in told.get("called", ())]
    footer = fights.footer(bout, seats, ping=seats if bout.outcome not in ("", told.get("outcome")) else newly_called)
    mark = digest_of(f"{footer.lines} {footer.controls}")[:12]
    return Post(footer, {"foot": mark, "called": list(called), "outcome": bout.outcome})


def update_for(bout: Bout, told: Told) -> tuple[list[Post], list[str]]:
    """Gives what to post in a fight's thread, and the ids of the messages to delete from it."""
    seats = seats_of(bout)
    prose = _remaining_prose(bout, seats)
    standing = set(prose)
    withdrawn = [message for message, marks in told.get("prose", {}).items() if not standing.issuperset(marks)]
    # Only a message wakes an archived thread, and nothing can be deleted until it is awake.
    must_wake = not set(withdrawn) <= set(told.get("woken for", ()))
    posts = [] if "terms" in told else [Post(Reply(fight_messages.terms(bout)), {"terms": True})]
    posts += [*_turns(bout, told, prose), *_not_yet_told(_side_posts(bout, seats), told)]
    footer = _footer(bout, seats, told)
    if posts or must_wake or footer.told["foot"] != told.get("foot"):
        if posts and not posts[-1].prose:
            top = posts.pop()
        else:
            top = Post(Reply(fight_messages.standing(bout) if bout.started else [plain(bout.title)]))
        card = replace(footer.reply, lines=[*top.reply.lines, *footer.reply.lines])
        posts.append(Post(card, top.told | footer.told | {"woken for": withdrawn}))
    if bout.stage == Bout.Stage.OVER and (must_wake or told.get("filed") != bout.step):
        posts.append(Post(fight_messages.files(bout), {"filed": bout.step}, prose))
    return posts, withdrawn
