"""A live fight, with no Django, clock or database. Start with `live.py`."""

from tussle.match.chain import link_of, seeded_chain
from tussle.match.dice import DiceFrom, DrawnDice, EnteredFaces, ServerDice, ServerRollsError, WatchedDice
from tussle.match.expect import script_result, unmet_by
from tussle.match.judging import absence
from tussle.match.judging.orders import OrderRow, Stop, order_sheet, play_orders, rounds_of
from tussle.match.live import MOST_TACTIC_STEPS, Marks, Match, Thought
from tussle.match.post_check import Finding, check_pasted
from tussle.match.posts import ERASED_NAME, BlockWriter, marks_of, proof_apart, with_address
from tussle.match.record.history import History
from tussle.match.record.picks import HeldPick, known_to, with_own_picks
from tussle.match.record.preview import Preview
from tussle.match.record.reading import read_record
from tussle.match.record.reward_dice import reward_dice
from tussle.match.record.sealing import (
    SEAL_LENGTH,
    Json,
    assemble,
    digests_of,
    entry_hash,
    first_hash,
    hash_of,
    read_chain,
    read_entry,
    write_record,
)
from tussle.match.record.verify import Verdict, summary, verify
from tussle.match.script import play_script, read_script, referee, would_bring
from tussle.match.seats import BY_ITSELF, LEVELS, SeatState, follow_summons
from tussle.match.snapshot import load_fight, save_fight
from tussle.match.view import SeatView
from tussle.match.words import play, with_word_count
