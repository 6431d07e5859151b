from django.urls import include, path

from tussle.site.api import api
from tussle.site.pages import (
    audit,
    challenges,
    characters,
    communities,
    fights,
    home,
    members,
    people,
    requests,
    rolls,
    rosters,
    rulings,
    sheets,
    tournaments,
    trouble,
    turns,
    world,
)

handler400, handler404, handler500 = trouble.bad_request, trouble.not_found, trouble.fault

_community = [
    path("", communities.front, name="community"),
    path("fights/", communities.fights, name="fights"),
    path("settings/", communities.settings, name="settings"),
    path("markup/", communities.markup, name="markup"),
    path("staff/", communities.queue, name="queue"),
    path("pause/", communities.pause, name="pause"),
    path("staff/decide/", requests.decide_many, name="queue-decide"),
    path("groups/", world.all_groups, name="groups"),
    path("bazaar/", world.bazaar, name="bazaar"),
    path("steals/", world.all_steals, name="steals"),
    path("events/", world.events, name="events"),
    path("characters/", characters.roster, name="roster"),
    path("characters/new/", sheets.new_character, name="character-new"),
    path("characters/import/", rosters.import_roster, name="roster-import"),
    path("characters/roster.csv", rosters.export_roster, {"format_": "csv"}, name="roster-csv"),
    path("characters/roster.xlsx", rosters.export_roster, {"format_": "xlsx"}, name="roster-xlsx"),
    path("characters/owners/", rosters.owner_links, name="owner-links"),
    path("challenge/", challenges.challenge, name="challenge"),
    path("quick-fight/", challenges.quick_fight, name="quick-fight"),
    path("check-thread/", audit.check_thread, name="check-thread"),
    path("members/", members.members, name="members"),
    path("members/invite/", members.invite, name="invite"),
    path("members/withdraw/", members.withdraw, name="withdraw"),
    path("members/<int:account>/role/", members.set_role, name="set-role"),
    path("members/<int:account>/reset/", members.reset_link, name="reset-link"),
    path("rolls/", rolls.all_rolls, name="rolls"),
    path("rolls/<int:account>/", rolls.member_rolls, name="member-rolls"),
    path("rolls/<int:account>/<int:number>/", rolls.roll, name="roll"),
]

_character = [
    path("", characters.character, name="character"),
    path("change/", sheets.change_character, name="character-change"),
    path("review/", characters.review, name="character-review"),
    path("entries/<int:entry>/reverse/", characters.reverse_entry, name="character-reverse"),
    path("do/<slug:slug>/", characters.deed, name="character-deed"),
]

_fight = [
    path("", fights.fight, name="fight"),
    path("live/", fights.live, name="fight-live"),
    path("posts/<int:first>-<int:last>/", fights.post, name="fight-post"),
    path("record.json", fights.record, name="fight-record"),
    path("check/", fights.check, name="fight-check"),
    path("seed/", challenges.seed, name="fight-seed"),
    path("accept/", challenges.accept, name="fight-accept"),
    path("start/", challenges.start_now, name="fight-start"),
    path("call-off/", challenges.call_off, name="fight-call-off"),
    path("staff/", rulings.tools, name="fight-staff"),
    path("step-in/", rulings.step_in, name="fight-step-in"),
    path("add-fighter/", rulings.add_fighter, name="fight-add"),
    path("close-round/", rulings.close_round, name="fight-close-round"),
    path("steps/<int:step>/correct/", rulings.correct, name="fight-correct"),
    path("steps/<int:step>/take-down/", rulings.take_down_prose, name="fight-take-down"),
    path("matters/<int:matter>/", rulings.settle, name="fight-settle"),
]

_request = [
    path("", requests.request_page, name="request"),
    path("decide/", requests.decide, name="request-decide"),
    path("consent/", requests.consent, name="request-consent"),
    path("defend/", requests.defend, name="request-defend"),
]

_seat = [
    path("claim/", requests.claim, name="seat-claim"),
    path("", turns.turn, name="turn"),
    path("words/", turns.words, name="seat-words"),
    path("posted/", turns.mark_posted, name="seat-posted"),
    path("closing/", turns.closing, name="seat-closing"),
    path("ask-staff/", turns.ask_staff, name="seat-ask"),
    path("extend/", turns.extend, name="seat-extend"),
    path("link/", challenges.new_seat_link, name="seat-new-link"),
    path("absent/", rulings.rule_on_absence, name="seat-absent"),
    path("run-by/", rulings.set_run_by, name="seat-run-by"),
    path("take-down/", rulings.take_down_closing, name="seat-take-down"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("healthz", trouble.health, name="health"),
    path("demo/", home.step_in, name="demo"),
    path("sign-in/", people.sign_in, name="sign-in"),
    path("sign-out/", people.sign_out, name="sign-out"),
    path("account/", people.account, name="account"),
    path("account/tokens/", people.new_token, name="token-new"),
    path("account/tokens/revoke/", people.revoke_token, name="token-revoke"),
    path("host/", people.host, name="host"),
    path("found/", communities.found, name="found"),
    path("invitation/<slug:secret>/", people.invitation, name="invitation"),
    path("claim/<slug:secret>/", rosters.claim, name="claim"),
    path("play/<slug:secret>/", challenges.seat_link, name="seat-link"),
    path("c/<slug:slug>/", include(_community)),
    path("characters/<int:number>/", include(_character)),
    path("fights/<int:number>/", include(_fight)),
    path("requests/<int:number>/", include(_request)),
    path("seats/<int:number>/", include(_seat)),
    path("", include(tournaments.urls)),
    path("api/v1/", api.urls),
]
