"""What a balance report asks."""

from typing import Any

from tussle.errors import KeyPath
from tussle.site.balance.services.reports import Studied
from tussle.site.core.forms import one_of, tick
from tussle.site.fights.forms.terms import LimitForm
from tussle.site.models import Community

_PLAYS = [("best", "Their best moves"), ("tactic", "The same usual moves every time")]


class BalanceForm(LimitForm):
    def __init__(self, community: Community, data: Any, rules: Studied, has_roster: bool) -> None:
        super().__init__(community, data)
        self.fields = {name: self.fields[name] for name in ("limit", "unit")}
        usual = ("builds", "A few starting builds" if rules.rulebook.creation else "Made-up sheets")
        sources = [("roster", "Our characters"), usual] if has_roster else [usual]
        if rules.rulebook.creation:
            sources.append(("all", "Every possible starting build. They all play the usual moves"))
        self.fields["fighters"] = one_of("Compare", sources, radios=True)
        self.fields["play"] = one_of("They play", _PLAYS, "Only best play rates the moves.", radios=True)
        if any(move.claims for move in rules.rulebook.moves.values()):
            self.fields["claims"] = tick("They tick the usual bonuses", "Every bonus that they are allowed.")
        self.add_options(rules.rulebook, rules.rulebook.options, rules.options)
        self.order_fields(["fighters", "play", "claims"])
        self.initial = {"fighters": "roster" if has_roster else "builds", "play": "best"}

    def chosen(self) -> dict[str, Any]:
        typed = self.cleaned_data
        play = {"best": typed["play"] != "tactic", "claims": typed.get("claims", False)}
        who = {"of_roster": typed["fighters"] == "roster", "all_builds": typed["fighters"] == "all"}
        return {**who, "options": self.options(), **play, **self.limit()}

    def field_at(self, path: KeyPath) -> str | None:
        return super().field_at(("options", *path[1:]) if path[:1] == ("change",) else path)
