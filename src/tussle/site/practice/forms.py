"""Who practises against whom."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from tussle.odds.play import has_bonuses
from tussle.site.characters.services import characters
from tussle.site.core.forms import one_of
from tussle.site.core.picker import Picker
from tussle.site.fights.forms.terms import LimitForm
from tussle.site.models import Character, Community

_BONUSES = [("usual", "You both get the usual ones"), ("none", "Nobody gets any")]


class PracticeForm(LimitForm):
    def __init__(
        self, community: Community, data: Any, own: QuerySet[Character], bosses: Mapping[str, Mapping[str, Any]]
    ) -> None:
        super().__init__(community, data)
        self._bosses = bosses
        self.fields["mine"] = Picker("You play", own)
        named = ((key, sheet["name"]) for key, sheet in bosses.items())
        against = [("twin", "A twin"), ("roster", "Someone else"), *named]
        self.fields["against"] = one_of("Against", against, radios=True)
        self.fields["opponent"] = Picker("Who?", characters.approved(community), required=False)
        if has_bonuses(community.rulebook):
            self.fields["bonuses"] = one_of("Bonuses", _BONUSES, radios=True)
        self.order_fields(["mine", "against", "opponent", "bonuses"])
        self.tucked_away = list(self.fields)[3:]
        self.initial["bonuses"] = "usual"

    def shown(self) -> dict[str, object]:
        return {}

    def clean(self) -> None:
        if self.cleaned_data.get("against") == "roster" and self.cleaned_data.get("opponent", True) is None:
            self.add_error("opponent", "Pick one.")

    def opponent(self) -> Character | Mapping[str, Any]:
        typed = self.cleaned_data
        chosen: Character = typed["opponent" if typed["against"] == "roster" else "mine"]
        return self._bosses.get(typed["against"], chosen)
