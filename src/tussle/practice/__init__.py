"""A practice fight, for the site and the page alike: Tussle's side of it, and the review of the player's."""

from tussle.practice.playing import (
    LEVELS,
    MOST_STEPS,
    Partner,
    harder_than,
    her_turn,
    is_due,
    latest,
    level_named,
    twin_of,
    usual_actions,
)
from tussle.practice.review import Decision, Rated, Review, decisions, rate, review_of
