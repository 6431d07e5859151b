"""Whatever a fight waits for: a player's turn, a judge's round, or marks."""

from dataclasses import asdict, replace

from tussle.engine import Action, Entry, Fight, is_pick, timing_of
from tussle.links import LinkedFight
from tussle.match import order_sheet, rounds_of
from tussle.page import memory
from tussle.page.dice import with_dice
from tussle.page.exchange import Reply
from tussle.page.screens import practice
from tussle.page.screens.reading import logged, show_fight
from tussle.page.visit import Visit
from tussle.practice import her_turn
from tussle.render.posts import action_text, author_of
from tussle.rulebook import PASS, YIELD
from tussle.widgets.marks import mark_boxes, marks_title, typed_marks
from tussle.widgets.moves import cards, posted_action, word_count
from tussle.widgets.orders import posted_orders, row_form
from tussle.widgets.posted import Posted

_MOST_NEWS = 12


def is_practice(linked: LinkedFight) -> bool:
    return bool(linked.tactics) and not linked.judged


def rolls_here(visit: Visit, linked: LinkedFight) -> bool:
    """Whether this device rolls. Players who referee themselves never do."""
    if not linked.judged:
        return is_practice(linked)
    return visit.sent.one("dice") == "here" if "dice" in visit.sent else bool(visit.stored("rolls_here", True))


def _last_turn(linked: LinkedFight, name: str) -> int:
    """The step that ended the fighter's last turn, or 0."""
    own = (entry for entry in linked.match.entries if author_of(entry) == name)
    return max((entry.step for entry in own if timing_of(linked.rulebook, entry.action) == "turn"), default=0)


def _draft_key(linked: LinkedFight, name: str) -> str:
    return f"turn:{linked.seal_at(0)}-{linked.fight.names.index(name)}:{linked.seal_at(_last_turn(linked, name))}"


def _news(linked: LinkedFight, name: str) -> list[Entry]:
    """What has happened since its last turn. In practice there was no post, so that turn is news too."""
    since = _last_turn(linked, name)
    return linked.match.entries[since + 1 if since and not is_practice(linked) else since :] or linked.latest()


def _play_turn(visit: Visit, linked: LinkedFight, name: str) -> Reply:
    action, text = posted_action(linked.fight, name, visit.sent), visit.sent.one("text")
    ends_turn = timing_of(linked.rulebook, action) == "turn" or action.move == YIELD
    if ends_turn and not is_practice(linked):
        action = replace(action, text=text)
    here = rolls_here(visit, linked)
    after = with_dice(visit, action_text(action), lambda faces: linked.play(action, faces=faces), here=here)
    if is_practice(linked):
        return memory.go_on(visit, after)
    if not ends_turn and name in after.fight.waiting_for:
        return memory.go_on(visit, after, f"as/{after.fight.names.index(name)}" if visit.part(1) else "")
    return memory.go_on(visit, after, "post", text, draft=_draft_key(linked, name))


def _turn(visit: Visit, linked: LinkedFight) -> Reply:
    fight = linked.fight
    who = asked if (asked := visit.number(2)) is not None and asked in fight.awaited else fight.awaited[0]
    view = linked.match.view(name := fight.names[who])
    if "live" in visit.sent:
        return Reply(word_count(view, visit.sent.one("text")))
    with visit.attempt():
        if visit.submitted:
            return _play_turn(visit, linked, name)
    return show_fight(
        visit,
        linked,
        "turn",
        f"Your turn, {name}",
        view=view,
        cards=cards(fight, who, view.moves, visit.sent, view.last_uses),
        news=logged(linked, _news(linked, name))[-_MOST_NEWS:],
        draft=_draft_key(linked, name),
        practice=is_practice(linked),
    )


def _orders(fight: Fight, sent: Posted) -> list[list[Action]]:
    """The orders of each pick in turn. Fields after the first pick's start with its number."""
    later = range(1, fight.setup.rulebook.pick_count)
    parts = (Posted((key.removeprefix(f"{n}/"), sent[key]) for key in sent if key.startswith(f"{n}/")) for n in later)
    return [posted_orders(fight, part) for part in (sent, *parts)]


def _play_round(visit: Visit, linked: LinkedFight, orders: list[Action]) -> Reply:
    here, what = rolls_here(visit, linked), f"round {linked.fight.round}"
    after, stop = with_dice(visit, what, lambda faces: linked.play_orders(orders, faces), here=here)
    left = {"seal": after.seal, "why": stop.why, "left": list(map(asdict, stop.left))} if stop else {}
    usual = here if linked.judged else visit.stored("rolls_here", True)
    return memory.go_on(visit, after, stopped=left, rolls_here=usual)


def _round(visit: Visit, linked: LinkedFight) -> Reply:
    fight, kept, why = linked.fight, list[list[Action]](), ""
    if visit.submitted:
        kept = _orders(fight, visit.sent)
        with visit.attempt():
            return _play_round(visit, linked, [order for orders in kept for order in orders])
    elif (stopped := visit.stored("stopped", {})).get("seal") == linked.seal:
        kept, why = [[Action(**one) for one in stopped["left"]]], stopped["why"]
    recent = [
        entry for _, post in zip(range(2), rounds_of(reversed(linked.match.entries)), strict=False) for entry in post
    ]
    rows = order_sheet(fight, sorted(recent, key=lambda entry: entry.step))
    count, forms = linked.rulebook.pick_count if is_pick(fight, PASS) else 1, []
    for row in (row for row in rows if row.name not in linked.tactics):
        forms.append(row_form(fight, row, kept[0] if kept else None))
        for n in range(1, count):
            again = replace(row, defences=[], extras=[], legend=f"Pick {n + 1} of {count}")
            forms.append(replace(row_form(fight, again, kept[n] if kept[n:] else []), prefix=f"{n}/{row.who}:"))
    title = "The last defences" if fight.closing else "The opening posts" if fight.opening else f"Round {fight.round}"
    return _judge(visit, linked, "round", title, forms=forms, why=why, secret=is_pick(fight, PASS))


def _marks(visit: Visit, linked: LinkedFight) -> Reply:
    boxes = list(mark_boxes(linked.fight))
    with visit.attempt():
        if visit.submitted:
            marks = typed_marks(boxes, {box.key: visit.sent.one(box.key) for box in boxes}, visit.sent.one("reason"))
            here = rolls_here(visit, linked)
            after = with_dice(visit, "the marks", lambda faces: linked.play(marks, faces=faces), here=here)
            return memory.go_on(visit, after, "" if linked.judged or is_practice(linked) else "post")
    return _judge(visit, linked, "marks", marks_title(linked.fight), boxes=boxes)


def _judge(visit: Visit, linked: LinkedFight, template: str, title: str, /, **shown: object) -> Reply:
    shown |= {"result": logged(linked, linked.latest()), "here": rolls_here(visit, linked)}
    return show_fight(visit, linked, template, title, text=linked.post(visit.request.base), **shown)


def next_move(visit: Visit, linked: LinkedFight) -> Reply:
    fight = linked.fight
    if (linked.practice and her_turn(linked.match) is None) or (fight.over and is_practice(linked)):
        return practice.review(visit, linked)
    if linked.practice:
        return practice.turn(visit, linked, linked.practice.bonuses)
    if fight.over:
        return _judge(visit, linked, "over", "The fight is over")
    if fight.awaits_marks:
        return _marks(visit, linked)
    if linked.judged or (is_pick(fight, PASS) and is_practice(linked)):
        return _round(visit, linked)
    if is_pick(fight, PASS):
        return _judge(visit, linked, "needs_judge", "Secret picks need a judge")
    return _turn(visit, linked)
