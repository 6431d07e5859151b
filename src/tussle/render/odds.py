"""Odds in words. The commands, the site and the bot all say them this way."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from math import ceil, floor
from typing import NamedTuple

from tussle import limits
from tussle.language import Number
from tussle.odds.plans import Plan
from tussle.odds.play import Play
from tussle.odds.result import Advice, Length, MoveOutcome, Odds, PickAdvice, RollOdds, interval
from tussle.render.markup import Bold, Line
from tussle.render.sums import number
from tussle.rulebook import PASS
from tussle.text import counted, either

_RANGES = "Each range is a 95% interval: 19 times in 20, it holds the true chance."
_ROUGH = "The chances are rough, and can be 10 points off or more."
_NEVER = 1e-12
_BAR = 20
_MOST_ROWS = 30
_UNSEEN = 0.0001
_HALF_UP = 1e-10
"""So that the last digit of a float never decides which way a half is rounded."""
_MOST_PLANS = 6


class Row(NamedTuple):
    label: str
    chance: float
    text: str


def percent(chance: float) -> str:
    """Writes a chance as a percentage. Only what is certain reads as 0% or 100%."""
    if chance <= 0 or chance >= 1 - 1e-12:
        return "0%" if chance <= 0 else "100%"
    return "under 0.1%" if chance < 0.0005 else "over 99.9%" if chance >= 0.9995 else f"{chance + _HALF_UP:.1%}"


def roughly(chance: float) -> str:
    """Writes an estimate as a whole percentage, which never reads as certain."""
    whole = round(100 * chance)
    return "under 1%" if whole < 1 else "over 99%" if whole > 99 else f"≈\N{NO-BREAK SPACE}{whole}%"


def _with_interval(chance: float, samples: int) -> str:
    if not samples:
        return percent(chance)
    low, high = interval(chance, samples)
    # Rounded outwards, so that a sample never reads as certain.
    return f"{percent(chance)} ({floor(1000 * low) / 10}% to {ceil(1000 * high) / 10}%)"


def _chance_in(odds: Odds, chance: float) -> str:
    # A search errs by far more than its dice do, so their interval would promise too much.
    return roughly(chance) if odds.samples and odds.play.best else _with_interval(chance, odds.samples)


def outcomes(odds: Odds) -> list[Row]:
    rows = [(f"{either(side, 'and')} win{'s' if len(side) == 1 else ''}", odds.wins[side[0]]) for side in odds.sides]
    others = [
        ("A draw", odds.draw - odds.left_to_staff),
        ("Left to staff", odds.left_to_staff),
        ("It never ends", odds.endless - odds.cut_short),
        ("Still going when given up", odds.cut_short),
    ]
    rows += [(label, chance) for label, chance in others if chance > _NEVER]
    return [Row(label, chance, _chance_in(odds, chance)) for label, chance in rows]


def length_in_words(length: Length | None) -> str:
    if length is None:
        return ""
    early, middle, late = (length.reached(share) for share in (0.05, 0.5, 0.95))
    if early is not None and early == late:
        return f"{'It' if len(length.by_round) == 1 else 'Nearly always, it'} ends in round {early:,}."
    said = f"It lasts {length.mean:,.1f} rounds on average."
    if early is None or middle is None or late is None:
        return said
    return f"{said} Half are over by round {middle:,}, and nine in ten end from round {early:,} to {late:,}."


def bonuses_in_words(play: Play) -> str:
    return "the usual bonuses" if play.claims else "no bonuses"


def _tactics(plans: Sequence[Plan], play: Play) -> Iterator[str]:
    if len(plans) > _MOST_PLANS:
        yield f"Each fighter follows its tactic, and ticks {bonuses_in_words(play)}."
    elif plans:
        each = " ".join(f"{plan.name}: {', '.join(plan.moves) or PASS}." for plan in plans)
        how = (
            "picks one of its legal moves at random"
            if plans[0].at_random
            else "plays the first of its moves that is legal"
        )
        yield f"Each {how}, and ticks {bonuses_in_words(play)}. {each}"
    for name, _, lacking, *_ in plans:
        if lacking:
            yield f"{name} does not have {either(lacking)} now, though its tactic asks for that."


def _assumed(odds: Odds, plans: Sequence[Plan]) -> Iterator[str]:
    ticks = f"and ticks {bonuses_in_words(odds.play)}."
    if not odds.play.best:
        yield from _tactics(plans, odds.play)
    elif plans and odds.samples:
        yield f"Each side plays the best moves that a search found, {ticks} Better ones may exist."
    elif plans:
        mixing = " It mixes its secret picks so that guessing them does not pay." if plans[0].at_random else ""
        yield f"Each plays its best move every time, {ticks}{mixing}"
    if any(plan.marked for plan in plans):
        yield "The judge's marks are made up: each is as likely as any other, with no penalties."


def _method(odds: Odds, to_repeat: bool) -> str:
    if not odds.samples:
        return "These odds are exact."
    fights, error = counted(odds.samples, "fight"), _ROUGH if odds.play.best else _RANGES
    if to_repeat:
        return f'Estimated from {fights} with the seed "{odds.seed}", because {odds.why_sampled}. {error}'
    return f"This is too big to work out exactly, so it is an estimate from {fights}. {error}"


def remarks(odds: Odds, plans: Sequence[Plan], *, to_repeat: bool = False) -> list[str]:
    """`to_repeat` adds a sample's seed and cause, which only one who runs the command can use."""
    said = [length_in_words(odds.length)]
    if odds.endless > max(odds.cut_short, _NEVER):
        said.append(
            "Where it never ends, neither can gain by trying to finish it. Set a limit of rounds."
            if odds.play.best
            else "Where it never ends, no roll can finish it: set a limit of rounds, or change a tactic."
        )
    if odds.cut_short:
        said.append(f"A fight is given up after {limits.ODDS_ACTIONS:,} actions, or when the work runs out.")
    return [*filter(None, said), _method(odds, to_repeat), *_assumed(odds, plans)]


def _bar(share: float) -> str:
    return "█" * round(_BAR * share) + "░" * (_BAR - round(_BAR * share))


def _table(rows: Sequence[Row], bars: bool, full: float = 1) -> Iterator[Line]:
    width = max(len(row.label) for row in rows)
    for label, chance, text in rows:
        yield (f"{label:<{width}}  {_bar(chance / full)} ", Bold(text)) if bars else (f"{label}: ", Bold(text))


def odds_lines(odds: Odds, plans: Sequence[Plan], bars: bool) -> list[Line]:
    return [*_table(outcomes(odds), bars), *((remark,) for remark in remarks(odds, plans, to_repeat=True))]


def _amounts(blow: MoveOutcome, sign: int) -> str:
    amounts = sorted(sign * loss for loss in blow.losses if sign * loss > 0)
    return number(amounts[0]) + (f" to {number(amounts[-1])}" if len(amounts) > 1 else "")


def blow_in_words(blow: MoveOutcome) -> str:
    helps = any(loss < 0 for loss in blow.losses)
    said = [] if blow.lands is None or (helps and blow.lands > 1 - 1e-9) else [f"hits {percent(blow.lands)}"]
    if blow.hurts:
        always = abs(blow.hurts - (1 if blow.lands is None else blow.lands)) < 1e-9
        often = "" if always else f" {percent(blow.hurts)} of the time"
        said.append(f"{'takes' if blow.lands is None else 'deals'} {_amounts(blow, 1)} damage{often}")
    elif blow.answers or (blow.lands and not helps):
        said.append("takes no damage" if blow.answers else "deals no damage at once")
    if helps:
        said.append(f"adds {_amounts(blow, -1)}")
    if len(blow.losses) > 1:
        way = "" if not (helps and blow.hurts) else " lost" if blow.mean > 0 else " gained"
        said.append(f"{abs(blow.mean):,.1f}{way} on average")
    return ", ".join(said) + (" (sampled)" if said and blow.sampled else "")


class AdviceRow(NamedTuple):
    move: str
    chance: float
    text: str
    does: str


def advice_row(advice: Advice | PickAdvice) -> AdviceRow:
    move = advice.label + (f" on {advice.action.target}" if advice.action.target else "")
    if isinstance(advice, PickAdvice):
        often = f"play it {percent(advice.share)} of the time" if advice.share > _NEVER else "leave it out"
        return AdviceRow(move, advice.score, (percent if advice.exact else roughly)(advice.score), often)
    odds, said = advice.odds, [blow_in_words(advice.blow)]
    # Best play counts these as half a win, so without them its order of moves would make no sense.
    if odds.play.best and (nobody := odds.draw + odds.endless) > _UNSEEN:
        said.append(f"nobody wins {(roughly if odds.samples else percent)(nobody)} of the time")
    return AdviceRow(move, advice.wins, _chance_in(odds, advice.wins), " · ".join(filter(None, said)))


def advice_remark(advice: Sequence[Advice | PickAdvice]) -> str:
    if not advice:
        return ""
    play = advice[0].play if isinstance(advice[0], PickAdvice) else advice[0].odds.play
    exact = all(one.exact if isinstance(one, PickAdvice) else not one.odds.samples for one in advice)
    how = "exact" if exact else "rough estimates" if play.best else "sampled, with 95% intervals"
    plays = "everyone plays their best" if play.best else "each fighter follows its tactic"
    said = f"The chances to win are {how}. They hold if {plays} afterwards, with {bonuses_in_words(play)}."
    if isinstance(advice[0], PickAdvice):
        return f"{said} A draw counts as half a win. Mix your picks at random, so that nobody can guess them."
    return said


def advice_lines(advice: Sequence[Advice | PickAdvice]) -> Iterator[Line]:
    for name in dict.fromkeys(one.action.by for one in advice):
        yield (Bold(f"{name}'s chance to win after each move"),)
        for move, _, text, does in (advice_row(one) for one in advice if one.action.by == name):
            yield f"  {move}: ", Bold(text), f" · {does}" if does else ""
    if any(isinstance(one, PickAdvice) for one in advice):
        yield (advice_remark(advice),)


def grouped(chances: Mapping[Number, float], most: int = _MOST_ROWS) -> list[tuple[str, float]]:
    """Groups totals into about `most` ranges of equal width. Each very rare tail is one range."""
    totals = list(chances)
    rows = [[total] for total in totals]
    if len(totals) > most:
        below = dict(zip(totals, accumulate(chances.values()), strict=True))
        whole = below[totals[-1]]
        seen = [total for total in totals if below[total] > _UNSEEN and below[total] - chances[total] < whole - _UNSEEN]
        width, bins = max(1, ceil((seen[-1] - seen[0] + 1) / most)), dict[int, list[Number]]()
        for total in totals:
            bins.setdefault(
                -1 if total < seen[0] else most if total > seen[-1] else (total - seen[0]) // width, []
            ).append(total)
        rows = list(bins.values())
    return [
        (number(row[0]) + (f" to {number(row[-1])}" if len(row) > 1 else ""), sum(chances[total] for total in row))
        for row in rows
    ]


def lengths(length: Length, most: int) -> list[Row]:
    """Rows for a chart of the round in which a fight ends, each scaled to the likeliest."""
    groups = grouped({number: chance for number, chance in length.by_round.items() if chance > _UNSEEN / 100}, most)
    highest = max((chance for _, chance in groups), default=1)
    return [
        Row(f"Rounds {label}" if " " in label else f"Round {label}", chance / highest, percent(chance))
        for label, chance in groups
    ]


def roll_lines(roll: RollOdds, bars: bool) -> list[Line]:
    groups, totals = grouped(roll.chances), list(roll.chances)
    at_least = reversed(list(accumulate(chance for _, chance in reversed(groups))))
    rows = [
        Row(label, chance, f"{_with_interval(chance, roll.samples)} · this or more {percent(more)}")
        for (label, chance), more in zip(groups, at_least, strict=True)
    ]
    start = "Seen from" if roll.samples else "From"
    span = f"{start} {number(totals[0])} to {number(totals[-1])}, and {roll.mean:,.2f} on average."
    if roll.explodes:
        span = f"{roll.mean:,.2f} on average. Dice can explode without end, so the very rarest totals are left out."
    sample = f'Estimated from {counted(roll.samples, "roll")} with the seed "{roll.seed}". {_RANGES}'
    table = _table(rows, bars, max(row.chance for row in rows))
    return [(Bold(roll.formula),), *table, (span,), (sample if roll.samples else "These odds are exact.",)]
