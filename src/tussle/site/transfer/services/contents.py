"""What a community's export carries, and what it leaves out and why. A test fails for any field that is in neither."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Field, Model

from tussle.site import models


@dataclass(frozen=True)
class Table:
    model: type[Model]
    community_lookup: str | None
    """How a query gets from a row to its community. Shared tables have none, and give the rows that are referred to."""
    carried: str
    left_out: Mapping[str, str] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return self.model._meta.label_lower

    @property
    def fields(self) -> "list[Field[Any, Any]]":
        named = {"id", *self.carried.split()}
        return [one for one in self.model._meta.fields if one.name in named]

    @property
    def columns(self) -> list[str]:
        return [one.attname for one in self.fields]


_CREDENTIAL = "It lets somebody in, and belongs to one site."
_OF_THIS_SITE = "It says what the account is on one site."
_REMINDED_AGAIN = "After a move, late players are reminded afresh."
_DISCORD = "It holds a webhook's secret, or what one site's bot knows. A file must not claim anyone's Discord name."

# Each comes after those that its checks need.
EXPORTED = (
    Table(models.Rules, None, "digest text"),
    Table(
        models.Account,
        None,
        "username key is_deleted",
        {"password": _CREDENTIAL} | dict.fromkeys(("last_login", "is_host", "is_demo", "awaited_in"), _OF_THIS_SITE),
    ),
    Table(
        models.Community,
        "pk",
        "slug name about rules draft options time_zone format private prose_on_forum boards turn_hours paused "
        "auto_rewards challenge_odds advice compact health_bars before_block after_block colour picture "
        "late_hours late_passes",
        {"late_checked": _REMINDED_AGAIN},
    ),
    Table(models.Edition, "community", "community number rules note by at renames"),
    Table(models.Member, "community", "community account forum_tag role away_since away_until"),
    Table(models.Removal, "community", "community discord_digest", {"account": "On another site they have none."}),
    Table(
        models.Character,
        "community",
        "community owner awaited name key sheet stored_state life proposed proposed_changes refusal version changed "
        "pronouns colour link picture",
    ),
    Table(models.Picture, "community", "community character webp"),
    Table(models.OwnerLink, "community", "community key name issuer expires claimant", {"digest": _CREDENTIAL}),
    Table(models.FreeRoll, "community", "community account number label formula faces contest created"),
    Table(models.Group, "community", "community name key ranks stealing_ranks"),
    Table(models.Beast, "community", "community name key sheet run_by"),
    Table(models.Ware, "community", "community name price"),
    Table(models.OpenChallenge, "community", "community character account wanted terms ends"),
    Table(
        models.Bout,
        "community",
        "community creator stage title outcome rules terms board spar stakes thread outcomes turn_hours prose_on_forum "
        "judged awaits_marks "
        "anchor earlier_anchors head position step last_hash long_corrections ended paused_since version "
        "changed boss_event open_challenge",
        {"secret": "Whoever has it can foresee rolls.", "picks": "Whoever exports may be their opponent."}
        | dict.fromkeys(("links_spent", "renewal_due"), "An import renews the chain."),
    ),
    Table(
        models.Seat,
        "bout__community",
        "bout name sheet challenged_with character account run_by accepted declined seed waiting must_post "
        "clock_started due open_steps posted_steps self_played_steps prose_step closing_prose earlier_closings "
        "forum_tag result summoner",
        dict.fromkeys(("link_digest", "link_known_to"), _CREDENTIAL)
        | dict.fromkeys(("reminded_of", "grace_ends", "missed"), _REMINDED_AGAIN)
        | {"thinking_since": "An import has it think again."},
    ),
    Table(models.FormerPlayer, "seat__bout__community", "seat account last_step closings"),
    Table(
        models.Step, "bout__community", "bout number sealed shares request answered_with corrected_by staff staff_name"
    ),
    Table(models.StaffTicket, "bout__community", "bout kind step seat text raised settled settled_by answer"),
    Table(models.LedgerEntry, "character__community", "character kind reason by at changes bout thread reverses"),
    Table(
        models.Request,
        "community",
        "community kind status title character other bout thread points details consent notes created due decided_by "
        "answer entry",
    ),
    Table(models.Tournament, "community", "community creator name format draws terms stage by_lot created"),
    Table(models.Entrant, "tournament__community", "tournament character seed withdrawn"),
    Table(
        models.Pairing,
        "tournament__community",
        "tournament number round first second state result refusal struck award award_reason awarded_by award_basis",
    ),
    Table(models.Leg, "pairing__tournament__community", "pairing bout state"),
    Table(models.Season, "community", "community name started ended"),
    Table(models.OldLink, "community", "community number bout character tournament account"),
)

LEFT_OUT: dict[type[Model], str] = {
    models.ApiToken: _CREDENTIAL,
    models.PushKey: _CREDENTIAL,
    models.PushSubscription: _CREDENTIAL,
    models.Preferences: _OF_THIS_SITE,
    models.News: "It is personal, and all that it tells of is in the fights and the characters' histories.",
    models.Invitation: _CREDENTIAL,
    models.HeldLink: _CREDENTIAL,
    models.CharacterAsk: "Whoever asks is not a member yet, and asks again on the new site.",
    models.DeletedCommunity: "It keeps the old addresses of one site unused.",
    models.Receipt: "It only lets this site answer a form that is sent twice.",
    models.Workbench: "It is one admin's unfinished answers. Once she saves them, the draft carries them.",
    models.Practice: "It is one player's own, counts for nothing, and lasts only some days.",
    models.Tally: "It only slows down repeated tries, for some minutes.",
    models.Standing: "An import counts the fights again.",
    models.Job: "It is a message that one site has to send, or a result that can be worked out again.",
    **dict.fromkeys((models.DiscordUser, models.DiscordLink, models.DiscordThread, models.DiscordDraft), _DISCORD),
}


def references_to(model: type[Model]) -> Iterator[tuple[Table, str]]:
    """Lists each column of an export that holds an id of this model."""
    return ((table, one.attname) for table in EXPORTED for one in table.fields if one.related_model is model)
