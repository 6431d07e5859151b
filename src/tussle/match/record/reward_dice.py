"""The dice of a fight's rewards. They come from the entry that first ended it, so nothing can roll them again."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

from tussle.campaign import RewardDice
from tussle.engine import Entry
from tussle.language import KeyedDice
from tussle.match.dice import DiceFrom
from tussle.match.record.sealing import fight_digest


def reward_dice(head: Mapping[str, Any], entries: Callable[[], Iterable[Entry]]) -> RewardDice:
    """Gives the dice of rewards, by the scheme in docs/dice.md. `entries` is read in order, up to the ending."""

    @cache
    def start() -> tuple[bytes, str]:
        ending = next(entry for entry in entries() if entry.status.ended)
        seeds = ",".join(head["chain"]["seeds"]) if head["chain"] else ""
        return bytes.fromhex(ending.link or ending.hash), f"{seeds}:{fight_digest(head)}"

    def keyed(fighter: str, key: str) -> KeyedDice:
        link, fight = start()
        return KeyedDice(link, f"{fight}:rewards/{fighter}/{key}")

    # The entries are read only at the first roll, since most rewards roll nothing.
    return lambda fighter, key: DiceFrom(lambda *die: keyed(fighter, key).face(*die))
