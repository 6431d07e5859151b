"""A practice fight. It points to no character, so nothing can follow from it."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from tussle.site.accounts.models import Account
from tussle.site.communities.models import Community
from tussle.site.rulebooks.models import Rules


class Practice(models.Model):
    """It is played anew from its seed and actions each time that it is read, and deleted after some days."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="+")
    account = models.ForeignKey(Account, models.CASCADE, related_name="+")
    rules = models.ForeignKey(Rules, models.CASCADE, related_name="+")
    start = models.JSONField()
    """The fighters and terms, keyed as in a script."""
    level = models.TextField()
    bonuses = models.BooleanField()
    seed = models.TextField()
    actions = models.JSONField(default=list)
    forfeited = models.BooleanField(default=False)
    rated = models.JSONField(default=list)
    """Her moves, as far as the review has come."""
    reviewed = models.BooleanField(default=False)
    version = models.IntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("practice", args=[self.pk])
