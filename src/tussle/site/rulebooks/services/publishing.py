"""Publishing a draft: what it would do, what its admin must answer first, and doing it."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction

from tussle.campaign import GoneName, Renames, gone_names, renames_of
from tussle.errors import Faults, IllegalActionError, Problem
from tussle.lint import Findings
from tussle.rulebook import Rulebook
from tussle.site.channels import outbox
from tussle.site.characters.services import ledger
from tussle.site.communities.services import communities
from tussle.site.core import throttle
from tussle.site.core.access import Actor
from tussle.site.core.texts import short_text
from tussle.site.models import Character, Community, Edition
from tussle.site.rulebooks.services import rulebooks
from tussle.site.rulebooks.services.carrying import Carrying
from tussle.text import counted, either, suggestion

Answers = Mapping[str, str | None]
"""For the key of each name that is gone, its new name, or None if it has none."""


@dataclass(frozen=True)
class Consequences:
    diff: list[str]
    findings: Findings
    questions: list[GoneName]
    invalid: list[tuple[Character, list[str]]]
    dropped_fields: list[str]
    lost: dict[str, list[str]]
    warnings: list[str]


def _questions(community: Community, rulebook: Rulebook) -> list[GoneName]:
    """The names in use that are gone while others of their sort are new."""
    gone = [one for one in gone_names(community.rulebook, rulebook) if one.new_names and not one.alias_of]
    if not gone:
        return []
    in_use = Carrying(community, rulebook, Renames()).renames.met
    return [one for one in gone if one.is_in(in_use)]


def questions(actor: Actor, community: Community) -> list[GoneName]:
    return _questions(community, rulebooks.loaded(rulebooks.draft_of(actor, community)))


def _carrying(community: Community, rulebook: Rulebook, answers: Answers) -> Carrying:
    gone, faults = {one.key: one for one in gone_names(community.rulebook, rulebook)}, Faults()
    chosen = {key: one.alias_of for key, one in gone.items()} | dict(answers)
    taken: dict[tuple[str, str], str] = {}
    for key, new_name in chosen.items():
        path = ("renames", key)
        if key not in gone:
            faults.add("The draft drops nothing of this name.", suggestion(key, list(gone)), path)
        elif new_name and new_name not in gone[key].new_names:
            faults.add(f'The draft has no new {gone[key].what} "{new_name}".', "Look at it again.", path)
        elif new_name and (first := taken.setdefault((gone[key].places[0], new_name), key)) != key:
            faults.add(f"{gone[first].name} and {gone[key].name} cannot both become {new_name}.", "Choose one.", path)
    faults.raise_any()
    return Carrying(community, rulebook, renames_of((gone[key], name) for key, name in chosen.items() if name))


def _invalid(carrying: Carrying) -> list[tuple[Character, list[str]]]:
    """The characters whose sheet, or whose proposal that waits for staff, would not fit."""
    found = []
    for one, state, wanted in carrying.characters:
        faults = rulebooks.faults_in(carrying.game, state) if state.sheet else []
        if not faults and wanted and one.status == "pending":
            faults = [f"In the sheet that waits: {fault}" for fault in rulebooks.faults_in(carrying.game, wanted)]
        if faults:
            found.append((one, faults))
    return found


def consequences(actor: Actor, community: Community, answers: Answers) -> Consequences:
    """What publishing would do, if nothing is renamed but what the answers say."""
    text = rulebooks.draft_of(actor, community)
    throttle.count(throttle.RULEBOOK_PREVIEWS, actor.signed_in().pk)
    rulebook = rulebooks.loaded(text)
    carrying = _carrying(community, rulebook, answers)
    return Consequences(
        rulebooks.diff(community.rules.text, text),
        communities.findings_in(text),
        _questions(community, rulebook),
        _invalid(carrying),
        [name for name in community.rulebook.sheet if carrying.renames.name("sheet", name) not in rulebook.sheet],
        carrying.lost,
        carrying.warnings,
    )


def publish(
    actor: Actor,
    community: Community,
    seen: str,
    note: str,
    answers: Answers | None = None,
    *,
    despite_invalid: bool = False,
    despite_faults: bool = False,
) -> Edition:
    """Publishes the draft. Fights that are proposed or running keep the version that they have."""
    draft = _with_draft(actor, community, seen).draft
    note = short_text(note, "note", needed="Say what changed.")
    # It plays many fights, so it comes before the write lock is taken.
    found = [] if despite_faults else communities.findings_in(draft).problems
    return _publish(actor, community, seen, note, answers or {}, found, despite_invalid)


def _with_draft(actor: Actor, community: Community, seen: str) -> Community:
    if not (community := rulebooks.locked(actor, community, seen)).draft:
        raise IllegalActionError("The draft is the same as the published rulebook.")
    return community


@transaction.atomic
def _publish(
    actor: Actor,
    community: Community,
    seen: str,
    note: str,
    answers: Answers,
    found: list[Problem],
    despite_invalid: bool,
) -> Edition:
    community, faults = _with_draft(actor, community, seen), Faults()
    rules = communities.stored_rules(community.draft)
    for one in _questions(community, rules.rulebook):
        if one.key not in answers:
            mend = f"Say whether it is now called {either(one.new_names)}."
            faults.add(f"The {one.what} {one.name} is gone.", mend, ("renames", one.key))
    faults.raise_any()
    carrying, anyway = _carrying(community, rules.rulebook, answers), "Confirm that you want to publish it anyway."
    if found:
        faults.add(f"The draft has {counted(len(found), 'fault')}. {found[0].cause}", anyway)
    if not despite_invalid:
        if invalid := _invalid(carrying):
            faults.add(f"This makes {len(invalid)} of the sheets invalid.", anyway)
        for name, losers in carrying.lost.items():
            faults.add(f"This takes {name} off {counted(len(losers), 'sheet')}.", anyway)
    faults.raise_any()
    community.rules, community.draft = rules, ""
    edition = community.editions.create(
        number=community.editions.count() + 1,
        rules=rules,
        note=note,
        by=ledger.name_of(actor),
        renames=carrying.renames.places,
    )
    carrying.save(actor, edition.number)
    outbox.rules_changed(edition)
    return edition
