"""The colours meet WCAG 2.2 AA, in light and in dark."""

import re
from importlib.resources import files

import pytest

_CSS = files("tussle.site").joinpath("static/tussle/base.css").read_text(encoding="utf-8")
LIGHT, DARK = (dict(re.findall(r"--([\w-]+): #(\w{6})", block)) for block in re.findall(r":root \{(.*?)\}", _CSS, re.S))
TEXT = [
    *((ink, ground) for ink in ("ink", "soft", "ember", "good", "bad") for ground in ("paper", "card", "sunk", "glow")),
    ("on-ember", "ember"),
    ("good", "good-wash"),
    ("bad", "bad-wash"),
]
SHAPES = [("edge", "card"), ("edge", "paper"), ("good", "rule"), ("gold", "rule"), ("bad", "rule")]


def luminance(colour):
    parts = (byte / 255 for byte in bytes.fromhex(colour))
    linear = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts)
    return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


def contrast(*colours):
    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("palette", [LIGHT, DARK], ids=["light", "dark"])
@pytest.mark.parametrize(("pairs", "least"), [(TEXT, 4.5), (SHAPES, 3)], ids=["text", "borders and bars"])
def test_contrast(palette, pairs, least):
    assert [(one, other) for one, other in pairs if contrast(palette[one], palette[other]) < least] == []
