"""Several sheets on one page, typed in or filled from pasted stat blocks."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from tussle.engine import room_for
from tussle.errors import Faults, InputError, Problem
from tussle.importers import Pasted, read_stat_blocks
from tussle.rulebook import read_options, read_sheet
from tussle.site.characters.services.characters import group_keys
from tussle.site.core import throttle
from tussle.site.core.forms import line, messages_of, one_of, refusals
from tussle.site.core.picker import Picker, picked, picking
from tussle.site.models import Account, Beast, Community, Seat
from tussle.site.rulebooks.forms.fields import SheetForm
from tussle.widgets import sheets


def faults_of(community: Community, pasted: Pasted) -> list[Problem]:
    faults = Faults()
    with faults.gather():
        read_sheet(community.rulebook, read_options(community.rulebook, community.options), pasted.written)
    return [*pasted.problems, *faults.problems]


def without_false_group(community: Community, written: dict[str, object]) -> dict[str, object]:
    return sheets.without_false_group(community.rulebook, written, group_keys(community))


def tactic_field(label: str = "Tactic") -> forms.Field:
    return line(label, "Moves with commas between. It plays the first that is legal, and else the usual ones.")


class FighterForm(SheetForm):
    def __init__(self, community: Community, data: QueryDict | None, written: Mapping[str, object], place: int) -> None:
        super().__init__(community.rulebook, data, written, prefix=f"f{place}")
        self.community, self.ignored, self._tactic = community, list[str](), written.get("tactic")
        if community.rulebook.fight.most_fighters != 2:
            self.fields["side"] = line("Side", "Fighters with the same side are a team. Leave it empty for one alone.")
            self.fields["side"].initial = written.get("side")

    def ask_who_runs_it(self, run_by: str = Seat.RunBy.PLAYER) -> None:
        self.fields["run-by"], self.fields["tactic"] = one_of("Run by", Seat.RunBy.choices), tactic_field()
        self.initial = {
            "run-by": run_by,
            "tactic": ", ".join(self._tactic) if isinstance(self._tactic, list) else None,
        }
        self.tucked_away = [*self.tucked_away, "tactic"]

    def run_by(self) -> str:
        self.is_valid()
        return self.cleaned_data.get("run-by") or Seat.RunBy.PLAYER

    def written(self) -> dict[str, object]:
        written = {name: value for name, value in super().written().items() if name != "run-by"}
        return without_false_group(self.community, written)


class Roster:
    """A form for each fighter. `editing` is true while the last press only filled, added or removed a sheet."""

    def __init__(self, community: Community, post: QueryDict | None, sender: Account, *, runners: bool) -> None:
        self.most = room_for(community.rulebook)
        self.paste, self.notes = post.get("paste", "") if post else "", list[str]()
        self.editing = post is not None and "roster" in post
        count = int(typed) if post and (typed := post.get("count", "")).isdecimal() and len(typed) < 4 else 2
        pressed = post.get("roster") if post else None
        count = max(2, min(self.most, count + {"add": 1, "remove": -1}.get(pressed or "", 0)))
        # A sheet that was only just added is blank, and has no faults to show yet.
        blank = [self.editing and f"f{n}-name" not in (post or ()) for n in range(count)]
        self.forms = [FighterForm(community, None if blank[n] else post, {}, n) for n in range(count)]
        if pressed == "fill":
            self._fill(community, sender)
        for form in self.forms if runners else ():
            form.ask_who_runs_it()

    def offer(self, beasts: QuerySet[Beast], post: QueryDict | None) -> None:
        """Offers the bestiary. One that is picked takes the last sheet with no name, or else a new one."""
        self.beast = picking("beast", Picker("Boss or NPC", beasts)) if beasts[:1] else None
        if not post or post.get("roster") != "beast":
            return
        with refusals() as caught:
            beast = picked("beast", beasts, post)
            free = [place for place in range(len(self.forms)) if not post.get(f"f{place}-name", "").strip()]
            if (place := max(free, default=len(self.forms))) >= self.most:
                raise InputError(f"A fight takes at most {self.most}.", "Empty the name on a sheet to replace it.")
            self.forms[place : place + 1] = [FighterForm(self.forms[0].community, None, beast.sheet, place)]
            self.forms[place].ask_who_runs_it(beast.run_by)
        self.beast_notes = messages_of(caught)

    def _fill(self, community: Community, sender: Account) -> None:
        with refusals() as caught:
            throttle.count(throttle.PASTES, sender.pk)
            blocks = read_stat_blocks(community.rulebook, self.paste, group_keys(community))
            if not blocks or len(blocks) > self.most:
                self.notes.append(f"{len(blocks)} stat blocks were found, and a fight takes 2 to {self.most}.")
            for place, pasted in enumerate(blocks[: self.most]):
                self.forms[place : place + 1] = [FighterForm(community, None, pasted.written, place)]
                self.forms[place].ignored = pasted.ignored
                self.forms[place].show_problems(faults_of(community, pasted))
        self.notes += messages_of(caught)

    def written(self) -> list[dict[str, object]]:
        return [form.written() for form in self.forms]

    def take_own(self, problems: Iterable[Problem]) -> list[Problem]:
        """Shows the problems of single sheets on those sheets, and gives back the rest."""
        rest = []
        for problem in problems:
            if problem.path[:1] == ("fighters",) and problem.path[1:]:
                self.forms[int(problem.path[1])].show_problems([replace(problem, path=problem.path[2:])])
            else:
                rest.append(problem)
        return rest
