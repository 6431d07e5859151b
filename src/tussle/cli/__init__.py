"""The `tussle` command."""
