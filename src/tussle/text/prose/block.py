"""The lines that open and close our own result block, by which it is found again in a post."""

import re

BLOCK_OPENS = "⚔ Tussle"
BLOCK_CLOSES = "»"

_MARKDOWN = r"(?>[\s*_~`#|\\\u200b\u2060\ufeff]|-#)*+"
_SIGN, _NAME = BLOCK_OPENS.split()
# Discord copies the sign out under its short name.
_OPENING = re.compile(rf"{_MARKDOWN}(?:{_SIGN}|:crossed_swords:)[\ufe0e\ufe0f]?{_MARKDOWN}{_NAME}(?![^\W_])")
_PROOF = re.compile(r".*\bSteps? [0-9][-0-9, ]* · seal [0-9a-f]{12}")
_CLOSING = re.compile(_MARKDOWN + BLOCK_CLOSES)


def closes_block(line: str) -> bool:
    return bool(_CLOSING.match(line))


def without_blocks(text: str) -> str:
    """The text, whose tags are already gone, with its result blocks taken out."""
    lines = text.split("\n")
    kept = []
    number = 0
    while number < len(lines):
        if _OPENING.match(lines[number]):
            number = _line_after_proof(lines, _line_after_block(lines, number))
        else:
            kept.append(lines[number])
            number += 1
    return "\n".join(kept)


def _line_after_proof(lines: list[str], closed: int) -> int:
    """A fight's block has its steps and seal under the closing line."""
    number = closed + 1 if closed < len(lines) and not lines[closed].strip() else closed
    return number + 1 if number < len(lines) and _PROOF.match(lines[number]) else closed


def _line_after_block(lines: list[str], opening: int) -> int:
    for number in range(opening + 1, len(lines)):
        if _CLOSING.match(lines[number]):
            return number + 1
        if not lines[number].strip():
            return _line_after_double_spaced_block(lines, opening) or number
    return len(lines)


def _line_after_double_spaced_block(lines: list[str], opening: int) -> int | None:
    """The line after a block that has a blank line after each of its own, as some editors paste it."""
    for number in range(opening + 2, len(lines), 2):
        if lines[number - 1].strip() or not lines[number].strip() or _OPENING.match(lines[number]):
            break
        if _CLOSING.match(lines[number]):
            return number + 1
    return None
