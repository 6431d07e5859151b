"""What staff do to a running fight. A preview takes the same body as what it previews, and stores nothing."""

from dataclasses import replace
from typing import Annotated, Any

from ninja import Router
from pydantic import BaseModel, Field, WithJsonSchema

from tussle.engine import Action, Adjust, End, Mark, Name, result_of
from tussle.errors import InputError, Problem, rewriting, under
from tussle.language import read_number
from tussle.match import Preview
from tussle.site.bosses.services import bestiary
from tussle.site.core.access import Actor, character_for, seat_for
from tussle.site.core.api.auth import ApiRequest
from tussle.site.core.api.parameters import StaffBout, StaffSeat
from tussle.site.fights.forms.bodies import DiceBody, MoveBody, RunBy, StepBody
from tussle.site.fights.presenters.answers import FightAnswer, ResultAnswer, SeatAnswer, fight_now, told
from tussle.site.fights.services import rulings
from tussle.site.models import Beast, Bout, Character, Seat

router = Router(tags=["Rulings"])


class CorrectionBody(StepBody):
    replaces: int = Field(description="The step to correct.")
    action: MoveBody | None = Field(None, description="What takes a move's place. Null strikes it out.")
    marks: dict[str, dict[str, Any]] | None = Field(None, description="In place of `action`, to correct marks.")
    reason: str
    retype: bool = Field(False, description="Its entered dice were mistyped, and `dice` gives them again.")

    def replacement(self) -> Action | Mark | None:
        if self.marks is not None and self.action is None:
            return Mark(self.marks)
        if self.marks is not None or "action" not in self.model_fields_set:
            raise InputError('Give either "action" or "marks".', path=("action",))
        return self.action.as_action() if self.action else None


class AdjustBody(StepBody):
    target: Name
    pool: str
    amount: Annotated[Any, WithJsonSchema({"type": ["number", "string"]})] = Field(description="Below 0 takes away.")
    reason: str

    def as_action(self) -> Adjust:
        with under("amount"):
            return Adjust(self.target, self.pool, read_number(self.amount), self.reason)


class EndBody(StepBody):
    winner: Name | None = Field(description="Its whole side wins. Null is a draw.")
    reason: str

    def as_action(self) -> End:
        return End(self.winner or None, self.reason)


class FighterBody(StepBody):
    character: int | None = Field(None, description="The id of an approved character, or give `beast` or `fighter`.")
    beast: int | None = Field(None, description="The id of one of the bestiary, which is run as it says there.")
    fighter: dict[str, Any] | None = Field(None, description="A sheet, keyed as in a script.")
    side: str = ""
    run_by: RunBy = "player"


class AbsenceBody(StepBody):
    forfeit: bool = Field(False, description="Yields the fight, where otherwise only the turn is passed.")


class RunByBody(DiceBody):
    run_by: RunBy


class PreviewAnswer(BaseModel):
    lines: list[str] = Field(description="What would follow, up to the first new die.")
    result: ResultAnswer | None = Field(description="Null where new dice come first.")
    struck: list[int] = Field(description="The steps that would be struck out.")
    may_be_struck: list[int] = Field(description="Those that could be too, depending on the new dice.")
    warnings: list[str] = Field(description="The same in words, and whatever else confirming would do.")


def _preview_answer(actor: Actor, bout: Bout, preview: Preview) -> PreviewAnswer:
    result = ResultAnswer(**result_of(preview.status)) if preview.status else None
    return PreviewAnswer(
        lines=told(preview.remarks(bout.rulebook)),
        result=result,
        struck=preview.struck,
        may_be_struck=list(preview.may_be_struck),
        warnings=[*told(preview.warnings()), *rulings.side_effects(actor, bout, preview)],
    )


def _keyed_as_sent(problem: Problem) -> Problem:
    """The history calls the corrected step `step`, which in a body is the one that the sender saw."""
    return replace(problem, path=("replaces",)) if problem.path == ("step",) else problem


def _step_in(request: ApiRequest, bout: Bout, sent: AdjustBody | EndBody) -> FightAnswer:
    rulings.step_in(request.actor, bout, sent.step, sent.as_action(), sent.faces(bout.dice_entered))
    return fight_now(bout)


@router.post("/fights/{int:id}/correct", response=FightAnswer)
def correct_action(request: ApiRequest, bout: StaffBout, body: CorrectionBody) -> FightAnswer:
    """Replaces an action and plays on from there, as a new step."""
    faces = body.faces(bout.dice_entered)
    with rewriting(_keyed_as_sent):
        rulings.correct(
            request.actor, bout, body.step, body.replaces, body.replacement(), body.reason, faces, retype=body.retype
        )
    return fight_now(bout)


@router.post("/fights/{int:id}/correct/preview", response=PreviewAnswer)
def preview_correction(request: ApiRequest, bout: StaffBout, body: CorrectionBody) -> PreviewAnswer:
    with rewriting(_keyed_as_sent):
        action, faces = body.replacement(), body.faces(bout.dice_entered) if body.retype else ()
        preview = rulings.preview_correction(request.actor, bout, body.replaces, action, faces, retype=body.retype)
        return _preview_answer(request.actor, bout, preview)


@router.post("/fights/{int:id}/adjust", response=FightAnswer)
def adjust_pool(request: ApiRequest, bout: StaffBout, body: AdjustBody) -> FightAnswer:
    return _step_in(request, bout, body)


@router.post("/fights/{int:id}/adjust/preview", response=PreviewAnswer)
def preview_adjustment(request: ApiRequest, bout: StaffBout, body: AdjustBody) -> PreviewAnswer:
    return _preview_answer(request.actor, bout, rulings.preview_stepping_in(request.actor, bout, body.as_action()))


@router.post("/fights/{int:id}/end", response=FightAnswer)
def end_fight(request: ApiRequest, bout: StaffBout, body: EndBody) -> FightAnswer:
    return _step_in(request, bout, body)


@router.post("/fights/{int:id}/end/preview", response=PreviewAnswer)
def preview_ending(request: ApiRequest, bout: StaffBout, body: EndBody) -> PreviewAnswer:
    return _preview_answer(request.actor, bout, rulings.preview_stepping_in(request.actor, bout, body.as_action()))


@router.post("/fights/{int:id}/seats", response=SeatAnswer)
def add_fighter(request: ApiRequest, bout: StaffBout, body: FighterBody) -> Seat:
    if [body.character, body.beast, body.fighter].count(None) != 2:
        raise InputError('Give one of "character", "beast" and "fighter".')
    fighter: Character | Beast | dict[str, Any] = body.fighter or {}
    if body.character is not None:
        fighter = character_for(request.actor, body.character)
    elif body.beast is not None:
        fighter = bestiary.beast_for(request.actor, body.beast, bout.community)
    faces = body.faces(bout.dice_entered)
    return rulings.add_fighter(request.actor, bout, body.step, fighter, body.side, body.run_by, faces)


@router.post("/fights/{int:id}/close-round", response=FightAnswer)
def close_round(request: ApiRequest, bout: StaffBout, body: StepBody) -> FightAnswer:
    """Passes for everyone who has not moved in this round."""
    return fight_now(rulings.close_round(request.actor, bout, body.step, body.faces(bout.dice_entered)))


@router.post("/seats/{int:id}/absence", response=FightAnswer)
def rule_on_absence(request: ApiRequest, seat: StaffSeat, body: AbsenceBody) -> FightAnswer:
    faces = body.faces(seat.bout.dice_entered)
    return fight_now(rulings.rule_on_absence(request.actor, seat, body.step, forfeit=body.forfeit, faces=faces))


@router.put("/seats/{int:id}/run-by", response=SeatAnswer)
def set_run_by(request: ApiRequest, seat: StaffSeat, body: RunByBody) -> Seat:
    """A fighter left to its tactic moves at once if it is its turn."""
    rulings.set_run_by(request.actor, seat, body.run_by, body.faces(seat.bout.dice_entered))
    return seat_for(request.actor, seat.pk)
