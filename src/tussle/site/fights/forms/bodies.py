"""The parts of API bodies that describe a fight or a move."""

from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from tussle import limits
from tussle.engine import Action, Name
from tussle.errors import InputError
from tussle.match import ServerRollsError
from tussle.rulebook import RefusedError
from tussle.site.core.api.schemas import Body
from tussle.site.fights.services.challenges import Terms
from tussle.site.models import Community

RunBy = Literal["player", "staff", "answers", "tactic", "easy", "fair", "best"]
Sheets = Annotated[list[dict[str, Any]], Field(description="Sheets keyed as in a script, the challenger first.")]
Seen = Annotated[int, Field(description="The step that the sender saw.")]


def _flag_or_sides(written: object, read: ValidatorFunctionWrapHandler) -> object:
    try:
        return read(written)
    except ValidationError:
        raise RefusedError(InputError("true, false or a list of sides is needed.")) from None


class DiceBody(Body):
    dice: list[int] = Field([], description="The faces in the order that they are rolled. Only for entered dice.")

    def faces(self, entered: bool) -> list[int]:
        if "dice" in self.model_fields_set and not entered:
            raise ServerRollsError
        return self.dice


class StepBody(DiceBody):
    step: Seen


class MoveBody(Body):
    by: Name
    move: str
    target: Name | None = None
    claims: dict[str, Any] | None = None

    def as_action(self, text: str | None = None) -> Action:
        return Action(self.by, self.move, self.target or None, self.claims or {}, text)


class LimitBody(Body):
    options: dict[str, Any] = Field({}, description="Those that differ from the community's.")
    rounds: int | None = None
    turns: int | None = None


class TermsBody(LimitBody):
    any_order: Annotated[bool | list[str], WrapValidator(_flag_or_sides)] = False
    board: str = ""
    spar: bool = False
    stakes: str = ""
    thread: str = Field("", description="The address of the forum thread.")
    turn_hours: int | None = Field(None, description="Left out, it is the community's. Null sets no deadline.")
    dice_entered: bool = Field(False, description="The dice are rolled elsewhere and sent as `dice`.")

    def terms(self, community: Community) -> Terms:
        chosen = {key: getattr(self, key) for key in TermsBody.model_fields if key in self.model_fields_set}
        chosen.setdefault("turn_hours", community.turn_hours)
        return Terms(**chosen)


class QuickFightBody(TermsBody):
    fighters: Sheets
    run_by: list[RunBy] = Field([], max_length=limits.FIGHTERS, description="For the fighters in order.")

    def runners(self) -> list[RunBy]:
        if len(self.run_by) > len(self.fighters):
            raise InputError("There are more of these than fighters.", "Give one for each.", ("run_by",))
        return self.run_by
