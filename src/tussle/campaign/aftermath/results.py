"""Wins, losses and draws: what a fight counts as for each fighter, and a character's record of them."""

from collections.abc import Mapping
from typing import NamedTuple

from tussle.engine import Fight, Fighter
from tussle.language import tree
from tussle.rulebook import RECORD, Rulebook, all_nodes


class Tally(NamedTuple):
    """A character's record."""

    wins: int = 0
    losses: int = 0
    draws: int = 0

    def after(self, result: str, times: int = 1) -> "Tally":
        return Tally(*(n + times if result == one else n for n, one in zip(self, ("win", "loss", "draw"), strict=True)))


def result_of(fight: Fight, fighter: Fighter) -> str:
    """Says whether a decided fight is a "win", "loss" or "draw" for this fighter."""
    # Whoever backs down has lost, however its side does afterwards.
    if fighter.state == "yielded":
        return "loss"
    return "win" if fighter.name in fight.winners else "loss" if fight.winners else "draw"


def is_decided(fight: Fight) -> bool:
    return fight.ending is not None and fight.ending.how != "left to staff"


def counted_results(fight: Fight, players: Mapping[str, object]) -> dict[str, str]:
    """Gives the result of each fighter in `players`, unless its own player was on another side too."""
    played = [(one, players[one.name]) for one in fight.fighters if one.name in players] if is_decided(fight) else []
    teams: dict[object, set[int]] = {}
    for fighter, player in played:
        teams.setdefault(player, set()).add(fighter.team)
    return {one.name: result_of(fight, one) for one, player in played if not player or len(teams[player]) == 1}


def reads_record(rulebook: Rulebook) -> bool:
    return any(isinstance(node, tree.Name) and node.name in RECORD for _, node in all_nodes(rulebook.rewards))
