"""The lines that a rulebook words itself: plain text, with a few named blanks."""

import re

from tussle.errors import KeyPath
from tussle.rulebook.faults import FewFaults
from tussle.rulebook.model import BUILT_IN_MOVES, Rulebook
from tussle.text import either, quoted

_BLANK = re.compile(r"\{([^{}]*)\}")
_LONGEST = 200
_BLANKS = {
    "moves": ("me", "foe", "move"),
    "effects": ("me", "effect"),
    "loses": ("me", "amount"),
    "gains": ("me", "amount"),
    "waiting": ("me", "foe", "move", "amount"),
    "blocked": ("me", "amount", "against"),
    "out": ("me",),
    "dead": ("me",),
}


def filled(line: str, /, **blanks: str) -> tuple[str, ...]:
    """The line's pieces, with each blank's value in its place."""
    return tuple(blanks[piece] if at % 2 else piece for at, piece in enumerate(_BLANK.split(line.strip())) if piece)


def _check_line(line: str, blanks: tuple[str, ...], path: KeyPath, faults: FewFaults) -> None:
    mend = f"This line can use {either([f'{{{blank}}}' for blank in blanks], 'and')}."
    for blank in _BLANK.findall(line):
        if blank not in blanks:
            faults.add(f"Unknown blank {quoted(f'{{{blank}}}')}.", mend, path)
    if set("{}") & set(_BLANK.sub("", line)):
        faults.add("A curly bracket has no partner.", mend, path)
    if not 0 < len(line.strip()) <= _LONGEST:
        faults.add(f"A line has 1 to {_LONGEST} characters.", "Leave it out for the usual words.", path)


def check_wording(rulebook: Rulebook, faults: FewFaults) -> None:
    named = {"moves": ("move", [*rulebook.moves, *BUILT_IN_MOVES]), "effects": ("effect", [*rulebook.effects])}
    for key, blanks in _BLANKS.items():
        if isinstance(written := getattr(rulebook.wording, key), str):
            _check_line(written, blanks, ("wording", key), faults)
            continue
        what, known = named.get(key, ("pool", [*rulebook.pools]))
        for name, line in written.items():
            faults.check_known(what, name, known, ("wording", key, name))
            _check_line(line, blanks, ("wording", key, name), faults)
