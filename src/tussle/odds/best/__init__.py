"""Best play in a duel, exactly. Start with `game.py`."""
