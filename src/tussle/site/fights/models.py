"""Fights as they are stored: their terms, seats, steps, and what waits for staff."""

from dataclasses import fields
from datetime import datetime, timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone

from tussle.campaign import Game
from tussle.engine import Entry, Fight
from tussle.match import HeldPick, SeatState, load_fight, read_entry
from tussle.rulebook import Rulebook, read_options
from tussle.site.accounts.models import Account
from tussle.site.characters.models import Character
from tussle.site.communities.models import Community, Member, rank
from tussle.site.rulebooks.models import Rules
from tussle.text import fold

# The few seats among years of them that anybody has to look at. A query uses their index only in these very words.
MAY_BE_ASKED = models.Q(waiting=True) | models.Q(must_post=True) | models.Q(accepted=False)
WAITS_FOR_STAFF = models.Q(waiting=True) & ~models.Q(run_by="player")
TIME_TO_THINK = timedelta(minutes=1)
"""After that, nobody waits for the worker to choose the computer's move."""
LEFT_TO_STAFF = "The rules leave the outcome of this fight to staff."
_STATE_COLUMNS = [field.name for field in fields(SeatState) if field.name != "on_clock"]


class Bout(models.Model):
    """A fight, from its challenge on."""

    class Stage(models.TextChoices):
        PROPOSED = "proposed"
        CALLED_OFF = "called off"
        RUNNING = "running"
        OVER = "over"

    OPEN_STAGES = (Stage.PROPOSED, Stage.RUNNING)

    community = models.ForeignKey(Community, models.CASCADE, related_name="bouts")
    creator = models.ForeignKey(Account, models.PROTECT, related_name="+")
    stage = models.TextField(choices=Stage, default=Stage.PROPOSED)
    title = models.TextField()
    outcome = models.TextField(default="")
    rules = models.ForeignKey(Rules, models.PROTECT, related_name="+")
    terms = models.JSONField()
    """Its options, limit and sides in any order, keyed as in a script."""
    board = models.TextField(default="")
    spar = models.BooleanField(default=False)
    stakes = models.TextField(default="")
    thread = models.TextField(default="")
    outcomes = models.JSONField(default=list)
    """The maims and kills that its challenge named."""
    turn_hours = models.IntegerField(null=True)
    prose_on_forum = models.BooleanField(default=False)
    boss_event = models.BooleanField(default=False)
    """Any member may join it, against its first seat, and only staff start it."""
    open_challenge = models.ForeignKey("OpenChallenge", models.SET_NULL, null=True, related_name="bouts")
    """The one that it takes up."""
    judged = models.BooleanField(default=False)
    """Whether its creator enters every move, for players who only post on the forum."""

    secret = models.TextField(default="")
    """The start of the hash chain, which must never leave the server. Empty where dice are entered."""
    anchor = models.TextField(default="")
    """The first chain's anchor, published with the challenge."""
    links_spent = models.IntegerField(default=0)
    earlier_anchors = models.JSONField(default=list)
    """Those that it had as a challenge, before a restore or an import."""
    renewal_due = models.TextField(default="")
    """Why its chain was given up, until its record has a new one."""

    head = models.JSONField(null=True)
    position = models.JSONField(null=True)
    picks = models.JSONField(default=list)
    """The secret picks that wait, with their prose. Only `Match` and `SeatView` may read them."""
    awaits_marks = models.BooleanField(default=False)
    """As its position says, so that the queue finds such fights without reading the others."""
    step = models.IntegerField(default=-1)
    last_hash = models.TextField(default="")
    long_corrections = models.JSONField(default=list)
    """For each correction that replayed too many steps to mark them all, the step that it replaced and its own."""
    ended = models.DateTimeField(null=True)
    paused_since = models.DateTimeField(null=True)
    version = models.IntegerField(default=0)
    """Counts every change that an open page should show."""
    changed = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("-changed",)
        indexes = (
            models.Index(fields=["community", "stage", "-changed"]),
            models.Index(fields=["community", "-changed"]),
            models.Index(fields=["community", "ended"], condition=~models.Q(outcomes=[]), name="bouts_with_outcomes"),
            models.Index(fields=["community", "changed"], condition=models.Q(awaits_marks=True), name="bouts_to_mark"),
            models.Index(
                fields=["community", "stage", "creator"], condition=models.Q(judged=True), name="judged_bouts"
            ),
        )

    def get_absolute_url(self) -> str:
        return reverse("fight", args=[self.pk])

    @property
    def rulebook(self) -> Rulebook:
        return self.rules.rulebook

    @property
    def game(self) -> Game:
        return Game(self.rulebook, read_options(self.rulebook, self.terms["options"]))

    @property
    def started(self) -> bool:
        return self.position is not None

    @property
    def dice_entered(self) -> bool:
        return not self.anchor

    @property
    def can_think(self) -> bool:
        """Whether the worker may move in it. It has no dice to type in, and a judge plays a round at once."""
        return not (self.dice_entered or self.judged)

    @property
    def changes_sheets(self) -> bool:
        return all(one.changes_sheets for name, one in self.rulebook.boards.items() if fold(name) == fold(self.board))

    @property
    def held(self) -> bool:
        """Whether a player has asked staff, so that its clocks stand and nothing may be paid for it."""
        return self.tickets.filter(kind=StaffTicket.Kind.DISPUTE, settled=None).exists()

    @property
    def sides(self) -> list[str]:
        fight = self.fight()
        sheets = (*(fighter.sheet for fighter in fight.fighters), *fight.arriving)
        return list(dict.fromkeys(sheet.side or sheet.name for sheet in sheets))

    def fight(self) -> Fight:
        return load_fight(self.rulebook, self.position)

    def held_picks(self) -> list[HeldPick]:
        return list(map(HeldPick.load, self.picks))


class Seat(models.Model):
    """A fighter's place in a fight, and who plays it. `SeatState` explains the columns that the match keeps."""

    class RunBy(models.TextChoices):
        PLAYER = "player", "Their player"
        STAFF = "staff", "Staff"
        ANSWERS = "answers", "Staff, with automatic defending"
        TACTIC = "tactic", "Their tactic, for whole turns"
        EASY = "easy", "The computer: easy"
        FAIR = "fair", "The computer: fair"
        BEST = "best", "The computer: best"

    bout = models.ForeignKey(Bout, models.CASCADE, related_name="seats")
    name = models.TextField()
    sheet = models.JSONField()
    challenged_with = models.JSONField(null=True)
    """Its sheet at the challenge, which decides what it may do and suffer."""
    character = models.ForeignKey(Character, models.PROTECT, null=True, related_name="seats")
    account = models.ForeignKey(Account, models.PROTECT, null=True, related_name="seats")
    summoner = models.ForeignKey("self", models.CASCADE, null=True, related_name="summons")
    """For a summon. Whoever holds that seat holds this one, unless a tactic runs it."""
    link_digest = models.TextField(null=True, unique=True)
    link_known_to = models.JSONField(default=dict)
    """The id of each account that made or used its link, and the role that each must keep for the link to work."""
    run_by = models.TextField(choices=RunBy, default=RunBy.PLAYER)
    accepted = models.BooleanField(default=False)
    declined = models.BooleanField(default=False)
    """Whether its player called the challenge off."""
    seed = models.TextField(default="")
    forum_tag = models.TextField(default="")
    """For a player with no account. A member's is kept with their membership."""

    waiting = models.BooleanField(default=False)
    must_post = models.BooleanField(default=False)
    thinking_since = models.DateTimeField(null=True)
    """When the worker was asked for its next move."""
    clock_started = models.DateTimeField(null=True)
    due = models.DateTimeField(null=True, db_index=True)
    reminded_of = models.DateTimeField(null=True)
    """The due time that the rule for late turns has reminded of. A deadline that moves gets a new reminder."""
    grace_ends = models.DateTimeField(null=True)
    """When that rule acts on its reminder. Empty once it has left the turn to staff."""
    missed = models.IntegerField(default=0)
    """How many turns in a row that rule has passed."""

    open_steps = models.JSONField(default=list)
    posted_steps = models.JSONField(default=list)
    self_played_steps = models.JSONField(default=list)
    prose_step = models.IntegerField(default=0)
    closing_prose = models.TextField(default="")
    earlier_closings = models.JSONField(default=list)
    result = models.TextField(default="")
    """What the fight counts as in its character's record: win, loss, draw, or nothing."""

    class Meta:
        ordering = ("pk",)
        indexes = (
            models.Index(fields=["account"], condition=MAY_BE_ASKED, name="seats_that_may_be_asked"),
            models.Index(fields=["id"], condition=WAITS_FOR_STAFF, name="seats_that_wait_for_staff"),
            models.Index(fields=["account"], condition=models.Q(result=""), name="seats_with_no_result"),
        )

    def get_absolute_url(self) -> str:
        return reverse("turn", args=[self.pk])

    @property
    def staff_run(self) -> bool:
        return self.run_by != self.RunBy.PLAYER

    @property
    def side(self) -> str:
        """The name of its side. One who fights alone is a side of its own name."""
        return str(self.sheet.get("side") or self.name)

    @property
    def link_works(self) -> bool:
        members = Member.objects.filter(community__bouts=self.bout_id, account__in=list(self.link_known_to))
        roles = {str(account): role for account, role in members.values_list("account_id", "role")}
        return all(rank(roles.get(account)) >= rank(needed) for account, needed in self.link_known_to.items())

    def state(self) -> SeatState:
        columns = {name: getattr(self, name) for name in _STATE_COLUMNS}
        return SeatState(**columns, on_clock=self.clock_started is not None)

    def set_state(self, state: SeatState) -> None:
        for name in _STATE_COLUMNS:
            setattr(self, name, getattr(state, name))
        if not state.on_clock:
            self.clock_started = self.due = None

    @property
    def last_chance(self) -> datetime | None:
        """When the rule for late turns will act, if it has reminded of this deadline and nothing holds it back."""
        reminded = self.due is not None and self.reminded_of == self.due
        return self.grace_ends if reminded and self.bout.community.late_hours and not self.bout.paused_since else None

    @property
    def forfeits_next(self) -> bool:
        passes = self.bout.community.late_passes
        return passes is not None and self.missed >= passes and not (self.must_post or self.summoner_id)

    @property
    def late_warning(self) -> str:
        """Says what the rule for late turns does when the grace ends."""
        if self.must_post:
            return "After that, the fight goes on."
        return "After that, it is a forfeit." if self.forfeits_next else "After that, the turn is passed."

    @property
    def late(self) -> bool:
        return self.due is not None and self.due < (self.bout.paused_since or timezone.now())


class Step(models.Model):
    """An entry of a fight's record. Only its prose and the name of who ruled can ever be removed."""

    bout = models.ForeignKey(Bout, models.CASCADE, related_name="steps")
    number = models.IntegerField()
    sealed = models.JSONField()
    shares = models.JSONField()
    """How full each fighter's first bar is after it, for the chart."""
    request = models.TextField(default="")
    """A digest of each way to send the same, by which a repeat is known."""
    answered_with = models.IntegerField()
    """The last step that the same request brought about."""
    corrected_by = models.IntegerField(null=True)
    staff = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
    staff_name = models.TextField(default="")
    """Which of the staff made it, as they were called then. It is outside the seal, so that it can be erased."""

    class Meta:
        ordering = ("number",)
        constraints = (models.UniqueConstraint(fields=["bout", "number"], name="one_step_of_a_number"),)

    @property
    def entry(self) -> Entry:
        return read_entry(self.sealed, self.staff_name)


class StaffTicket(models.Model):
    """Something about a fight that staff should look at."""

    class Kind(models.TextChoices):
        DISPUTE = "dispute"
        REPORT = "report"
        NOTE = "note"  # Only for the log, so it is settled from the start.

    bout = models.ForeignKey(Bout, models.CASCADE, related_name="tickets")
    kind = models.TextField(choices=Kind)
    step = models.IntegerField()
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="tickets")
    text = models.TextField()
    raised = models.DateTimeField(default=timezone.now)
    settled = models.DateTimeField(null=True, db_index=True)
    settled_by = models.TextField(default="")
    answer = models.TextField(default="")

    class Meta:
        db_table = "tussle_matter"
        ordering = ("pk",)

    @property
    def needs_outcome(self) -> bool:
        """Whether it asks staff who won, which no answer in words can settle."""
        return self.kind == self.Kind.REPORT and self.text == LEFT_TO_STAFF and self.settled is None
