"""Every feature's models. They form one Django app, which looks for them here."""

from tussle.site.accounts.models import Account, ApiToken, FormerPlayer, Invitation
from tussle.site.bosses.models import Beast
from tussle.site.builder.models import Workbench
from tussle.site.campaign.models import Group, Request, Ware
from tussle.site.channels.discord.models import DiscordDraft, DiscordLink, DiscordThread, DiscordUser
from tussle.site.channels.models import Preferences
from tussle.site.channels.push.models import PushKey, PushSubscription
from tussle.site.characters.models import Character, CharacterAsk, HeldLink, LedgerEntry, OwnerLink
from tussle.site.communities.models import Community, DeletedCommunity, Member, Removal, Role
from tussle.site.core.models import Job, Receipt, Tally
from tussle.site.fights.models import Bout, Seat, StaffTicket, Step
from tussle.site.inbox.models import News
from tussle.site.open_challenges.models import OpenChallenge
from tussle.site.practice.models import Practice
from tussle.site.profiles.models import Picture
from tussle.site.rankings.models import Season, Standing
from tussle.site.rolls.models import FreeRoll
from tussle.site.rulebooks.models import Edition, Rules
from tussle.site.tournaments.models import Entrant, Leg, Pairing, Tournament
from tussle.site.transfer.models import OldLink
