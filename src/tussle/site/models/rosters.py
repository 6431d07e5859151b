"""The links by which players claim the characters that were imported for them."""

from django.db import models

from tussle.site.models.communities import Community
from tussle.site.models.people import Account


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
    """Who turned out to have this name, so that importing again leaves their characters with them."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=["community", "key"], name="one_link_for_an_owner"),)
