"""A free roll as a post."""

from tussle.match import with_address
from tussle.render.markup import Bold, Line
from tussle.render.rolls import roll_block
from tussle.site.models import FreeRoll
from tussle.site.rolls.services import worked


def lines_of(free_roll: FreeRoll) -> list[Line]:
    opening, result = roll_block(worked(free_roll))
    return [opening, (f"Roll {free_roll.number} by {free_roll.account.username}: ", Bold(free_roll.label)), result]


def post_of(free_roll: FreeRoll, address: str) -> str:
    """The block to paste, in the community's markup. `address` is that of the roll's page."""
    return free_roll.community.style.markup.block(with_address(lines_of(free_roll), address))
