"""A rulebook put into English for players. `build.rules_page` makes the page, and `write` gives it a format."""
