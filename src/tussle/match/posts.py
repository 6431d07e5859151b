"""Result blocks that carry their steps and seal, so that a forum thread is a witness to the record."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import TypeAlias

from tussle.engine import Entry, events
from tussle.match.record.old_posts import old_blocks
from tussle.match.record.sealing import LONG_SEAL_LENGTH, SEAL_LENGTH, Json
from tussle.match.seats import SeatState
from tussle.render.markup import Line, Markup, tagging
from tussle.render.posts import author_of, block, changed_in, event_remarks, post, prose_of, round_title, turn_block
from tussle.rulebook import Rulebook
from tussle.text.prose import closes_block

EntriesAt: TypeAlias = Callable[[Sequence[int]], list[Entry]]
"""Reads the entries at some steps from wherever the record is kept."""
ERASED_NAME = "a deleted account"
"""What stands in for the name of one of the staff once their account is deleted."""
BEFORE_ADDRESS = " · Log: "
PROOF = re.compile(
    rf"Steps?(?P<steps>[0-9]{{1,7}}(?:[,-][0-9]{{1,7}}){{0,200}})·seal(?P<seal>[0-9a-f]{{{SEAL_LENGTH}}})"
)
"""Finds a block's steps and seal in a text that has lost its spaces."""
_MOST_STEPS_LISTED = 3


def marks_of(turn: Sequence[Entry], *, dice: bool = True) -> list[str]:
    """What readers should know about who played these entries, and with which dice."""
    marks = []
    for entry in turn:
        if dice and entry.source == "entered" and entry.dice:
            marks.append("Dice entered by hand")
        if entry.marks.get("tactic"):
            own = author_of(entry) == next(filter(None, map(author_of, turn)), None)
            how = f"computer ({level})" if (level := entry.marks.get("level")) else "tactic"
            marks.append(f"Played by {how}" if own else f"{author_of(entry)} plays by {how}")
        if entry.marks.get("late"):
            marks.append("By the rule for late turns")
        elif staff := entry.marks.get("staff"):
            by = ("By the judge" if entry.marks.get("judge") else "By staff") + ("" if staff is True else f": {staff}")
            marks.append(f"{by}, in their own fight" if entry.marks.get("own_fight") else by)
    return list(dict.fromkeys(marks))


@dataclass(frozen=True)
class BlockWriter:
    """Words a fight's blocks and posts. Title and proof come from the frozen head, so a block never changes."""

    rulebook: Rulebook
    head: Json
    markup: Markup
    address: str = ""
    """The address of the fight's page, which ends each post."""
    is_own: Callable[[str, bool], bool] = lambda fighter, by_staff: False
    """Whether the reader wrote a fighter's prose, given whether staff entered it."""
    tags: Mapping[str, str] = field(default_factory=dict)
    """The forum tag of each fighter's player."""

    def _proof(self, turn: Sequence[Entry]) -> list[Line]:
        # A seal that vouches for a new chain of dice is longer, as the host could search for two chains that share it.
        new_chain = (turn[0].step == 0 and self.head["chain"]) or any(entry.anchor for entry in turn)
        seal = turn[-1].hash[: LONG_SEAL_LENGTH if new_chain else SEAL_LENGTH]
        first, last = turn[0].step, turn[-1].step
        in_a_row = len(turn) == last - first + 1 > _MOST_STEPS_LISTED
        listed = f"{first}-{last}" if in_a_row else ", ".join(str(entry.step) for entry in turn)
        steps = f"{'Steps' if len(turn) > 1 else 'Step'} {listed}"
        return [(" · ".join([*marks_of(turn), steps, f"seal {seal}"]),)]

    def turn(self, turn: Sequence[Entry]) -> list[Line]:
        """The result block of these entries."""
        fighters = ((sheet["name"], sheet.get("side", "")) for sheet in self.head["fighters"])
        return turn_block(self.rulebook, fighters, turn, self.markup, self._proof(turn))

    def self_played(self, entry: Entry) -> Iterator[tuple[str, list[Line]]]:
        """A block for each turn within the entry that an effect played, with its owner."""
        in_round, start = entry.round, None
        for place, event in enumerate(entry.events):
            if isinstance(event, events.RoundStarted):
                in_round = event.round
            elif isinstance(event, events.TurnOverruled):
                start = place
            elif isinstance(event, events.TurnEnded) and start is not None:
                told, title = (*entry.events[start:place], entry.status), round_title(in_round)
                remarks, proof = event_remarks(self.rulebook, told), self._proof([entry])
                lines = block(self.rulebook, title, remarks, entry.status, self.markup, proof, changed_in(told))
                yield event.who, lines
                start = None

    def closing(self, entry: Entry) -> list[Line]:
        """The short block under a closing post: how the fight ended, or how it stands without that fighter."""
        return block(self.rulebook, "Closing post", (), entry.status, self.markup, self._proof([entry]))

    def every_block(self, turn: Sequence[Entry]) -> Iterator[list[Line]]:
        """Each block that may have been posted for these entries, in each style. The post check accepts just these."""
        for bars, compact in product((False, True), repeat=2):
            writer = replace(self, markup=Markup(bars=bars, compact=compact))
            yield writer.turn(turn)
            yield from (lines for _, lines in writer.self_played(turn[-1]))
            if turn[-1].status.ended or any(one.state != "standing" for one in turn[-1].status.fighters):
                yield writer.closing(turn[-1])
        if not self.rulebook.marks:  # The old wording has no words for them, so no such block was ever posted.
            yield from old_blocks(self.rulebook, self.head, turn)

    def _to_paste(self, lines: Sequence[Line], last: Entry) -> list[Line]:
        """Adds what the post check does not compare: the tags of those who are next, and the address."""
        tags = tagging(self.tags.get(name, "") for name in last.status.waiting_for)
        return with_address([(*line, *tags) if closes_block("".join(line)) else line for line in lines], self.address)

    def block(self, turn: Sequence[Entry]) -> str:
        """The block alone, to paste."""
        return self.markup.block(self._to_paste(self.turn(turn), turn[-1]))

    def post(self, turn: Sequence[Entry]) -> str:
        """The prose and the block, to paste."""
        written = (entry for entry in turn if prose_of([entry]))
        own = all(self.is_own(author_of(entry) or "", bool(entry.marks.get("staff"))) for entry in written)
        return post(prose_of(turn), self._to_paste(self.turn(turn), turn[-1]), self.markup, own=own)

    def closing_post(self, seat: SeatState, latest: Entry) -> str:
        own = self.is_own(seat.name, False)
        return post([seat.closing_prose], with_address(self.closing(latest), self.address), self.markup, own=own)

    def self_played_posts(self, entries: Iterable[Entry]) -> list[tuple[str, str]]:
        blocks = (
            (owner, self._to_paste(lines, entry)) for entry in entries for owner, lines in self.self_played(entry)
        )
        return [(owner, self.markup.block(lines)) for owner, lines in blocks]


def proof_apart(block: Sequence[Line]) -> tuple[list[Line], list[Line]]:
    """Splits the proof off a block, for a chat that shows it in small print."""
    return list(block[:-1]), list(block[-1:])


def with_address(lines: Sequence[Line], address: str) -> list[Line]:
    """Adds the address last of all, since forums shorten addresses and so it cannot be checked."""
    return [*lines[:-1], (*lines[-1], BEFORE_ADDRESS + address)] if address else list(lines)
