"""The odds of every pair of builds, and what they add up to."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tussle.language import Value
from tussle.odds.balance.result import STALEMATE
from tussle.odds.builds.listing import Build
from tussle.odds.builds.result import BuildStudy, Stalemates, Standing
from tussle.odds.vector.splitter import Chances, IntArray

_TIE = 1e-9


class Pairings(NamedTuple):
    """The matrices have a row for each kind of challenger, and a column for each kind of defender."""

    kinds: IntArray
    """Each build's kind. The rules cannot tell builds of one kind apart."""
    lead: Chances
    """The challenger's chance to win, less the defender's."""
    ends: Chances
    fails: Chances
    """The chance that a rule fails."""


def summed_up(options: Mapping[str, Value], builds: Sequence[Build], pairings: Pairings) -> BuildStudy:
    kinds, lead, foes = pairings.kinds, pairings.lead, len(builds) - 1
    sizes, members = np.bincount(kinds), list[list[Build]]([] for _ in lead)
    for build, kind in zip(builds, kinds, strict=True):
        members[kind].append(build)
    standings, challenger, stuck, worst = [], 0.0, 0, (-1.0, builds[0], builds[1])
    for kind, own in enumerate(members):
        met = sizes - (np.arange(len(sizes)) == kind)
        scores = (0.5 + (lead[kind] - lead[:, kind]) / 4).clip(0, 1)
        hardest = int(np.where(met, scores, 2).round(9).argmin())
        figures = float(scores @ met / foes), int((scores > 0.5 + _TIE) @ met), int((scores < 0.5 - _TIE) @ met)
        for build in own:
            foe = next(other for other in members[hardest] if other is not build)
            standings.append(Standing(build, *figures, foe, float(scores[hardest])))
        challenger += len(own) * float((0.5 + lead[kind] / 2) @ met)
        endless = np.where(met, 1 - pairings.ends[kind], -1).round(9)
        stuck += len(own) * int((endless > STALEMATE) @ met)
        if endless.max() > worst[0]:
            worst = float(endless.max()), own[0], members[endless.argmax()][-1]
    listed = {id(build): at for at, build in enumerate(builds)}
    standings.sort(key=lambda one: (-round(one.score, 9), listed[id(one.build)]))
    return BuildStudy(options, standings, challenger / (len(builds) * foes), Stalemates(stuck, worst[1:], worst[0]))
