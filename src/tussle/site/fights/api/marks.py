"""A judge's marks: what is to be marked, and giving them."""

from typing import Annotated, Any

from ninja import Router
from pydantic import BaseModel, BeforeValidator, Field

from tussle.engine import Mark
from tussle.language import plain
from tussle.site.core.api.auth import ApiRequest
from tussle.site.core.api.parameters import StaffBout
from tussle.site.fights.forms.bodies import StepBody
from tussle.site.fights.presenters.answers import FightAnswer, fight_now
from tussle.site.fights.services import judging

router = Router(tags=["Rulings"])
_Number = Annotated[int | float, BeforeValidator(plain)]


class MarksBody(StepBody):
    marks: Annotated[dict[str, dict[str, Any]], Field(description="By fighter, and then by category.")]
    reason: str = Field("", description="A comment for the post.")


class CategoryAnswer(BaseModel):
    name: str
    least: _Number
    most: _Number
    step: int | float
    worth: _Number
    penalty: bool = Field(description="It is taken off, and may be left out.")


class MarkedPostAnswer(BaseModel):
    step: int
    round: int
    by: str
    move: str
    words: int | None
    text: str | None = Field(description="Null where the prose is only on the forum.")


class ToMarkAnswer(BaseModel):
    step: int
    to_mark: list[str]
    categories: list[CategoryAnswer]
    posts: list[MarkedPostAnswer]


@router.get("/fights/{int:id}/marks", response=ToMarkAnswer)
def read_what_to_mark(request: ApiRequest, bout: StaffBout) -> ToMarkAnswer:
    fight, rules = judging.fight_to_mark(request.actor, bout), bout.rulebook.marks
    assert rules
    step = plain(rules.step)
    categories = [CategoryAnswer(name=name, step=step, **dict(one)) for name, one in rules.categories.items()]
    posts = [
        MarkedPostAnswer(step=one.step, round=one.round, by=move.by, move=move.move, words=move.words, text=move.text)
        for one, move in judging.posts_to_mark(bout, fight, bout.step + 1)
    ]
    return ToMarkAnswer(step=bout.step, to_mark=list(fight.to_mark), categories=categories, posts=posts)


@router.post("/fights/{int:id}/marks", response=FightAnswer)
def give_marks(request: ApiRequest, bout: StaffBout, body: MarksBody) -> FightAnswer:
    """Gives the marks that the fight waits for. Only then are the dice that depend on them rolled."""
    judging.give_marks(request.actor, bout, body.step, Mark(body.marks, body.reason), body.faces(bout.dice_entered))
    return fight_now(bout)
