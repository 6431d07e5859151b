"""Builds a rulebook from an admin's answers to a template's questions."""

from tussle.builder.answers import Asked, Section, ask
from tussle.builder.building import build
from tussle.builder.example import example_script
from tussle.builder.parts.charts import ChartForm
from tussle.builder.parts.editing import with_changes
from tussle.builder.parts.effects import AbilityForm, EffectForm
from tussle.builder.parts.form import PartForm
from tussle.builder.parts.move_list import MoveListForm
from tussle.builder.parts.moves import MoveForm, usable_kinds
from tussle.builder.parts.stats import StatForm
from tussle.builder.pastes import read_paste
from tussle.builder.stamp import Built, built_from, keep_changes
from tussle.builder.steps import Step, keys_in, mean_the_same, steps, taken_along
from tussle.builder.template import Template, load_template, templates
from tussle.builder.trying.editing import with_test
from tussle.builder.trying.figures import next_action
from tussle.builder.trying.preview import preview
from tussle.builder.trying.replay import Replay, Test, check, openings, replay, replays, tests_in, usual_dice
