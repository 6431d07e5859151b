"""A sheet of the bestiary, and the terms of a boss event."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from tussle.site.core.forms import choose
from tussle.site.core.picker import Picker
from tussle.site.fights.forms.fighters import tactic_field
from tussle.site.fights.forms.terms import TermsForm
from tussle.site.models import Beast, Community, Seat
from tussle.site.rulebooks.forms.fields import SheetForm

RUNNERS = {
    Seat.RunBy.ANSWERS: "It defends by itself, and staff take its turns",
    Seat.RunBy.TACTIC: "It does everything by itself, with the same moves each turn",
    Seat.RunBy.EASY: "The computer plays it: easy, with big mistakes",
    Seat.RunBy.FAIR: "The computer plays it: fair, with small mistakes",
    Seat.RunBy.BEST: "The computer plays it: best, as well as it can",
    Seat.RunBy.STAFF: "Staff do everything for it",
}


class BeastForm(SheetForm):
    def __init__(self, community: Community, data: Any, sheet: Mapping[str, Any], run_by: str) -> None:
        rulebook = community.rulebook
        super().__init__(rulebook, data, sheet)
        self.fields["run-by"] = choose("How it is run", RUNNERS.items(), radios=True)
        self.fields["tactic"] = tactic_field()
        self.initial = {"run-by": run_by, "tactic": ", ".join(sheet.get("tactic", ()))}
        # What makes a sheet a boss's decides the rewards, so it must not be overlooked.
        rule = rulebook.rewards.boss.source if rulebook.rewards and rulebook.rewards.boss else ""
        self.tucked_away = [name for name in (*self.tucked_away, "tactic") if f"me.{name}" not in rule]

    def written(self) -> dict[str, object]:
        return {name: value for name, value in super().written().items() if name != "run-by"}


class BossEventForm(TermsForm):
    def __init__(self, community: Community, data: Any, beasts: QuerySet[Beast]) -> None:
        super().__init__(community, data)
        self.fields["beast"] = Picker("Boss", beasts)
        self.fields["stakes"].help_text = "What each hunter gets for a win, besides the usual rewards."
        self.fields.pop("any_order", None)
        self.order_fields(["beast"])
