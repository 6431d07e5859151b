"""The tournaments' rows in the API's table of routes."""


def tournament_routes(cups, anyone, owner, staff):
    listed, one = "/communities/{slug}/tournaments", "/tournaments/{id}"
    match, entrant = f"{one}/matches/{{match}}", {"character": cups.entrant.pk}
    opening = {"name": "Cup", "format": "round robin", "draws": "score", "options": {}, "turns": 9, "stakes": ""}

    def row(method, template, allowed, body=None, tournament=cups.open.tournament, pairing=None):
        number = pairing.tournament_id if pairing else tournament.pk
        return method, template, allowed, template.format(slug=cups.slug, id=number, match=pairing and pairing.pk), body

    return [
        row("GET", listed, anyone),
        row("POST", listed, staff, opening),
        row("GET", one, anyone, tournament=cups.running),
        row("POST", f"{one}/enter", owner, entrant),
        row("POST", f"{one}/withdraw", owner, entrant),
        row("POST", f"{one}/start", staff, {"order": None}),
        row("POST", f"{one}/call-off", staff),
        row("POST", f"{match}/award", staff, {"winner": None, "draw": True, "reason": "Agreed."}, pairing=cups.stuck),
        row("POST", f"{match}/reopen", staff, pairing=cups.stuck),
        row("POST", f"{match}/overturn", staff, pairing=cups.changed),
    ]
