"""Odds in words."""

from tussle.odds.play import Play
from tussle.odds.result import Odds
from tussle.render.odds import odds_lines, outcomes, remarks


def sampled(best):
    wins = {"Ash": 0.568, "Briar": 0.43}
    sample = {"samples": 20_000, "seed": "elm", "why_sampled": "it has too many states", "play": Play(best=best)}
    return Odds((("Ash",), ("Briar",)), wins, 0.002, 0, None, "sampled", **sample)


def test_an_estimate_of_best_play_claims_no_more_than_whole_points():
    assert [" ".join(row.text.split()) for row in outcomes(sampled(True))] == ["≈ 57%", "≈ 43%", "under 1%"]
    assert outcomes(sampled(False))[0].text == "56.8% (56.1% to 57.5%)"


def test_only_the_command_names_the_seed():
    assert "elm" in str(odds_lines(sampled(True), [], bars=False))
    assert remarks(sampled(True), []) == [
        "This is too big to work out exactly, so it is an estimate from 20,000 fights. "
        "The chances are rough, and can be 10 points off or more."
    ]
