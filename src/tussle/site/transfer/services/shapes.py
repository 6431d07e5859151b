"""The type that each column of an export must have. It follows from the model, but for what is inside JSON."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, Literal

from django.db import models as fields
from django.db.models import Model
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, create_model

from tussle.campaign import Draws, Format, Fought, MatchState
from tussle.site import models
from tussle.site.fights.services.clocks import MOST_HOURS
from tussle.site.profiles.services import profiles
from tussle.site.transfer.services.contents import Table
from tussle.text import clean
from tussle.text.prose import forum_tag

_STRICT = ConfigDict(strict=True)
# With room to count on from there.
_LARGEST_WHOLE, _LARGEST_BIG = 2**30, 2**62
_YEARS = range(1970, 3000)


def _moment(text: str) -> str:
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None or moment.year not in _YEARS:
        raise ValueError("it has no time zone, or an odd year")
    return text


def _text(text: str) -> str:
    if "\x00" in text:
        raise ValueError("it holds a null character")
    return text


def _name(text: str) -> str:
    clean(text)
    return text


def _tag(text: str) -> str:
    if forum_tag(text) != text:
        raise ValueError("it is not a forum tag")
    return text


def _as_a_profile_has(field: str) -> Any:
    def check(text: str) -> str:
        if profiles.READERS[field](text) != text:
            raise ValueError("it is not written as Tussle stores it")
        return text

    return Annotated[str, AfterValidator(check)]


def _one_of(choices: Iterable[object], shape: Any = Any) -> Any:
    known = list(choices)

    def check(value: object) -> object:
        if value not in known:
            raise ValueError("it is not one of the choices")
        return value

    return Annotated[shape, AfterValidator(check)]


class _Change(BaseModel):
    model_config = _STRICT
    key: str
    was: Any
    now: Any


class _Terms(BaseModel):
    model_config = _STRICT
    options: dict[str, Any]
    rounds: int | None
    turns: int | None
    any_order: list[str]


class _OpenTerms(BaseModel):
    model_config = _STRICT
    options: dict[str, Any]
    outcomes: list[str]
    board: str
    stakes: str
    rounds: int | None
    turns: int | None
    turn_hours: int | None


class _Contest(BaseModel):
    model_config = _STRICT
    stat: str
    names: Annotated[list[str], Field(min_length=2, max_length=2)]
    numbers: Annotated[list[int], Field(min_length=2, max_length=2)]
    winner: str
    sides: list[int]
    working: str


_Table = dict[str, Any]
_Name = Annotated[str, AfterValidator(_name)]
_Tag = Annotated[str, AfterValidator(_tag)]
_Hash = Annotated[str, Field(pattern="^([0-9a-f]{64})?$")]
_Steps = list[Annotated[int, Field(ge=0, le=_LARGEST_WHOLE)]]
_NARROWER: dict[type[Model], dict[str, Any]] = {
    models.Account: {"username": _Name},
    models.Community: {"name": _Name, "options": _Table, "boards": list[_Name], "colour": _as_a_profile_has("colour")}
    | dict.fromkeys(("late_hours", "late_passes"), Annotated[int, Field(ge=1, le=MOST_HOURS)]),
    models.Character: {
        "name": _Name,
        "life": Literal["active", "retired", "dead"],
        **dict.fromkeys(("sheet", "stored_state", "proposed"), _Table),
        "proposed_changes": list[_Change],
        **{field: _as_a_profile_has(field) for field in profiles.READERS},
    },
    models.Beast: {"name": _Name, "sheet": _Table},
    models.FreeRoll: {"faces": list[int], "contest": _Contest},
    models.Group: {"ranks": list[str], "stealing_ranks": list[str]},
    models.Bout: {
        "terms": _Terms,
        # It is shown as a link.
        "thread": Annotated[str, Field(pattern=r"^((?i:https?)://[^\x00]+)?$")],
        "outcomes": list[str],
        "anchor": _Hash,
        "earlier_anchors": list[_Hash],
        "long_corrections": list[Annotated[_Steps, Field(min_length=2, max_length=2)]],
        "head": _Table,
        "position": _Table,
    },
    models.Member: {"forum_tag": _Tag},
    models.Seat: {
        "forum_tag": _Tag,
        "sheet": _Table,
        "challenged_with": _Table,
        **dict.fromkeys(("open_steps", "posted_steps", "self_played_steps"), _Steps),
        "earlier_closings": list[str],
    },
    models.FormerPlayer: {"closings": list[_Hash]},
    models.Step: {"sealed": _Table, "shares": list[Annotated[tuple[str, float], Field(strict=False)]]},
    models.Edition: {"renames": dict[str, dict[str, str]]},
    models.LedgerEntry: {"changes": list[_Change]},
    models.Request: {"details": _Table, "notes": list[str]},
    models.Tournament: {"format": _one_of(Format), "draws": _one_of(Draws), "terms": _Table},
    models.OpenChallenge: {"terms": _OpenTerms},
    models.Pairing: {"state": _one_of(MatchState)},
    models.Leg: {"state": _one_of(Fought)},
}
_BY_KIND: tuple[tuple[Any, Any], ...] = (
    (fields.BooleanField, bool),
    ((fields.BigIntegerField, fields.ForeignKey), Annotated[int, Field(ge=-_LARGEST_BIG, le=_LARGEST_BIG)]),
    (fields.IntegerField, Annotated[int, Field(ge=-_LARGEST_WHOLE, le=_LARGEST_WHOLE)]),
    (fields.FloatField, float),
    (fields.DateTimeField, Annotated[str, AfterValidator(_moment)]),
    ((fields.TextField, fields.CharField), Annotated[str, Field(min_length=0), AfterValidator(_text)]),
)


def _shape(table: Table, column: "fields.Field[Any, Any]") -> Any:
    shape = _NARROWER.get(table.model, {}).get(column.name)
    if shape is None:
        shape = next(shape for kind, shape in _BY_KIND if isinstance(column, kind))
    if column.choices:
        shape = _one_of(dict(column.flatchoices), shape)
    return shape | None if column.null else shape


def row_shape(table: Table) -> type[BaseModel]:
    columns: dict[str, Any] = {one.attname: (_shape(table, one), ...) for one in table.fields}
    return create_model(table.model.__name__, __config__=_STRICT, **columns)
