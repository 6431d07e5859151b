"""A fight that travels in a link. Start with `fight.py`. docs/links.md describes the format."""

from tussle.links.comparing import compare
from tussle.links.fight import LinkedFight, open_link
from tussle.links.packing import BrokenLinkError, LinkError, find_links, is_link
from tussle.links.posts import dice_notes
