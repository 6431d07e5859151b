"""Steps through a typed line word by word, and spots the names in it whatever signs they hold."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping

from tussle.text import fold

_TOKEN = re.compile(r"(?:(?<!\w)[-−])?[0-9]++(?:\.[0-9]++)?|(?>[^\W\d_]|[\u0300-\u036f])++|\S")
_NUMBER = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,6})?")


def _tokens(text: str) -> list[tuple[str, int]]:
    """Each folded word, number or sign, with where it starts. Dashes fold to nothing, so they are dropped."""
    keys = ((token[0].replace("−", "-"), token.start()) for token in _TOKEN.finditer(text))
    folded = ((key if _NUMBER.fullmatch(key) else fold(key), start) for key, start in keys)
    return [(key, start) for key, start in folded if key]


class Phrases:
    """Spellings, each of one or more words, with the name that each stands for."""

    def __init__(self, spellings: Mapping[str, str] | Iterable[str]) -> None:
        self.spellings = dict(spellings) if isinstance(spellings, Mapping) else {name: name for name in spellings}
        self.known = {tuple(key for key, _ in _tokens(typed)): name for typed, name in self.spellings.items()}
        self.lengths = sorted({len(words) for words in self.known} - {0}, reverse=True)


class Words:
    def __init__(self, text: str) -> None:
        self._text = text
        tokens = _tokens(text)
        self._keys = [key for key, _ in tokens]
        self._starts = [start for _, start in tokens]
        self.place = 0

    def peek(self, ahead: int = 0) -> str:
        """Empty past the end of the line."""
        return self._keys[self.place + ahead] if self.place + ahead < len(self._keys) else ""

    def take(self, *words: str) -> str | None:
        if (word := self.peek()) and word in words:
            self.place += 1
            return word
        return None

    def skip(self, *words: str) -> None:
        while self.take(*words):
            pass

    def sees(self, phrases: Phrases, ahead: int = 0) -> bool:
        return self._longest(phrases, self.place + ahead) is not None

    def phrase(self, phrases: Phrases) -> str | None:
        if (words := self._longest(phrases, self.place)) is None:
            return None
        self.place += len(words)
        return phrases.known[words]

    def sees_number(self, ahead: int = 0) -> bool:
        return bool(_NUMBER.fullmatch(self.peek(ahead)))

    def number(self) -> str | None:
        return self.take(self.peek()) if self.sees_number() else None

    def sees_text(self, pattern: re.Pattern[str], until: int | None = None) -> re.Match[str] | None:
        """Matches the text as typed from here, with the dashes that words leave out, up to the word at `until`."""
        end = len(self._text) if until is None or until >= len(self._starts) else self._starts[until]
        return pattern.match(self._text, self._starts[self.place], end) if self.peek() else None

    def take_text(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := self.sees_text(pattern):
            self.place = bisect_left(self._starts, found.end())
        return found

    def clause(self) -> str:
        """Takes the text as typed, up to the next comma or the like."""
        start = self._starts[self.place] if self.peek() else len(self._text)
        while self.peek() not in ("", ",", ";", ":"):
            self.place += 1
        return self._text[start : self._starts[self.place] if self.peek() else None].strip()

    def _longest(self, phrases: Phrases, place: int) -> tuple[str, ...] | None:
        runs = (tuple(self._keys[place : place + length]) for length in phrases.lengths)
        return next((words for words in runs if words and words in phrases.known), None)
