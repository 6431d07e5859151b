"""The page on which a judge reads the posts and marks them."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tussle.site.core.access import Actor
from tussle.site.core.pages import done, faces_in, number_in, page, posted, show
from tussle.site.fights.forms.marks import MarksForm
from tussle.site.fights.services import judging, rulings, seats
from tussle.widgets.marks import marks_title


@page("GET", "POST")
def give_marks(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    bout = rulings.staff_bout(actor, number)
    if request.method != "POST" and not bout.fight().awaits_marks:
        return redirect("fight-round" if bout.judged else "fight", number)
    fight = judging.fight_to_mark(actor, bout)
    form = MarksForm(posted(request), fight, draft=f"{bout.pk}:{fight.round}-{fight.unmarked[0].who}")
    if form.is_valid():
        with form.attempt():
            entry = judging.give_marks(actor, bout, number_in(request.POST, "step"), form.action(), faces_in(request))
            if bout.judged:
                return redirect("fight-round", number)
            return done(
                request, "The marks are in. Paste this into the thread.", "fight-post", number, *[entry.step] * 2
            )
    return show(
        request,
        actor,
        "fights/marks",
        bout.community,
        form.status,
        bout=bout,
        form=form,
        title=marks_title(fight),
        marking=form.cards(judging.posts_to_mark(bout, fight, bout.step + 1)),
        own_fight=bool(seats.own(actor, seats.seats_of(bout))),
    )
