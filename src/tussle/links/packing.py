"""Turns a link's contents into letters and digits, and back. Nothing here may change within a version."""

import json
import re
import zlib
from itertools import accumulate
from typing import Any

from tussle import limits
from tussle.errors import InputError, LimitError

VERSION = 1
# With no vowels, a forum's word filter finds no word to star out.
_DIGITS = "0123456789BCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz"
_LENGTH_DIGITS = 3
_CHECK_BYTES = 4
_DEEPEST = 16
_COMMON = (
    b'{"style":{"format":"markdown","compact":true,"health_bars":true,"before_block":"","after_block":""},"tactics":["'
    b'"judged":true,"text":"template":"answers":{"options":{"rounds":"turns":"any_order":["corrects":[,"retyped":'
    b'"reason":"staff":"adjust","pool":"amount":"marks","marks":{"round":"side":"tactic":["early":true,"judge":true}'
    b'{"rules":{"game":"","digest":""},"start":{"fighters":[{"name":"}],"order":[0,0,0,"words":[null,null,"dice":[[],[],'
    b'"}]},"actions":[{},{"by":0,"move":"Pass"},{"by":1,"move":0,"target":0,"claims":{":true},"rolled":true},{"by":0,'
)
"""What most links say, which deflate is given beforehand."""
_CODE = re.compile(rf"fight([0-9]{{1,4}})x([0-9A-Za-z]*+(?>\s++[{_DIGITS}]++\b)*+)")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff]|<wbr ?/?>")
_STRING = re.compile(r'"(?>[^"\\]|\\.)*+"?', re.DOTALL)
COPY_AGAIN = "Open the link from the post itself, or ask whoever posted it to post it again."


class LinkError(InputError):
    """A link that cannot be opened here."""


class BrokenLinkError(LinkError):
    """A link that is not as Tussle wrote it."""

    step: int | None = None


def altered() -> BrokenLinkError:
    return BrokenLinkError("This link was altered after Tussle made it.", COPY_AGAIN)


def _written(number: int) -> str:
    digits = []
    while number:
        number, digit = divmod(number, len(_DIGITS))
        digits.append(_DIGITS[digit])
    return "".join(reversed(digits))


def _read(digits: str) -> int:
    number = 0
    for digit in digits:
        number = number * len(_DIGITS) + _DIGITS.index(digit)
    return number


def as_json(contents: object) -> bytes:
    return json.dumps(contents, separators=(",", ":"), ensure_ascii=False, default=str).encode(errors="replace")


def _deflated(data: bytes) -> bytes:
    deflate = zlib.compressobj(9, wbits=-15, zdict=_COMMON)
    return deflate.compress(data) + deflate.flush()


def packed_size(contents: object) -> int:
    """About how many characters these take in a link."""
    return len(_deflated(as_json(contents))) * 7 // 5


def code_of(data: bytes) -> str:
    """The part of a link after its `#`."""
    deflated = _deflated(data)
    # The first byte keeps the zeros after it from being lost.
    body = _written(int.from_bytes(b"\1" + deflated + zlib.crc32(deflated).to_bytes(_CHECK_BYTES)))
    return f"fight{VERSION}x{_written(len(body)).rjust(_LENGTH_DIGITS, '0')}{body}"


def pack(contents: object) -> str:
    data = as_json(contents)
    if len(data) > limits.UNPACKED_LINK_BYTES or len(code := code_of(data)) > limits.LINK_CHARACTERS:
        raise too_long()
    return code


def too_long() -> LimitError:
    return LimitError("This fight is too long for a link.", "Start a new fight from where this one stands.")


def too_large(limit: str) -> LinkError:
    return LinkError(f"This link is too large to open: the limit is {limit}.", "Tussle never makes such a link.")


def is_link(address: str) -> bool:
    """Whether the part of an address after its `#` is meant as a fight, whole or not."""
    return bool(re.match(r"fight[0-9]", address))


def find_links(pasted: str) -> list[str]:
    """The codes in a text, each once. One that a forum or a mail program broke over lines is joined again."""
    codes = []
    for found in _CODE.finditer(_INVISIBLE.sub("", pasted)):
        rest = "".join(found[2].split())
        if int(found[1]) == VERSION and set(length := rest[:_LENGTH_DIGITS]) <= set(_DIGITS):
            rest = rest[: _LENGTH_DIGITS + _read(length)]
        codes.append(f"fight{found[1]}x{rest}")
    return list(dict.fromkeys(codes))


def _no_fractions(written: str) -> None:
    raise ValueError(written)


def _parsed(data: bytes) -> Any:
    text = data.decode()
    # In a browser, parsing deep nesting overflows the stack, which nothing can catch.
    brackets = (1 if sign in "[{" else -1 for sign in re.findall(r"[][{}]", _STRING.sub("", text)))
    if max(accumulate(brackets), default=0) > _DEEPEST:
        raise altered()
    contents = json.loads(text, parse_float=_no_fractions, parse_constant=_no_fractions)
    json.dumps(contents, ensure_ascii=False).encode()  # Half a surrogate pair could not be shown.
    return contents


def _body(text: str) -> str:
    cut_short = BrokenLinkError("This link is cut short, so part of the fight is missing.", COPY_AGAIN)
    if not (codes := find_links(text)):
        if is_link(text.rpartition("#")[2]):
            raise cut_short
        raise LinkError("There is no link to a fight here.", "Copy the whole link at the end of a post.")
    version, _, rest = codes[-1].removeprefix("fight").partition("x")
    if int(version) > VERSION:
        raise LinkError("This link is from a newer version of Tussle.", "Reload the page, or have Tussle updated.")
    if int(version) < 1:
        raise altered()
    length, body = _read(rest[:_LENGTH_DIGITS]), rest[_LENGTH_DIGITS:]
    if len(rest) < _LENGTH_DIGITS + length:
        raise cut_short
    if length > limits.LINK_CHARACTERS:
        raise too_large(f"{limits.LINK_CHARACTERS:,} characters")
    return body


def unpack(text: str) -> Any:
    """The contents of the last link in a text."""
    try:
        number = _read(_body(text))
        whole = number.to_bytes((number.bit_length() + 7) // 8)
        deflated = whole[1:-_CHECK_BYTES]
        if whole != b"\1" + deflated + zlib.crc32(deflated).to_bytes(_CHECK_BYTES):
            raise altered()
        data = zlib.decompressobj(-15, _COMMON).decompress(deflated, limits.UNPACKED_LINK_BYTES + 1)
        if len(data) > limits.UNPACKED_LINK_BYTES:
            raise too_large(f"{limits.UNPACKED_LINK_BYTES:,} bytes when unpacked")
        return _parsed(data)
    except (ValueError, zlib.error):
        raise altered() from None
