"""The HTTP API."""

from ninja import NinjaAPI

api = NinjaAPI(title="Tussle", version="1", docs_url=None)
