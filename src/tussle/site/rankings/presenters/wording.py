"""Records in words."""

from tussle.campaign import Tally


def record_text(record: Tally) -> str:
    """Words a record, such as "3 wins, 1 loss, 0 draws"."""
    words = (("win", "wins"), ("loss", "losses"), ("draw", "draws"))
    return ", ".join(f"{number:,} {word[number != 1]}" for number, word in zip(record, words, strict=True))


def short_record(record: Tally) -> str:
    return f"{record.wins}W {record.losses}L {record.draws}D"
