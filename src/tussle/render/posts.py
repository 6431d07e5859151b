"""A fight as posts to paste: each turn's prose, then a result block that stands alone."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from tussle.engine import (
    DROPPED_BECAUSE,
    RENEWED_BECAUSE,
    Action,
    Adjust,
    AnyAction,
    Correction,
    End,
    Entry,
    Event,
    FailedTry,
    Join,
    Mark,
    Record,
    Replayed,
    Status,
    events,
    sides_of,
)
from tussle.language import Die, number_text
from tussle.render.markup import Bold, Line, Markup
from tussle.render.narration import Narrator, Remark, heading, lay_out, without_working
from tussle.render.standing import fighter_lines, next_line
from tussle.render.sums import dice_text
from tussle.rulebook import Rulebook
from tussle.text import counted, either
from tussle.text.prose import BLOCK_CLOSES, BLOCK_OPENS

_MOST_FAILED_DICE_SHOWN = 20
_MOST_ALWAYS_LISTED = 4


def author_of(entry: Entry) -> str | None:
    return entry.action.by if isinstance(entry.action, Action) and not entry.correction else None


def _is_opened(entry: Entry) -> bool:
    """Whether it is one of a round's picks. All but the last only wait, so nothing happens in them."""
    return bool(entry.salt) or entry.opens_picks or (author_of(entry) is not None and len(entry.events) == 1)


def turns_of(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """Groups the entries that belong in one post: a fighter's actions up to the end of its turn, or a round's picks."""
    turn: list[Entry] = []
    for entry in entries:
        same = turn and (
            _is_opened(turn[-1]) if _is_opened(entry) else author_of(entry) and author_of(entry) == author_of(turn[-1])
        )
        if turn and not same:
            yield turn
            turn = []
        turn.append(entry)
        if entry.dropped or any(isinstance(event, events.TurnEnded) for event in entry.events):
            yield turn
            turn = []
    if turn:
        yield turn


def event_remarks(rulebook: Rulebook, told: Sequence[Event]) -> Iterator[Remark]:
    """Words the events, but for the status that ends them."""
    return Narrator(rulebook).remarks(told)


def steps_text(steps: Sequence[int]) -> str:
    """Words rising step numbers, as the log does, such as "#2, #5 to #9"."""
    runs = ([step for _, step in run] for _, run in groupby(enumerate(steps), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"#{run[0]} to #{run[-1]}" if len(run) > 1 else f"#{run[0]}" for run in runs)


def round_title(count: int) -> str:
    return f"Round {count}" if count else "Opening"


def action_text(action: AnyAction) -> str:
    """Names an action in a few words, without its outcome."""
    match action:
        case Action():
            return f"{action.by}'s {action.move}" + (f" on {action.target}" if action.target else "")
        case Adjust():
            return f"A change of {number_text(action.amount)} to {action.target}'s {action.pool}"
        case Join():
            return f"Adding {action.fighter.get('name')}"
        case Mark():
            return f"Marking {either(list(action.marks), 'and')}"
        case End():
            return f"Ending the fight {f'with a win for {action.winner}' if action.winner else 'as a draw'}"


def pick_text(action: Action) -> str:
    """Words a secret pick for whoever made it."""
    bonuses = ", ".join(claim.replace("_", " ") for claim in action.claims)
    return action.move + (f" on {action.target}" if action.target else "") + (f" ({bonuses})" if bonuses else "")


def _unused(dice: Iterable[Die]) -> str:
    # A record keeps no owner for dice that are in no event, and a block must read the same once it is stored.
    return dice_text(Die(die.sides, die.face) for die in dice)


def _brief_remarks(brief: Sequence[Replayed]) -> Iterator[Remark]:
    if played := sum(not one.struck for one in brief):
        yield heading(f"Played again after that: {counted(played, 'more move')}.")
    if struck := [one.step for one in brief if one.struck]:
        yield heading("Struck out after that:", f" {steps_text(struck)}.")


def replay_remarks(rulebook: Rulebook, replay: Sequence[Replayed]) -> Iterator[Remark]:
    for one in (one for one in replay if not one.brief):
        if one.struck:
            yield heading(f"Move #{one.step} no longer counts.", f" {one.struck}")
            if one.dice:
                yield Remark((f"Its dice: {_unused(one.dice)}.",))
        else:
            yield from event_remarks(rulebook, one.events)
    yield from _brief_remarks([one for one in replay if one.brief])


def _failure_remarks(failed: FailedTry, dice: Sequence[Die]) -> Iterator[Remark]:
    tried = action_text(failed.action) if failed.action else "nothing"
    if failed.replaces is not None:
        tried = f"Correcting #{failed.replaces} to {tried}"
    yield heading(f"{tried} was rolled, but does not count.")
    yield Remark((f"A rule failed: {failed.cause}",))
    if dice:
        more = " and more" if len(dice) > _MOST_FAILED_DICE_SHOWN else ""
        yield Remark((f"Its dice: {_unused(dice[:_MOST_FAILED_DICE_SHOWN])}{more}.",))


def _correction_remarks(rulebook: Rulebook, correction: Correction, by_judge: bool) -> Iterator[Remark]:
    does = "The judge corrects" if by_judge else "Staff correct"
    yield heading(f"{does} #{correction.replaces}", f": {correction.reason}")
    if correction.retyped:
        yield Remark(("Its dice were entered again.",))
    yield from replay_remarks(rulebook, correction.replay)


def turn_remarks(rulebook: Rulebook, turn: Sequence[Entry]) -> Iterator[Remark]:
    played_off = any(entry.opens_picks for entry in turn)
    for entry in turn:
        if entry.renewal:
            yield heading("New dice", f", as {RENEWED_BECAUSE[entry.renewal]}.")
            yield Remark((f"The fight goes on from #{entry.step - 1}.",))
        elif entry.failed and entry.failed.action and entry.salt:
            yield heading(f"{action_text(entry.failed.action)} can't be played.", f" {entry.failed.cause}")
            if entry.dice:
                yield Remark((f"These dice don't count: {_unused(entry.dice[:_MOST_FAILED_DICE_SHOWN])}.",))
        elif entry.salt and isinstance(entry.action, Action) and not played_off:
            yield heading(entry.action.by, f" picked {pick_text(entry.action)}.")
        elif entry.failed:
            yield from _failure_remarks(entry.failed, entry.dice)
        elif entry.correction:
            yield from _correction_remarks(rulebook, entry.correction, "judge" in entry.marks)
        elif entry.action and not isinstance(entry.action, Action) and "joined" not in entry.marks:
            steps_in = "The judge steps in" if "judge" in entry.marks else "Staff step in"
            did = "The judge's marks" if isinstance(entry.action, Mark) else steps_in
            yield heading(did, f": {entry.action.reason}" if entry.action.reason else "")
        yield from event_remarks(rulebook, entry.events)
        if entry.dropped:
            yield heading("Everyone picks again", f", as {DROPPED_BECAUSE[entry.dropped]}.")


def changed_in(told: Iterable[Event]) -> set[str]:
    """Who acted in these events, or had something happen to them."""
    return {who for event in told if (who := getattr(event, "who", None))}


def block(
    rulebook: Rulebook,
    title: str,
    remarks: Iterable[Remark],
    status: Status,
    markup: Markup,
    proof: Iterable[Line] = (),
    changed: Collection[str] | None = None,
) -> list[Line]:
    """Lays out a result block. While a big fight goes on, it lists only the fighters in `changed`."""
    listed = status.fighters
    if changed is not None and len(listed) > _MOST_ALWAYS_LISTED and not status.ended:
        listed = tuple(fighter for fighter in listed if fighter.name in changed)
    return [
        (Bold(f"{BLOCK_OPENS} · {title}"),),
        *lay_out(without_working(remarks) if markup.compact else remarks, "  " if markup.bars else ""),
        *fighter_lines(rulebook, replace(status, fighters=listed), markup.bars),
        (f"{BLOCK_CLOSES} ", *next_line(rulebook, status)),
        *proof,
    ]


def prose_of(turn: Iterable[Entry]) -> list[str]:
    texts = (entry.action.text for entry in turn if isinstance(entry.action, Action))
    return [text for text in texts if text and text.strip()]


def post(prose: Iterable[str], lines: Iterable[Line], markup: Markup, *, own: bool) -> str:
    """Prose over a block. Only its writer's `own` copy keeps its markup."""
    written = (markup.own_prose if own else markup.prose)("\n\n".join(prose))
    return "\n\n".join(filter(None, [written, markup.block(lines)]))


def matchup(fighters: Iterable[tuple[str, str]]) -> str:
    """Words who fights whom, from each fighter's name and side."""
    return " vs ".join(", ".join(names) for names in sides_of(fighters))


def turn_block(
    rulebook: Rulebook,
    fighters: Iterable[tuple[str, str]],
    turn: Sequence[Entry],
    markup: Markup,
    proof: Iterable[Line] = (),
) -> list[Line]:
    """The block of one turn. The first names the game and `fighters`, who are those that started the fight."""
    title = f"{rulebook.name} · {matchup(fighters)}" if turn[0].step == 0 else round_title(turn[0].round)
    everyone = turn[0].step == 0 or any(entry.correction for entry in turn)
    changed = None if everyone else changed_in(event for entry in turn for event in entry.events)
    return block(rulebook, title, turn_remarks(rulebook, turn), turn[-1].status, markup, proof, changed)


def posts(record: Record, markup: Markup) -> Iterator[str]:
    rulebook, fighters = record.fight.setup.rulebook, [(sheet.name, sheet.side) for sheet in record.sheets]
    # That a fighter has picked is news only until the picks are opened.
    for turn in turns_of(one for one in record.entries if not one.commitment or one is record.entries[-1]):
        yield post(prose_of(turn), turn_block(rulebook, fighters, turn, markup), markup, own=True)
