"""Odds as plain data, as `tussle odds --json` prints them."""

from typing import Any

from tussle.language import plain
from tussle.odds.result import Advice, Length, Odds, PickAdvice, RollOdds, interval


def _length_data(length: Length) -> dict[str, Any]:
    shares = {"p5": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95}
    reached = {name: length.reached(share) for name, share in shares.items()}
    return {"mean": length.mean, **reached, "by_round": {str(n): chance for n, chance in length.by_round.items()}}


def odds_data(odds: Odds) -> dict[str, Any]:
    data = {
        "wins": dict(odds.wins),
        "draw": odds.draw,
        "endless": odds.endless,
        "method": odds.method,
        "play": "best" if odds.play.best else "tactic",
        "claims": "usual" if odds.play.claims else "none",
        "left_to_staff": odds.left_to_staff,
        "length": odds.length and _length_data(odds.length),
    }
    if not odds.samples:
        return data | {"states": odds.states}
    wins = {name: odds.interval(chance) for name, chance in odds.wins.items()}
    intervals = {"wins": wins, "draw": odds.interval(odds.draw), "endless": odds.interval(odds.endless)}
    sample = {"samples": odds.samples, "seed": odds.seed, "why_sampled": odds.why_sampled, "cut_short": odds.cut_short}
    return data | sample | {"intervals": intervals}


def advice_data(advice: Advice | PickAdvice) -> dict[str, Any]:
    action = advice.action
    move = {"by": action.by, "move": action.move, "target": action.target, "score": advice.score}
    if isinstance(advice, PickAdvice):
        return move | {"share": advice.share, "method": "exact" if advice.exact else "sampled"}
    blow, odds = advice.blow, advice.odds
    damage = {"mean": blow.mean, "least": plain(min(blow.losses)), "most": plain(max(blow.losses))}
    return {
        **move,
        "hit": blow.lands,
        "hurt": blow.hurts,
        "damage": damage,
        "win": advice.wins,
        "method": "sampled" if blow.sampled else odds.method,
    } | ({"interval": odds.interval(advice.wins)} if odds.samples else {})


def roll_data(roll: RollOdds) -> dict[str, Any]:
    totals = [
        {"total": plain(total), "chance": chance}
        | ({"interval": interval(chance, roll.samples)} if roll.samples else {})
        for total, chance in roll.chances.items()
    ]
    sample = {"method": "sampled", "samples": roll.samples, "seed": roll.seed} if roll.samples else {"method": "exact"}
    return {"formula": roll.formula, "mean": roll.mean, **sample, "totals": totals}
