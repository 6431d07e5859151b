"""Checks the tables for what happens between fights: their formulas, and the sheet fields that they name."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from tussle.errors import KeyPath
from tussle.rulebook.check.checker import View
from tussle.rulebook.check.statements import StatementChecker
from tussle.rulebook.check.tables import RESERVED_NAMES
from tussle.rulebook.check.vocabulary import ANY, NUMBER, POOLS, SHEET, WORD
from tussle.rulebook.faults import FewFaults
from tussle.rulebook.fields import read_value
from tussle.rulebook.model import Rulebook
from tussle.rulebook.parts import parts
from tussle.rulebook.schema.between import Rewards
from tussle.rulebook.schema.code import Formula, Template

_ME = View({"me": SHEET})
_ENDING = View({"me": SHEET} | dict.fromkeys(("won", "drew", "spar", "boss_fell", "dealt"), NUMBER), may_roll=True)
RECORD = ("wins", "losses", "draws")
_UNLESS_TAKEN = {"left": POOLS, "full": POOLS, "margin": NUMBER} | dict.fromkeys(RECORD, NUMBER)
"""What rewards also see, unless the rulebook has a formula or a word of that name."""
VIEWS: dict[tuple[str, str], View] = {
    ("rewards", "points"): _ENDING.seeing(**_UNLESS_TAKEN),
    ("recovery", "days"): _ME.seeing(state=WORD, spar=NUMBER),
    ("training", "points"): _ME.seeing(words=NUMBER),
    ("steals", "roll"): replace(_ME, may_roll=True),
    ("contests", "wins"): View({"mine": NUMBER, "theirs": NUMBER}, may_roll=True),
}
SECTIONS = (
    "creation",
    "real_fights",
    "rewards",
    "recovery",
    "healing",
    "training",
    "groups",
    "steals",
    "contests",
    "outcomes",
)
_NUMBERS = ("points", "base", "days", "amount", "most", "roll", "currency", "adds")
_BOUNDS = {("training", "posts"): 100, ("tiers", "months"): 120, ("steals", "hours"): 24 * 365}
_BUILT_ON = {"healing": "recovery", "steals": "groups"}


def _named_fields(rulebook: Rulebook) -> Iterator[tuple[KeyPath, Iterable[str], str]]:
    """Each key that names sheet fields, with those names and the type that they must have."""
    for section, key, type_ in (
        ("creation", "base", "whole"),
        ("creation", "chooses", ""),
        ("rewards", "spend_on", "whole"),
        ("rewards", "adds", "whole"),
        ("recovery", "flag", "flag"),
        ("recovery", "healed", "whole"),
        ("training", "stats", "whole"),
        ("contests", "stats", "whole"),
        ("groups", "field", "text"),
        ("tiers", "field", "whole"),
        ("bazaar", "sells", "list"),
        ("learning", "fields", "list"),
    ):
        named = getattr(getattr(rulebook, section), key, None)
        if named or (named is not None and key != "healed"):
            yield (section, key), [named] if isinstance(named, str) else named, type_
    yield from ((("items", name, "gives"), item.gives, "list") for name, item in rulebook.items.items())


def _check_names(rulebook: Rulebook, faults: FewFaults) -> None:
    for path, names, type_ in _named_fields(rulebook):
        fitting = [name for name, field in rulebook.sheet.items() if type_ in ("", field.type)]
        for name in names:
            faults.check_known(f"{type_} field of the sheet".strip(), name, fitting, path)
    for name, item in rulebook.items.items():
        for field in item.gives.keys() & rulebook.sheet.keys():
            with faults.gather("items", name, "gives", field):
                read_value(rulebook, rulebook.sheet[field], item.gives[field])
    for name, outcome in rulebook.outcomes.items():
        if outcome.twice:
            faults.check_known("outcome", outcome.twice, rulebook.outcomes, ("outcomes", name, "twice"))


def _check_creation(rulebook: Rulebook, faults: FewFaults) -> None:
    if creation := rulebook.creation:
        for name, field in rulebook.sheet.items():
            if field.required and name not in (*creation.base, *creation.chooses):
                cause = f'Every sheet needs "{name}", and no player could give it.'
                faults.add(cause, "Add it to base or chooses, or give it a default.", ("creation",))


def _is_taken(rulebook: Rulebook, name: str) -> bool:
    return name in rulebook.functions or name in rulebook.symbols


def _rewards_view(rulebook: Rulebook, rewards: Rewards, key: str | int) -> View:
    if key == "boss":
        return _ME
    rolls = dict.fromkeys(() if key == "rolls" else rewards.rolls, ANY)
    return _ENDING.seeing(**{name: one for name, one in _UNLESS_TAKEN.items() if not _is_taken(rulebook, name)} | rolls)


def _check_rewards(rulebook: Rulebook, rewards: Rewards, faults: FewFaults) -> None:
    for name in rewards.rolls:
        if _is_taken(rulebook, name) or name in RESERVED_NAMES or name in VIEWS["rewards", "points"].names:
            faults.add(f'"{name}" already means something else.', "Choose another name.", ("rewards", "rolls", name))
    changed: list[KeyPath] = [("adds", name) for name in rewards.adds]
    for name, proposal in rewards.proposes.items():
        if proposal.kills and proposal.gives:
            faults.add("What kills gives nothing else.", "Keep kills or gives.", ("rewards", "proposes", name))
        for key, written in proposal.gives.items():
            changed.append(path := ("proposes", name, "gives", key))
            if not faults.check_known("field of the sheet", key, rulebook.sheet, ("rewards", *path)):
                continue
            if (field := rulebook.sheet[key]).type == "whole" and type(written) is not int:
                faults.add("A whole number is needed.", "Say how far it moves, such as 5 or -2.", ("rewards", *path))
            elif field.type != "whole":
                with faults.gather("rewards", *path):
                    read_value(rulebook, field, written)
    for place in changed:
        kept = rulebook.sheet.get(str(place[-1]))
        if kept and (kept.otherwise or (kept.type == "whole" and kept.default is None and kept.optional)):
            cause = f'"{place[-1]}" is not kept on every sheet, so a fight cannot change it.'
            faults.add(cause, "Give it a default, in place of optional or otherwise.", ("rewards", *place))


def check_between(checker: StatementChecker, rulebook: Rulebook, faults: FewFaults) -> None:
    for section in SECTIONS:
        usual = _ME.seeing(foe=SHEET) if section == "outcomes" else _ME
        for path, formula in parts(getattr(rulebook, section), Formula):
            view = VIEWS.get((section, str(path[0])), usual)
            if section == "rewards" and rulebook.rewards:
                view = _rewards_view(rulebook, rulebook.rewards, path[0])
            checker.formula(formula, view, NUMBER if section != "outcomes" and path[0] in _NUMBERS else ANY)
        for _, template in parts(getattr(rulebook, section), Template):
            checker.template(template, usual)
    _check_names(rulebook, faults)
    _check_creation(rulebook, faults)
    if rulebook.rewards:
        _check_rewards(rulebook, rulebook.rewards, faults)
    for (section, key), most in _BOUNDS.items():
        if not 1 <= getattr(getattr(rulebook, section), key, 1) <= most:
            faults.add(f"This must be from 1 to {most:,}.", path=(section, key))
    for section, other in _BUILT_ON.items():
        if getattr(rulebook, section) and not getattr(rulebook, other):
            faults.add(f"[{section}] does nothing without [{other}].", f"Add [{other}].", (section,))
