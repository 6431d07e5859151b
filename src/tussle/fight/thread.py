"""Reads a hand-judged fight as a moderator types it: one action a line, with its rolls and the amounts posted."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from tussle import limits
from tussle.errors import InputError, LimitError, Problem, TussleError
from tussle.fight.actions import Action
from tussle.fight.legal import is_aimed
from tussle.fight.thread_words import Phrases, Words
from tussle.formula.numbers import read_number
from tussle.formula.values import Number
from tussle.reading.files import plain_lines
from tussle.reading.names import find, fold, nearest, quoted, suggestion
from tussle.reading.tags import without_tags
from tussle.rulebook.model import BUILT_IN_MOVES, PASS, Move, Rulebook, spellings

HELP = (
    "Write one move a line: the fighter's name, a colon and the move. "
    'Add "on" and a target, or "with" and any bonuses that were claimed. '
    'Then write "rolled" and the number on each die, in order. '
    'Where the thread gave a new total, add the name, "has" and that number. '
    'Dice rolled before the first move go on a line like "Start: rolled 3", and those for a new round on one like '
    '"Round: rolled 3". If the thread named a winner, end with the name and "wins".'
)

_ROLLED = ("rolled", "rolls", "roll", "rolling", "dice", "die")
_SHOWS = ("(", "[", "=", ":", ">", "→", "and", "for", "gets", "got", "a", "an", "rolled")
_HAS = ("has", "have", "had", "is", "at", "on", "now", "down", "up", "to", "left", "with", "still", ":", "=")
_LOSES = ("loses", "lost", "takes", "took")
_GAINS = ("gains", "gained", "regains", "regained")
_AIMS = ("on", "at", "against", "vs", "targeting")
_FILLERS = ("and", "with", "then", "using", "claiming", "first", "so")
_SIGNS = tuple(",;:.!()[]/|*+&`•>")
_OPENERS = Phrases(["start", "opening", "round", "new round", "next round", "order"])
_ENDINGS = Phrases(["end", "the end", "over", "fight over", "the fight is over"])
_MARGIN = re.compile(r"^\W*+(?:[0-9]{1,4}[.)] )?")
_DIE_IN_A_RULE = re.compile(r"\bd[(0-9]")


class Roll(NamedTuple):
    face: int
    sides: int | None = None
    """The die that the thread says was rolled, if it says."""


class Posted(NamedTuple):
    who: str
    pool: str
    amount: Number
    how: Literal["has", "loses", "gains"] = "has"


@dataclass
class Line:
    number: int
    text: str
    by: str | None = None
    action: Action | None = None
    rolls: list[Roll] = field(default_factory=list)
    """On a line without an action, they belong to the action before it, or to the opening."""
    posted: list[Posted] = field(default_factory=list)
    ends: bool = False
    winner: str | None = None
    problem: Problem | None = None
    """Why the rest of the line could not be read. What came before that is kept, and a near miss is mended."""


@dataclass(frozen=True)
class Thread:
    lines: list[Line]
    """Without blank lines and those that start with #, but numbered as typed."""


def read_thread(rulebook: Rulebook, names: Sequence[str], text: str) -> Thread:
    """Raises only for a text that is too long. A line that cannot be read carries its problem."""
    if len(text) > limits.THREAD_CHARACTERS:
        cause = f"This has {len(text):,} characters, and the most is {limits.THREAD_CHARACTERS:,}."
        raise LimitError(cause, "Leave out the prose: only moves, rolls and totals are needed.")
    typed = [(number, line.strip()) for number, line in enumerate(plain_lines(text).split("\n"), 1) if line.strip()]
    if len(typed) > limits.THREAD_LINES:
        raise LimitError(
            f"This has {len(typed):,} lines, and the most is {limits.THREAD_LINES:,}.", "Check one fight at a time."
        )
    known, lines = _Known(rulebook, names), []
    for number, written in typed:
        if written.startswith("#") and not Words(written).sees(known.fighters):
            continue
        line = _read_line(known, number, written, written)
        # Markup comes off only now, since a name may look like it.
        if line.problem and (bare := _MARGIN.sub("", without_tags(written))) != written:
            again = _read_line(known, number, written, bare)
            line = again if again.by or not line.by else line
        lines.append(line)
    return Thread(lines)


def _read_line(known: "_Known", number: int, written: str, text: str) -> Line:
    """A slip in a name is reported, and the line is still read, or all that hangs on its move would be lost."""
    reader = _Reader(known, Line(number, written), text)
    line = reader.read()
    if line.problem and reader.slip:
        typed, meant = reader.slip
        start = text.find(typed, len(line.by or ""))
        mended = _Reader(known, Line(number, written), text[:start] + meant + text[start + len(typed) :]).read()
        if start >= 0 and not mended.problem:
            mended.problem = replace(line.problem, mend=f'Did you mean "{meant}"? The check goes on as if so.')
            return mended
    return line


def example(rulebook: Rulebook, names: Sequence[str]) -> str:
    """Sample lines that show the form. Their numbers are made up."""
    first, second = [*names, *("Ash", "Birch")[len(names) :]][:2]
    moves = rulebook.moves.values()
    attack = next((move for move in moves if move.timing == "turn" and is_aimed(move)), None)
    answer = next((move for move in moves if move.timing == "answer"), None)
    total = f", {second} has 12" if _usual_pool(rulebook) else ""
    opening = _sample(first, attack, second if len(names) > 2 else None)
    reply = _sample(second, attack, first if len(names) > 2 else None)
    return "\n".join([opening, _sample(second, answer, None) + total, reply] if answer else [opening + total, reply])


def _sample(name: str, move: Move | None, target: str | None) -> str:
    if move is None:
        return f"{name}: {PASS}"
    dice = len(_DIE_IN_A_RULE.findall(move.does.source)) if move.does else 0
    rolled = f", rolled {' '.join('3241'[:dice])}" if dice else ""
    return f"{name}: {move.name}{f' on {target}' if target else ''}{rolled}"


def _usual_pool(rulebook: Rulebook) -> str | None:
    return next((name for show in ("bar", "number") for name, p in rulebook.pools.items() if p.show == show), None)


class _Known:
    """The names that a thread of this fight may use."""

    def __init__(self, rulebook: Rulebook, names: Sequence[str]) -> None:
        self.rulebook = rulebook
        self.fighters = Phrases(names)
        moves = spellings(rulebook.moves.items()) | {name: name for name in BUILT_IN_MOVES}
        self.moves = Phrases({typed + end: name for end in ("s", "es", "ed", "") for typed, name in moves.items()})
        self.move_names = moves
        pools: dict[str, str] = {}
        for name, pool in rulebook.pools.items():
            if pool.show != "hidden":
                also = rulebook.sheet[name].also if name in rulebook.sheet else []
                pools |= dict.fromkeys([*also, rulebook.label(name), name], name)
        self.pools = Phrases(pools)
        self._claims: dict[str, tuple[Phrases, dict[str, Phrases]]] = {}

    def claims(self, move: str) -> tuple[Phrases, dict[str, Phrases]]:
        """The move's claims, and the choices of each that has some."""
        if move not in self._claims:
            claims = self.rulebook.moves[move].claims if move in self.rulebook.moves else {}
            labels = {claim.label: name for name, claim in claims.items() if claim.label}
            choices = {name: Phrases(of) for name, claim in claims.items() if (of := self.rulebook.choices(claim))}
            self._claims[move] = Phrases(labels | spellings(claims.items())), choices
        return self._claims[move]


class _Reader:
    def __init__(self, known: _Known, line: Line, text: str) -> None:
        self.known, self.line, self.words = known, line, Words(text)
        self.move = ""
        self.target: str | None = None
        self.claims: dict[str, object] = {}
        self.slip: tuple[str, str] | None = None
        """An unknown word, and the one known name that is near it."""

    def read(self) -> Line:
        try:
            self._start()
            while self.words.peek():
                self._next_part()
        except TussleError as error:
            self.line.problem = error.problems[0]
        if self.move and self.line.by:
            self.line.action = Action(self.line.by, self.move, self.target, self.claims)
        return self.line

    def _start(self) -> None:
        words, known = self.words, self.known
        if by := words.phrase(known.fighters):
            self.line.by, after_name = by, words.place
            words.skip(":", ",", ";", ".", "*")
            if not words.sees(known.moves):
                words.skip("uses", "used", "tries", "casts")
            self.move = words.phrase(known.moves) or ""
            if not self.move:
                words.place = after_name
                if not self._about(by):
                    words.skip(*_SIGNS)
                    if not self._dice():
                        raise self._unknown_move()
        elif words.phrase(_OPENERS):
            if words.peek(1) in (":", "", ",", *_ROLLED):
                words.number()  # the round's own
            words.skip(*_SIGNS)
            self._faces()
        elif words.phrase(_ENDINGS):
            self.line.ends = True
        elif not self._dice():
            typed = words.clause()
            if words.peek() == ":" or len(typed.split()) < 2:
                self._note_slip(typed, known.fighters.spellings)
                find(typed, known.fighters.spellings, "fighter")
            mend = suggestion(typed.split()[0] if typed else "", known.fighters.spellings)
            raise InputError("This line does not start with a fighter's name.", mend)

    def _note_slip(self, typed: str, known: Iterable[str]) -> None:
        near = [name for name in known if nearest(typed, [name]) or fold(name).startswith(fold(typed))]
        self.slip = (typed, near[0]) if typed and len(near) == 1 else None

    def _unknown_move(self) -> InputError:
        typed = re.split(r"(?i) (?:on|with|rolled|rolls)\b| [0-9]", self.words.clause())[0]
        if not typed:
            return InputError("This line has a name, but no move.", "Add the move after the name.")
        self._note_slip(typed, self.known.move_names)
        return InputError(f"Unknown move {quoted(typed)}.", suggestion(typed, self.known.move_names.values()))

    def _next_part(self) -> None:
        words, fighters = self.words, self.known.fighters
        if self.move and words.peek() in _AIMS and words.sees(fighters, 1):
            words.place += 1
            self._aim(words.phrase(fighters))
        elif self._claim() or self._dice():
            return
        elif name := words.phrase(fighters):
            may_be_target = bool(self.move) and not (self.target or self.line.rolls or self.line.posted)
            if may_be_target and words.sees_number() and not self._sees_amount():
                cause = f"The number after {name} could be a roll or a total."
                raise InputError(cause, 'Put "rolled" or "has" before it.')
            if not self._about(name):
                self._aim(name)
        elif self.move and not self.line.posted and words.sees_number() and not self._sees_amount():
            self._faces()
        elif not words.take(*_SIGNS, *_FILLERS):
            # After a target, a total without a name could be either fighter's.
            subject = self.line.posted[-1].who if self.line.posted else None if self._is_aimed() else self.line.by
            if not (subject and self._about(subject)):
                raise self._unknown_part()

    def _is_aimed(self) -> bool:
        return self.move in self.known.rulebook.moves and is_aimed(self.known.rulebook.moves[self.move])

    def _unknown_part(self) -> InputError:
        words = self.words
        if words.sees(self.known.moves):
            return InputError("This line has a second move.", "Give each move a line of its own.")
        if words.take(*_AIMS) and not words.sees_number():
            typed = re.split(r"(?i) (?:with|rolled|rolls)\b", words.clause())[0]
            return InputError(f"Unknown fighter {quoted(typed)}.", suggestion(typed, self.known.fighters.spellings))
        is_claim = self.move and not self.line.rolls and not self.line.posted and words.peek() not in _HAS
        typed = words.clause()
        if not is_claim or not typed[:1].isalpha():
            mend = 'Write dice like "rolled 2 3", and a total as a fighter\'s name, "has" and the number.'
            return InputError(f"{quoted(typed)} cannot be read.", mend)
        claims, choices = self.known.claims(self.move)
        offered = [*claims.spellings.values(), *(choice for of in choices.values() for choice in of.spellings)]
        mend = suggestion(typed.split()[0], offered) or "It takes no claims."
        return InputError(f"{quoted(typed)} is not something that {self.move} can claim.", mend)

    def _aim(self, name: str | None) -> None:
        if not self.move or self.target not in (None, name):
            raise InputError(f"It is not clear what this says about {name}.", f'Write a total like "{name} has 12".')
        self.target = name

    def _claim(self) -> bool:
        words = self.words
        claims, choices = self.known.claims(self.move)
        start, fighter = words.place, words.phrase(self.known.fighters)
        if fighter and words.peek() in (*_HAS[:4], *_LOSES, *_GAINS):
            words.place = start
            return False
        words.place = start
        name = words.phrase(claims)
        if name is None:
            owners = [claim for claim, of in choices.items() if words.sees(of)]
            if len(owners) != 1:
                return False
            name = owners[0]
        claim = self.known.rulebook.moves[self.move].claims[name]
        words.skip(":", "=")
        if claim.type == "flag":
            self.claims[name] = words.take("yes", "true", "no", "false") not in ("no", "false")
            return True
        words.take("(")
        numeric = claim.type in ("whole", "number") or claim.of in (["whole"], ["number"])
        value = words.phrase(choices[name]) if name in choices else words.number() if numeric else words.clause()
        if not value:
            mend = suggestion(words.clause(), choices[name].spellings) if name in choices else "Add it after the word."
            raise InputError(f'The claim "{name}" has no value that fits it.', mend)
        if claim.type != "list":
            self.claims[name] = value
            return True
        items = self.claims.setdefault(name, [])
        assert isinstance(items, list)
        while value:
            items.append(value)
            value = words.phrase(choices[name]) if name in choices else words.number() if numeric else None
        return True

    def _sees_die(self) -> bool:
        ahead = int(self.words.sees_number())
        return self.words.peek(ahead) == "d" and self.words.sees_number(ahead + 1)

    def _sees_amount(self) -> bool:
        """The next number is a total, as in `18 left` or `18/20`, and so is no die."""
        return self.words.peek(1) in ("left", "/") or self.words.sees(self.known.pools, 1)

    def _dice(self) -> bool:
        if not (self._sees_die() or self.words.take(*_ROLLED)):
            return False
        before = len(self.line.rolls)
        self.words.skip(":", "=", "a", "an")
        self._faces()
        if len(self.line.rolls) == before and not self.words.take("nothing", "none"):
            raise InputError('No number follows "rolled".', 'Write each die in digits, like "rolled 2 3".')
        return True

    def _faces(self) -> None:
        words = self.words
        while True:
            start = words.place
            words.skip(",", "and", "then", "&", "a", "an", "(", ")", "[", "]")
            if self._sees_die():
                self._named_dice()
            elif words.sees_number() and not self._sees_amount() and not self._sees_total_of_a_name():
                self.line.rolls.append(Roll(self._whole()))
            else:
                words.place = start
                if words.peek() in ("+", "=", "*") and words.sees_number(1):
                    raise InputError("A sum follows the dice.", "Give only the number that each die showed.")
                return

    def _sees_total_of_a_name(self) -> bool:
        """A name may start with a digit."""
        start = self.words.place
        found = self.words.phrase(self.known.fighters) and self.words.peek() in (*_HAS[:4], *_LOSES, *_GAINS)
        self.words.place = start
        return bool(found)

    def _named_dice(self) -> None:
        words = self.words
        # In `3 d8 (2)` the 3 could be a face, but then too few faces follow and that is reported.
        count = self._whole() if words.sees_number() else 1
        words.take("d")
        sides = self._whole()
        for _ in range(max(count, 1)):
            words.skip(*_SHOWS, ",")
            if not words.sees_number() or self._sees_die():
                raise InputError(f"A d{sides} is named without the number it showed.", f'Write it like "d{sides} (1)".')
            self.line.rolls.append(Roll(self._whole(), sides))
        words.take(")", "]")

    def _whole(self) -> int:
        return int(read_number(self.words.number(), whole=True))

    def _about(self, name: str) -> bool:
        """Reads what is said of a fighter: a total, a loss, a gain or a win."""
        words, start = self.words, self.words.place
        words.skip(*_HAS)
        if words.take("wins", "won"):
            self.line.ends, self.line.winner = True, name
            return True
        how: Literal["has", "loses", "gains"] = "loses" if words.take(*_LOSES) else "has"
        how = "gains" if words.take(*_GAINS) else how
        if words.peek() == "'" and words.peek(1) == "s":
            words.place += 2
        pool = words.phrase(self.known.pools)
        words.skip(*_HAS)
        if self._sees_die() or (amount := words.number()) is None:
            words.place = start
            return False
        if words.take("/", "of"):
            words.number()
        pool = pool or words.phrase(self.known.pools) or _usual_pool(self.known.rulebook)
        words.skip("points", "damage", "left", "remaining", "now")
        if pool is None:
            raise InputError("This game keeps no totals.", "Leave the number out.")
        if (word := words.peek()).isalpha() and word not in (*_FILLERS, *_ROLLED, *_HAS) and not self._sees_name():
            mend = suggestion(word, self.known.pools.spellings.values())
            raise InputError(f"It is not clear what {quoted(f'{amount} {words.clause()}')} counts.", mend)
        self.line.posted.append(Posted(name, pool, read_number(amount), how))
        return True

    def _sees_name(self) -> bool:
        return self.words.sees(self.known.fighters)
