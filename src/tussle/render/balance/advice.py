"""What to change, in words that an admin can act on."""

from collections.abc import Iterator
from typing import NamedTuple

from tussle.odds.balance.result import Balance, Fault, Fix, Study
from tussle.odds.balance.tweaks import Tweak
from tussle.render.balance.findings import (
    SCORE,
    change_in_words,
    differences,
    fault_in_words,
    findings,
    rules_named,
    subject,
)
from tussle.render.markup import Bold, Line
from tussle.render.odds import percent
from tussle.rulebook import Rulebook
from tussle.text import counted, either

_IN_A_POST, _TOLD_TOGETHER, _NOTICED = 5, 3, 0.02
_FIGURES = {
    "always": "A fighter without {0} would score {2} in place of {1}",
    "never": "{0} would be the best move {2} of the time, in place of {1}",
    "dominant": "Against its closest rival, “{0}” would score {2} in place of {1}",
    "first move": "On the twins that we tried, whoever starts would score {2} in place of {1}",
    "stalemates": "In the worst pairings, the chance of no end would go from {1} to {2}",
    "idle stat": "A point of {0} would turn an even fight into {2}, in place of {1}",
}
_WITHOUT_A_NUMBER = {
    "always": "Give {0} a drawback, or take it out.",
    "never": "Give {0} something that other moves lack, or take it out.",
    "dominant": "Give the other builds an answer to “{0}”.",
    "first move": "Let dice decide who starts, or make up for it.",
    "stalemates": "Limit the rounds of a fight.",
    "idle stat": "Give {0} something to do.",
}


class Advice(NamedTuple):
    """It is stored with a report on the site, so it holds only plain values."""

    do: str
    why: str
    result: str
    tweak: Tweak | None


def _place(rulebook: Rulebook, tweak: Tweak) -> str:
    section, name, *keys = (*(str(key + 1 if isinstance(key, int) else key) for key in tweak.path), "")
    plain = [rulebook.label(key) for key in keys if key and key not in ("fields", "default", "rows", "value")]
    fields = rulebook.moves[name].fields if section == "moves" else {}
    match section, keys[:-1]:
        case "options", _:
            return f"the house rule “{rulebook.label(name)}”"
        case "creation", _:
            return f"a new character's starting {plain[0] if plain else name}"
        case "moves", ["costs", pool]:
            return f"{name}'s cost in {rulebook.label(pool)}"
        case "moves", [key] if key in fields and fields[key].type != "steps":
            label = (fields[key].label or plain[0]).lower()
            return f"{name}'s “{label}”" if " " in label else f"{name}'s {label}"
        case "moves", ["cooldown" | "uses" as key]:
            return f"{name}'s {key}"
        case "moves", _:
            return f"{name}'s steps"
        case "kinds", _:
            return f"the steps of every {name.replace('_', ' ')} move"
        case "effects", ["lasts", unit]:
            return f"the {unit.replace('_', ' ')} that {name} lasts"
        case "effects", ["changes" | "losses" | "gains", changed, *_, "add" | "times" as how]:
            does = "adds to {}" if how == "add" else "multiplies {} by"
            return f"what {name} {does.format(rulebook.label(changed))}"
        case "pools", [key]:
            return f"{'starting' if key == 'start' else 'full'} {rulebook.label(name)}"
    within = f" ({', '.join(plain)})" if plain else ""
    return f"the {section.removesuffix('s')} “{name.replace('_', ' ')}”{within}"


def tweak_in_words(rulebook: Rulebook, tweak: Tweak) -> str:
    name, key, old, new = tweak.path[1], tweak.path[-1], tweak.old, tweak.new
    if tweak.adds_a_limit and isinstance(new, int):
        limit = f"Limit {name} to {counted(new, 'use')} a fight."
        return f"Give {name} a cooldown of {counted(new, 'turn')}." if key == "cooldown" else limit
    if isinstance(old, str) and isinstance(new, str) and not (old.strip().isdigit() and new.strip().isdigit()):
        lines = next(pair for pair in zip(old.splitlines(), new.splitlines(), strict=True) if pair[0] != pair[1])
        old, new = (line.strip().removesuffix(":") for line in lines)
        return f"In {_place(rulebook, tweak)}, change “{old}” to “{new}”."
    return f"Change {_place(rulebook, tweak)} from {old} to {new}."


def _result(study: Study, fault: Fault, fix: Fix, name: str) -> str:
    before, after, (often, less_often) = percent(fix.before), percent(fix.after), fix.picked
    said = [
        ("That fixes it" if fix.enough else "That helps, but does not fix it")
        + (", we estimate" if fix.estimated else "")
    ]
    if fault.problem == "always":
        if fix.enough and (back := study.moves[name].crowds_out):
            said.append(f"{either(back, 'and')} would be worth playing again")
        if often - less_often > _NOTICED:
            said.append(f"{name} would be picked {less_often:.0%} of the time in place of {often:.0%}")
    if before != after:
        said.append(_FIGURES[fault.problem].format(name, before, after))
    return " ".join(f"{one}." for one in said)


def _no_fix(fault: Fault) -> str:
    tried = counted(fault.tried, "small change")
    if not fault.tried:
        return "It has no number for us to try." if fault.finished else "We did not get to try changes for this."
    verdict = "it does not help" if fault.tried == 1 else "none helps"
    return f"We {'tried' if fault.finished else 'had time for'} {tried}, and {verdict}."


def advice_on(balance: Balance, study: Study, fault: Fault) -> Advice:
    rulebook = balance.rulebook
    why = fault_in_words(rulebook, study, fault)
    name = rulebook.label(fault.subject) if fault.problem == "idle stat" else fault.subject
    if fault.fix:
        return Advice(
            tweak_in_words(rulebook, fault.fix.tweak), why, _result(study, fault, fault.fix, name), fault.fix.tweak
        )
    return Advice(_WITHOUT_A_NUMBER[fault.problem].format(name), why, _no_fix(fault), None)


def advice(balance: Balance) -> list[Advice]:
    """For the rules as they would be after any change. What has a fix comes first."""
    study = balance.after or balance.before
    useless = [fault for fault in study.faults if fault.problem == "never" and not fault.fix]
    together = useless if len(useless) >= _TOLD_TOGETHER else []
    found = [advice_on(balance, study, fault) for fault in study.faults if fault not in together]
    if together:
        names = either([fault.subject for fault in together], "and")
        why = f"{names} were never worth playing, in any duel that we tried."
        tried = Fault("never", "", None, sum(one.tried for one in together), all(one.finished for one in together))
        found.append(
            Advice(f"Give {len(together)} useless moves a purpose, or take them out.", why, _no_fix(tried), None)
        )
    return sorted(found, key=lambda one: not one.tweak)


def other_findings(balance: Balance, study: Study) -> list[tuple[str, str, bool]]:
    """The findings that the advice does not tell already."""
    told = [fault_in_words(balance.rulebook, study, fault) for fault in study.faults]
    told = told if study is (balance.after or balance.before) else []
    return [one for one in findings(balance, study) if one.text not in told]


def summary(balance: Balance, *, short: bool = False) -> Iterator[Line]:
    """The report in lines. The short one is for a forum post."""
    study, found = balance.after or balance.before, advice(balance)
    yield Bold(f"{rules_named(balance)}: "), f"{subject(balance)} {SCORE}"
    if balance.after:
        yield from (("",), (Bold(f"Changing {change_in_words(balance, balance.after)}"),))
        yield from ((Bold(f"{one.topic}. "), one.text) for one in differences(balance.before, balance.after))
    if found:
        yield from (("",), (Bold("What else to change" if balance.after else "What to change"),))
    for number, one in enumerate(found[: _IN_A_POST if short else None], 1):
        yield f"{number}. ", Bold(f"{one.do} "), f"{one.why} {one.result}"
    yield from (("",), (Bold("After the change" if balance.after else "What we found"),))
    rest = other_findings(balance, study)
    for topic, text, _ in sorted(rest, key=lambda one: not one[2])[:_IN_A_POST] if short else rest:
        yield Bold(f"{topic}. "), text
