"""Games and characters for the rules between fights."""

from datetime import UTC, datetime

import pytest

from tussle import TussleError, load_rulebook
from tussle.campaign.game import Game
from tussle.campaign.state import State
from tussle.rulebook.fields import read_options

NOW = datetime(2026, 1, 2, 12, tzinfo=UTC)


def game(rulebook="ilrea", **options):
    rulebook = load_rulebook(rulebook) if isinstance(rulebook, str) else rulebook
    return Game(rulebook, read_options(rulebook, options))


ILREA = game()


def cat(name="Ash", **sheet):
    return ILREA.checked(State({"name": name, "health": 30, "strength": 9, "endurance": 5, "prowess": 0} | sheet))


def refusal(work, *given, **named):
    with pytest.raises(TussleError) as refused:
        work(*given, **named)
    return str(refused.value)
