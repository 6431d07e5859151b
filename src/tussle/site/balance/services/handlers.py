"""What the worker does for a balance report. Only the worker loads NumPy."""

from base64 import b64encode
from typing import Any

from tussle import limits
from tussle.odds.balance.question import Question
from tussle.odds.play import Play
from tussle.render.balance.advice import advice, summary
from tussle.render.balance.findings import subject
from tussle.render.balance.page import report_page, report_part
from tussle.render.balance.pictures import pictures
from tussle.render.balance.tables import csv_files
from tussle.render.markup import BBCODE
from tussle.site.balance.services.reports import BALANCE
from tussle.site.core import jobs
from tussle.site.models import Job
from tussle.site.odds.services.questions import reporter, rulebook_of
from tussle.site.rulebooks.services import rulebooks


@jobs.handles(BALANCE.name, lane="balance")
def work_out_balance(job: Job) -> dict[str, Any]:
    from tussle.odds.balance.study import balance

    asked = {key: value for key, value in job.payload.items() if key != "rules"}
    published, draft = rulebook_of(job), asked.pop("draft", "")
    play = Play(best=asked.pop("best_moves"), claims=asked.pop("claims", False))
    asked |= {"most_fighters": limits.SITE_BALANCE_FIGHTERS, "work": limits.SITE_BALANCE_WORK}
    question = Question(rulebooks.loaded(draft) if draft else published, **asked, play=play)
    found = balance(question, 1, reporter(job))
    files = {name: content.decode() for name, content in csv_files(found).items()}
    return {
        "subject": subject(found),
        "advice": advice(found),
        "part": report_part(found),
        "post": BBCODE.lines(summary(found, short=True)),
        "files": {"report.html": report_page(found), **files},
        "pictures": {name: b64encode(png).decode() for name, png in pictures(found)},
    }
