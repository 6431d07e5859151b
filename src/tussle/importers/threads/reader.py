"""Reads one line of a thread: its fighter, move, target, claims, dice and totals."""

import re
from collections.abc import Collection, Sequence
from typing import Literal

from tussle.engine import Action, is_aimed
from tussle.errors import InputError, TussleError
from tussle.importers.threads.line import Line, Posted, Roll
from tussle.importers.threads.sums import (
    ASIDE,
    DIE,
    ROLL,
    SUBTRACTION,
    WORKING,
    is_sum,
    read_sum,
    value_of,
    without_notes,
)
from tussle.importers.threads.words import Phrases, Words
from tussle.language import read_number
from tussle.rulebook import Rulebook, spellings
from tussle.text import find, fold, near_names, quoted, suggestion

_ROLLED = ("rolled", "rolls", "roll", "rolling", "nat", "natural", "🎲", "dice", "die")
_SHOWS = ("(", "[", "=", ":", ">", "→", "and", "for", "gets", "got", "a", "an", "rolled")
_GOES_ON = ("total", "result", "for", "gets", "got", "rolled")
_HAS = ("has", "have", "had", "is", "at", "on", "now", "down", "up", "to", "left", "with", "still", ":", "=")
_LOSES = ("loses", "lost", "takes", "took")
_GAINS = ("gains", "gained", "regains", "regained")
_AIMS = ("on", "at", "against", "vs", "targeting")
_FILLERS = ("and", "with", "then", "using", "claiming", "first", "so")
_SIGNS = tuple(",;:.!()[]/|*+&`•>")
_OPENERS = Phrases(["start", "opening", "round", "new round", "next round", "order"])
_ENDINGS = Phrases(["end", "the end", "over", "fight over", "the fight is over"])


def usual_pool(rulebook: Rulebook) -> str | None:
    return next((name for show in ("bar", "number") for name, p in rulebook.pools.items() if p.show == show), None)


class Vocabulary:
    """The names that a thread of this fight may use."""

    def __init__(self, rulebook: Rulebook, names: Sequence[str]) -> None:
        self.rulebook = rulebook
        self.fighters = Phrases(names)
        moves = rulebook.move_spellings
        self.moves = Phrases({typed + end: name for end in ("s", "es", "ed", "") for typed, name in moves.items()})
        self.move_names = moves
        pools: dict[str, str] = {}
        for name, pool in rulebook.pools.items():
            if pool.show != "hidden":
                also = rulebook.sheet[name].also if name in rulebook.sheet else []
                pools |= dict.fromkeys([*also, rulebook.unit(name, 1), rulebook.label(name), name], name)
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


class Reader:
    def __init__(self, known: Vocabulary, line: Line, text: str) -> None:
        self.known, self.line, self.words = known, line, Words(text)
        self.move = ""
        self.target: str | None = None
        self.claims: dict[str, object] = {}
        self.slip: tuple[str, str] | None = None
        """An unknown word, and the one known name that is near it."""
        self._plain_until = 0
        """The words before this place are known to hold no sum."""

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

    def _note_slip(self, typed: str, known: Collection[str]) -> None:
        near = {*near_names(typed, known), *(name for name in known if fold(name).startswith(fold(typed)))}
        self.slip = (typed, near.pop()) if typed and len(near) == 1 else None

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
        mend = suggestion(typed.split()[0], offered) or "It has no bonuses."
        return InputError(f"{quoted(typed)} is not something that {self.move} can claim.", mend)

    def _aim(self, name: str | None) -> None:
        if not self.move or self.target not in (None, name):
            raise InputError(f"It is not clear what this says about {name}.", f'Write a total like "{name} has 12".')
        self.target = name

    def _claim(self) -> bool:
        words = self.words
        claims, choices = self.known.claims(self.move)
        if self._sees_total_of_a_name():
            return False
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
        """Whether the next number is a total, as in `18 left`, `18/20` or `20 - 2 = 18`, and so is no die."""
        words = self.words
        if self.line.rolls and words.peek(-1) in (",", ";", ".") and words.sees_text(SUBTRACTION):
            return True
        return words.peek(1) in ("left", "/") or words.sees(self.known.pools, 1)

    def _dice(self) -> bool:
        if not (self._sees_die() or self.words.take(*_ROLLED)):
            return self.words.peek() in ("(", "[") and self._sum()
        before = len(self.line.rolls)
        self.words.skip(":", "=", "a", "an", "`", "*")
        self._faces()
        if len(self.line.rolls) == before and not self.words.take("nothing", "none"):
            raise InputError('No number follows "rolled".', 'Write each die in digits, like "rolled 2 3".')
        return True

    def _faces(self) -> None:
        words = self.words
        while True:
            start = words.place
            words.skip(",", "and", "then", "&", "a", "an", ")", "]")
            if self._sum():
                continue
            words.skip("(", "[")
            if self._sees_die():
                self._named_dice()
            elif words.sees_number() and not self._sees_amount() and not self._sees_total_of_a_name():
                self.line.rolls.append(Roll(self._whole()))
            else:
                words.place = start
                if words.peek() in ("+", "=", "*") and words.sees_number(1):
                    raise InputError("The sum after the dice is not clear.", 'Write it like "12 + 10 = 22".')
                return

    def _sum(self) -> bool:
        """Reads a roll that comes with a bonus or a total."""
        words, start = self.words, self.words.place
        if start < self._plain_until or not words.take_text(ROLL):
            return False
        most, words.place = words.place, start
        self._skip_roll(most)
        end, words.place = words.place, start
        found = words.sees_text(ROLL, end)
        if not (found and is_sum(written := without_notes(found[0]))):
            self._plain_until = end
            return False
        while words.place < end:
            # A bonus may be claimed by naming it in the sum.
            if not self._claim():
                words.place += 1
        self.line.rolls += read_sum(written)
        return True

    def _skip_roll(self, most: int) -> None:
        """Moves on to the first name, amount or further roll."""
        words, depth, has_die, word = self.words, 0, False, ""
        while words.place < most and not self._sees_total_of_a_name():
            before, word = word, words.peek()
            starts_die = words.sees_text(DIE) and before != "+"
            is_another = (has_die and starts_die) or (word in (",", "and") and words.peek(1) not in _GOES_ON)
            if (is_another and depth <= 0) or (self._sees_amount() if words.sees_number() else self._sees_name()):
                return
            has_die = has_die or word == "d"
            depth += (word in ("(", "[", "{")) - (word in (")", "]", "}"))
            words.place += 1

    def _sees_total_of_a_name(self) -> bool:
        """Whether a fighter's total comes next. A name may start with a digit, and so look like a die."""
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
        working = None if self._sees_die() else words.take_text(WORKING)
        if self._sees_die() or (amount := words.number()) is None:
            words.place = start
            return False
        out_of = words.number() if words.take("/", "of") else None
        pool = pool or words.phrase(self.known.pools) or usual_pool(self.known.rulebook)
        how = "loses" if how == "has" and words.peek() in ("damage", "dmg") else how
        words.skip("points", "damage", "dmg", "left", "remaining", "now")
        working = working or words.take_text(ASIDE)
        if pool is None:
            raise InputError("This game keeps no totals.", "Leave the number out.")
        if (word := words.peek()).isalpha() and word not in (*_FILLERS, *_ROLLED, *_HAS) and not self._sees_name():
            mend = suggestion(word, self.known.pools.spellings.values())
            raise InputError(f"It is not clear what {quoted(f'{amount} {words.clause()}')} counts.", mend)
        full, comes_to = read_number(out_of) if out_of else None, value_of(working["sum"]) if working else None
        self.line.posted.append(Posted(name, pool, read_number(amount), how, full, comes_to))
        return True

    def _sees_name(self) -> bool:
        return self.words.sees(self.known.fighters)
