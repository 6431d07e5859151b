"""Checks all the code in a rulebook, each piece with the names that the engine gives it when it runs."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from tussle.errors import KeyPath
from tussle.language import statements
from tussle.rulebook.check.between import check_between
from tussle.rulebook.check.checker import FIGHTER_VIEW, WITH_ME, View
from tussle.rulebook.check.statements import StatementChecker
from tussle.rulebook.check.vocabulary import (
    ANY,
    ASKED,
    CLAIMS,
    EFFECT,
    FIGHT_NAMES,
    FIGHTER,
    FIGHTERS,
    MARKS,
    MOVE,
    NUMBER,
    SHEET,
    WORD,
    field_shape,
    list_of,
)
from tussle.rulebook.faults import FewFaults
from tussle.rulebook.model import ONE_FIGHTER_MOMENTS, SITUATION, WHOLE_FIGHT_MOMENTS, Move, Rulebook
from tussle.rulebook.parts import all_code, parts
from tussle.rulebook.schema.code import Formula, Procedure, Template
from tussle.rulebook.schema.declarations import Need
from tussle.rulebook.schema.tables import Effect

_SHEET = View({"me": SHEET, "value": ANY})
_FIGHT = View(FIGHT_NAMES)
_MOVE = FIGHTER_VIEW.seeing(foe=FIGHTER, move=MOVE, asked=ASKED, claims=CLAIMS)
_MOVE_ROLLING = replace(_MOVE, may_roll=True)
_MOVE_DOING = _MOVE_ROLLING.seeing(claimed=NUMBER)
_EFFECT = FIGHTER_VIEW.seeing(foe=FIGHTER, this=EFFECT)
_MOMENT_NAMES = {"loss": {"foe": FIGHTER, "lost": NUMBER, "pool": WORD}, "effect_end": {"effect": EFFECT}}


def _rolling(view: View) -> View:
    return replace(view, may_roll=True)


def _needs(checker: StatementChecker, needs: list[Need]) -> None:
    for need in needs:
        checker.formula(need.rule, _MOVE)
        checker.template(need.message, _MOVE)


def _move(checker: StatementChecker, move: Move) -> None:
    _needs(checker, move.needs)
    for formula in (*move.costs.values(), move.uses):
        checker.formula(formula, _MOVE, NUMBER)
    checker.formula(move.cooldown, _MOVE_ROLLING, NUMBER)
    for claim in move.claims.values():
        _needs(checker, claim.needs)
        checker.formula(claim.worth, _MOVE.seeing(value=field_shape(claim)), NUMBER)
    checker.procedure(move.does, _MOVE_DOING)


def _hooks(checker: StatementChecker, hooks: Mapping[str, Procedure], view: View) -> None:
    for moment, hook in hooks.items():
        if moment in ONE_FIGHTER_MOMENTS:
            checker.procedure(hook, _rolling(view).seeing(**WITH_ME, **_MOMENT_NAMES.get(moment, {})))
        elif moment in WHOLE_FIGHT_MOMENTS:
            checker.procedure(hook, _rolling(view))


def _effect(checker: StatementChecker, effect: Effect) -> None:
    checker.formula(effect.when, _EFFECT)
    checker.formula(effect.forbids, _EFFECT.seeing(move=MOVE))
    checker.formula(effect.blocks, _EFFECT.seeing(effect=EFFECT))
    for _, formula in parts([effect.changes, effect.losses, effect.gains], Formula):
        checker.formula(formula, _EFFECT)
    landing = _rolling(FIGHTER_VIEW.seeing(foe=FIGHTER))
    for _, formula in parts([effect.lasts, effect.values], Formula):
        checker.formula(formula, landing)
    checker.procedure(effect.plays_turn, _rolling(_EFFECT))
    _hooks(checker, effect.on, _EFFECT)


def _sheets_and_pools(checker: StatementChecker, rulebook: Rulebook) -> None:
    for field in rulebook.sheet.values():
        checker.formula(field.otherwise, _SHEET)
    for check in rulebook.checks:
        checker.formula(check.rule, _SHEET)
        checker.template(check.message, _SHEET)
    for pool in rulebook.pools.values():
        checker.formula(pool.full, _rolling(FIGHTER_VIEW), NUMBER)
        checker.formula(pool.start, _rolling(FIGHTER_VIEW), NUMBER)
        checker.formula(pool.floor, FIGHTER_VIEW, NUMBER)
        checker.template(pool.spent, _MOVE)
    for formula in rulebook.values.values():
        checker.formula(formula, FIGHTER_VIEW)


def _fight(checker: StatementChecker, rulebook: Rulebook) -> None:
    rules = rulebook.fight
    checker.formula(rules.order, _rolling(_FIGHT), FIGHTERS)
    checker.formula(rules.initiative, _rolling(FIGHTER_VIEW), NUMBER)
    checker.formula(rules.min_words, FIGHTER_VIEW, NUMBER)
    checker.formula(rules.max_words, FIGHTER_VIEW, NUMBER)
    checker.formula(rules.rounds, View({}), NUMBER)
    checker.formula(rules.tactic, FIGHTER_VIEW, list_of(MOVE))
    for score in (rules.score, rules.tie_break):
        view = FIGHTER_VIEW if score and score.reads("me") else _FIGHT
        checker.formula(score, _rolling(view).seeing(side=FIGHTERS), NUMBER)
    checker.procedure(rules.scoring, _rolling(FIGHTER_VIEW))
    for formula in (rules.tie_rounds, rules.judge_within, rules.judge_under):
        checker.formula(formula, _FIGHT, NUMBER)
    for band in rules.end_bands:
        checker.formula(band.at_least, FIGHTER_VIEW, NUMBER)
        checker.formula(band.at_most, FIGHTER_VIEW, NUMBER)
        checker.formula(band.when, FIGHTER_VIEW)
        checker.template(band.says, FIGHTER_VIEW)
        checker.procedure(band.does, _rolling(FIGHTER_VIEW))
    _hooks(checker, rules.on, _FIGHT)
    if rulebook.marks:
        checker.formula(rulebook.marks.when, FIGHTER_VIEW)
        checker.procedure(rulebook.marks.does, _rolling(FIGHTER_VIEW).seeing(foe=FIGHTER, move=MOVE, marks=MARKS))
    if side_roll := rules.side_roll:
        view = _rolling(FIGHTER_VIEW).seeing(side=FIGHTERS)
        checker.formula(side_roll.roll, view, NUMBER)
        checker.formula(side_roll.bonus, view, NUMBER)
        checker.procedure(side_roll.then, view.seeing(foe=FIGHTER, margin=NUMBER))
    for summon in rulebook.summons.values():
        for formula in summon.sheet.values():
            checker.formula(formula, _rolling(FIGHTER_VIEW))
        for formula in summon.pools.values():
            checker.formula(formula, _rolling(FIGHTER_VIEW), NUMBER)


def _unreached(checker: StatementChecker, rulebook: Rulebook) -> None:
    """Checks the code that nothing calls yet, as if every name could be seen."""
    arguments = {name for parameters, _ in rulebook.functions.values() for name in parameters}
    view = _rolling(View(dict.fromkeys((*SITUATION, *checker.named, *arguments), ANY)).seeing(**_MOVE.names))
    for code in all_code(rulebook):
        if code in checker.visited:
            continue
        if isinstance(code, Formula):
            checker.formula(code, view)
        elif isinstance(code, Procedure):
            checker.procedure(code, view)
        elif isinstance(code, Template):
            checker.template(code, view)


def _keys(checker: StatementChecker) -> Iterator[tuple[KeyPath, str, Collection[str]]]:
    """Each key that must name something in the code, with what it names and all that it could name."""
    rulebook = checker.rulebook
    signals = {node.moment for _, node in checker.placed if isinstance(node, statements.Signal)}
    moments = dict.fromkeys((*WHOLE_FIGHT_MOMENTS, *ONE_FIGHTER_MOMENTS, *sorted(signals)))
    stats = [n for n, field in rulebook.sheet.items() if field.type in ("whole", "number") and n not in rulebook.pools]
    numbers = dict.fromkeys((*stats, *rulebook.values, *sorted(checker.named)))
    declared = (*rulebook.sheet, *rulebook.pools, *rulebook.options, *rulebook.tables, *rulebook.functions)
    labelled = dict.fromkeys((*numbers, *sorted(checker.asked), *declared))
    yield from ((("fight", "on", moment), "moment", moments) for moment in rulebook.fight.on)
    yield from ((("labels", name), "value", labelled) for name in rulebook.labels)
    for name, effect in rulebook.effects.items():
        yield from ((("effects", name, "on", moment), "moment", moments) for moment in effect.on)
        yield from ((("effects", name, "changes", key), "stat or value", numbers) for key in effect.changes)


def walk_code(checker: StatementChecker) -> None:
    rulebook = checker.rulebook
    _sheets_and_pools(checker, rulebook)
    _fight(checker, rulebook)
    for move in rulebook.moves.values():
        _move(checker, move)
    for _, steps in parts(rulebook.picks, Procedure):
        checker.procedure(steps, _MOVE_DOING)
    for effect in rulebook.effects.values():
        _effect(checker, effect)
    check_between(checker, rulebook, checker.faults)
    _unreached(checker, rulebook)


def check_code(rulebook: Rulebook, faults: FewFaults) -> None:
    checker = StatementChecker(rulebook, faults)
    walk_code(checker)
    for path, what, known in _keys(checker):
        faults.check_known(what, str(path[-1]), known, path)
