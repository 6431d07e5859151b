"""Works out a large duel's actions from steps that its situations share. Start with `memo.py`."""
