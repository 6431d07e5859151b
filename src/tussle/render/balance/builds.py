"""What a study of all builds means, in plain words."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean, linear_regression
from typing import Any, TypeVar

from tussle.language import describe
from tussle.odds.balance.result import EVEN
from tussle.odds.builds.listing import Build, picked
from tussle.odds.builds.result import AllBuilds, BuildStudy, Standing
from tussle.render.balance.findings import SCORE, Finding, change_in_words, rules_named, terms
from tussle.render.markup import Bold, Line
from tussle.render.odds import percent
from tussle.rulebook import Rulebook
from tussle.text import capital, counted, either

_Key = TypeVar("_Key")
_STRONG, _UNEVEN = 0.7, 0.1
PLACES = 9


def _scores_by(study: BuildStudy, key: Callable[[Build], _Key]) -> dict[_Key, list[float]]:
    scores = defaultdict(list)
    for one in study.standings:
        scores[key(one.build)].append(one.score)
    return scores


def by_points(study: BuildStudy) -> dict[str, dict[int, list[float]]]:
    """For each stat in which builds differ, their scores by the points spent on it. What pays best is first."""

    def scores(stat: str) -> dict[int, list[float]]:
        return dict(sorted(_scores_by(study, lambda build: build.spent[stat]).items()))

    def slope(stat: str) -> float:
        points = [one.build.spent[stat] for one in study.standings]
        return round(linear_regression(points, [one.score for one in study.standings]).slope, PLACES)

    found = {stat: own for stat in study.standings[0].build.spent if len(own := scores(stat)) > 1}
    return {stat: found[stat] for stat in sorted(found, key=slope, reverse=True)}


def by_choice(rulebook: Rulebook, study: BuildStudy) -> dict[str, dict[str, list[float]]]:
    """For each choice in which builds differ, their scores by what they picked, the best first."""

    def scores(name: str) -> dict[str, list[float]]:
        found = _scores_by(study, lambda build: picked(rulebook.label(name), build.chosen[name]))
        return dict(sorted(found.items(), key=lambda item: -round(fmean(item[1]), PLACES)))

    return {name: own for name in study.standings[0].build.chosen if len(own := scores(name)) > 1}


def both_ends(items: Sequence[_Key], most: int) -> list[_Key]:
    return [*items[: most // 2], *items[-(most // 2) :]] if len(items) > most else list(items)


def _named(study: BuildStudy, one: Standing, verdict: str) -> str:
    tied = sum(round(other.score - one.score, PLACES) == 0 for other in study.standings) - 1
    same = f" {counted(tied, 'other build')} {'scores' if tied == 1 else 'score'} the same." if tied else ""
    return f"“{one.build.name}” does {verdict}, with a score of {percent(one.score)}.{same}"


def _strong_and_weak(study: BuildStudy) -> Iterator[Finding]:
    best, worst, others = study.standings[0], study.standings[-1], len(study.standings) - 1
    unbeaten = [one for one in study.standings if not one.loses_to]
    if not any(one.beats for one in study.standings):
        yield Finding("Best build", "All builds are even with each other, so it does not matter where points go.", True)
        return
    yield Finding("Best build", _named(study, best, "best"), best.score > _STRONG)
    if winner := next((one for one in unbeaten if one.beats == others), None):
        closest = f"Its hardest foe is “{winner.hardest.name}”, at {percent(winner.against_hardest)}."
        yield Finding("One beats all", f"“{winner.build.name}” beats every other build. {closest}", True)
    elif unbeaten:
        first, more = unbeaten[0], len(unbeaten) - 1
        text = f"No build beats every other. But “{first.build.name}” beats {first.beats:,}, is even with "
        text += f"{others - first.beats:,} and loses to none."
        yield Finding(
            "Unbeaten", text + (f" {counted(more, 'other build')} cannot be beaten either." if more else ""), True
        )
    else:
        text = f"No build beats all: each loses to another. The best scores {percent(best.against_hardest)} against"
        yield Finding("Counters", f"{text} “{best.hardest.name}”.")
    yield Finding("Worst build", _named(study, worst, "worst"), worst.score < 1 - _STRONG)


def _stats(rulebook: Rulebook, study: BuildStudy) -> Iterator[Finding]:
    stats = by_points(study)
    for place, (stat, scores) in enumerate(stats.items(), 1):
        means = {points: round(fmean(own), PLACES) for points, own in scores.items()}
        fewest, *_, most = means
        peak = max(means, key=means.__getitem__)
        shown = [f"{percent(means[fewest])} with {counted(fewest, 'point')} in it"]
        shown += [f"{percent(means[points])} with {points}" for points in sorted({peak, most} - {fewest})]
        verdict = {1: "It pays best. ", len(stats): "It pays worst. "} if len(set(means.values())) > 1 else {}
        text = f"{verdict.get(place, '')}Builds average {either(shown, 'and')}."
        yield Finding(capital(rulebook.label(stat)), text, means[fewest] - means[most] > 3 * _UNEVEN)


def _choices(rulebook: Rulebook, study: BuildStudy) -> Iterator[Finding]:
    for name, scores in by_choice(rulebook, study).items():
        means = [(pick, fmean(own)) for pick, own in scores.items()]
        shown = [f"{percent(mean)} for {pick}" for pick, mean in both_ends(means, 4)]
        text = f"Builds average {either(shown, 'and')}.{' Those are the best and worst.' if means[4:] else ''}"
        yield Finding(capital(rulebook.label(name)), text, means[0][1] - means[-1][1] > _UNEVEN)


def findings(found: AllBuilds, study: BuildStudy) -> list[Finding]:
    rulebook, (stuck, (one, other), chance) = found.rulebook, study.stalemates
    listed = [*_strong_and_weak(study), *_stats(rulebook, study), *_choices(rulebook, study)]
    if abs(study.challenger - 0.5) >= EVEN:
        listed.append(Finding("First move", f"Over all pairings, the challenger scores {percent(study.challenger)}."))
    text = "No pairing gets stuck in a fight that cannot end."
    if stuck:
        text = (
            f"The fight may never end in {stuck:,} of {counted(study.pairings, 'pairing')}, such as “{one.name}” "
            f"against “{other.name}” ({percent(chance)}). A limit of rounds would settle those."
        )
    listed.append(Finding("Stalemates", text, bool(stuck)))
    if len(rulebook.moves) > 1:
        listed.append(Finding("Moves", "Everyone plays the usual moves, so a stat for other moves looks useless here."))
    return listed


def shifts_between(before: BuildStudy, after: BuildStudy) -> list[tuple[str, float, float]]:
    """Each build that both studies have, with its two scores. The one that gains most is first."""
    old = {one.build.name: one.score for one in before.standings}
    both = [(one.build.name, old[one.build.name], one.score) for one in after.standings if one.build.name in old]
    return sorted(both, key=lambda shift: round(shift[1] - shift[2], PLACES))


def differences(before: BuildStudy, after: BuildStudy) -> Iterator[Finding]:
    shifts, studies = shifts_between(before, after), (before, after)
    if len(shifts) != max(len(one.standings) for one in studies):
        text = f"There are {len(before.standings):,} builds before, and {len(after.standings):,} after."
        yield Finding("Builds", f"{text} Both lists have {len(shifts):,} of them.")
    if any(round(new - old, PLACES) for _, old, new in shifts):
        ends = zip((shifts[0], shifts[-1]), ("gains", "loses"), strict=True)
        moved = (f"“{name}” {verb} most, from {percent(old)} to {percent(new)}." for (name, old, new), verb in ends)
        yield Finding("Who gains", " ".join(moved))
    elif shifts:
        yield Finding("Who gains", "Nobody's score changes.")
    was, now = (one.standings[0].build.name for one in studies)
    yield Finding("Best build", f"It is still “{now}”." if was == now else f"It was “{was}”, and is now “{now}”.")
    old, new = (one.standings[0].score - one.standings[-1].score for one in studies)
    verdict = "stays about the same" if abs(new - old) < EVEN / 2 else "narrows" if new < old else "widens"
    text = f"The gap between the best and the worst score {verdict}: {percent(old)} before, {percent(new)} after."
    yield Finding("Fairness", text, verdict == "widens")
    if (stuck := before.stalemates.pairings) != (left := after.stalemates.pairings):
        yield Finding(
            "Stalemates", f"{counted(stuck, 'pairing')} may never end before, and {left:,} after.", left > stuck
        )


def subject(found: AllBuilds) -> str:
    study, claims = found.before, "the usual" if found.question.play.claims else "no"
    size = f"All {len(study.standings):,} starting builds, in {study.pairings:,} pairings."
    return f"{size} The usual moves, with {claims} bonuses."


def method(found: AllBuilds) -> Iterator[str]:
    rulebook, build = found.rulebook, found.before.standings[0].build
    yield (
        "A build is a new character that has spent all its points. Each challenges each of the others once. "
        f"The odds of every pairing are exact. {SCORE} A build beats another if it scores over 50% against it."
    )
    fixed = [name for name in rulebook.creation.chooses if name not in build.chosen] if rulebook.creation else []
    if same := [f"{rulebook.label(name)} {_shown(build.sheet.get(name))}" for name in fixed if name not in build.spent]:
        yield f"These choices cost no points, and are the same for every build: {', '.join(same)}."
    yield from terms(found.question, found.before.options)


def _shown(written: Any) -> str:
    if isinstance(written, bool):
        return "yes" if written else "no"
    return "none" if written in (None, []) else describe(tuple(written) if isinstance(written, list) else written)


def summary(found: AllBuilds) -> Iterator[Line]:
    yield Bold(f"{rules_named(found)}: "), f"{subject(found)} {SCORE}"
    if after := found.after:
        yield from (("",), (Bold(f"Changing {change_in_words(found, after)}"),))
        yield from ((Bold(f"{one.topic}. "), one.text) for one in differences(found.before, after))
    yield from (("",), (Bold("After the change" if after else "What we found"),))
    yield from ((Bold(f"{one.topic}. "), one.text) for one in findings(found, after or found.before))
