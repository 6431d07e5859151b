"""The rulebook file: its schema, loading and checking."""
