"""How a fight stands, and all that its players can do beside moving."""

from collections.abc import Collection, Iterator, Sequence

from django.conf import settings

from tussle.errors import IllegalActionError
from tussle.render.discord import plain
from tussle.rulebook import DRAW, YIELD
from tussle.site.bosses.services import events
from tussle.site.campaign.services import outcomes
from tussle.site.channels import notices
from tussle.site.channels.discord.bot import fight_messages
from tussle.site.channels.discord.bot.context import Context, OldButtonError, press, task
from tussle.site.channels.discord.bot.forms import one_field
from tussle.site.channels.discord.bot.replies import Button, Menu, Option, Reply, heading, in_thread, menu, text_reply
from tussle.site.channels.discord.bot.tasks import challenges, moves, odds, rulings
from tussle.site.channels.discord.services import lookup, threads
from tussle.site.channels.interface import NoticeLine
from tussle.site.channels.models import Interest
from tussle.site.core.forms import PageForm, line, prose_area, whole
from tussle.site.fights.presenters.announcements import announcements
from tussle.site.fights.services import acting, clocks, disputes, records, starting
from tussle.site.fights.services import seats as seating
from tussle.site.fights.services.seats import claimable
from tussle.site.models import Bout, Seat
from tussle.site.odds.services.odds import may_see_odds


def _controls(bout: Bout, seats: Sequence[Seat]) -> list[Button | Menu]:
    more_button = Button("More…", press(more, bout.pk))
    if bout.stage == Bout.Stage.CALLED_OFF:
        return []
    join = [Button("Join", press(challenges.join_hunt, bout.pk), "success")]
    join = join if bout.boss_event and not events.why_closed(bout) else []
    if bout.boss_event and not bout.started:
        return [*join, more_button]
    if not bout.started:
        accept = press(challenges.accept, bout.pk, starting.proposal_digest(bout, seats))
        decline = press(challenges.decline, bout.pk)
        return [Button("Accept", accept, "success"), Button("Decline", decline, "danger"), more_button]
    waiting = [seat for seat in seats if seat.waiting and not seat.thinking_since]
    controls: list[Button | Menu] = []
    if waiting and bout.rulebook.picks:
        controls.append(Button("Make my pick", press(my_turn, bout.pk), "primary"))
    elif len(waiting) == 1:
        controls += moves.move_controls(waiting[0])
    elif waiting:
        controls.append(Button("Take my turn", press(my_turn, bout.pk), "primary"))
    elif bout.fight().awaits_marks:
        controls.append(Button("Give the marks (staff)", press(rulings.give_marks, bout.pk), "primary"))
    if any(seat.must_post for seat in seats):
        controls.append(Button("I have posted it", press(mark_posted, bout.pk, bout.step)))
    if outcomes.requestable(bout):
        controls.append(Button("Maim or kill", press(claims, bout.pk), "danger"))
    if bout.stage == Bout.Stage.OVER:
        controls.append(Button("Write a closing post", press(my_closing, bout.pk)))
    return [*controls, *join, more_button]


def footer(bout: Bout, seats: Sequence[Seat], ping: Collection[Seat] = ()) -> Reply:
    """Says who is waited for, and gives their buttons."""
    reply = Reply([], _controls(bout, seats))
    if bout.stage not in Bout.OPEN_STAGES:
        ending = "The fight is over." if bout.started else f"{bout.outcome}."
        reply.add(NoticeLine((ending,), [seat.account for seat in seats], interest=Interest.FIGHTS), ping=bool(ping))
    elif bout.boss_event and not bout.started:
        reply.lines.append(plain(f"Hunters so far: {', '.join(seat.name for seat in seats[1:]) or 'none'}."))
    elif not bout.started and all(seat.accepted for seat in seats):
        reply.lines.append("Everyone agrees. Accept to start the fight.")
    for mark, seat in notices.awaited_seats(bout, seats).items():
        reply.add(notices.turn_line(bout, seat, mark), ping=seat in ping)
    reply.lines += [heading(seat.name, " has yet to post that turn on the forum.") for seat in seats if seat.must_post]
    if bout.stage == Bout.Stage.RUNNING:
        offers = records.view_of(seats[0]).draw_offers
        reply.lines += [heading(name, " offers a draw. To agree, choose More.") for name in offers]
        if bout.paused_since:
            reply.lines.append("-# Deadlines are paused.")
    return reply


def thread_line(bout: Bout) -> list[str]:
    return [f"-# In <#{thread_id}>"] if (thread_id := threads.id_of(bout)) else []


@task("show_fight")
def show_fight(ctx: Context, number: int) -> Reply:
    bout = lookup.bout_numbered(ctx, number)
    below = footer(bout, seating.seats_of(bout))
    top = fight_messages.standing(bout) if bout.started else fight_messages.terms(bout)
    return Reply([*top, *below.lines, *thread_line(bout)], below.controls)


@task("my_turn")
def my_turn(ctx: Context, number: int) -> Reply:
    if not (own := lookup.seats_to_move(ctx, lookup.bout_numbered(ctx, number))):
        raise IllegalActionError("It is not the turn of any fighter of yours.")
    if len(own) == 1:
        return moves.moves_of(ctx, own[0].pk)
    return Reply(["Who moves?"], menu("Fighter", [Option(seat.name, press(moves.moves_of, seat.pk)) for seat in own]))


def _own_options(seat: Seat) -> Iterator[Option]:
    view, whose = records.view_of(seat), f"For {seat.name}."
    if seat.waiting and seat.bout.community.advice:
        yield Option("Advice", press(odds.advice, seat.pk), f"{whose} The chance to win after each move.")
    for name, label in ((DRAW, "Offer a draw, or agree to one"), (YIELD, seat.bout.rulebook.button_label(YIELD))):
        if any(one.move == name for one in view.legal):
            yield Option(label, moves.move_press(seat, name), whose)
    if view.may_write_closing:
        yield Option("Write a closing post", press(closing, seat.pk), whose)
    yield Option("Ask staff", press(ask_staff, seat.pk), f"{whose} Deadlines are paused until they reply.")


def _about_moves(seat: Seat) -> list[str]:
    view = records.view_of(seat)
    if view.who is None or view.fight.over:
        return []
    lines, refused = [heading(f"The moves of {seat.name}")], view.unavailable if seat.waiting else []
    for one in (one for one in view.choices if one.timing != "any time"):
        why = f" Not now: {one.refusal}" if one in refused else ""
        lines.append(f"- {heading(one.label, f': {one.about}'.rstrip(': ') + why)}")
    return lines


@task("more")
def more(ctx: Context, number: int) -> Reply:
    bout = lookup.bout_numbered(ctx, number)
    seats, options = seating.seats_of(bout), [Option("Setup and sheets", press(fight_sheets, number))]
    own = seating.own(ctx.actor, seats) if bout.started else []
    if bout.started:
        options.append(Option("The log and the record", press(fight_files, number), "As files"))
    elif lookup.is_staff(ctx) and bout.stage == Bout.Stage.PROPOSED:
        start = press(challenges.start_now, number, starting.proposal_digest(bout, seats))
        options.append(Option("Start it now", start, "As staff, without its players"))
    if any(announcements(bout, "").values()):
        options.append(Option("Posts for a forum", press(forum_posts, number), "Its challenge, draw or rewards"))
    if may_see_odds(ctx.actor, bout):
        options.append(Option("The odds", press(odds.challenge_odds, number)))
    for seat in own:
        options += _own_options(seat)
    late = seating.may_be_given_time(ctx.actor, seats)
    options += [Option(f"Give {seat.name} more time", press(extend, seat.pk)) for seat in late]
    about = _about_moves(next((seat for seat in own if seat.waiting), own[0])) if own else []
    return Reply(about or [heading(bout.title)], menu("What would you like to do?", options))


@task("fight_sheets")
def fight_sheets(ctx: Context, number: int) -> Reply:
    return Reply(fight_messages.terms_and_sheets(lookup.bout_numbered(ctx, number)))


@task("fight_files")
def fight_files(ctx: Context, number: int) -> Reply:
    return fight_messages.files(lookup.bout_numbered(ctx, number))


@task("forum_posts")
def forum_posts(ctx: Context, number: int) -> Reply:
    """They are files, since Discord would read a forum's markup in a message."""
    bout = lookup.bout_numbered(ctx, number)
    blocks = announcements(bout, settings.PUBLIC_URL and settings.PUBLIC_URL + bout.get_absolute_url())
    files = {f"{kind}-{number}.txt": block.encode() for kind, block in blocks.items() if block}
    told = "Open a file, and paste it on your forum." if files else "It has nothing to post now."
    return Reply([heading(bout.title), told], files=files)


@task("log")
def log(ctx: Context, fight: str | None) -> Reply:
    return fight_files(ctx, lookup.fight_named(ctx, fight).pk)


@task("mark_posted")
def mark_posted(ctx: Context, number: int, seen: int = -1) -> Reply:
    unposted = [seat for seat in seating.seats_of(lookup.bout_numbered(ctx, number)) if seat.must_post]
    if not (own := seating.own(ctx.actor, unposted)):
        raise IllegalActionError("You have no turn to post.")
    if any(seen < max(seat.posted_steps, default=0) for seat in own):
        raise OldButtonError(show_fight(ctx, number))
    for seat in own:
        clocks.mark_posted(ctx.actor, seat, seen)
    return in_thread("Thank you. The next player's time has started.")


@task("closing")
def closing(ctx: Context, number: int) -> Reply:
    seat = lookup.playable_seat(ctx, number)
    form = ctx.ask(one_field("text", prose_area("Your closing post", "It rolls nothing.", required=True)), seat.name)
    acting.write_closing(ctx.actor, seat, form.cleaned_data["text"])
    return in_thread("Your closing post is in the fight's thread.")


@task("my_closing")
def my_closing(ctx: Context, number: int) -> Reply:
    bout = lookup.bout_numbered(ctx, number)
    able = (
        seat
        for seat in seating.own(ctx.actor, seating.seats_of(bout))
        if bout.started and records.view_of(seat).may_write_closing
    )
    if (seat := next(able, None)) is None:
        raise IllegalActionError("Each fighter's player can write one closing post.")
    return closing(ctx, seat.pk)


class _Question(PageForm):
    text = line("What should staff look at?", required=True)
    step = whole("Which move is it about?", "The number on the last line of its result. Leave it empty for the latest.")


@task("ask_staff")
def ask_staff(ctx: Context, number: int) -> Reply:
    seat = lookup.playable_seat(ctx, number)
    typed = ctx.ask(_Question, "Ask staff").cleaned_data
    disputes.ask_staff(ctx.actor, seat, typed["step"] or seat.bout.step, typed["text"])
    return text_reply("Sent to staff. Deadlines are paused until they reply.")


@task("extend")
def extend(ctx: Context, number: int) -> Reply:
    seat = lookup.seat_numbered(ctx, number)
    clocks.must_be_able_to_extend(ctx.actor, seat)
    hours = whole("How many more hours?")
    hours.required = True
    seen = ctx.first_seen("due", seat.due.isoformat() if seat.due else "")
    clocks.extend(ctx.actor, seat, ctx.ask(one_field("hours", hours), seat.name).cleaned_data["hours"], seen)
    return text_reply(f"{seat.name} has more time.")


def _claim_options(ctx: Context, bout: Bout) -> Iterator[Option]:
    for risk in claimable(ctx.actor, bout):
        value = press(claim, risk.winner.pk, risk.victim.pk, bout.outcomes.index(risk.named))
        yield Option(f"{risk.permit.outcome}, against {risk.victim.name}", value, f"For {risk.winner.name}")


@task("claims")
def claims(ctx: Context, number: int) -> Reply:
    if not (options := list(_claim_options(ctx, lookup.bout_numbered(ctx, number)))):
        raise IllegalActionError("You have nothing to ask for in this fight.")
    return Reply(["You don't have to. Staff confirm it."], menu("What do you ask for?", options))


@task("claim")
def claim(ctx: Context, winner: int, victim: int, place: int) -> Reply:
    seat = lookup.seat_numbered(ctx, winner)
    request = outcomes.request_outcome(
        ctx.actor, seat, lookup.seat_numbered(ctx, victim).name, seat.bout.outcomes[place]
    )
    return Reply([heading(request.title, ".")], public=True)
