"""Writes anybody's text into a picture."""

import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from threading import Lock

from anyascii import anyascii
from PIL import ImageDraw, ImageFont

PAPER, INK, SOFT = "#fffcf6", "#2e241b", "#6a5a48"
FINER = 3
"""It is drawn this many times as large and then shrunk, for smooth corners."""
_MOST_LETTERS = 80
DRAWING = Lock()
"""A font must not be used by two threads at once."""


@cache
def font(size: int, weight: str = "Regular") -> ImageFont.FreeTypeFont:
    found = ImageFont.truetype(str(files("fontpkg_noto_sans") / "files/NotoSans[wdth,wght].ttf"), size * FINER)
    found.set_variation_by_name(weight)
    return found


@lru_cache(maxsize=1024)
def _shape(letter: str) -> bytes:
    return bytes(font(8).getmask(letter))


def drawable(text: str, most: int = _MOST_LETTERS) -> str:
    """Keeps Latin, Greek and Cyrillic, spells other scripts in Latin letters, and drops signs that the font lacks."""
    box, spelled = _shape("\uffff"), []
    for letter in unicodedata.normalize("NFKC", text[:most]):
        # The font has Devanagari too, but Pillow cannot join its letters on every system.
        if _shape(letter) != box and not unicodedata.name(letter, "").startswith("DEVANAGARI"):
            spelled.append(letter)
        elif unicodedata.category(letter)[0] in "LMNP":
            spelled.append(anyascii(letter))
    # A name that is all emoji is spelled out, as in ":wolf:".
    return " ".join("".join(spelled).split()) or anyascii(text[:most]).replace(":", " ").strip() or "?"


def write(
    pen: ImageDraw.ImageDraw, text: str, at: tuple[int, int], room: int, face: ImageFont.FreeTypeFont, **style: str
) -> None:
    """Writes a line, cut short if it has no room."""
    while face.getlength(text) > room * FINER:
        text = f"{text.removesuffix('…')[:-1].rstrip()}…"
    pen.text((at[0] * FINER, at[1] * FINER), text, style["fill"], face, style.get("anchor", "ls"))
