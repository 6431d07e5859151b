"""A character's badge, as a PNG for a forum signature."""

from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

from django.urls import reverse
from PIL import Image, ImageDraw

from tussle.render.pictures.lettering import DRAWING, FINER, INK, PAPER, SOFT, drawable, font, write
from tussle.site.core.keys import digest_of
from tussle.site.models import Character
from tussle.site.profiles.presenters import look
from tussle.site.profiles.services import colours
from tussle.site.rankings.presenters.wording import record_text
from tussle.site.rankings.services.careers import Career, public_portrait

WIDTH, HEIGHT = 400, 88


class Badge(NamedTuple):
    """All that the picture shows, so equal badges are drawn once."""

    character: int
    name: str
    community: str
    colour: str
    picture: str
    record: str
    rank: tuple[int, int] | None

    @property
    def etag(self) -> str:
        return f'"{digest_of(repr(self))[:24]}"'


def badge_path(character: Character) -> str | None:
    return None if character.community.private else reverse("badge", args=[character.pk])


def badge_of(character: Character) -> Badge:
    career, colour = Career(character), look(character).colour
    record = record_text(career.record) if any(career.record) else "No fights yet"
    return Badge(character.pk, character.name, character.community.name, colour, character.picture, record, career.rank)


def _draw(badge: Badge, portrait: bytes) -> Image.Image:
    size, side = (WIDTH * FINER, HEIGHT * FINER), HEIGHT * FINER
    image, name = Image.new("RGB", size, PAPER), drawable(badge.name)
    pen, accent = ImageDraw.Draw(image), colours.readable_on(badge.colour, PAPER)
    pen.rectangle((0, 0, side - 1, side), badge.colour)
    if portrait:
        picture = Image.open(BytesIO(portrait)).convert("RGBA").resize((side, side), Image.Resampling.LANCZOS)
        image.paste(picture, (0, 0), picture)
    else:
        middle, ink = HEIGHT // 2, colours.ink_on(badge.colour)
        write(pen, look(name).initial, (middle, middle + 16), HEIGHT, font(44, "Bold"), fill=ink, anchor="ms")
    left, right = HEIGHT + 12, WIDTH - 44
    room = WIDTH - left - (88 if badge.rank else 12)
    heading = font(22, "Bold") if font(22, "Bold").getlength(name) <= room * FINER else font(16, "Bold")
    write(pen, name, (left, 31), room, heading, fill=accent)
    write(pen, badge.record, (left, 54), room, font(14, "SemiBold"), fill=INK)
    write(pen, drawable(badge.community), (left, 74), room, font(12), fill=SOFT)
    if badge.rank:
        write(pen, f"#{badge.rank[0]}", (right, 46), 80, font(24, "Bold"), fill=accent, anchor="ms")
        write(pen, f"Rating {badge.rank[1]}", (right, 65), 80, font(12), fill=SOFT, anchor="ms")
    frame, outline = (0, 0, size[0] - 1, size[1] - 1), Image.new("L", size)
    pen.rounded_rectangle(frame, 12 * FINER, outline=badge.colour, width=2 * FINER)
    ImageDraw.Draw(outline).rounded_rectangle(frame, 12 * FINER, 255)
    image.putalpha(outline)
    return image.reduce(FINER)


@lru_cache(maxsize=512)
def png_of(badge: Badge) -> bytes:
    portrait, file = public_portrait(badge.character, badge.picture) if badge.picture else b"", BytesIO()
    with DRAWING:
        _draw(badge, portrait).save(file, "PNG")
    return file.getvalue()
