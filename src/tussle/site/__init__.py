"""The website and its API."""
