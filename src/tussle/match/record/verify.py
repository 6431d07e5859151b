"""Checks a record: its seals, its chain of dice, and that the rules give the same dice and numbers again."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from tussle.campaign import Tally, consequences, corrected_events, is_decided
from tussle.engine import (
    FORMAT,
    KIND,
    RENEWED_BECAUSE,
    Action,
    Correction,
    Entry,
    FailedTry,
    Fight,
    Mark,
    Renewal,
    events,
    is_pick,
    open_fight,
    play_action,
    result,
    status,
)
from tussle.errors import MALFORMED, InputError, TussleError
from tussle.language import DiceSource, Die, GivenDice
from tussle.match.chain import chained_dice, link_after
from tussle.match.dice import EnteredFaces, WatchedDice
from tussle.match.record.facts import die_text, explanations_of, facts_of
from tussle.match.record.history import History, NewDice, as_kept, in_brief
from tussle.match.record.picks import commitment_to, face_down, is_secret
from tussle.match.record.reward_dice import reward_dice
from tussle.match.record.sealing import (
    SEAL_LENGTH,
    Json,
    digests_of,
    entry_hash,
    fight_digest,
    first_hash,
    hash_of,
    read_chain,
    read_entry,
    read_head,
    read_replayed,
)
from tussle.render.announcements import rolled
from tussle.render.posts import steps_text
from tussle.rulebook import PASS, rulebook_from_text
from tussle.text import counted


@dataclass(frozen=True)
class Verdict:
    difference: str | None
    """The first one found, in the order of the fight."""
    step: int | None
    steps: int = 0
    dice: int = 0
    sources: tuple[str, ...] = ()
    host_seeded: bool = False
    last_hash: str = ""
    renewals: tuple[int, ...] = ()
    """The steps that start a new chain. The host drew it knowing the seeds, so a reader should be told."""
    early_renewals: tuple[tuple[int, Renewal], ...] = ()
    """Those of them that gave a chain up before it ran out, with the reason."""
    earlier_anchors: tuple[str, ...] = ()
    failed_tries: tuple[int, ...] = ()
    """The steps at which a rule failed after rolling, so that the next try had other dice."""
    reward_rolls: tuple[str, ...] = ()
    """What the rewards roll on the server's dice, if this was each fighter's first real fight."""
    picks: int = 0
    """How many secret picks were opened."""
    drops: tuple[int, ...] = ()
    """The steps at which a round's secret picks were called off."""

    @property
    def ok(self) -> bool:
        return self.difference is None


class _DiffersError(Exception):
    pass


def _require(holds: object, difference: str) -> None:
    if not holds:
        raise _DiffersError(difference)


def _same_dice(stored: Sequence[Die], replayed: Sequence[Die]) -> None:
    for number, (was, due) in enumerate(zip_longest(stored, replayed), 1):
        _require(was == due, f"Die {number} is recorded as {die_text(was)}, but must be {die_text(due)}.")


def _same_facts(stored: Sequence[events.Event], replayed: Sequence[events.Event]) -> None:
    for said_by in (facts_of, explanations_of) if any(explanations_of(stored)) else (facts_of,):
        for was, due in zip_longest(said_by(stored), said_by(replayed), fillvalue="nothing"):
            _require(was == due, f"The record has {was} where the rules give {due}.")


def _check_head(record: Mapping[str, Any]) -> None:
    sealed, found = record["digests"], digests_of(record, record["rulebook"]["text"])
    _require(sealed["rulebook"] == found["rulebook"], "The rulebook is not the one that the fight started with.")
    _require(sealed["terms"] == found["terms"], "The options or the limit are not those that the fight started with.")
    _require(len(sealed["fighters"]) == len(found["fighters"]), "A sheet was added or removed.")
    for sheet, was, now in zip(record["fighters"], sealed["fighters"], found["fighters"], strict=True):
        _require(was == now, f"The sheet of {sheet.get('name')} is not the one that the fight started with.")


class _Replay:
    def __init__(self, record: Mapping[str, Any]) -> None:
        rulebook = rulebook_from_text(record["rulebook"]["text"], "the record's rulebook")
        _require(rulebook.name == record["rulebook"]["name"], "The rulebook has another name.")
        self._setup, self._sheets = read_head(rulebook, record)
        self._history = History(self._setup, self._sheets)
        self._digest, self.chain, self.hash = fight_digest(record), read_chain(record), first_hash(record)
        self._link = self.chain.anchor if self.chain else None
        self.fight: Fight | None = None
        self._commitments: dict[str, list[str]] = {}
        self._before_picks: Fight | None = None

    def _chained(self, entry: Entry, replayed: int | None = None) -> DiceSource | None:
        if self.chain is None or entry.link is None:
            return None
        return chained_dice(entry.link, self.chain.seeds, self._digest, entry.step, replayed)

    def _check_link(self, entry: Entry) -> None:
        if self.chain is None:
            unchained = entry.source in ("entered", "drawn") and entry.link is None and entry.anchor is None
            _require(unchained, "It claims server dice, but has no chain.")
            return
        _require(entry.source == "server" and entry.link, "It has no link, in a fight with server dice.")
        _require(link_after(entry.link or "") == self._link, "Its link does not follow from the one before.")
        self._link = entry.anchor or entry.link

    def _check_renewal(self, entry: Entry) -> None:
        if self.chain is None or self.fight is None:
            raise _DiffersError("It renews a chain that has not started.")
        _require(entry.renewal in RENEWED_BECAUSE, "It renews the chain for a reason that Tussle does not give.")
        bare = (
            not (entry.action or entry.correction or entry.link or entry.dice or entry.failed)
            and entry.source == "server"
        )
        _require(bare and entry.anchor, "A renewal holds a new anchor, and nothing else.")
        _same_facts(entry.events, (status(self.fight),))
        self._link = entry.anchor

    def _check_secret(self, entry: Entry) -> None:
        """Checks an entry that seals a pick, or that calls the picks off after an import or a restore."""
        fight, name = self.fight, entry.picker or ""
        bare = not (entry.action or entry.correction or entry.dice or entry.failed or entry.salt)
        if fight is None or not bare or bool(entry.commitment) == bool(entry.dropped):
            raise _DiffersError("It seals a pick or calls picks off, and may do nothing else.")
        if entry.commitment:
            _require(is_pick(fight, PASS) and name in fight.waiting_for, f"{name} has no pick to make here.")
            self._commitments.setdefault(name, []).append(entry.commitment)
            self.fight, _, _, due, _ = face_down(fight, name)
        else:
            self.fight = fight.changed(sealed=())
            due = (status(self.fight),)
        _same_facts(entry.events, due)

    def _check_opening(self, entry: Entry) -> None:
        """Holds that every pick is opened, in its turn, once all are sealed, and is the one that was sealed."""
        action, fight = entry.failed.action if entry.failed and entry.salt else entry.action, self.fight
        if fight is None or entry.correction or not isinstance(action, Action) or not is_secret(fight, action):
            _require(not (entry.salt or (fight and fight.picks)), "The round's picks are not opened as they must be.")
            _require(entry.renewal or not (fight and fight.sealed and not fight.awaited), "The picks are not opened.")
            return
        if not fight.picks:
            _require(not fight.awaited, "A pick is opened before all are sealed.")
            self.fight = self._before_picks = fight.changed(sealed=())
        _require(action.by == fight.names[min(fight.acting)], "The picks are opened out of order.")
        sealed = self._commitments.get(action.by, [])
        fits = entry.salt and sealed and sealed.pop(0) == commitment_to(action, entry.salt)
        _require(fits, f"The pick of {action.by} is not the one that was sealed.")

    def _check_action(self, entry: Entry) -> None:
        dice = self._chained(entry) or GivenDice([die.face for die in entry.dice])
        if self.fight is None or entry.action is None:
            _require(self.fight is None and entry.action is None, "A fight has one opening, and it comes first.")
            played = open_fight(self._setup, self._sheets, dice)
        else:
            played = play_action(self.fight, entry.action, dice)
        _same_dice(entry.dice, played.dice)
        _same_facts(entry.events, played.events)
        self.fight = played.fight

    def _check_failed_try(self, entry: Entry, failed: FailedTry) -> None:
        typed = GivenDice([die.face for die in entry.dice]) if entry.salt else None
        if self.fight is None or (chained := self._chained(entry) or typed) is None:
            raise _DiffersError("Only a try with server dice, in a fight that has started, is recorded as failed.")
        _require(not (entry.action or entry.correction), "A failed try plays nothing.")
        dice, new_dice = WatchedDice(chained), NewDice(lambda step: self._chained(entry, step) or chained)
        try:
            if failed.replaces is None:
                assert failed.action
                play_action(self.fight, failed.action, dice)
            else:
                assert failed.action is None or isinstance(failed.action, Action | Mark)
                for _ in as_kept(self._history.replay(failed.replaces, failed.action, new_dice)):
                    pass
        except TussleError:
            _require(dice.rolled or new_dice.rolled or entry.salt, "It spends a link on a try that rolled nothing.")
        else:
            raise _DiffersError("It is recorded as failed, but the rules play it.")
        _same_dice(entry.dice, dice.rolled)
        self.fight = (entry.salt and self._before_picks) or self.fight
        _same_facts(entry.events, (status(self.fight),))

    def _check_correction(self, entry: Entry, correction: Correction, replay: Iterable[Json]) -> Correction:
        """Compares a step at a time, since a replay can be too large to hold. Gives the steps without their events."""
        action = entry.action if isinstance(entry.action, Action | Mark) else None
        _require(entry.action is action, "A correction is a fighter's move, or marks.")
        entered = EnteredFaces([die.face for die in entry.dice])
        new_dice = NewDice(lambda step: self._chained(entry, step) or entered)
        if correction.retyped:
            _require(self.chain is None and action, "Only a move's entered dice can be typed again.")
            self._history.forget_faces(correction.replaces)
        checked = []
        for written, again in zip_longest(replay, self._history.replay(correction.replaces, action, new_dice)):
            _require(written is not None and again is not None, "The correction replays other steps than it must.")
            stored, (due, played) = read_replayed(written), again
            alike = (stored.step, bool(stored.struck)) == (due.step, bool(due.struck))
            _require(alike, f"The correction must {'strike out' if due.struck else 'replay'} step {due.step}.")
            _same_dice(stored.dice, due.dice)
            _same_facts(stored.events, in_brief(due).events if stored.brief else due.events)
            checked.append(replace(due, events=()))
            self.fight = fight = played.fight
        _same_dice(entry.dice, new_dice.rolled)
        _same_facts(entry.events, (status(fight),))
        return replace(correction, replay=tuple(checked))

    def check(self, step: int, stored: Json) -> Entry:
        unreplayed = {"correction": stored["correction"] | {"replay": []}} if "correction" in stored else {}
        entry = read_entry(stored | unreplayed)
        _require(entry.step == step, f"The entry in this place is step {entry.step}: one was moved or dropped.")
        if not entry.renewal:
            self._check_link(entry)
        in_round = self.fight.round if self.fight else 0
        _require("text" not in stored or hash_of(stored["text"]) == stored.get("prose"), "Its prose was changed.")
        self._check_opening(entry)
        if entry.commitment or entry.dropped in ("imported", "restored"):
            self._check_secret(entry)
        elif entry.renewal:
            self._check_renewal(entry)
        elif entry.failed:
            self._check_failed_try(entry, entry.failed)
        elif entry.correction:
            _require(bool(entry.dropped) == bool(self.fight and self.fight.sealed), "It calls picks off unsaid.")
            correction = self._check_correction(entry, entry.correction, stored["correction"]["replay"])
            entry = replace(entry, correction=correction)
        else:
            self._check_action(entry)
        _require(entry.round == in_round, f"It is recorded in round {entry.round}, but was made in round {in_round}.")
        _require(entry_hash(self.hash, stored) == entry.hash, "It was changed after it was sealed.")
        self.hash = entry.hash
        if self.fight and not (self.fight.sealed or self.fight.picks):
            self._commitments.clear()
        self._history.add(entry)
        return entry


def _check_result(stored: Mapping[str, Any], due: Mapping[str, Any]) -> None:
    for key in due:
        _require(key == "fighters" or stored[key] == due[key], f'The result has another "{key}" than the entries give.')
    _require(set(stored["fighters"]) == set(due["fighters"]), "The result has other fighters than the entries give.")
    for name, fighter in due["fighters"].items():
        was = stored["fighters"][name]
        pools = {pool: float(amount) for pool, amount in was["pools"].items()}
        _require(was | {"pools": pools} == fighter, f"The result leaves {name} otherwise than the entries do.")


def _reward_rolls(record: Mapping[str, Any], fight: Fight) -> tuple[str, ...]:
    if not (record["chain"] and fight.setup.rulebook.rewards and is_decided(fight)):
        return ()
    told, dice = (
        corrected_events(map(read_entry, record["entries"])),
        reward_dice(record, lambda: map(read_entry, record["entries"])),
    )
    dues = consequences(fight, told, spar=False, dice=dice, record=lambda _: Tally())
    rolls = ((name, rolled(fight.setup.rulebook, due.reward.rolls)) for name, due in dues.items())
    return tuple(f"{name} rolled {one}" for name, texts in rolls for one in texts)


def verify(record: Mapping[str, Any]) -> Verdict:
    if record.get("kind") != KIND:
        raise InputError("This is not a Tussle record.", "Download one from a fight's page, or use tussle play --save.")
    if record.get("format") != FORMAT:
        raise InputError(f"This Tussle reads records of format {FORMAT} only.", "Update Tussle.", ("format",))
    step, steps, dice, sources, renewals, failed = None, 0, 0, set[str](), [], []
    early: list[tuple[int, Renewal]] = []
    picks, drops = 0, []
    try:
        _check_head(record)
        replay = _Replay(record)
        for step, stored in enumerate(record["entries"]):
            entry = replay.check(step, stored)
            steps, dice, sources = step + 1, dice + len(entry.dice), sources | {entry.source}
            picks += bool(entry.salt)
            if entry.dropped:
                drops.append(step)
            if entry.failed and (entry.dice or not entry.salt):
                failed.append(step)
            if entry.anchor:
                renewals.append(step)
            if entry.renewal:
                early.append((step, entry.renewal))
        step = None
        if replay.fight is None:
            raise _DiffersError("The record has no entries.")
        _check_result(record["result"], result(replay.fight))
        rolls = _reward_rolls(record, replay.fight)
    except _DiffersError as difference:
        return Verdict(str(difference), step)
    except TussleError as refusal:
        return Verdict(f"The rules refuse this. {refusal.problems[0].cause}", step)
    except MALFORMED:
        return Verdict("Part of the record is missing or malformed.", step)
    host_seeded = replay.chain is not None and bool(replay.chain.host_seeded)
    chains = tuple(renewals), tuple(early), replay.chain.earlier_anchors if replay.chain else ()
    verdict = Verdict(None, None, steps, dice, tuple(sorted(sources)), host_seeded, replay.hash, *chains, tuple(failed))
    return replace(verdict, reward_rolls=rolls, picks=picks, drops=tuple(drops))


def summary(verdict: Verdict) -> str:
    if not verdict.ok:
        return f"{'' if verdict.step is None else f'Step {verdict.step}: '}{verdict.difference}"
    dice = "Its dice were entered or drawn without a chain, so only the sums can be checked."
    if verdict.sources == ("server",):
        dice = "Every die follows from the chain" + (", which the host seeded." if verdict.host_seeded else ".")
    early = {step for step, _ in verdict.early_renewals}
    if used_up := [str(step) for step in verdict.renewals if step not in early]:
        dice += f" The host renewed the chain after step {', '.join(used_up)}."
    for step, why in verdict.early_renewals:
        dice += f" At step {step} the host gave the old chain up, as {RENEWED_BECAUSE[why]}."
    if verdict.earlier_anchors:
        dice += " The challenge first had another anchor, which a restore, an import or a failed opening replaced."
    if verdict.failed_tries:
        dice += f" A rule failed after rolling at {steps_text(verdict.failed_tries)}, so those dice did not count."
    if verdict.reward_rolls:
        dice += f" For the rewards, {'; '.join(verdict.reward_rolls)}."
    if verdict.picks:
        dice += " Every secret pick that was opened is the one that was sealed."
    if verdict.drops:
        dice += f" Secret picks were called off at {steps_text(verdict.drops)}."
    held = f"{counted(verdict.steps, 'step')} and {verdict.dice:,} {'die' if verdict.dice == 1 else 'dice'}"
    return f"The record holds: {held}, last sealed {verdict.last_hash[:SEAL_LENGTH]}. {dice}"
