"""Saves a position as plain data and loads it again, so that a fight need not be replayed to go on."""

import json
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from immutabledict import immutabledict

from tussle.engine import (
    ActiveEffect,
    Ending,
    Fight,
    Fighter,
    FighterRef,
    Level,
    Pick,
    Question,
    Setup,
    Unmarked,
    with_engine,
    write_engine,
    write_setup,
)
from tussle.errors import InputError
from tussle.language import Value
from tussle.rulebook import EffectName, MoveName, Rulebook, Sheet, read_options, read_sheet

_SPELT_AS_TEXT: dict[str, type[Any]] = {"fraction": Fraction, "move": MoveName, "effect": EffectName}
# Each stored key, and the field that it holds. The keys are the database's format: a rename changes only the field.
_EFFECT = {"name": "name", "copy": "copy", "source": "source", "left": "left"}
_QUESTION = {"asker": "asker", "move": "move"}
_FIGHTER = {"team": "team", "state": "state", "words": "words", "offers_draw": "offers_draw"}
_SUMMON = {"summoner": "summoner", "summoned_as": "summoned_as"}
_FIGHT = {
    "order": "order",
    "queue": "queue",
    "acting": "acting",
    "in_round": "in_round",
    "closing": "closing",
    "rounds_left": "rounds_left",
    "turns_left": "turns_left",
    "counted_round": "counted_round",
    "round": "round",
    "round_untouched": "round_untouched",
}
_IF_SET = {"opening": "opening", "tie_rounds": "tie_rounds", "sealed": "sealed"}


def _save(value: Value) -> Any:
    if isinstance(value, FighterRef):
        return {"fighter": [value.who, value.name]}
    if isinstance(value, tuple):
        return [_save(item) for item in value]
    return next(({tag: str(value)} for tag, kind in _SPELT_AS_TEXT.items() if isinstance(value, kind)), value)


def _load(saved: Any) -> Any:
    if isinstance(saved, dict):
        ((tag, content),) = saved.items()
        return FighterRef(*content) if tag == "fighter" else _SPELT_AS_TEXT[tag](content)
    return tuple(map(_load, saved)) if isinstance(saved, list) else saved


def _save_all(values: Mapping[str, Value]) -> Any:
    # Pairs, because some databases do not keep the order of a JSON object's keys.
    return _save(tuple(values.items()))


def _load_all(saved: Any) -> immutabledict[str, Any]:
    return immutabledict(_load(saved))


def _save_keys(state: object, keys: Mapping[str, str]) -> dict[str, Any]:
    return {key: _save(getattr(state, name)) for key, name in keys.items()}


def _load_keys(saved: Mapping[str, Any], keys: Mapping[str, str]) -> dict[str, Any]:
    return {name: _load(saved[key]) for key, name in keys.items()}


def _save_fighter(fighter: Fighter) -> dict[str, Any]:
    return _save_keys(fighter, _FIGHTER | (_SUMMON if fighter.summoned_as else {})) | {
        "sheet": fighter.sheet.as_written(),
        "pools": _save_all({name: (level.now, level.start, level.full) for name, level in fighter.pools.items()}),
        "effects": [
            _save_keys(active, _EFFECT) | {"values": _save_all(active.values), "counting": sorted(active.counting)}
            for active in fighter.effects
        ],
        "uses": dict(fighter.uses),
        "cooldowns": dict(fighter.cooldowns),
        "questions": [_save_keys(one, _QUESTION) | {"values": _save_all(one.values)} for one in fighter.questions],
    }


@lru_cache(maxsize=64)
def _load_sheet(rulebook: Rulebook, options: immutabledict[str, Value], written: str, summoned: bool) -> Sheet:
    """Kept, since its checks are most of the work of loading a fight, and every page and turn loads one."""
    return read_sheet(rulebook, options, json.loads(written), summoned=summoned)


def _load_fighter(setup: Setup, saved: dict[str, Any]) -> Fighter:
    return Fighter(
        **_load_keys(saved, _FIGHTER | (_SUMMON if "summoner" in saved else {})),
        sheet=_load_sheet(setup.rulebook, setup.options, json.dumps(saved["sheet"]), "summoner" in saved),
        pools=immutabledict({name: Level(*level) for name, level in _load(saved["pools"])}),
        effects=tuple(
            ActiveEffect(
                **_load_keys(one, _EFFECT), values=_load_all(one["values"]), counting=frozenset(one["counting"])
            )
            for one in saved["effects"]
        ),
        uses=immutabledict(saved["uses"]),
        cooldowns=immutabledict(saved["cooldowns"]),
        questions=tuple(
            Question(**_load_keys(one, _QUESTION), values=_load_all(one["values"])) for one in saved["questions"]
        ),
    )


def save_fight(fight: Fight) -> dict[str, Any]:
    """Writes a position as JSON data. The rulebook is left out: keep it beside the snapshot."""
    keys = _FIGHT | {key: name for key, name in _IF_SET.items() if getattr(fight, name)}
    return _save_keys(fight, keys) | {
        "setup": write_setup(fight.setup) | write_engine(fight.setup),
        "fighters": [_save_fighter(fighter) for fighter in fight.fighters],
        **({"picks": [[*pick[:3], _save_all(pick.claims)] for pick in fight.picks]} if fight.picks else {}),
        "arriving": [sheet.as_written() for sheet in fight.arriving],
        **({"marks": _save((fight.unmarked, fight.marks_asked))} if fight.setup.rulebook.marks else {}),
        "ending": [fight.ending.how, fight.ending.team] if fight.ending else None,
    }


def _load_fight(rulebook: Rulebook, saved: Mapping[str, Any]) -> Fight:
    frozen = saved["setup"]
    options = read_options(rulebook, frozen["options"])
    setup = Setup(rulebook, options, frozen["rounds"], frozen["turns"], tuple(frozen["any_order"]))
    unmarked, marks_asked = saved.get("marks", ((), False))
    return Fight(
        with_engine(setup, frozen),
        fighters=tuple(_load_fighter(setup, fighter) for fighter in saved["fighters"]),
        arriving=tuple(read_sheet(rulebook, options, sheet) for sheet in saved["arriving"]),
        unmarked=tuple(Unmarked(*one) for one in unmarked),
        marks_asked=marks_asked,
        picks=tuple(Pick(who, move, at, _load_all(claims)) for who, move, at, claims in saved.get("picks", ())),
        ending=Ending(*saved["ending"]) if saved["ending"] else None,
        **_load_keys(saved, _FIGHT | {key: name for key, name in _IF_SET.items() if key in saved}),
    )


def load_fight(rulebook: Rulebook, saved: Mapping[str, Any]) -> Fight:
    """Reads what `save_fight` wrote under this rulebook. It is trusted, and not checked as a script is."""
    try:
        return _load_fight(rulebook, saved)
    except (LookupError, TypeError, ValueError, AttributeError, ZeroDivisionError):
        raise InputError("The saved fight is damaged, and cannot be read.", "Replay it from its record.") from None
