"""What the matchup calculator asks."""

from collections.abc import Mapping
from typing import Any

from tussle.errors import KeyPath
from tussle.odds.play import Play, has_bonuses
from tussle.site.characters.services import characters
from tussle.site.core.forms import one_of
from tussle.site.core.picker import Picker
from tussle.site.fights.forms.fighters import tactic_field
from tussle.site.fights.forms.terms import LimitForm
from tussle.site.models import Community
from tussle.site.odds.services.odds import sheets_of

_ROLES = ("challenger", "defender")


def play_in(sent: Mapping[str, Any]) -> Play:
    return Play(best=sent.get("play") != "tactics", claims=sent.get("bonuses") == "usual")


class OddsForm(LimitForm):
    def __init__(self, community: Community, data: Any) -> None:
        super().__init__(community, data)
        self.fields["play"] = one_of(
            "They play", [("best", "Their best"), ("tactics", "Their fixed tactics")], radios=True
        )
        if has_bonuses(community.rulebook):
            self.fields["bonuses"] = one_of("Bonuses", [("none", "None"), ("usual", "The usual ones")], radios=True)
        self.order_fields(["play", "bonuses"])
        self.initial.update(play="best", bonuses="none")

    def asked(self) -> dict[str, Any]:
        return {"options": self.options(), "play": play_in(self.cleaned_data), **self.limit()}


class MatchupForm(OddsForm):
    def __init__(self, community: Community, data: Any) -> None:
        super().__init__(community, data)
        for role in _ROLES:
            self.fields[role] = Picker(role.capitalize(), characters.approved(community))
            self.fields[f"{role}-tactic"] = tactic_field(f"The {role}'s tactic")
        self.order_fields([*_ROLES, "play", *(f"{role}-tactic" for role in _ROLES)])
        self.tucked_away = [name for name in self.fields if name not in _ROLES]

    def field_at(self, path: KeyPath) -> str | None:
        if path[:1] == ("fighters",) and path[2:3] == ("tactic",):
            return f"{_ROLES[int(path[1])]}-tactic"
        return super().field_at(path)

    def fighters(self) -> list[dict[str, object]]:
        sheets = sheets_of([self.cleaned_data[role] for role in _ROLES])
        tactics = (self.cleaned_data[f"{role}-tactic"] for role in _ROLES)
        return [sheet | ({"tactic": tactic} if tactic else {}) for sheet, tactic in zip(sheets, tactics, strict=True)]
