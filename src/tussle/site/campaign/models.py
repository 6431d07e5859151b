"""What lies between fights: requests that staff decide, groups and the bazaar."""

from datetime import timedelta
from typing import Final

from django.db import models
from django.urls import reverse
from django.utils import timezone

from tussle.site.characters.models import Character, LedgerEntry
from tussle.site.communities.models import Community
from tussle.site.fights.models import Bout

PATIENCE = timedelta(days=7)
"""How long a victim's consent or a thief's answer is awaited before staff see it, and a winner is reminded to claim."""
REVERSED: Final = "reversed"


class Request(models.Model):
    """Something that changes a character once it is decided."""

    class Kind(models.TextChoices):
        REWARD = "reward"
        TRAINING = "training"
        LEARNING = "learning"
        JOINING = "joining"
        OUTCOME = "outcome"
        CONDITION = "condition"
        DEATH = "death"
        STEAL = "steal"
        HANDOVER = "handover"

    class Status(models.TextChoices):
        PENDING = "pending"
        APPROVED = "approved"
        REFUSED = "refused"
        WITHDRAWN = "withdrawn"

    class Consent(models.TextChoices):
        NOT_NEEDED = "not needed"
        AWAITED = "awaited"
        GIVEN = "given"

    AFTERMATH = (Kind.REWARD, Kind.CONDITION, Kind.DEATH)
    """The kinds that the rules themselves open when a fight ends."""

    # SQLite would take an index on this alone for the one below, and read every request that was ever made.
    community = models.ForeignKey(Community, models.CASCADE, related_name="requests", db_index=False)
    kind = models.TextField(choices=Kind)
    status = models.TextField(choices=Status, default=Status.PENDING)
    title = models.TextField()
    character = models.ForeignKey(Character, models.CASCADE, related_name="requests")
    """The one that it changes."""
    other = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    """The winner who requests an outcome, or the thief."""
    bout = models.ForeignKey(Bout, models.PROTECT, null=True, related_name="requests")
    thread = models.TextField(default="")
    points = models.BigIntegerField(null=True)
    details = models.JSONField(default=dict)
    consent = models.TextField(choices=Consent, default=Consent.NOT_NEEDED)
    notes = models.JSONField(default=list)
    """What has happened to it, and what staff should know, a sentence each."""
    created = models.DateTimeField(default=timezone.now)
    due = models.DateTimeField(null=True)
    decided_by = models.TextField(default="")
    answer = models.TextField(default="")
    entry = models.ForeignKey(LedgerEntry, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ("pk",)
        indexes = (models.Index(fields=["community", "status"]),)

    def get_absolute_url(self) -> str:
        return reverse("request", args=[self.pk])

    @property
    def pending(self) -> bool:
        return self.status == self.Status.PENDING

    @property
    def verdict(self) -> str:
        """Its status as people are shown it. That it was reversed is read from the ledger, and never stored."""
        is_reversed = self.status == self.Status.APPROVED and self.entry and not self.entry.in_force
        return REVERSED if is_reversed else self.status


class Group(models.Model):
    """A group's name and ranks. Membership is kept in each character's ledger."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="groups")
    name = models.TextField()
    key = models.TextField()
    ranks = models.JSONField(default=list)
    stealing_ranks = models.JSONField(default=list)

    class Meta:
        ordering = ("key",)
        constraints = (models.UniqueConstraint(fields=["community", "key"], name="one_group_of_a_name"),)


class Ware(models.Model):
    community = models.ForeignKey(Community, models.CASCADE, related_name="wares")
    name = models.TextField()
    price = models.BigIntegerField()

    class Meta:
        ordering = ("name",)
        constraints = (models.UniqueConstraint(fields=["community", "name"], name="one_price_for_a_ware"),)
