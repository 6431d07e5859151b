"""Checks result blocks pasted from a forum against the record."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from html import unescape

from tussle import limits
from tussle.errors import InputError, LimitError
from tussle.fight.record import Entry
from tussle.fight.record_file import SEAL_LENGTH
from tussle.reading.block import BLOCK_CLOSES, BLOCK_OPENS
from tussle.render.markup import BBCODE, MARKDOWN, PLAIN, Line
from tussle.render.sealed import Sealer

_MOST_BLOCKS = 50
_LINE_BREAK_TAG = re.compile(r"<br ?/?>|\[br\]", re.IGNORECASE)
_UNSEEN = re.compile(r"[\s\u200b-\u200d\u2060\ufe0e\ufe0f\ufeff]")
_SEAL = re.compile(rf"Steps?([0-9]{{1,7}}(?:,[0-9]{{1,7}}){{0,200}})·seal([0-9a-f]{{{SEAL_LENGTH}}})")
_RESPELT = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"'})
_SHOWN_CHARACTERS = 200


@dataclass(frozen=True)
class Finding:
    steps: str
    problem: str | None = None
    logged: str = ""
    pasted: str = ""


def _squashed(text: str) -> str:
    """Forums change spaces, line ends and quotes, so none of those count."""
    return _UNSEEN.sub("", unicodedata.normalize("NFC", text)).translate(_RESPELT)


@dataclass(frozen=True)
class _Paste:
    """One block's text, squashed, with where each of its characters stood."""

    text: str
    squashed: str
    places: Sequence[int]

    def line_at(self, offset: int) -> str:
        if offset >= len(self.places):
            return ""
        return self.text[self.places[offset] :].split("\n", 1)[0].strip()[:_SHOWN_CHARACTERS]


def _pastes(text: str) -> Iterator[_Paste]:
    text = unicodedata.normalize("NFC", _LINE_BREAK_TAG.sub("\n", text)).replace(":crossed_swords:", BLOCK_OPENS[0])
    places = [place for place, character in enumerate(text) if not _UNSEEN.match(character)]
    squashed = _squashed(text)
    starts = [found.start() for found in re.finditer(re.escape(_squashed(f"{BLOCK_OPENS}·")), squashed)]
    if len(starts) > _MOST_BLOCKS:
        raise LimitError(f"That is too many blocks at once: the limit is {_MOST_BLOCKS}.")
    for start, end in zip(starts, [*starts[1:], len(squashed)], strict=False):
        yield _Paste(text, squashed[start:end], places[start:end])


def _first_difference(paste: _Paste, lines: Sequence[str]) -> tuple[int, int] | None:
    """The number of the first line that differs, and where in the paste it starts."""
    offset = 0
    for number, line in enumerate(lines):
        due = _squashed(line)
        # The paste starts at the opening sign, after any bold tag.
        due = due[due.index(BLOCK_OPENS[0]) :] if number == 0 else due
        if not paste.squashed.startswith(due, offset):
            return number, offset
        offset += len(due)
    return None


def _compare(paste: _Paste, steps: str, blocks: Sequence[list[Line]]) -> Finding:
    differences = []
    for lines in blocks:
        for markup in (PLAIN, BBCODE, MARKDOWN):
            difference = _first_difference(paste, [markup.line(line) for line in lines])
            if difference is None:
                return Finding(steps)
            differences.append((difference, lines))
    (number, offset), lines = max(differences, key=lambda found: found[0][0])
    return Finding(steps, f"Line {number + 1} differs from the log.", "".join(lines[number]), paste.line_at(offset))


def _check(paste: _Paste, sealer: Sealer, entries_at: Callable[[Sequence[int]], list[Entry]]) -> Finding:
    # The last seal before the closing line, since a name could look like one.
    seals = _SEAL.findall(paste.squashed, 0, max(0, paste.squashed.rfind(BLOCK_CLOSES)) or len(paste.squashed))
    if not seals:
        return Finding("", "This block has no line with its steps and seal. Paste the whole block.")
    listed, seal = seals[-1]
    steps, numbers = listed.replace(",", ", "), sorted({int(step) for step in listed.split(",")})
    turn = entries_at(numbers)
    if len(turn) < len(numbers):
        return Finding(steps, "This fight has no such step.")
    blocks = [sealer.turn(turn), *(lines for _, lines in sealer.self_played(turn[-1]))]
    finding = _compare(paste, steps, blocks)
    if finding.problem and not turn[-1].hash.startswith(seal):
        return replace(finding, problem=f"{finding.problem} Its seal is not this fight's either.")
    return finding


def check_pasted(text: str, sealer: Sealer, entries_at: Callable[[Sequence[int]], list[Entry]]) -> list[Finding]:
    """A finding for each block in the text, which may be a post's source or what the forum shows of it."""
    if len(text) > limits.PROSE_CHARACTERS:
        raise LimitError(f"That is too long: the limit is {limits.PROSE_CHARACTERS:,} characters.")
    readings = [[_check(paste, sealer, entries_at) for paste in _pastes(one)] for one in {text, unescape(text)}]
    findings = max(readings, key=lambda found: (sum(finding.problem is None for finding in found), len(found)))
    if not findings:
        raise InputError("There is no result block in this text.", f'Paste it from "{BLOCK_OPENS}" on.')
    return findings
