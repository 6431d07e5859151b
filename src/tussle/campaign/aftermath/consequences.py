"""What a finished fight leaves each fighter with: rewards, a recovery, and what is proposed to staff."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache, partial
from itertools import takewhile

from tussle.campaign.aftermath.results import Tally, result_of
from tussle.campaign.aftermath.rewards import Reward, RewardDice, work_out
from tussle.campaign.game import Game
from tussle.campaign.growth import MOST_DAYS
from tussle.campaign.state import State
from tussle.engine import Entry, Event, Fight, Fighter, PoolChanged, Scored, TieBreak
from tussle.errors import Faults, Problem, RuleError
from tussle.language import EvalContext, Number, Value, as_number, statements, tree
from tussle.rulebook import Bundle, Rulebook


@dataclass(frozen=True)
class Consequences:
    won: bool
    reward: Reward
    recovery: timedelta
    dead: bool
    """The fight killed it, or a proposal that kills holds."""
    conditions: tuple[str, ...] = ()
    """The other proposals that hold."""
    faults: tuple[Problem, ...] = ()
    """What went wrong in the formulas. One that fails gives nothing."""

    @property
    def recovery_days(self) -> float:
        return self.recovery / timedelta(days=1)


def corrected_events(entries: Iterable[Entry]) -> Iterator[Event]:
    """Yields the fight's events as its corrections have left them. It reads no entry until one is asked for."""
    by_step: dict[int, tuple[Event, ...]] = {}
    for entry in entries:
        if entry.correction:
            by_step.update((one.step, one.events) for one in entry.correction.replay)
        else:
            by_step[entry.step] = entry.events
    for events in by_step.values():
        yield from events


def _bar_changes(rulebook: Rulebook, events: Iterable[Event]) -> Iterator[PoolChanged]:
    bar = rulebook.first_bar
    return (event for event in events if isinstance(event, PoolChanged) and event.pool == bar)


def who_was_healed(rulebook: Rulebook, events: Iterable[Event]) -> set[str]:
    return {event.who for event in _bar_changes(rulebook, events) if event.how == "gains"}


def healing_moves(rulebook: Rulebook) -> Iterator[str]:
    """Yields the moves with a step, under no condition, by which their target gains on the first bar."""
    for move in rulebook.moves.values():
        target = ("foe", "me") if move.targets == "self" else ("foe",)
        # An answer is never refused, or a fight could be left with no way to go on.
        for step in move.does.statements if move.does and move.timing != "answer" else ():
            match step:
                case statements.ChangePool(who=tree.Name(name=who), how="gains", pool=rulebook.first_bar):
                    if who in target:
                        yield str(move.name)


def damage_dealt(rulebook: Rulebook, events: Iterable[Event], bosses: set[str]) -> Counter[str]:
    """Adds up what each fighter took off the first bar of these bosses."""
    dealt: Counter[str] = Counter()
    for event in _bar_changes(rulebook, events):
        if event.by and event.who in bosses:
            # What goes beyond a boss's last health is overkill.
            dealt[event.by] += int(max(0, max(0, event.before) - max(0, event.after)))
    return dealt


class _Fate(str):
    """A state's word, which as a condition says whether the fighter ended in it."""

    holds = False

    def __bool__(self) -> bool:
        return self.holds


def _fates(game: Game, fighter: Fighter) -> dict[str, Value]:
    fates = {name: _Fate(name) for name in game.rulebook.state_words}
    for name, fate in fates.items():
        fate.holds = name == fighter.state
    return dict(fates)


def _state(fighter: Fighter) -> State:
    return State(fighter.sheet.as_written())


def _scores(fight: Fight, events: Iterable[Event]) -> dict[int, Number]:
    """Each side's last score, or its rounds won, if the fight came to them. A tie-break's do not count."""
    rules, how = fight.setup.rulebook.fight, fight.ending and fight.ending.how
    if how not in ("limit", "staff"):
        return {}
    if rules.rounds_won:
        return dict(sorted((one.team, one.pools[rules.rounds_won].now) for one in fight.fighters))
    teams = {one.name: one.team for one in fight.fighters}
    told = takewhile(lambda event: not isinstance(event, TieBreak), events)
    scores = {
        teams[event.side[0]]: event.working.value for event in told if isinstance(event, Scored) and not event.roll
    }
    if how == "limit" and rules.score and not scores:
        raise RuleError("The correction was too long for the scores to be kept, so the margin is not known.")
    return scores


def _margin(fight: Fight, fighter: Fighter, events: Iterable[Event]) -> Number:
    """How far its side is ahead of the best other: by the scores if it came to them, or else by the first bar."""
    totals, bar = _scores(fight, events), fight.setup.rulebook.first_bar
    if fighter.team not in totals or len(totals) < 2:
        totals = dict.fromkeys((one.team for one in fight.fighters), 0)
        for who in fight.entrants():
            if bar and who == fight.sharing(who, bar)[0]:  # What a side shares counts once.
                totals[fight.fighters[who].team] += fight.fighters[who].pools[bar].now
    return totals.pop(fighter.team) - max(totals.values(), default=0)


def _on_demand(
    fight: Fight, fighter: Fighter, events: Callable[[], Sequence[Event]], record: Callable[[], Tally]
) -> dict[str, Callable[[], Value]]:
    return {
        "left": lambda: Bundle("left", {name: level.now for name, level in fighter.pools.items()}),
        "full": lambda: Bundle("full", {name: level.full for name, level in fighter.pools.items()}),
        "margin": cache(lambda: _margin(fight, fighter, events())),
        "wins": lambda: record().wins,
        "losses": lambda: record().losses,
        "draws": lambda: record().draws,
    }


def _recovery(game: Game, fighter: Fighter, ending: dict[str, Value], faults: Faults) -> timedelta:
    days = 0.0
    if rules := game.rulebook.recovery:
        with faults.gather():
            days = float(game.scope(_state(fighter)).also(state=fighter.state, **ending).typed(rules.days, as_number))
    return timedelta(days=max(0, min(days, MOST_DAYS)))


def bosses_in(fight: Fight) -> list[Fighter]:
    """Lists the fighters that the rules for rewards count as bosses."""
    game = Game(fight.setup.rulebook, fight.setup.options)
    is_boss = game.rulebook.rewards.boss if game.rulebook.rewards else None
    entrants = (fight.fighters[who] for who in fight.entrants())
    return [fighter for fighter in entrants if is_boss and game.scope(_state(fighter)).value(is_boss)]


def consequences(
    fight: Fight,
    events: Iterable[Event],
    *,
    spar: bool,
    dice: RewardDice,
    record: Callable[[str], Tally],
    budget: EvalContext | None = None,
    uncounted: Collection[str] = (),
) -> dict[str, Consequences]:
    """Works out each fighter's consequences, by name, from the rules, options and sheets that the fight froze.

    `record` gives a fighter's record before this fight. It, `events` and `dice` are used only if a formula needs them.
    The fight adds nothing to the records of the `uncounted`.
    Without a `budget` for all of them, each fighter's rewards have their own limit on work.
    """
    game, bosses = Game(fight.setup.rulebook, fight.setup.options), bosses_in(fight)
    kept = cache(lambda: [event for event in events if isinstance(event, PoolChanged | Scored | TieBreak)])
    dealt = damage_dealt(game.rulebook, kept() if bosses else (), {boss.name for boss in bosses})

    def due_to(fighter: Fighter) -> Consequences:
        name, result, rules, faults = fighter.name, result_of(fight, fighter), game.rulebook.rewards, Faults()
        faced = [boss for boss in bosses if boss.team != fighter.team]
        fell = bool(faced) and all(boss.state in ("out", "dead") for boss in faced)
        ending = _fates(game, fighter) | {"spar": spar}
        scope = game.scope(_state(fighter)).also(won=result == "win", drew=result == "draw")
        scope = scope.also(boss_fell=fell, dealt=dealt[name], **ending)
        tally = cache(lambda: record(name).after("" if name in uncounted else result))
        scope.on_demand, scope.evaluation = _on_demand(fight, fighter, kept, tally), budget or scope.evaluation
        reward, rest = work_out(scope, partial(dice, name), faults), _recovery(game, fighter, ending, faults)
        conditions = tuple(one for one in reward.proposes if rules and not rules.proposes[one].kills)
        dead = fighter.state == "dead" or conditions != reward.proposes
        return Consequences(result == "win", reward, rest, dead, conditions, tuple(faults.problems))

    return {fight.names[who]: due_to(fight.fighters[who]) for who in fight.entrants()}
