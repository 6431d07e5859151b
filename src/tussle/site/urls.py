from django.conf import settings
from django.urls import include, path

from tussle.site.core import error_pages

handler400, handler404, handler500 = error_pages.bad_request, error_pages.not_found, error_pages.fault

urlpatterns = [
    path("api/v1/", include("tussle.site.api")),
    path("", include("tussle.site.accounts.urls")),
    path("", include("tussle.site.backup.urls")),
    path("", include("tussle.site.balance.urls")),
    path("", include("tussle.site.bosses.urls")),
    path("", include("tussle.site.builder.urls")),
    path("", include("tussle.site.campaign.urls")),
    path("", include("tussle.site.channels.urls")),
    path("", include("tussle.site.channels.discord.urls")),
    path("", include("tussle.site.characters.urls")),
    path("", include("tussle.site.communities.urls")),
    path("", include("tussle.site.fights.urls")),
    path("", include("tussle.site.inbox.urls")),
    path("", include("tussle.site.lateness.urls")),
    path("", include("tussle.site.odds.urls")),
    path("", include("tussle.site.open_challenges.urls")),
    path("", include("tussle.site.practice.urls")),
    path("", include("tussle.site.profiles.urls")),
    path("", include("tussle.site.rankings.urls")),
    path("", include("tussle.site.rolls.urls")),
    path("", include("tussle.site.rulebooks.urls")),
    path("", include("tussle.site.tournaments.urls")),
    path("", include("tussle.site.transfer.urls")),
]
if settings.DISCORD_APP:
    urlpatterns.append(path("sign-in/discord/", include("tussle.site.channels.discord.views.sign_in")))
