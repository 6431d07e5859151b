"""Badges and link previews."""

from io import BytesIO

import pytest
from django.test import Client
from PIL import Image

from tests.site.api.calling import caller
from tests.site.campaign.living import living
from tests.site.pages.matrix import EVERYONE, Row
from tests.site.world import client_of
from tussle.render.pictures.lettering import drawable
from tussle.site.models import Community
from tussle.site.profiles.services import drawing, pictures

# Not even a member finds a private community's badge.
MATRIX = [Row("badge", "GET", EVERYONE, frozenset(), lambda character: [character.pk])]


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("Łucja Nguyễn", "Łucja Nguyễn"),
        ("Волк Ωμέγα", "Волк Ωμέγα"),
        ("さくら", "sakura"),
        ("Ash 🐺", "Ash"),
        ("🐺", "wolf"),
    ],
)
def test_no_name_is_drawn_as_boxes(name, drawn):
    assert drawable(name) == drawn


@pytest.mark.django_db
def test_a_badge_follows_the_record_and_only_a_public_community_has_badges_and_previews():
    glade = living()
    (ash, _), stranger, member = glade.pair(), Client(), client_of(glade.one)
    path = MATRIX[0].url(ash)
    first = stranger.get(path)
    assert (Image.open(BytesIO(first.content)).format, first["Content-Type"]) == ("PNG", "image/png")
    assert stranger.get(path, headers={"If-None-Match": first["ETag"]}).status_code == 304
    bout = glade.yields(glade.fight())
    later = stranger.get(path, headers={"If-None-Match": first["ETag"]})
    assert (later.status_code, later.content != first.content) == (200, True)

    page = stranger.get(ash.get_absolute_url()).text
    assert '"og:description" content="Played by Glade one: 1 win, 0 losses, 0 draws"' in page
    assert f'"og:image" content="http://testserver{path}"' in page
    assert f"[img]http://testserver{path}[/img]" in page
    assert '"og:title" content="Ash vs Birch"' in stranger.get(bout.get_absolute_url()).text

    pictures.upload(glade.one, ash, drawing.logo("#00aa00"))
    with_portrait = Image.open(BytesIO(stranger.get(path).content))
    assert with_portrait.getpixel((44, 44)) != Image.open(BytesIO(later.content)).getpixel((44, 44))

    Community.objects.update(private=True)
    assert [one.get(path).status_code for one in (stranger, member)] == [404, 404]
    assert caller(glade.one).get(f"/characters/{ash.pk}")["badge"] is None
    for one in (ash, bout, glade.community):
        page = member.get(one.get_absolute_url(), follow=True).text
        assert ("Ash" in page, "og:" in page, "badge.png" in page) == (True, False, False)
