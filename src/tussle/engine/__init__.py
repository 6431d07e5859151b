"""The rules at work: positions, legal actions, play and events. Start with `play.py`."""

from tussle.engine.actions import Action, Adjust, AnyAction, End, Join, Mark, timing_of
from tussle.engine.entries import (
    DROPPED_BECAUSE,
    FORMAT,
    KIND,
    RENEWED_BECAUSE,
    Chain,
    Correction,
    Drop,
    Entry,
    FailedTry,
    Record,
    Renewal,
    Replayed,
    Source,
    with_engine,
    write_engine,
    write_setup,
)
from tussle.engine.events import (
    EffectStatus,
    Event,
    FighterStatus,
    Named,
    Ordered,
    PoolChanged,
    PoolStatus,
    Rolled,
    Scored,
    SideStatus,
    Status,
    Tested,
    TieBreak,
    TurnEnded,
    events_from_json,
    events_to_json,
)
from tussle.engine.flow.marks import give_marks, made_up_marks, make_up, read_marks, use_marks, written_marks
from tussle.engine.flow.moves import make_move, play_move, start_move
from tussle.engine.flow.roster import enter, room_for, sides_of
from tussle.engine.flow.rounds import advance, carry_on
from tussle.engine.flow.turns import close_turn
from tussle.engine.interpreter.context import ActionContext
from tussle.engine.interpreter.entering import get_ready
from tussle.engine.interpreter.pools import refill
from tussle.engine.interpreter.references import FighterRef
from tussle.engine.interpreter.run import use_move
from tussle.engine.interpreter.scope import FightScope
from tussle.engine.interpreter.topics import stops_counting, topics_of
from tussle.engine.legal import NO_CLAIMS, fewest_words, is_aimed, is_pick, most_words
from tussle.engine.menu import Choice, ClaimChoice, choice_of, choices, fighter_named, must_be_offered
from tussle.engine.play import Dice, Played, bring_in, checked_limits, open_fight, play_action, set_up, start, try_pick
from tussle.engine.state import ActiveEffect, Ending, Fight, Fighter, Level, Pick, Question, Setup, Unmarked
from tussle.engine.status import result, result_of, status
from tussle.engine.tactics import Aim, tactic_action, tactic_aim, usual_moves
from tussle.engine.written import Name, read_action, write_action
