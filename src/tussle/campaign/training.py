"""Points from the posts of a training thread. Padding is only flagged: a person decides."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tussle.campaign.game import Game, must_be_active
from tussle.campaign.growth import field_named
from tussle.campaign.state import State
from tussle.campaign.threads import thread_key
from tussle.errors import IllegalActionError, InputError, under
from tussle.text import fold
from tussle.text.prose import words_in

_FEWEST_TO_JUDGE = 50
_PHRASE = 6
_KEYBOARD_MASH = re.compile(r"[bcdfghjklmnpqrstvwxz]{7}|([a-z])\1{4}|asdf|sdfg|qwer|zxcv|hjkl|^[^aeiouy]{5,}$")


@dataclass(frozen=True)
class Assessment:
    stat: str
    thread: str
    words: tuple[int, ...]
    """Of each post that counts."""
    points_by_post: tuple[int, ...]
    flags: tuple[str, ...]

    @property
    def points(self) -> int:
        return sum(self.points_by_post)


def _phrases(words: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(*(words[start:] for start in range(_PHRASE)), strict=False))


def _gibberish(words: Sequence[str]) -> bool:
    """Tells whether the words look mashed: vowels are about 40% of prose, and 23% of random keys."""
    plain = [word for word in words if word.isascii() and word.isalpha()]
    letters = "".join(plain)
    few_vowels = len(plain) > len(words) / 2 and sum(map(letters.count, "aeiouy")) < len(letters) * 0.28
    return few_vowels or sum(bool(_KEYBOARD_MASH.search(word)) for word in plain) > len(words) / 10


def _padding(words: Sequence[str], earlier: set[tuple[str, ...]]) -> Iterator[str]:
    if len(words) < _FEWEST_TO_JUDGE:
        return
    ((commonest, times),) = Counter(words).most_common(1)
    phrases = _phrases(words)
    if times > len(words) / 5:
        yield f'has "{commonest[:30]}" {times} times in {len(words)} words'
    elif len(set(phrases)) < len(phrases) * 0.8:
        yield "repeats whole passages"
    elif (different := len(set(words))) < 2 * len(words) ** 0.5:
        yield f"has only {different} different words in {len(words)}"
    if sum(phrase in earlier for phrase in phrases) > len(phrases) / 3:
        yield "repeats much of an earlier post"
    if _gibberish(words):
        yield "has many strings of letters that do not look like words"


def assess(game: Game, state: State, title: str, stat: str, posts: Sequence[str], thread: str = "") -> Assessment:
    training = game.has(game.rulebook.training, "training")
    must_be_active(state)
    game.require(training.needs, state)
    if fold(training.mark) not in fold(title) or not title.strip():
        raise InputError(f"A training thread needs {training.mark or 'words'} in its title.", path=("title",))
    with under("stat"):
        stat = field_named(game, stat, training.stats)
    if (key := thread_key(thread or title)) in state.trained_in:
        raise IllegalActionError(f"This thread has already paid {state.name}.", "If it is another, give its address.")
    counted = [post for post in posts if post.strip()][: training.posts]
    if not counted:
        raise InputError("Paste at least one post.", path=("posts",))
    with under("posts"):
        written = [[word.lower() for word in words_in(post)] for post in counted]
    flags: list[str] = []
    earlier: set[tuple[str, ...]] = set()
    for number, words in enumerate(written, 1):
        flags += (f"Post {number} {flag}." for flag in _padding(words, earlier))
        earlier.update(_phrases(words))
    most = game.whole(training.most, state) if training.most else None
    points: list[int] = []
    for words in written:
        earned = game.whole(training.points, state, words=len(words))
        points.append(earned if most is None else min(earned, max(0, most - sum(points))))
    return Assessment(stat, key, tuple(map(len, written)), tuple(points), tuple(flags))


def train(game: Game, state: State, stat: str, thread: str, points: int) -> State:
    """Raises the stat by the points, and banks what it has no room for. Points below 0 are a loss for padding."""
    if thread in state.trained_in:
        raise IllegalActionError(f"This thread has already paid {state.name}.")
    if not points:
        return state  # A thread that has paid nothing can still be claimed.
    state, gained = game.raised(state, stat, points)
    return replace(state, points=state.points + max(0, points - gained), trained_in=(*state.trained_in, thread))
