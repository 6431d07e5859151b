"""The most that Tussle accepts. Each is far above real use, and docs/limits.md lists them all."""

RULEBOOK_BYTES = 256_000
SCRIPT_BYTES = 8_000_000
RECORD_PART_BYTES = 16_000_000
CORRECTION_PARTS = 50_000
"""The steps and events that one correction keeps. Eight dice count as one."""
PROSE_CHARACTERS = 200_000
NAME_CHARACTERS = 100
WRAPPER_CHARACTERS = 2_000
"""Of a board's own markup before a block, and as many after it."""
FORMULA_CHARACTERS = 2_000
NESTING = 32
FILE_NESTING = 100
DIGITS = 100
DICE_IN_A_ROLL = 1_000
SIDES = 1_000_000
NUMBER = 10**15
LIST_ITEMS = 1_000
FIGHTERS = 100
EFFECTS = 200
STEPS = 60_000
TURNS_WITHOUT_A_DECISION = 1_000
RULE_WORDS = 12_000
"""The words, numbers and signs in all of a rulebook's formulas and procedures."""
FIELDS = 100
"""In each of a rulebook's sheet, pools and options. Its other tables and lists hold up to LIST_ITEMS."""
MOVE_PARTS = 20_000
"""The tags, costs, claims, needs and fields of all moves together, with those that they take from their kinds."""
RULES_PAGE_CHARACTERS = 300_000
"""A rules page that is longer is cut short."""
PROBLEMS = 50
"""How many are listed at once."""
READING_STEPS = 100_000
"""Work that `check` does outside its fights: on trying every case, and as much on formulas for between fights."""
TRIAL_FIGHTS = 40
TRIAL_STEPS = 400_000
ACTIONS = 100_000
ACTIONS_WITHOUT_PROGRESS = 5_000
STAT_BLOCK_CHARACTERS = 50_000
TABLE_BYTES = 2_000_000
TABLE_ROWS = 20_000
TABLE_COLUMNS = 500
WORKBOOK_BYTES = 20_000_000
WORKBOOK_CELLS = 3_000_000
IMPORTED_CHARACTERS = 2_000
ENTRY_CHARACTERS = 2_000
FORM_BYTES = 3_000_000
REQUEST_BYTES = 20_000_000
"""Past it the connection is cut. It leaves room to tell whoever picks a photo by mistake what is wrong."""
PICTURE_BYTES = 15_000_000
PICTURE_PIXELS = 25_000_000
PHOTO_PIXELS = 65_000_000
"""In place of PICTURE_PIXELS, for a JPEG."""
PRONOUN_CHARACTERS = 40
UPLOADED_EXPORT_BYTES = 19_000_000
UNPACKED_UPLOAD_BYTES = 60_000_000
UNPACKED_EXPORT_BYTES = 10_000_000_000
ROW_BYTES = 250_000_000
LINK_CHARACTERS = 20_000
LINKED_RULEBOOK_CHARACTERS = 6_000
"""Of a link, for a rulebook that travels whole."""
UNPACKED_LINK_BYTES = 100_000
LINK_STEPS = 1_000
LINK_WORK = 400_000
"""As STEPS, for replaying a whole link."""
THREAD_LINES = 1_000
THREAD_CHARACTERS = 100_000
ODDS_STATES = 20_000_000
"""Situations times the grid of both healths, for exact odds."""
ODDS_POOL = 1_000
ODDS_CASES = 4_000_000
"""Combinations of faces and healths that one action is worked out for at once."""
ODDS_WORK = 60_000
"""For exact odds. A unit is about the work of playing one action."""
ODDS_SAMPLE_WORK = 25_000
ODDS_ACTIONS = 20_000
"""In one sampled fight."""
ODDS_SAMPLES = 1_000_000
BALANCE_FIGHTERS = 200
BALANCE_WORK = 10_000
"""As ODDS_WORK, for each duel of a balance study."""
BALANCE_BUILDS = 10_000
BALANCE_BUILD_KINDS = 4_000
"""Builds that the rules of a fight can tell apart."""
BALANCE_BUILDS_WORK = 2_400_000
"""As ODDS_WORK, for a whole study of all builds."""
BALANCE_STAGE_WORK = 150_000
"""About what a study with best play spends on its own fighters' pairings, and as much on trying changes."""
SITE_ODDS_WORK = 15_000
SITE_BALANCE_FIGHTERS = 40
SITE_BALANCE_WORK = 2_000_000
"""For a whole study."""
SITE_BUILD_KINDS = 2_000
SITE_BUILDS_WORK = 800_000
