"""The rulebook file: its schema, loading and checking."""

from tussle.rulebook.check import vocabulary as shapes
from tussle.rulebook.check.between import RECORD, SECTIONS
from tussle.rulebook.check.checker import INHERITED
from tussle.rulebook.check.survey import Survey
from tussle.rulebook.check.tables import RESERVED_NAMES
from tussle.rulebook.faults import MORE_PROBLEMS, FewFaults
from tussle.rulebook.fields import as_written, check_list_length, read_fields, read_options, read_value, respelt
from tussle.rulebook.figures import BLANK, OPTIONS
from tussle.rulebook.games import bundled_names, bundled_text, load_rulebook, rulebook_from_text, rulebook_source
from tussle.rulebook.load import read_rulebook
from tussle.rulebook.model import (
    BUILT_IN_MOVES,
    DRAW,
    OPENING_POST,
    PASS,
    SITUATION,
    STATES,
    YIELD,
    EffectName,
    Move,
    MoveName,
    Rulebook,
    State,
    band_note,
    spellings,
    summoned_by,
)
from tussle.rulebook.parts import all_code, all_nodes, as_typed, nodes_in, parts
from tussle.rulebook.schema import between
from tussle.rulebook.schema.between import Creation
from tussle.rulebook.schema.code import Code, Formula, Procedure, Template
from tussle.rulebook.schema.declarations import Declaration, Need, Section
from tussle.rulebook.schema.editor import schema_text
from tussle.rulebook.schema.forms import Form, RefusedError, fill_in
from tussle.rulebook.schema.marks import TOTAL, Category, Marking
from tussle.rulebook.schema.tables import (
    Change,
    Check,
    Claim,
    Effect,
    EndBand,
    Field,
    Kind,
    SheetField,
    SideRoll,
    Table,
)
from tussle.rulebook.scope import Bundle, RuleScope
from tussle.rulebook.sheets import Sheet, always_on, find_move, read_sheet, sheet_scope
from tussle.rulebook.sizes import check_length
from tussle.rulebook.wording import filled
