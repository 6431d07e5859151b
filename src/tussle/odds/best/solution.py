"""What can be asked of a solved duel."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tussle.engine import Aim, Fight, is_pick
from tussle.odds.best.branches import Brancher
from tussle.odds.best.choices import READY
from tussle.odds.best.forgetting import without_the_past
from tussle.odds.best.game import Game
from tussle.odds.best.nodes import SIGNS, Key, Line, Node, against, seen_by
from tussle.odds.best.solving.matrix import best_mixes
from tussle.odds.budget import Budget, TooBigError
from tussle.odds.exact.graph import Situation
from tussle.odds.exact.mass import Mass, as_grid, weighed
from tussle.odds.exact.solve import exact_odds, must_be_a_duel
from tussle.odds.play import Play, Weighed, best_aims
from tussle.odds.result import Odds
from tussle.odds.start import Start
from tussle.odds.vector.splitter import Chances
from tussle.rulebook import PASS

_A_DIFFERENCE = 1e-9


class Use(NamedTuple):
    """How many times in a fight, on average, a fighter has this move and another to choose from."""

    offered: float = 0
    played: float = 0
    needed: float = 0
    """Those times at which it would do worse without it."""


def _as_score(value: float) -> float:
    return min(1.0, max(0.0, round((1 + value) / 2, 14)))


def _unseen(start: Start) -> Start:
    if start.fight.picks or (start.aim and is_pick(start.fight, start.aim.move)):
        raise ValueError("Best play must not be shown a secret pick.")
    return start


def _face_down(fight: Fight, who: int) -> Fight:
    """The position as this fighter may know it: before anybody picked, or with its own turn first."""
    if not is_pick(fight, PASS):
        return fight.changed(acting=tuple(dict.fromkeys((who, *fight.acting))) if who in fight.acting else fight.acting)
    picking = {*fight.acting, *(pick.who for pick in fight.picks)}
    acting = tuple(one for one in dict.fromkeys((*fight.order, *fight.standing())) if one in picking)
    return fight.changed(acting=acting, picks=(), sealed=())


def _uses_in(node: Node, who: int, visits: Chances, budget: Budget) -> dict[str, Use]:
    table, uses = node.table(), {}
    allowed = np.broadcast_to(node.allowed[who], (len(node.lines[who]), *node.shape))
    value = best_mixes(table, node.allowed, budget)[0]
    for move in {aim.move for line in node.lines[who] for aim in line} - {READY}:
        has_it = np.array([any(aim.move == move for aim in line) for line in node.lines[who]])
        choice = allowed[has_it].any(axis=0) & allowed[~has_it].any(axis=0)
        others = allowed & ~(has_it.reshape(-1, 1, 1) & choice)
        without = best_mixes(table, (node.allowed[0], others) if who else (others, node.allowed[1]), budget)[0]
        grids = 1, node.mixes[who][has_it].sum(axis=0), SIGNS[who] * (value - without) > _A_DIFFERENCE
        uses[move] = Use(*(float((visits * choice * grid).sum()) for grid in grids))
    return uses


class Solution:
    """Best play in one duel. It keeps what it has solved, so later positions of that duel are cheap."""

    def __init__(self, budget: Budget) -> None:
        self._budget, self._for_haste = budget, budget.another(budget.units / 2)
        self._games: dict[tuple[Play, bool], Game] = {}
        self._branchers: dict[bool, Brancher] = {}
        self._proved: set[Game] = set()

    def _game(self, play: Play, *, hasty: bool = False) -> Game:
        if (key := (replace(play, best=True), hasty)) not in self._games:
            self._games[key] = Game(self._for_haste if hasty else self._budget, key[0], self._branchers, hasty=hasty)
        return self._games[key]

    def _proved_game(self, fight: Fight, play: Play) -> Game:
        """The game, once its play has been followed to the end. Values alone miss an end that is very far off."""
        if (game := self._game(play)) not in self._proved:
            exact_odds(game, Start(fight, play=play), charted=False)
            self._proved.add(game)
        return game

    def odds(self, start: Start, charted: bool) -> Odds:
        odds = exact_odds(self._game(start.play), _unseen(start), charted)
        # Here many moves score the same, and the first of them may drag the fight out. Haste costs a second solve,
        # whose work is counted apart so that it cannot use up that of later questions.
        if odds.endless > _A_DIFFERENCE or max(odds.draw, *odds.wins.values()) > 1 - _A_DIFFERENCE:
            with suppress(TooBigError):
                return exact_odds(self._game(start.play, hasty=True), start, charted)
        return odds

    def score(self, fight: Fight, who: int, play: Play) -> float:
        must_be_a_duel(start := Start(_face_down(fight, who) if fight.picks else fight, play=play))
        if fight.over:
            return 0.5 if not fight.winners else float(fight.names[who] in fight.winners)
        origins, _ = self._proved_game(start.fight, play).enter(start)
        return _as_score(
            SIGNS[who] * sum(weighed(mass, node.value) for _, node, mass in origins if isinstance(node, Node))
        )

    def _lines(self, fight: Fight, who: int, play: Play, ready: int) -> list[tuple[Line, float, float]]:
        """The fighter's legal lines, each with its score and its share."""
        game = self._proved_game(fight, play)
        emptied, cell = game.grid.located(fight)
        node = game.node(Key(without_the_past(emptied), ready))
        game.solve_from([(node, game.grid.mass_at(cell, 1))], lambda: node.table()[:, :, *cell])
        values = against(seen_by(who, node.table()), node.mixes[1 - who])
        allowed, mix = (np.broadcast_to(one[who], values.shape) for one in (node.allowed, node.mixes))
        places = ((line, (place, *cell)) for place, line in enumerate(node.lines[who]))
        return [(line, _as_score(float(values[at])), float(mix[at])) for line, at in places if allowed[at] and line]

    def _picks(self, fight: Fight, who: int, play: Play, made: Line, share: float) -> list[Weighed]:
        """The next pick of a list that begins with those that are `made`."""
        scores, shares = defaultdict[Aim, float](float), defaultdict[Aim, float](float)
        for line, score, often in self._lines(fight, who, play, len(fight.acting)):
            if line[: len(made)] == made and len(line) > len(made):
                aim = line[len(made)]
                scores[aim], shares[aim] = max(scores[aim], score), shares[aim] + often
        if scores and not any(shares.values()):  # Best play would not have begun so.
            shares[max(scores, key=scores.__getitem__)] = 1
        return [Weighed(aim, scores[aim], share * shares[aim] / sum(shares.values())) for aim in scores]

    def weigh(self, fight: Fight, who: int, play: Play) -> list[Weighed]:
        """Each legal move of a fighter whose turn it is. Of the secret picks, it reads only that fighter's own.

        It gives none for a pick that would come before the other's answer, since picks are solved as coming last.
        """
        must_be_a_duel(Start(fight))
        made = tuple(Aim(who, pick.move, pick.target) for pick in fight.picks_of(who))
        fight = _face_down(fight, who)
        if not is_pick(fight, PASS):
            return [Weighed(line[0], *rest) for line, *rest in self._lines(fight, who, play, 0)]
        if fight.fighters[1 - who].questions and not fight.fighters[who].questions:
            return []
        found, ready = [], 1.0
        aims = (aim for aim in best_aims(fight, who) if (who, aim.move) not in play.without)
        if not made and not all(is_pick(fight, aim.move) for aim in aims):
            found = [Weighed(line[0], *rest) for line, *rest in self._lines(fight, who, play, fight.acting.index(who))]
            ready = sum(one.share for one in found if one.aim.move == READY)
        picks = [] if fight.fighters[who].questions else self._picks(fight, who, play, made, ready)
        return [*picks, *(one for one in found if one.aim.move != READY)]

    def uses(self, start: Start) -> list[dict[str, Use]]:
        """How each fighter uses its moves. Of a very long fight, it counts the first 200 rounds."""
        visits: dict[Situation, Chances] = {}

        def watch(situation: Situation, mass: Mass) -> None:
            visits[situation] = visits.get(situation, 0) + as_grid(mass)

        exact_odds(self._game(start.play), _unseen(start), charted=False, watch=watch)
        uses = [defaultdict[str, Use](Use) for _ in SIGNS]
        for node, grid in visits.items():
            for who, own in enumerate(uses):
                if isinstance(node, Node) and len(node.lines[who]) > 1:
                    for move, use in _uses_in(node, who, grid, self._budget).items():
                        own[move] = Use(*map(sum, zip(own[move], use, strict=True)))
        return [{move: use for move, use in own.items() if use.offered} for own in uses]
