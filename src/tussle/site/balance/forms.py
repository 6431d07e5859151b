"""What a balance report asks."""

from typing import Any

from tussle.errors import KeyPath
from tussle.site.core.forms import one_of, tick
from tussle.site.fights.forms.terms import LimitForm
from tussle.site.models import Community


class BalanceForm(LimitForm):
    def __init__(self, community: Community, data: Any, has_roster: bool) -> None:
        super().__init__(community, data)
        rulebook = community.rulebook
        usual = ("builds", "The starting builds" if rulebook.creation else "Made-up sheets")
        sources = [("roster", "Our characters"), usual] if has_roster else [usual]
        self.fields["fighters"] = one_of("Compare", sources, radios=True)
        self.fields["best_moves"] = tick("Find each fighter's best moves", "Else all play the rulebook's usual ones.")
        self.add_options(rulebook, rulebook.options, community.options)
        self.order_fields(["fighters", "best_moves"])
        self.initial = {"fighters": "roster" if has_roster else "builds", "best_moves": True}

    def field_at(self, path: KeyPath) -> str | None:
        return super().field_at(("options", *path[1:]) if path[:1] == ("change",) else path)
