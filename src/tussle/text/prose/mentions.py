"""A player's forum @tag, which is the one thing in a result block that may alert somebody."""

import re
import unicodedata

from tussle.errors import InputError
from tussle.text.prose.tags import is_tag_name

TAG_CHARACTERS = 50
# No word starts with an underscore, which Markdown would read. A dot beside a space could make an address.
_WORD = r"[^\W_]\w*+"
_NAME = re.compile(rf"{_WORD}(?>[.-]{_WORD})*+|{_WORD}(?>[ '-]{_WORD})*+")
_GROUP = re.compile(
    r"everyone|everybody|trust_level|(?:all|here|channel|online|staff|admins?|administrators?|mods?|moderators?|members"
    r"|players|users|group|team)(?![^\W_])"
)


def forum_tag(typed: str) -> str:
    """The tag as a forum reads it: `@name`, `@[two words]` or `@"two words"`. Nothing typed is no tag."""
    text = " ".join(unicodedata.normalize("NFC", typed).split()).translate(str.maketrans("“”‘’", "\"\"''"))
    if not text:
        return ""
    text = text.removeprefix("@").strip()
    name = text[1:-1] if text[:1] + text[-1:] in ("[]", '""') else text
    if len(text) >= TAG_CHARACTERS or not _NAME.fullmatch(name) or name.lower().startswith("www."):
        mend = f'Write it like @river, @[River Song] or @"River Song", in up to {TAG_CHARACTERS} letters and digits.'
        raise InputError("That is not a tag.", mend)
    if _GROUP.match(unicodedata.normalize("NFKC", name).casefold()):
        raise InputError("That would ping a whole group.", "Give one player's tag.")
    if text.startswith("[") and is_tag_name(name.split()[0]):
        raise InputError("A forum would read that as markup.", "Try it without the square brackets.")
    return f"@{text}"
