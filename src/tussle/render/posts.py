"""A fight as posts to paste: each turn's prose, then a result block that stands alone."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from tussle.fight import events
from tussle.fight.actions import Action, AnyAction
from tussle.fight.events import Event, Status
from tussle.fight.record import Entry, Record
from tussle.reading.block import BLOCK_CLOSES, BLOCK_OPENS
from tussle.render.markup import Bold, Line, Markup
from tussle.render.narration import Narrator, Remark, lay_out
from tussle.render.standing import fighter_lines, next_line
from tussle.rulebook.model import Rulebook


def status_after(entry: Entry) -> Status:
    status = entry.events[-1]
    assert isinstance(status, Status)
    return status


def _author(action: AnyAction | None) -> str | None:
    return action.by if isinstance(action, Action) else None


def turns_of(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    """Groups the entries that belong in one post: a fighter's actions up to the end of its turn."""
    turn: list[Entry] = []
    for entry in entries:
        if turn and (_author(entry.action) is None or _author(entry.action) != _author(turn[-1].action)):
            yield turn
            turn = []
        turn.append(entry)
        if any(isinstance(event, events.TurnEnded) for event in entry.events):
            yield turn
            turn = []
    if turn:
        yield turn


def _worth_telling(told: Sequence[Event]) -> Iterator[Event]:
    for event, following in pairwise(told):
        # A round that starts with nothing to tell is only named in the next block's title.
        quiet_round = isinstance(event, events.RoundStarted) and isinstance(following, Status)
        ends_itself = isinstance(event, events.HookRan) and following == events.EffectEnded(event.who, event.effect)
        if not (quiet_round or ends_itself):
            yield event


def _remarks(rulebook: Rulebook, turn: Sequence[Entry]) -> Iterator[Remark]:
    narrator = Narrator(rulebook)
    for entry in turn:
        if entry.action and not isinstance(entry.action, Action):
            yield Remark((Bold("Staff step in"), f": {entry.action.reason}" if entry.action.reason else ""), "heading")
        yield from narrator.remarks(_worth_telling(entry.events))


def block(rulebook: Rulebook, title: str, turn: Sequence[Entry], markup: Markup) -> list[Line]:
    status = status_after(turn[-1])
    return [
        (Bold(f"{BLOCK_OPENS} · {title}"),),
        *lay_out(_remarks(rulebook, turn), "  " if markup.bars else ""),
        *fighter_lines(rulebook, status, markup.bars),
        (f"{BLOCK_CLOSES} ", *next_line(rulebook, status)),
    ]


def matchup(record: Record) -> str:
    teams: dict[int, list[str]] = {}
    for fighter in record.fight.fighters[: len(record.sheets)]:
        teams.setdefault(fighter.team, []).append(fighter.name)
    return " vs ".join(", ".join(names) for names in teams.values())


def posts(record: Record, markup: Markup) -> Iterator[str]:
    rulebook = record.fight.setup.rulebook
    title = f"{rulebook.name} · {matchup(record)}"
    for turn in turns_of(record.entries):
        texts = (entry.action.text for entry in turn if isinstance(entry.action, Action))
        prose = [markup.prose(text) for text in texts if text and text.strip()]
        yield "\n\n".join([*prose, markup.lines(block(rulebook, title, turn, markup))])
        title = f"Round {status_after(turn[-1]).round}"
