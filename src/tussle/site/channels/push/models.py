"""The site's push keys, and the browsers that have asked for notifications."""

from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone

from tussle.site.accounts.models import Account

_BROWSERS = {"apple.com": "iPhone, iPad or Safari", "mozilla.com": "Firefox", "windows.com": "Edge"}


class PushKey(models.Model):
    """The one pair of keys by which push services know this site."""

    private_pem = models.TextField()
    public_pem = models.TextField()
    for_browsers = models.TextField()
    """The public key, as a browser takes it."""


class PushSubscription(models.Model):
    account = models.ForeignKey(Account, models.CASCADE, related_name="subscriptions")
    endpoint = models.TextField(unique=True)
    p256dh = models.TextField()
    auth = models.TextField()
    made_by = models.TextField()
    """The digest of the session or API token that made it. It lasts only as long as that does."""
    created = models.DateTimeField(default=timezone.now)
    told = models.JSONField(default=list)
    """The marks of its latest messages, so that none is sent twice."""

    class Meta:
        ordering = ("pk",)

    @property
    def browser(self) -> str:
        """Names it without giving its address away."""
        host = urlsplit(self.endpoint).netloc
        return next((name for ending, name in _BROWSERS.items() if host.endswith(ending)), "Chrome or Android")
