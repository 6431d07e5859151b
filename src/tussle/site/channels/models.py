"""What each person wants to be pinged about."""

from django.db import models

from tussle.site.accounts.models import Account


class Interest(models.TextChoices):
    TURNS = "turns", "It's my turn, or I'm asked to agree"
    REMINDERS = "reminders", "A deadline is close"
    FIGHTS = "fights", "A fight ends, or a draw is offered"
    CHARACTERS = "characters", "Something happens to my character"
    REPLIES = "replies", "Staff reply to me"
    RULES = "rules", "The rules change"


class Preferences(models.Model):
    account = models.OneToOneField(Account, models.CASCADE, related_name="preferences")
    muted = models.JSONField(default=list)
    """The interests that she has switched off."""
    discord_id = models.TextField(default="")
    """As she typed it. Nothing proves that it is hers, so it is only ever pinged, and signs nobody in."""

    @property
    def interests(self) -> list[str]:
        return [one for one in Interest.values if one not in self.muted]
