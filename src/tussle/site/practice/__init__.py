"""Practice fights, which count for nothing."""
