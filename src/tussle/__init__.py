"""Tussle, a referee for play-by-post roleplay fights."""
