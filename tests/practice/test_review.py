"""The review of a practice, in a game small enough to work out on paper."""

import re

import pytest

from tussle.engine import Action, set_up
from tussle.match import EnteredFaces, Match
from tussle.odds.effort import Effort
from tussle.odds.opponent import Opponent
from tussle.practice import decisions, rate, review_of
from tussle.rulebook import rulebook_from_text
from tussle.widgets.practice import review_html

# One hit wins. With Sure on both sides, whoever is to move wins 3/4 + 1/16 + ... = 80%. Wild gives 1/4 + 3/4 of 20%.
RULES = """
format = 1
name = "First blood"
fight.on.loss = "me becomes out"
pools.health.full = "1"

[moves.Wild]
targets = "opponents"
does = '''
if d4 >= 4:
    foe loses 1 health
'''

[moves.Sure]
targets = "opponents"
does = '''
if d4 >= 2:
    foe loses 1 health
'''
"""
RULEBOOK = rulebook_from_text(RULES, "first.toml")


def reviewed(*moves, exact=True):
    """Ash and Birch take turns. Each move comes with its die."""
    faces = EnteredFaces([face for _, face in moves if face])
    match = Match.open(*set_up(RULEBOOK, [{"name": "Ash"}, {"name": "Birch"}]), faces, sealing=False)
    for move, _ in moves:
        match.submit(Action(match.fight.waiting_for[0], move))
    opponent = Opponent(Effort(sample_work=600), exact=exact)
    review = review_of(match, [rate(one, opponent) for one in decisions(match)], bonuses=False)
    return review, " ".join(re.sub(r"<[^>]*>", " ", review_html(review)).split())


def test_a_bad_move_that_got_lucky_is_still_the_costliest():
    review, text = reviewed(("Sure", 1), ("Sure", 1), ("Wild", 4))
    assert (review.title, [turn.chance for turn in review.turns]) == ("You won!", pytest.approx([0.8, 0.8]))
    assert "Turn 2." in text
    assert "You played: Wild 40.0% Better: Sure 80.0%" in text
    assert "These figures are exact" in text


def test_a_good_move_that_missed_is_no_mistake():
    review, text = reviewed(("Sure", 1), ("Wild", 4))
    assert (review.title, review.mistakes) == ("You lost", [])
    assert "You played perfectly" in text
    assert "came down to luck" in text


def test_the_costliest_of_several_comes_first_and_a_forfeit_is_not_one_of_them():
    review, _ = reviewed(("Wild", 1), ("Sure", 1), ("Pass", 0), ("Sure", 1), ("Yield", 0))
    assert [(one.played, one.with_played) for one in review.mistakes] == [
        ("Pass", pytest.approx(0.2)),
        ("Wild", pytest.approx(0.4)),
    ]


def test_estimates_find_the_bad_move_and_never_claim_perfection():
    review, text = reviewed(("Wild", 1), ("Sure", 1), ("Sure", 2), exact=False)
    assert [(one.played, one.best) for one in review.mistakes] == [("Wild", "Sure")]
    assert "rough estimates" in text
    assert "No clear mistakes" in reviewed(("Sure", 2), exact=False)[1]
