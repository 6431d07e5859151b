"""What all forms share: showing a refusal beside its field, and refusing a page that is out of date."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

from django import forms
from django.forms.utils import ErrorDict
from django.http import QueryDict

from tussle.errors import DiceError, KeyPath, Problem, TussleError
from tussle.site.core.errors import StaleError, status_of
from tussle.site.core.keys import digest_of

_STAYS_ON_THE_FORM = (409, 422, 429)


@contextmanager
def refusals() -> Iterator[list[TussleError]]:
    """Catches a refusal of what was typed, so that the form can be shown again with its text."""
    caught: list[TussleError] = []
    try:
        yield caught
    except TussleError as error:
        if isinstance(error, DiceError) or status_of(error) not in _STAYS_ON_THE_FORM:
            raise
        caught.append(error)


def messages_of(caught: Iterable[TussleError]) -> list[str]:
    return [problem.message for error in caught for problem in error.problems]


def refused(caught: Sequence[TussleError]) -> dict[str, Any]:
    """The status and the problems with which to show a page, after what `refusals` caught."""
    return {"status": status_of(caught[0]) if caught else 200, "problems": messages_of(caught)}


class PageForm(forms.Form):
    status = 200
    tucked_away: Sequence[str] = ()
    """The fields that core/parts/tucked_form.html folds away."""

    def shown(self) -> dict[str, object]:
        """What the page shows, and its reader relies on. A subclass may add things that are not fields."""
        # What a picker starts with is only a suggestion.
        fields = (field for field in self if field.widget_type != "picker")
        return {field.name: field.initial for field in fields if field.initial is not None}

    def seen(self) -> str:
        """A digest of each thing that is shown. core/parts/form_errors.html sends it back with the form."""
        return json.dumps({name: digest_of(repr(value))[:12] for name, value in self.shown().items()})

    def full_clean(self) -> None:
        """Also refuses a form whose page is out of date, and puts in each field that changed what it holds now."""
        changed = self._changed_since_seen() if self.is_bound else []
        notes = [self._put_back(name) for name in changed if name in self.fields]
        super().full_clean()
        if changed:
            self.status = StaleError.status
            self.add_error(None, "This changed while your page was open, so nothing was saved. Look again.")
        for name, note in notes:
            self.add_error(name, note)

    def _changed_since_seen(self) -> list[str]:
        now = json.loads(self.seen())
        try:
            seen = dict(json.loads(self.data.get(self.add_prefix("seen"), "")))
        except (ValueError, TypeError):  # The bot builds its forms anew, and sends none.
            return []
        return [name for name in now | seen if now.get(name) != seen.get(name)]

    def _put_back(self, name: str) -> tuple[str, str]:
        field, data = self[name], cast(QueryDict, self.data).copy()
        sent = ", ".join(data.getlist(field.html_name))
        values = field.initial if isinstance(field.initial, list | tuple) else [field.initial]
        data.setlist(field.html_name, [str(value) for value in values if value is not None and value is not False])
        self.data = data
        quoted = f" You sent: {sent}" if sent and not isinstance(field.field, forms.BooleanField) else ""
        return name, f"Somebody changed this, and it now shows what they chose.{quoted}"

    def essentials(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.tucked_away]

    def extras(self) -> list[forms.BoundField]:
        return [self[name] for name in self.tucked_away if name in self.fields]

    def extras_need_a_look(self) -> bool:
        return any(field.errors for field in self.extras())

    @property
    def was_refused(self) -> bool:
        """Whether a service refused it. In a template, `form.status` would find a field of that name first."""
        return self.status != PageForm.status

    def field_at(self, path: KeyPath) -> str | None:
        names = ("-".join(map(str, path[:length])) for length in (2, 1))
        return next((name for name in names if name in self.fields), None)

    def show_problems(self, problems: Iterable[Problem]) -> None:
        if not self.is_bound and not self.errors:
            self._errors, self.cleaned_data = ErrorDict(), {}
        for problem in problems:
            self.add_error(self.field_at(problem.path), str(problem) if problem.file else problem.message)

    @contextmanager
    def attempt(self) -> Iterator[dict[str, Any]]:
        """Gives the form's values. If the work inside is refused, the form shows why and the code after it runs."""
        with refusals() as caught:
            yield self.cleaned_data
        for error in caught:
            self.show_problems(error.problems)
            self.status = status_of(error)


class SearchForm(PageForm):
    """A search box with more fields folded away, for core/parts/search.html. It is sent in the page's address."""

    def __init__(self, data: QueryDict, label: str) -> None:
        super().__init__(data)
        self.fields["find"] = forms.CharField(label=label, required=False, widget=forms.TextInput({"type": "search"}))

    def extras(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name != "find"]

    def narrowed(self) -> bool:
        return any(field.data for field in self.extras())


def menu(label: str, choices: Iterable[tuple[Any, str]]) -> forms.CharField:
    """A list to choose from, where a service judges the choice."""
    return forms.CharField(label=label, required=False, widget=forms.Select(choices=list(choices)))


def line(label: str, help_text: str = "", *, required: bool = False, **attrs: Any) -> forms.CharField:
    return forms.CharField(label=label, help_text=help_text, required=required, widget=forms.TextInput(attrs))


def area(label: str, help_text: str = "", *, required: bool = False, rows: int = 5, **attrs: Any) -> forms.CharField:
    return forms.CharField(
        label=label, help_text=help_text, required=required, widget=forms.Textarea({"rows": rows, **attrs})
    )


def prose_area(label: str, help_text: str, *, required: bool = False) -> forms.CharField:
    """A box that keeps the indent of a post's first line."""
    field = area(label, help_text, required=required)
    field.strip = False
    return field


def tick(label: str, help_text: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


def whole(label: str, help_text: str = "") -> forms.IntegerField:
    return forms.IntegerField(label=label, help_text=help_text, required=False, min_value=1)


def one_of(
    label: str, choices: Iterable[tuple[Any, str]], help_text: str = "", *, radios: bool = False
) -> forms.ChoiceField:
    widget = forms.RadioSelect if radios else forms.Select
    return forms.ChoiceField(label=label, help_text=help_text, choices=list(choices), required=False, widget=widget)


def some_of(label: str, choices: Iterable[tuple[Any, str]], help_text: str = "") -> forms.MultipleChoiceField:
    widget = forms.CheckboxSelectMultiple
    return forms.MultipleChoiceField(
        label=label, help_text=help_text, choices=list(choices), required=False, widget=widget
    )


def as_choices(names: Iterable[object]) -> list[tuple[str, str]]:
    return [(str(name), str(name)) for name in dict.fromkeys(names)]


def choose(label: str, choices: Iterable[tuple[Any, str]], help_text: str = "", *, radios: bool = False) -> forms.Field:
    field = one_of(label, choices, help_text, radios=radios)
    field.required = True
    return field


def thread_field(help_text: str = "Its address, or its title.", *, required: bool = True) -> forms.Field:
    return line("Thread", help_text, required=required, autocapitalize="none")
