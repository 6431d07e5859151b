"""Gives each request to its screen. docs/page.md lists the addresses."""

from collections.abc import Callable

from tussle.builder import templates
from tussle.errors import TussleError
from tussle.links import LinkedFight, is_link
from tussle.page import dice
from tussle.page.exchange import Reply, Request
from tussle.page.screens import building, home, odds, practice, reading, rulings, starting, turns
from tussle.page.visit import Visit, environment
from tussle.rulebook import bundled_names, load_rulebook

_SCREENS: dict[str, Callable[[Visit], Reply]] = {"": home.home, "game": starting.listed, "build": building.build}
_OF_A_FIGHT: dict[str, Callable[[Visit, LinkedFight], Reply]] = {
    "": turns.next_move,
    "as": turns.next_move,
    "post": reading.post,
    "log": reading.log,
    "rules": reading.rules,
    "odds": odds.odds,
    "review": practice.review,
    "more": rulings.more,
    "fix": rulings.fix,
    "new": starting.like,
    "edit": building.edit,
}


def warm_up() -> None:
    """Loads what a move needs. The browser keeps the result, so that a return visit starts sooner."""
    for name in bundled_names():
        load_rulebook(name)
    for name in environment().list_templates():
        environment().get_template(name)
    templates()


def _screen(visit: Visit) -> Reply:
    if not is_link(visit.part(0)):
        return _SCREENS.get(visit.part(0), home.unknown)(visit)
    try:
        linked = visit.open(visit.part(0))
    except TussleError as error:
        return home.unopened(visit, error)
    return _OF_A_FIGHT.get(visit.part(1), turns.next_move)(visit, linked)


def respond(request: Request) -> Reply:
    rolling = request.address.endswith(dice.SUFFIX)
    if not (visit := dice.resumed(request) if rolling else Visit.of(request)):
        return Reply(address=request.address.removesuffix(dice.SUFFIX))
    try:
        reply = _screen(visit)
    except dice.DiceWantedError as wanted:
        return dice.ask(visit, wanted)
    return dice.done(visit, reply) if rolling else reply
