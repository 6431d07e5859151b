"""Where a match gets its dice: from a hash chain, from a plain seed, or typed in."""

import hmac
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random, SystemRandom
from typing import ClassVar, Self, TypeAlias

from tussle.engine import Chain, Renewal, Source
from tussle.errors import InputError
from tussle.language import DiceSource, Die, GivenDice, seeded_dice
from tussle.match import chain


@dataclass(frozen=True)
class DrawnDice:
    """The same seed gives the same dice, but nobody can check them."""

    seed: int | str
    source: ClassVar[Source] = "drawn"

    def for_step(self, digest: str, step: int, replayed: int | None) -> DiceSource:
        return seeded_dice(self.seed if replayed is None else f"{self.seed}/{replayed}", step)

    def hidden(self, step: int) -> Random:
        return Random(f"{self.seed}/{step}")


@dataclass
class ServerDice:
    """Each entry spends one link of the chain that starts at `secret`."""

    published: Chain
    secret: str
    new_secret: Callable[[], str]
    links_spent: int = 0
    renewal_due: Renewal | None = None
    """Why the chain must be given up before anything else is rolled."""
    source: ClassVar[Source] = "server"

    def for_step(self, digest: str, step: int, replayed: int | None) -> DiceSource:
        link = chain.link_of(self.secret, self.links_spent + 1)
        return chain.chained_dice(link, self.published.seeds, digest, step, replayed)

    def hidden(self, step: int) -> Random:
        """Chance that no record shows, for a tactic's secret pick."""
        return Random(hmac.digest(self.secret.encode(), f"pick:{step}".encode(), "sha256"))

    def spend(self) -> tuple[str, str | None]:
        """Gives the next link, and the anchor of a new chain if that link was the last."""
        self.links_spent += 1
        link = chain.link_of(self.secret, self.links_spent)
        return link, self.renew() if self.links_spent == chain.LINKS else None

    def renew(self) -> str:
        """Starts a new chain, and gives its anchor."""
        self.secret, self.links_spent, self.renewal_due = self.new_secret(), 0, None
        return chain.link_of(self.secret, 0)


class ServerRollsError(InputError):
    def __init__(self) -> None:
        super().__init__("The server rolls this fight's dice.", "Leave them out.", ("dice",))


class EnteredFaces:
    """Faces typed in for something that may take several actions, such as a correction."""

    source: ClassVar[Source] = "entered"

    def __init__(self, faces: Sequence[int]) -> None:
        self._given = GivenDice(faces)
        self._used = 0

    def for_step(self, digest: str, step: int, replayed: int | None) -> Self:
        return self

    def hidden(self, step: int) -> Random:
        return SystemRandom()

    def face(self, number: int, sides: int, whose: str | None) -> int:
        """The next face, whatever its number within its action."""
        self._used += 1
        return self._given.face(self._used, sides, whose)

    def close(self, rolled: int) -> None:
        """Faces that are left belong to the next action."""

    def finish(self) -> None:
        """Refuses faces that nothing used."""
        self._given.close(self._used)


@dataclass(frozen=True)
class DiceFrom:
    """Any number of dice, whose faces a function gives from each die's number, sides and owner."""

    face: Callable[[int, int, str | None], int]

    def close(self, rolled: int) -> None:
        """No face is ever left over."""


@dataclass
class WatchedDice:
    """Notes each die as it falls, since an action or a formula that fails gives none back."""

    source: DiceSource
    rolled: list[Die] = field(default_factory=list)

    def face(self, number: int, sides: int, whose: str | None) -> int:
        self.rolled.append(Die(sides, self.source.face(number, sides, whose)))
        return self.rolled[-1].face

    def close(self, rolled: int) -> None:
        self.source.close(rolled)


Dice: TypeAlias = ServerDice | DrawnDice | EnteredFaces
