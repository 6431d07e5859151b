"""Starting a practice, playing it, and its review."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tussle.errors import TussleError
from tussle.practice import LEVELS, her_turn
from tussle.site.characters.services import characters
from tussle.site.core.access import Actor, community_for
from tussle.site.core.errors import status_of
from tussle.site.core.forms import refusals
from tussle.site.core.pages import number_in, page, posted, show, unstored
from tussle.site.core.receipts import repeatable
from tussle.site.models import Practice, Role
from tussle.site.practice import presenters
from tussle.site.practice.forms import PracticeForm
from tussle.site.practice.services import practices
from tussle.widgets.moves import posted_action
from tussle.widgets.posted import Posted
from tussle.widgets.practice import practice_cards


@page("GET", "POST")
def start(request: HttpRequest, actor: Actor, slug: str) -> HttpResponse:
    community, asked = community_for(actor, slug, Role.PLAYER), request.GET
    own = characters.acted_for(actor, community)
    against = request.POST.get("against") or asked.get("against", "twin")
    form = PracticeForm(community, posted(request), own, practices.bosses(actor, community, against))
    form.initial["mine"] = asked.get("mine") or characters.first_own(actor, own)
    form.initial["opponent"] = asked.get("opponent")
    form.initial["against"] = "roster" if "opponent" in asked else against
    if form.is_valid():
        with form.attempt() as typed:
            terms = {"bonuses": typed.get("bonuses") != "none", "options": form.options(), **form.limit()}
            level = request.POST.get("level", "")
            return redirect(practices.start(actor, typed["mine"], form.opponent(), level, **terms))
    shown = {"form": form, "levels": LEVELS, "can_play": own[:1], "unfinished": practices.unfinished(actor, community)}
    return show(request, actor, "practice/start", community, form.status, **shown)


def _page(request: HttpRequest, actor: Actor, practice: Practice, refusal: TussleError | None = None) -> HttpResponse:
    match = practices.replayed(practice)
    shown, over = presenters.fight_so_far(practice, match), practices.is_over(practice, match)
    shown["problems"] = [problem.message for problem in refusal.problems] if refusal else []
    if not over and (who := her_turn(match)) is not None:
        view = match.view(match.fight.names[who])
        shown |= {"view": view, "cards": practice_cards(view, practice.bonuses, Posted(request.POST.lists()))}
    elif not practice.reviewed:
        shown["failure"] = practices.ask_worker(practice)
    template, status = "practice/review" if over else "practice/turn", status_of(refusal) if refusal else 200
    shown |= presenters.ending(practice, match) if over else {}
    # Back must show the fight as it is now.
    return unstored(show(request, actor, template, practice.community, status, **shown))


@repeatable
@page("GET", "POST")
def practice(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    found, sent = practices.practice_for(actor, number), request.POST
    if request.method != "POST":
        unchanged = request.GET.get("seen") == str(found.version) and practices.is_in_line(found)
        return HttpResponse(status=204) if unchanged else _page(request, actor, found)
    with refusals() as caught:
        if "forfeit" in sent:
            practices.forfeit(found)
        else:
            match = practices.replayed(found)
            practices.play(found, match, number_in(sent, "step"), posted_action(match.fight, "", Posted(sent.lists())))
        return redirect(found)
    return _page(request, actor, found, caught[0])


@page("POST")
def again(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    return redirect(practices.again(actor, practices.practice_for(actor, number), request.POST.get("level", "")))
