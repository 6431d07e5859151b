"""Learns a policy for every fighter: plays fights with some noise in each choice, fits it to them, and repeats.

Every move of every fight is thus evidence, where comparing whole tactics would get one result from a fight.
"""

from collections.abc import Callable

from tussle.engine import Aim, Fight, bring_in
from tussle.odds.play import legal_aims
from tussle.odds.search.features import of_aim, of_fight
from tussle.odds.search.fitting import Choice, Experience, fitted_weights
from tussle.odds.search.playouts import Playouts
from tussle.odds.search.policy import Policy, Way, occasion_of
from tussle.odds.start import Start

_NOISES = (1, 0.4, 0.3, 0.2, 0.15, 0.1)
"""Of each stage."""
_LOOKS_AT_ALL_MOVES = 0.03
"""Most of a rulebook's moves are not a fighter's, so only this share of decisions looks for new ones."""
WORK_OF_A_LOOK = 0.1
"""For each move of the rulebook."""


def _look_at_all_moves(policy: Policy, playouts: Playouts, fight: Fight) -> None:
    known = policy.moves[occasion_of(fight)]
    playouts.budget.spend(WORK_OF_A_LOOK * len(fight.setup.rulebook.moves))
    policy.habits.add(Way.of(fight, playouts.usual_aim(fight, fight.acting[0], playouts.luck())))
    for aim in legal_aims(fight, fight.acting[0]):
        if aim.move not in known and (aim.who, aim.move) not in policy.play.without:
            known[aim.move] = playouts.repeats(fight, aim)


def play_under(
    policy: Policy, start: Start, playouts: Playouts, work: float, watch: Callable[[Fight, Aim | None], None]
) -> Fight:
    """Plays one fight, or as much of it as the work allows. `watch` is shown each move, and each wait for marks."""
    luck, budget, fight = playouts.luck(), playouts.budget, start.fight
    enough = budget.spent + work
    budget.spend(1)
    if start.aim:
        fight = playouts.after(fight, start.aim, luck)
    elif start.entering:
        fight = playouts.run(fight, luck, lambda scope: bring_in(scope, start.entering))
    while not fight.over and budget.spent < enough:
        if not fight.acting:
            watch(fight, None)
            fight = playouts.after_marks(fight, luck)
            continue
        if policy.noise and (not policy.moves[occasion_of(fight)] or playouts.rng.random() < _LOOKS_AT_ALL_MOVES):
            _look_at_all_moves(policy, playouts, fight)
        aim = policy.aim(fight, playouts.rng.random, lambda worths: worths.index(max(worths)), budget.spend)
        watch(fight, aim := aim or playouts.usual_aim(fight, fight.acting[0], luck))
        fight = playouts.after(fight, aim, luck)
    return fight


def learnt_policy(start: Start, playouts: Playouts, work: float) -> Policy:
    policy, seen, budget = Policy(start.play), Experience(), playouts.budget
    began, share = budget.spent, work / len(_NOISES)

    def note(fight: Fight, aim: Aim | None) -> None:
        # A round of secret picks is one position, since none of them shows.
        if not fight.picks or not seen.positions or len(seen.positions) - 1 in seen.ends:
            seen.positions.append(of_fight(fight))
            seen.stages.append(stage)
        if aim:
            team, features = fight.fighters[aim.who].team, of_aim(fight, aim, {})
            seen.choices.append(Choice(len(seen.positions) - 1, team, Way.of(fight, aim), features))

    for stage, policy.noise in enumerate(_NOISES):
        while budget.spent < began + share * (stage + 1):
            end = play_under(policy, start, playouts, min(began + work - budget.spent, 2 * share), note)
            seen.ends.setdefault(len(seen.positions) - 1, end)
        if seen.choices:
            policy.weights = fitted_weights(seen)
    policy.noise, policy.last_round = 0, 2 * max((end.round for end in seen.ends.values()), default=0) + 10
    return policy
