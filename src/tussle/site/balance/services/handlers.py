"""What the worker does for a balance report. Only the worker loads NumPy."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from tussle import limits
from tussle.odds.balance.question import Question
from tussle.odds.builds.means import SOLVING, Means
from tussle.odds.play import Play
from tussle.render.balance import builds, builds_report
from tussle.render.balance.advice import advice, summary
from tussle.render.balance.findings import subject
from tussle.render.balance.page import report_page, report_part
from tussle.render.balance.pictures import pictures
from tussle.render.balance.tables import csv_files
from tussle.render.markup import BBCODE, Line
from tussle.site.balance.services.reports import BALANCE
from tussle.site.core import jobs
from tussle.site.models import Job
from tussle.site.odds.services.questions import reporter, rulebook_of
from tussle.site.rulebooks.services import rulebooks


def _stored(
    subject: str,
    part: str,
    page: str,
    post: Iterable[Line],
    tables: Mapping[str, bytes],
    pngs: Iterable[tuple[str, bytes]],
) -> dict[str, Any]:
    return {
        "subject": subject,
        "part": part,
        "post": BBCODE.lines(post),
        "files": {"report.html": page} | {name: content.decode() for name, content in tables.items()},
        "pictures": {name: b64encode(png).decode() for name, png in pngs},
    }


def _of_all_builds(question: Question, report: Callable[..., None]) -> dict[str, Any]:
    from tussle.odds.builds.study import study_all_builds

    def progress(doing: str, done: int, whole: int) -> None:
        report(*((done, whole) if doing.startswith(SOLVING) else ()))

    found = study_all_builds(question, Means(progress, 1, limits.SITE_BUILDS_WORK, limits.SITE_BUILD_KINDS))
    pages = builds_report.report_part(found), builds_report.report_page(found)
    files = builds_report.csv_files(found), builds_report.pictures(found)
    return _stored(builds.subject(found), *pages, builds.summary(found), *files)


@jobs.handles(BALANCE.name, lane="balance")
def work_out_balance(job: Job) -> dict[str, Any]:
    from tussle.odds.balance.study import balance

    asked = {key: value for key, value in job.payload.items() if key != "rules"}
    published, draft, all_builds = rulebook_of(job), asked.pop("draft", ""), asked.pop("all_builds", False)
    play = Play(best=asked.pop("best_moves"), claims=asked.pop("claims", False))
    asked |= {"most_fighters": limits.SITE_BALANCE_FIGHTERS, "work": limits.SITE_BALANCE_WORK}
    question = Question(rulebooks.loaded(draft) if draft else published, **asked, play=play)
    if all_builds:
        return _of_all_builds(question, reporter(job))
    found = balance(question, 1, reporter(job))
    pages, post = (report_part(found), report_page(found)), summary(found, short=True)
    return _stored(subject(found), *pages, post, csv_files(found), pictures(found)) | {"advice": advice(found)}
