"""What the worker does for a balance report. Only the worker loads NumPy."""

from typing import Any

from tussle import limits
from tussle.odds.balance.question import Question
from tussle.render.balance.page import report_page, report_part
from tussle.render.balance.tables import csv_files
from tussle.site.balance.services.reports import BALANCE
from tussle.site.core import jobs
from tussle.site.models import Job
from tussle.site.odds.services.questions import reporter, rulebook_of


@jobs.handles(BALANCE.name, lane="balance")
def work_out_balance(job: Job) -> dict[str, Any]:
    from tussle.odds.balance.study import balance

    asked = {key: value for key, value in job.payload.items() if key != "rules"}
    question = Question(
        rulebook_of(job), **asked, most_fighters=limits.SITE_BALANCE_FIGHTERS, work=limits.SITE_BALANCE_WORK
    )
    found = balance(question, 1, reporter(job))
    files = {name: content.decode() for name, content in csv_files(found).items()}
    return {"part": report_part(found), "files": {"report.html": report_page(found), **files}}
