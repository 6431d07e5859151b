"""Characters, their ledgers, and the links that give imported ones to their players."""

import re
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from tussle.campaign import State, apply, group_of, outstanding
from tussle.site.accounts.models import Account
from tussle.site.communities.models import Community

_FORMS = {"she": ("her", "her"), "he": ("him", "his"), "they": ("them", "their"), "it": ("it", "its")}


class OwnerLink(models.Model):
    """One name in a roster's owner column."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="owner_links")
    key = models.TextField()
    name = models.TextField()
    digest = models.TextField(null=True, unique=True)
    """Empty once the link is used."""
    issuer = models.ForeignKey(Account, models.CASCADE, related_name="+")
    expires = models.DateTimeField()
    claimant = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")
    """Who redeemed it, so that importing again leaves their characters with them."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=["community", "key"], name="one_link_for_an_owner"),)


class HeldLink(models.Model):
    """Who opened a link whose issuer has lost the right to make it. They get nothing until staff confirm them."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="held_links")
    digest = models.TextField(unique=True)
    """Of an owner's link, or an imported account's."""
    account = models.ForeignKey(Account, models.CASCADE, related_name="+")

    class Meta:
        ordering = ("pk",)


class Character(models.Model):
    community = models.ForeignKey(Community, models.CASCADE, related_name="characters")
    owner = models.ForeignKey(Account, models.PROTECT, null=True, related_name="characters")
    awaited = models.TextField(default="")
    """The name of a player who has not redeemed their link yet."""
    name = models.TextField()
    key = models.TextField()
    sheet = models.JSONField(null=True)
    """The approved sheet, if there is one yet. It and the next two are worked out from the ledger."""
    stored_state = models.JSONField(default=dict)
    life = models.TextField(default="active")
    proposed = models.JSONField(null=True)
    """A first sheet or a change, as it was sent, which staff have not approved."""
    proposed_changes = models.JSONField(default=list)
    """The proposal as ledger changes, so that approving it keeps whatever happened in between."""
    refusal = models.TextField(default="")
    version = models.IntegerField(default=0)
    """Counts proposals, so that staff approve the one that they read."""
    changed = models.DateTimeField(default=timezone.now)
    pronouns = models.TextField(default="")
    colour = models.TextField(default="")
    link = models.TextField(default="")
    """The address of its profile on the forum."""
    picture = models.TextField(default="")
    """A digest of its portrait, if it has one. It is in the portrait's address, so that browsers can keep that."""

    class Meta:
        ordering = ("key",)
        constraints = (models.UniqueConstraint(fields=["community", "key"], name="one_character_of_a_name"),)
        indexes = (
            models.Index(fields=["community", "owner", "key"]),
            models.Index(fields=["community", "changed"], condition=models.Q(proposed__isnull=False), name="proposals"),
            models.Index(fields=["owner", "community", "key"], condition=~models.Q(refusal=""), name="refusals"),
        )

    def get_absolute_url(self) -> str:
        return reverse("character", args=[self.pk])

    @property
    def picture_url(self) -> str:
        return reverse("portrait", args=[self.pk, self.picture]) if self.picture else ""

    @property
    def _pronoun_forms(self) -> tuple[str, str]:
        """Goes by the first of "she/they". For pronouns whose forms are not known, the name stands in."""
        first = re.findall(r"\w+", self.pronouns.lower())[:1] or ["they"]
        return _FORMS.get(first[0], (self.name, f"{self.name}'s"))

    @property
    def them(self) -> str:
        """For screens only. Pronouns can change, so a result block never has them."""
        return self._pronoun_forms[0]

    @property
    def their(self) -> str:
        return self._pronoun_forms[1]

    @property
    def state(self) -> State:
        return State.from_json(self.stored_state)

    @property
    def proposed_state(self) -> State:
        """What approving the proposal would make it now."""
        return apply(self.state, outstanding(self.state, self.proposed_changes))

    @property
    def proposal(self) -> dict[str, Any] | None:
        """The proposed sheet, with all that has happened to the character since it was sent."""
        return dict(self.proposed_state.sheet) if self.proposed and self.sheet else self.proposed

    def drop_proposal(self) -> None:
        self.proposed, self.proposed_changes, self.refusal = None, [], ""

    @property
    def active(self) -> bool:
        return self.sheet is not None and self.life == "active"

    @property
    def group(self) -> str:
        return group_of(self.community.game, self.state)

    @property
    def player(self) -> str:
        return self.owner.username if self.owner else self.awaited or "nobody yet"

    @property
    def who_consents(self) -> str:
        return self.player if self.owner or self.awaited else f"{self.name}'s player, once there is one"

    @property
    def status(self) -> str:
        if self.proposed is None:
            return "approved"
        return "refused" if self.refusal else "pending"


class CharacterAsk(models.Model):
    """Somebody's word, through the roster's link, that a character is theirs. It gives nothing until staff confirm."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="asks")
    account = models.ForeignKey(Account, models.CASCADE, related_name="character_asks")
    contested = models.BooleanField(default=False)
    """Somebody else has asked too. It stays so, even if they withdraw."""
    refusal = models.TextField(default="")

    class Meta:
        ordering = ("pk",)
        constraints = (models.UniqueConstraint(fields=["character", "account"], name="one_ask_for_a_character"),)


class LedgerEntry(models.Model):
    """One change to a character. It is never edited: a mistake is reversed by a new entry."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="entries")
    kind = models.TextField()
    reason = models.TextField()
    by = models.TextField()
    at = models.DateTimeField(default=timezone.now)
    changes = models.JSONField()
    bout = models.ForeignKey("Bout", models.PROTECT, null=True, related_name="entries")
    thread = models.TextField(default="")
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")

    class Meta:
        ordering = ("pk",)

    @property
    def stands(self) -> bool:
        return not hasattr(self, "reversal")

    @property
    def in_force(self) -> bool:
        """Follows reversals of reversals."""
        entry, holds = self, True
        while not entry.stands:
            entry, holds = entry.reversal, not holds
        return holds
