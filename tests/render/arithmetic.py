"""Redoes a shown sum from its text alone, as a doubting player would."""

import math
import re
from fractions import Fraction

_NUMBER = r"-?[\d.]+…?"
_THROW = r"(\d*)d(\d+) \(([^()]*)\)"
_FUNCTIONS = {"min": min, "max": max, "abs": abs}
_SIGNS = {"−": "-", "×": "*", "÷": "/", "mod": "%", "≥": ">=", "≤": "<="}


def dice_shown(text):
    return [
        (int(sides), int(face)) for _, sides, faces in re.findall(_THROW, text) for face in re.findall(r"\d+", faces)
    ]


def value_of(text):
    """Asserts each step that the text claims, and gives what it comes to."""
    text = re.sub(rf"(?:d\d+ \(\d+\)(?:, )?)+ → ({_NUMBER})", r"\1", text)
    text = re.sub(_THROW, lambda throw: str(sum(int(f) for f in throw[3].split(", ") if "dropped" not in f)), text)
    text = re.sub(r" \([A-Z][A-Za-z ,-]*\)", "", text)  # the effects that changed a number
    while bracket := re.search(r"(min|max|abs)?\(([^()]*)\)", text):
        function, inside = bracket.groups()
        value = _FUNCTIONS[function](*map(_plain_sum, inside.split(", "))) if function else _clause(inside)
        text = f"{text[: bracket.start()]}[{value}]{text[bracket.end() :]}"
    return _clause(text)


def _plain_sum(text):
    for shown, sign in _SIGNS.items():
        text = text.replace(shown, sign)
    text = re.sub(r"[A-Za-z']+", "", text)
    code = re.sub(r"\[(.*?)\]|([\d.]+)", lambda number: f"F('{number[1] or number[2]}')", text)
    return Fraction(eval(code.strip(), {"F": Fraction}))


def _clause(text):
    first, *adjustments = text.split(", ")
    sum_, _, claimed = first.partition(" = ")
    value = _plain_sum(sum_)
    if claimed.endswith("…"):
        shown = Fraction(claimed[:-1])
        assert shown * value > 0, text
        assert 0 < abs(value) - abs(shown) < Fraction(1, 1000), text
    elif claimed:
        assert Fraction(claimed) == value, text
    for adjustment in adjustments:
        how, _, number = adjustment.partition(" to ")
        new = Fraction(number)
        holds = {
            "rounded up": new == math.ceil(value),
            "rounded down": new == math.floor(value),
            "raised": new > value,
            "lowered": new < value,
        }
        assert holds[how], text
        value = new
    return value
