"""What the worker does for odds and advice. Only the worker loads NumPy."""

from typing import Any

from immutabledict import immutabledict

from tussle import limits
from tussle.engine import open_fight, set_up
from tussle.language import seeded_dice
from tussle.match import load_fight
from tussle.odds.effort import USUAL_SEED, Effort
from tussle.odds.plans import plans
from tussle.odds.start import Start
from tussle.render import odds as words
from tussle.site.core import jobs
from tussle.site.models import Job
from tussle.site.odds.services.odds import ADVICE, CHALLENGE, MATCHUP, play_of
from tussle.site.odds.services.questions import reporter, rulebook_of

_MOST_LENGTHS = 12


@jobs.handles(MATCHUP.name, lane="odds")
@jobs.handles(CHALLENGE.name, lane="odds")
def work_out_matchup(job: Job) -> dict[str, Any]:
    from tussle.odds.forecast import forecast

    setup, sheets = set_up(rulebook_of(job), job.payload["fighters"], **job.payload["terms"])
    assumed = list(plans(open_fight(setup, sheets, seeded_dice(USUAL_SEED)).fight))
    start = Start.before_opening(setup, sheets, play_of(job))
    odds = forecast(start, Effort(limits.SITE_ODDS_WORK, heartbeat=reporter(job)))
    lengths = words.lengths(odds.length, _MOST_LENGTHS) if odds.length else []
    return {"outcomes": words.outcomes(odds), "remarks": words.remarks(odds, assumed), "lengths": lengths}


@jobs.handles(ADVICE.name, lane="advice")
def work_out_advice(job: Job) -> dict[str, Any]:
    from tussle.odds.advice import advise

    fight = load_fight(rulebook_of(job), job.payload["position"])
    barred = {(move, target): why for move, target, why in job.payload.get("barred", ())}
    fight = fight.changed(barred=immutabledict(barred))
    effort = Effort(limits.SITE_ODDS_WORK, heartbeat=reporter(job))
    advice = advise(fight, effort, job.payload["fighter"], play_of(job))
    moves = [words.advice_row(one)._asdict() for one in advice]
    return {"moves": moves, "remarks": [words.advice_remark(advice)]}
