"""The HTTP API. docs/api.md lists its routes."""

from typing import Any

from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.openapi.schema import REF_TEMPLATE, OpenAPISchema
from ninja.operation import Operation

from tussle.site.core.api.auth import bearer
from tussle.site.core.api.errors import REFUSED, ErrorAnswer, no_route, refusal
from tussle.site.core.api.parser import ExactParser

_MODULES = (
    "fights.api.fights",
    "characters.api.characters",
    "campaign.api.actions",
    "campaign.api.community",
    "campaign.api.requests",
    "fights.api.challenges",
    "fights.api.seats",
    "fights.api.rulings",
    "fights.api.marks",
    "fights.api.disputes",
    "fights.api.checks",
    "rolls.api",
    "characters.api.rosters",
    "communities.api.communities",
    "rulebooks.api.rules",
    "rulebooks.api.rulebooks",
    "builder.api",
    "communities.api.members",
    "accounts.api",
    "inbox.api",
    "channels.api",
    "tournaments.api",
    "bosses.api",
    "profiles.api",
    "rankings.api",
    "open_challenges.api",
    "lateness.api",
    "characters.api.asks",
)


class _Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **place: Any) -> OpenAPISchema:
        """Adds what holds for every route: the shape of a refusal, and that a GET may go without a token."""
        schema, error = super().get_openapi_schema(**place), ErrorAnswer.model_json_schema(ref_template=REF_TEMPLATE)
        schema["components"]["schemas"] |= error.pop("$defs") | {"ErrorAnswer": error}
        del schema["components"]["schemas"]["Input"]  # Ninja lists the `page` parameter here too.
        content = {"application/json": {"schema": {"$ref": REF_TEMPLATE.format(model="ErrorAnswer")}}}
        for operations in schema["paths"].values():
            for method, operation in operations.items():
                operation["responses"]["4XX"] = {"description": "Refused", "content": content}
                if method == "get":
                    operation["security"].append({})
        return schema


api = _Api(
    title="Tussle",
    version="1",
    description="A referee for play-by-post roleplay fights.",
    docs_url=None,
    docs_decorator=csrf_exempt,
    auth=bearer(),
    parser=ExactParser(),
)
for _exception in REFUSED:
    api.add_exception_handler(_exception, refusal)
for _module in _MODULES:
    api.add_router("", f"tussle.site.{_module}.router")

# The first hides ninja's own page at the root.
urlpatterns = [path("", no_route), path("", api.urls), re_path("", no_route)]
