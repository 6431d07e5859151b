"""The rule language: grammar, tree, checks and evaluation."""

from tussle.language.chance import rank_with_rerolls
from tussle.language.context import (
    DiceSource,
    Die,
    EvalContext,
    Handful,
    OutOfWorkError,
    QuietContext,
    WorkLimit,
    check_sides,
)
from tussle.language.evaluate import ORDERINGS, compare, evaluate, loop_over, point_at, scored_faces, work_out
from tussle.language.explain import explain, joined, number_working, readable
from tussle.language.functions import FUNCTIONS
from tussle.language.given_dice import GivenDice, read_faces
from tussle.language.keyed_dice import KeyedDice, random_dice, seeded_dice
from tussle.language.numbers import read_number, shown
from tussle.language.roll import Roll, as_total, parse_roll, roll_formula
from tussle.language.scope import Scope
from tussle.language.second_look import second_look
from tussle.language.syntax import statements, tree
from tussle.language.syntax.advice import PERCENTAGE
from tussle.language.syntax.build import SPECIAL_FUNCTIONS, WORDS
from tussle.language.syntax.parse import Phrases, parse_formula
from tussle.language.syntax.procedure import parse_procedure
from tussle.language.syntax.statements import Block, NamedValues
from tussle.language.syntax.tree import Node
from tussle.language.values import (
    Number,
    Unsettled,
    Value,
    as_list,
    as_number,
    as_whole,
    bounded_list,
    describe,
    exact,
    extreme,
    is_number,
    is_unsettled,
    number_text,
    plain,
)
from tussle.language.working import (
    Adjusted,
    Applied,
    Figure,
    Series,
    Throw,
    Worked,
    Working,
    bounded,
    dice_in,
    parts_of,
    without_repeats,
)
