"""What a balance study means, in plain words."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import median
from typing import NamedTuple

from tussle.language import Value, describe
from tussle.odds.balance.question import Question
from tussle.odds.balance.result import EVEN, Balance, Fault, Study
from tussle.odds.builds.result import AllBuilds, BuildStudy
from tussle.odds.result import interval
from tussle.render.odds import percent
from tussle.rulebook import Rulebook, as_written
from tussle.text import counted, either

_STRONG, _ALL_BUT, _BIG_STEP, _LONG_ROUNDS = 0.7, 0.99, 0.25, 50
_NAMED = 3
SCORE = "A score is the chance to win, plus half the chance that nobody does."


class Finding(NamedTuple):
    topic: str
    text: str
    warns: bool = False


def _some(names: Sequence[str], form: str = "“{}”") -> str:
    quoted = [form.format(name) for name in names[: _NAMED + (len(names) == _NAMED + 1)]]
    return either([*quoted, *([f"{len(names) - _NAMED:,} more"] if len(names) > len(quoted) else [])], "and")


def _always(study: Study, move: str) -> str:
    rating = study.moves[move]
    use = rating.uses[0]
    text = f"{move} is {'' if rating.crowds_out or use.edge > _ALL_BUT else 'nearly '}always the answer"
    if rating.crowds_out:
        others = _some(rating.crowds_out, "{}")
        text += f", so {others} {'is' if len(rating.crowds_out) == 1 else 'are'} never worth playing"
    if use.loss is not None:
        text += f". Without it, a fighter scores {percent(0.5 - use.loss)} against a twin who has it"
    return f"{text}."


def _never(study: Study, move: str) -> str:
    rating = study.moves[move]
    duels = counted(len({(use.sheet, use.foe) for use in rating.uses}), "duel")
    instead = f": best play picks {rating.beaten_by} instead" if rating.beaten_by else ""
    return f"{move} is never worth playing{instead}. We tried it in {duels}."


def _dominant(study: Study) -> str:
    name, score = _some([study.sheets[study.ranking[0]].name]), percent(study.scores[study.ranking[0]])
    return f"{name} dominates: it has the edge over every other fighter, and scores {score}."


def _first_move(first: float) -> str:
    verdict = "makes little difference" if abs(first - 0.5) < EVEN else "helps" if first > 0.5 else "is a handicap"
    return f"Moving first {verdict}: between twins, the one who starts scores {percent(first)}."


def _stalemates(study: Study) -> str:
    chance = percent(study.duels[study.stalemates[0]].endless)
    return f"The fight may never end in {_pairs(study, study.stalemates)} ({chance})."


def _idle(rulebook: Rulebook, study: Study, stat: str) -> str:
    little = "next to nothing" if max(-study.worth[stat].least, study.worth[stat].most) > 1e-9 else "nothing"
    return f"One more point of {rulebook.label(stat)} changes {little}, for these fighters."


def fault_in_words(rulebook: Rulebook, study: Study, fault: Fault) -> str:
    match fault.problem:
        case "always" | "never":
            words = _always if fault.problem == "always" else _never
            return words(study, fault.subject) + (
                " This is an estimate." if study.moves[fault.subject].estimated else ""
            )
        case "dominant":
            return _dominant(study)
        case "first move":
            return _first_move(study.first_mover or 0)
        case "stalemates":
            return _stalemates(study)
        case "idle stat":
            return _idle(rulebook, study, fault.subject)


def _moves(rulebook: Rulebook, study: Study) -> Iterator[Finding]:
    faults = [fault for fault in study.faults if fault.problem in ("always", "never")]
    yield from (Finding("Moves", fault_in_words(rulebook, study, fault), True) for fault in faults)
    if study.moves and not faults:
        yield Finding("Moves", "No move is always the answer, and none is useless.")
    upgrades = (one.uses for one in study.moves.values() if one.verdict == "upgrade")
    # One that some sheet has outgrown is no last step.
    steps = {uses[0].loss or 0: uses[0] for uses in upgrades if all(use.rules for use in uses if use.rivals)}
    if (loss := max(steps, default=0)) > _BIG_STEP:
        use = steps[loss]
        text = f"{use.move} is the biggest step up. Without it, “{use.sheet}” scores {percent(0.5 - loss)}"
        yield Finding("Moves", f"{text} against a twin who has it.", True)
    if leading := [move for move, one in study.moves.items() if one.leader]:
        leader = study.sheets[study.ranking[0]].name
        props = [move for move in leading if study.moves[move].leader != leader]
        verdict = f"would {'lose' if props else 'keep'} the lead if nobody had {either(props or leading)}"
        yield Finding("Moves", f"“{leader}” {verdict}.")
    if untried := [move for move, one in study.moves.items() if one.verdict == "untried"]:
        yield Finding("Moves", f"No duel that we tried gave a chance to play {_some(untried, '{}')}.")


def _builds(study: Study) -> Iterator[Finding]:
    best, worst, topic = study.ranking[0], study.ranking[-1], "Strong and weak"
    name, score = _some([study.sheets[best].name]), percent(study.scores[best])
    if study.threats:
        held = _some([study.sheets[one].name for one in study.threats])
        text = f"No fighter dominates. {name} does best, with a score of {score}, but has no edge over {held}."
        yield Finding(topic, text, study.scores[best] > _STRONG)
    else:
        yield Finding(topic, _dominant(study), True)
    name, score = _some([study.sheets[worst].name]), percent(study.scores[worst])
    if len(study.sheets) > 2 and all(
        study.score(worst, other) < 0.5 - study.edge(worst, other) for other in study.others(worst)
    ):
        yield Finding(topic, f"{name} is the underdog against everyone, and scores {score}.", True)
    elif len(study.sheets) > 2:
        yield Finding(topic, f"{name} does worst, with a score of {score}.", study.scores[worst] < 1 - _STRONG)


def _stats(rulebook: Rulebook, study: Study) -> Iterator[Finding]:
    ranked = sorted(study.worth.keys() - set(study.idle_stats), key=lambda stat: (-study.worth[stat].mean, stat))
    if ranked:
        most, least = study.worth[ranked[0]].mean, study.worth[ranked[-1]].mean
        text = (
            f"A point of {rulebook.label(ranked[0])} is worth most: it turns an even fight into {percent(0.5 + most)}."
        )
        if len(ranked) > 1:
            text += f" A point of {rulebook.label(ranked[-1])} makes it {percent(0.5 + least)}."
        yield Finding("Stats", text, most > 3 * least)
    for stat in ranked:
        first, second = study.worth[stat].mean, study.worth[stat].second
        if first > EVEN and second < first / 4 and not study.worth[stat].sampled:
            text = f"The first point of {rulebook.label(stat)} is a one-off step, such as from breaking a tie."
            yield Finding(
                "Stats", f"{text} It gives {percent(0.5 + first)}, and two give {percent(0.5 + first + second)}."
            )
    yield from (Finding("Stats", _idle(rulebook, study, stat), True) for stat in study.idle_stats)


def _edges(study: Study) -> Iterator[Finding]:
    if (first := study.first_mover) is not None:
        yield Finding("First move", _first_move(first), study.unfair_start)
    if abs(study.challenger - 0.5) >= EVEN:
        yield Finding("First move", f"Over all pairings, the challenger scores {percent(study.challenger)}.")


def _pairs(study: Study, pairs: Sequence[tuple[int, int]]) -> str:
    one, other = pairs[0]
    example = f"“{study.sheets[one].name}” against “{study.sheets[other].name}”"
    return f"{len(pairs):,} of {counted(len(study.duels), 'pairing')}, such as {example}"


def _lengths(study: Study) -> Iterator[Finding]:
    if study.stalemates:
        yield Finding("Stalemates", _stalemates(study), True)
    else:
        yield Finding("Stalemates", "No pairing gets stuck in a fight that cannot end.")
    if study.rounds:
        text = f"A typical pairing lasts {median(study.rounds):,.1f} rounds."
        slow = [pair for pair, duel in study.duels.items() if (duel.rounds or 0) > _LONG_ROUNDS]
        if slow := sorted(slow, key=lambda pair: -(study.duels[pair].rounds or 0)):
            longest = study.duels[slow[0]].rounds
            text += f" It takes more than {_LONG_ROUNDS} on average in {_pairs(study, slow)} ({longest:,.0f})."
        yield Finding("Length", text, bool(slow))


def _tactics(balance: Balance) -> Iterator[Finding]:
    if not balance.question.play.best:
        text = "Each fighter keeps to its tactic or the usual moves, so its others count for nothing here."
        yield Finding("Tactics", f"{text} Choose best play to have moves rated.", True)


def findings(balance: Balance, study: Study) -> list[Finding]:
    return [
        *_tactics(balance),
        *_moves(balance.rulebook, study),
        *_builds(study),
        *_stats(balance.rulebook, study),
        *_edges(study),
        *_lengths(study),
    ]


def change_in_words(balance: Balance | AllBuilds, after: Study | BuildStudy) -> str:
    changed = ((name, old, after.options[name]) for name, old in balance.before.options.items())
    label = balance.rulebook.label
    return either(
        [f"{label(n)} from {describe(old)} to {describe(new)}" for n, old, new in changed if old != new], "and"
    )


def _shift(before: Study, after: Study, one: int, verb: str) -> str:
    old, new = percent(before.scores[one]), percent(after.scores[one])
    return f"“{after.sheets[one].name}” {verb} most, from {old} to {new}."


def differences(before: Study, after: Study) -> Iterator[Finding]:
    gains = [new - old for old, new in zip(before.scores, after.scores, strict=True)]
    if all(abs(after.duels[pair].score - duel.score) < 1e-9 for pair, duel in before.duels.items()):
        yield Finding("Who gains", "Nobody's chances change.")
    else:
        up, down = gains.index(max(gains)), gains.index(min(gains))
        yield Finding("Who gains", f"{_shift(before, after, up, 'gains')} {_shift(before, after, down, 'loses')}")
        old, new = (max(study.scores) - min(study.scores) for study in (before, after))
        verdict = "stays about the same" if abs(new - old) < EVEN / 2 else "narrows" if new < old else "widens"
        text = f"The gap between the best and the worst score {verdict}: {percent(old)} before, {percent(new)} after."
        yield Finding("Fairness", text, verdict == "widens")
    if before.first_mover is not None and after.first_mover is not None:
        yield Finding(
            "First move",
            f"Whoever starts scores {percent(before.first_mover)} before, and {percent(after.first_mover)} after.",
        )
    if (stuck := len(before.stalemates)) != (stuck_now := len(after.stalemates)):
        text = f"{counted(stuck, 'pairing')} may never end before, and {stuck_now:,} after."
        yield Finding("Stalemates", text, stuck_now > stuck)
    if before.rounds and after.rounds:
        old, new = median(before.rounds), median(after.rounds)
        yield Finding("Length", f"A typical pairing lasts {old:,.1f} rounds before, and {new:,.1f} after.")


def assumed(balance: Balance) -> str:
    play = balance.question.play
    return f"{'Best play' if play.best else 'Fixed tactics'}, with {'the usual' if play.claims else 'no'} bonuses"


def rules_named(balance: Balance | AllBuilds) -> str:
    return ", ".join(filter(None, (balance.rulebook.name, balance.question.version)))


def _estimates(balance: Balance) -> tuple[list[int], int]:
    """The size of each pairing's sample, and how many pairings there are."""
    duels = [duel for study in (balance.before, balance.after) if study for duel in study.duels.values()]
    return [duel.samples for duel in duels if duel.samples], len(duels)


def subject(balance: Balance) -> str:
    fighters, (samples, pairings) = len(balance.before.sheets), _estimates(balance)
    picked = f", picked evenly from {fighters + balance.left_out:,}" if balance.left_out else ""
    unfit = balance.question.unfit
    left_out = f". Left out, as their sheets do not fit the rules: {', '.join(unfit)}" if unfit else ""
    who = {
        "roster": f"{fighters:,} characters{picked}{left_out}",
        "starting builds": f"{fighters:,} starting builds{picked}",
        "made up": f"{fighters:,} made-up sheets, since the rulebook has no starting builds",
    }[balance.source]
    sure = "" if not samples else f" {'All' if len(samples) == pairings else 'Some'} of the figures are estimates."
    return f"{who}. {assumed(balance)}.{sure}"


def _how_sure(balance: Balance) -> Iterator[str]:
    studies, (samples, pairings) = [one for one in (balance.before, balance.after) if one], _estimates(balance)
    if samples:
        reach = percent(interval(0.5, min(samples))[1] - 0.5)
        yield (
            f"{len(samples):,} of {counted(pairings, 'pairing')} were too big for exact odds, and were estimated with "
            f'the seed "{balance.question.seed}". Luck moves each by at most {reach}, 19 times in 20.'
            + (" Their fighters play well, but perhaps not best." if balance.question.play.best else "")
        )
        if given_up := sum(duel.cut_short > 0 for study in studies for duel in study.duels.values()):
            yield f"In {counted(given_up, 'pairing')}, very long fights were given up, and count as never ending."
    else:
        yield "The odds of every pairing are exact."
    if ratings := [one for study in studies for one in study.moves.values()]:
        sure = (
            "“About” marks an estimate, which can be 10 points off."
            if any(one.estimated for one in ratings)
            else "These figures are exact."
        )
        yield f"Moves are rated on a few of the fighters, and on small test sheets that were made to have them. {sure}"


def method(balance: Balance) -> Iterator[str]:
    question = balance.question
    yield f"Each fighter challenges each of the others once. A twin is a copy of the same sheet. {SCORE}"
    yield f"What a point and the first move are worth comes from {balance.before.twins:,} of them, against twins."
    if balance.source == "starting builds":
        yield "The builds have their points in one stat, in two, or spread evenly."
    plays = "picks its best move every time" if question.play.best else "plays its tactic, or else the usual moves"
    ticks = "It ticks every bonus that it may" if question.play.claims else "Nobody ticks a bonus"
    yield f"Each fighter {plays}. {ticks}."
    yield from _how_sure(balance)
    yield from terms(question, balance.before.options)


def terms(question: Question, options: Mapping[str, Value]) -> Iterator[str]:
    if question.rounds or question.turns:
        limit = counted(question.rounds, "round") if question.rounds else counted(question.turns or 0, "turn")
        yield f"Every fight is limited to {limit}."
    if options:
        label = question.rulebook.label
        listed = (f"{label(name)} {as_written(value)}" for name, value in options.items() if value is not None)
        yield f"House rules: {', '.join(listed) or 'none'}."
