"""What counts as a fault in a study, how each is measured under changed rules, and which numbers may fix it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import permutations
from statistics import fmean

from tussle.campaign import Game
from tussle.errors import InputError
from tussle.odds.balance import tweaks
from tussle.odds.balance.builds import usual_fighters
from tussle.odds.balance.duels import DuelSimulator, Written
from tussle.odds.balance.fixes import Reading, Search
from tussle.odds.balance.moves import uses_in
from tussle.odds.balance.ratings import MoveUse, Rating, is_earned, rate
from tussle.odds.balance.reading import code_in, gates_of, names_in
from tussle.odds.balance.result import EVEN, STALEMATE, Duel, Fault, Study

Pair = tuple[Written, Written]
_RIVALS, _MOST_CASES = 2, 6
_FAIR_START, _USEFUL_POINT, _REAL_PART, _STILL_ALWAYS, _SMALL_STEP = 0.06, 0.01, 0.05, 0.65, 0.15
"""What a fix must reach. They are well clear of what counts as a fault, so that no fix only just passes."""
_SLOWER = 2.5
"""A change does harm if it makes fights so many times as long."""


def _rated(simulator: DuelSimulator, duels: Sequence[Pair], removed: Sequence[str]) -> dict[str, Rating]:
    return rate(simulator.rulebook, [use for pair in duels for use in uses_in(simulator, *pair, removed)])


def _always(move: str, victims: Sequence[str], simulator: DuelSimulator, duels: Sequence[Pair]) -> Reading:
    ratings = _rated(simulator, duels, [move])
    own, dead = ratings[move], sum(ratings[name].verdict == "never" for name in victims)
    if own.verdict in ("never", "untried"):
        return Reading(-1)
    loss, picked = own.uses[0].loss or 0, fmean(use.share for use in own.uses)
    still_rules = own.verdict == "always" or (picked > _STILL_ALWAYS and loss > _SMALL_STEP)
    return Reading(dead + still_rules, 0.5 - loss, own.estimated, picked)


def _never(move: str, spare: Sequence[str], step_up: bool, simulator: DuelSimulator, duels: Sequence[Pair]) -> Reading:
    """These duels may do without the moves that are `spare`. One that is a `step_up` may be picked every time."""
    ratings = _rated(simulator, duels, ())
    own = ratings[move]
    kills = any(one.verdict == "never" and name not in (move, *spare) for name, one in ratings.items())
    if kills or (not step_up and all(use.rules for use in own.uses)):
        return Reading(-1)
    part = max(use.needed / use.offered for use in own.uses)
    return Reading(float(part < _REAL_PART), part, own.estimated)


def _built(simulator: DuelSimulator, fighters: Sequence[Written], builds: bool) -> Sequence[Written]:
    """The fighters as they would be created under the changed rules."""
    if not (builds and simulator.tweak and simulator.tweak.path[0] == "creation"):
        return fighters
    rebuilt = {one["name"]: one for one in usual_fighters(simulator.game)[0]}
    if not all(one["name"] in rebuilt for one in fighters):
        raise InputError("A build is no longer legal.")
    return [rebuilt[one["name"]] for one in fighters]


def _drags(duels: Sequence[Duel], longest: float) -> bool:
    return any(duel.endless > STALEMATE or (duel.rounds or 0) > _SLOWER * longest for duel in duels)


def _dominant(longest: float, simulator: DuelSimulator, fighters: Sequence[Written]) -> Reading:
    """The first of the fighters is the leader. Its figure is its worst score against the others."""
    fighters, places = _built(simulator, fighters, builds=True), range(len(fighters))
    duels = {(one, other): simulator.duel(fighters[one], fighters[other]) for one, other in permutations(places, 2)}
    worst = [
        min((duels[one, other].score + 1 - duels[other, one].score) / 2 for other in places if other != one)
        for one in places
    ]
    is_harm = max(worst[1:]) >= 0.5 + EVEN or _drags(list(duels.values()), longest)
    gap = -1 if is_harm else max(0, worst[0] - 0.5 - EVEN)
    return Reading(gap, worst[0], any(duel.samples for duel in duels.values()))


def _first_move(
    helps: bool, longest: float, builds: bool, simulator: DuelSimulator, fighters: Sequence[Written]
) -> Reading:
    fighters = _built(simulator, fighters, builds)
    duels = [simulator.duel(one, one) for one in fighters]
    score = fmean(0.5 if (first := simulator.first_mover(one)) is None else first for one in fighters)
    edge = score - 0.5 if helps else 0.5 - score
    gap = -1 if edge < -_FAIR_START or _drags(duels, longest) else max(0, edge - _FAIR_START)
    return Reading(gap, score, any(duel.samples for duel in duels))


def _stalemates(builds: bool, simulator: DuelSimulator, pairs: Sequence[Pair]) -> Reading:
    duels = [simulator.duel(one, other) for one, other in (_built(simulator, pair, builds) for pair in pairs)]
    gap = fmean(duel.endless * (duel.endless > STALEMATE) for duel in duels)
    return Reading(gap, fmean(duel.endless for duel in duels), any(duel.samples for duel in duels))


def _idle_stat(stat: str, builds: bool, simulator: DuelSimulator, fighters: Sequence[Written]) -> Reading:
    found = (
        simulator.point_worth(one, stat, one.get(stat), twice=False) for one in _built(simulator, fighters, builds)
    )
    gains = [gain for gain in found if gain]
    worth = fmean(gain.first for gain in gains) if gains else 0
    return Reading(float(worth < _USEFUL_POINT), 0.5 + worth, any(gain.sampled for gain in gains))


def _duels_of(uses: Sequence[MoveUse], sheets: Mapping[str, Written]) -> list[Pair]:
    return [(sheets[one], sheets[foe]) for one, foe in dict.fromkeys((use.sheet, use.foe) for use in uses)]


def _of_moves(game: Game, study: Study, sheets: Mapping[str, Written]) -> Iterator[Search]:
    ratings = study.moves
    dead = [name for name, one in ratings.items() if one.verdict == "never"]
    for move, one in ((name, one) for name, one in ratings.items() if one.verdict == "always"):
        # A move that was outgrown can only come back for the least sheet that has it.
        least = (min(ratings[name].uses, key=lambda use: (len(use.rivals), use.share)) for name in one.crowds_out)
        # Where it matters most, its rivals may be of no use at all, so the mildest case is measured too.
        ruled = [use for use in one.uses if use.rules and use.loss] or one.uses
        duels = _duels_of([ruled[0], min(reversed(ruled), key=lambda use: len(use.rivals)), *least], sheets)
        ladders = tweaks.of_move(game.rulebook, move, weaken=True)
        yield Search(Fault("always", move), partial(_always, move, one.crowds_out), duels, len(duels), ladders)
    for move in (name for name in dead if not any(name in one.crowds_out for one in ratings.values())):
        duels = _duels_of(sorted(ratings[move].uses, key=lambda use: use.sheet != use.foe), sheets)[:_RIVALS]
        spare = {name for name, one in ratings.items() for pair in duels if _is_idle_for(one, pair)}
        ladders = tweaks.of_move(game.rulebook, move, weaken=False)
        # A move that is earned after the one that beats it is meant to replace that one, which may be too strong.
        rival = ratings[name].uses if (name := ratings[move].beaten_by) else ()
        if step_up := is_earned(game.rulebook, move, [use for use in rival if not use.idle]):
            spare.add(name)
            if not all(use.plain for use in rival):
                ladders = [*tweaks.of_move(game.rulebook, name, weaken=True), *ladders]
        yield Search(Fault("never", move), partial(_never, move, sorted(spare), step_up), duels, 1, ladders)


def _is_idle_for(rating: Rating, pair: Pair) -> bool:
    """Whether the move had no part in this duel before any change."""
    uses = [use for use in rating.uses if (use.sheet, use.foe) == (pair[0]["name"], pair[1]["name"])]
    return all(use._replace(loss=None).idle for use in uses)


def _of_fighters(game: Game, study: Study, twins: Sequence[Written], builds: bool) -> Iterator[Search]:
    sheets, longest, best = [one.as_written() for one in study.sheets], max(study.rounds, default=1), study.ranking[0]
    # The moves that decide most fights come first.
    played = {name: sum(use.share for use in one.uses) for name, one in study.moves.items()}
    moves = sorted(map(str, game.rulebook.moves), key=lambda name: -round(played.get(name, 0), 9))
    numbers = partial(tweaks.of_game, game.rulebook, game.options, moves, creation=builds)
    if stuck := [(sheets[one], sheets[other]) for one, other in study.stalemates[:_MOST_CASES]]:
        yield Search(Fault("stalemates", ""), partial(_stalemates, builds), stuck, 1, numbers())
    # Nobody chose a roster's levels or a made-up sheet's numbers, so only builds have to be equal.
    if builds and not study.threats:
        rivals = sorted(study.others(best), key=lambda other: round(study.score(best, other), 9))[: _RIVALS + 1]
        fault, panel = Fault("dominant", study.sheets[best].name), [sheets[one] for one in (best, *rivals)]
        yield Search(fault, partial(_dominant, longest), panel, _RIVALS + 1, numbers())
    if study.first_mover is not None and study.unfair_start:
        read = partial(_first_move, study.first_mover > 0.5, longest, builds)
        yield Search(Fault("first move", ""), read, twins[:_MOST_CASES], _RIVALS, numbers())
    # A stat that unlocks moves or fills a pool counts in steps, which one point need not reach.
    pools = code_in([[pool.full, pool.start] for pool in game.rulebook.pools.values()])
    gates = names_in([*pools, *(code for move in moves for code in gates_of(game.rulebook, move))])
    for stat in (stat for stat in study.idle_stats if stat not in gates):
        read = partial(_idle_stat, stat, builds)
        yield Search(Fault("idle stat", stat), read, twins[:_MOST_CASES], 1, numbers(stat=stat))


def searches(game: Game, study: Study, twins: Sequence[Written], *, builds: bool) -> list[Search]:
    """A search for each fault, the gravest first. `builds` says that the fighters come from the rules for creation."""
    sheets = {one.name: one.as_written() for one in (*study.sheets, *study.made_up)}
    found = [*_of_moves(game, study, sheets), *_of_fighters(game, study, twins, builds)]
    return sorted(found, key=lambda one: (one.fault.problem != "always", one.fault.problem in ("never", "idle stat")))
