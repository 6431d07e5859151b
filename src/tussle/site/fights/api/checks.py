"""Checking what was posted on a forum: a result block against the log, or a whole thread against the rules."""

from ninja import Router
from pydantic import BaseModel, Field

from tussle.engine import result
from tussle.importers import audit
from tussle.match import Finding
from tussle.render.posts import event_remarks
from tussle.site.core import throttle
from tussle.site.core.api.auth import ApiRequest
from tussle.site.core.api.parameters import PlayerCommunity, VisibleBout
from tussle.site.core.api.schemas import Answer, Body
from tussle.site.fights.forms.bodies import LimitBody, Sheets
from tussle.site.fights.presenters.answers import ResultAnswer, told
from tussle.site.fights.services import records

router = Router(tags=["Checks"])


class PasteBody(Body):
    text: str


class BlockAnswer(Answer):
    steps: list[int]
    problem: str | None
    logged: str = Field(description="The first line that differs, as the log has it.")
    pasted: str
    corrected_by: int | None = Field(description="A later step that has replaced what a true block tells.")
    compared: bool = Field(description="False for a block that is no turn, such as a free roll: it is not checked.")

    @staticmethod
    def resolve_steps(found: Finding) -> list[str]:
        return found.steps.split(",") if found.steps else []


class PasteAnswer(BaseModel):
    ok: bool = Field(description="Every block was compared with the log, and is true to it.")
    blocks: list[BlockAnswer]


class ThreadBody(LimitBody):
    fighters: Sheets
    text: str = Field(description="What was posted: one move a line, with its rolls and totals.")


class LineAnswer(BaseModel):
    number: int
    text: str
    findings: list[str]
    working: list[str] = Field(description="What the rules make of the line.")
    after_guess: bool = Field(description="A die or move before it had to be guessed.")


class ThreadAnswer(BaseModel):
    ok: bool
    lines: list[LineAnswer]
    result: ResultAnswer = Field(description="The final position by the rules.")
    guessed: bool = Field(description="The result rests on a die or move that the thread lacks.")


@router.post("/fights/{int:id}/check", response=PasteAnswer)
def check_paste(request: ApiRequest, bout: VisibleBout, body: PasteBody) -> dict[str, object]:
    """Compares each result block in the text with the log."""
    throttle.count(throttle.BLOCK_CHECKS, request.actor.signed_in().pk)
    blocks = records.check_paste(bout, body.text)
    return {"ok": all(block.compared and not block.problem for block in blocks), "blocks": blocks}


@router.post("/communities/{slug:slug}/check-thread", response=ThreadAnswer)
def check_thread(request: ApiRequest, community: PlayerCommunity, body: ThreadBody) -> ThreadAnswer:
    """Finds every wrong sum and illegal move in a fight that was judged by hand. It stores nothing."""
    throttle.count(throttle.THREAD_CHECKS, request.actor.signed_in().pk)
    rulebook = community.rulebook
    options = community.options | body.options
    checked = audit(rulebook, body.fighters, body.text, options=options, rounds=body.rounds, turns=body.turns)
    lines = [LineAnswer(**vars(line), working=told(event_remarks(rulebook, line.events))) for line in checked.lines]
    final = ResultAnswer(**result(checked.fight))
    return ThreadAnswer(ok=checked.ok, lines=lines, result=final, guessed=checked.guessed)
