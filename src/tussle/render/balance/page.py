"""The balance report as HTML."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from tussle.odds.balance.result import Balance
from tussle.render.balance import advice, charts, findings

JINJA = Environment(loader=PackageLoader("tussle.render", "balance"), autoescape=True, undefined=StrictUndefined)
JINJA.globals |= {"advice": advice, "charts": charts, "words": findings}


def report_part(balance: Balance) -> str:
    """All but the advice, for a page that has report.css and the pictures beside it."""
    return JINJA.get_template("templates/report.html").render(balance=balance, links=True)


def advice_part(found: Sequence[advice.Advice], states: Sequence[str]) -> str:
    """What to change. One whose state is "open" has a button for the form around it, and one that is "done" says so."""
    return JINJA.get_template("templates/advice.html").render(found=found, states=states)


def report_page(balance: Balance) -> str:
    """A whole page, which needs no other file and runs no script."""
    found = advice.advice(balance)
    return JINJA.get_template("templates/page.html").render(balance=balance, links=False, found=found, states=())
