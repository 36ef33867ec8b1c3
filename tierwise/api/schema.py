"""The OpenAPI schema, and what it cannot work out from the views alone."""

import inspect
from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers

REFUSALS = {
    "400": "The request is not valid.",
    "401": "The token is missing, unknown or revoked.",
    "403": "Your role in the campaign does not allow this.",
    "404": "There is no such thing, or none that you may know of.",
}
REFUSALS_OF_WRITES = {
    "409": "The write is based on an old revision, or would destroy work.",
    "413": "The request is too large.",
}


class RefusalSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "tierwise.api.authentication.BearerToken"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Schema(AutoSchema):
    def get_operation(self, *arguments: Any, **options: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*arguments, **options)
        if operation:
            content = {"application/json": {"schema": self.resolve_serializer(RefusalSerializer, "response").ref}}
            for code, description in (REFUSALS if self.method == "GET" else REFUSALS | REFUSALS_OF_WRITES).items():
                operation["responses"].setdefault(code, {"description": description, "content": content})
        return operation

    def get_description(self) -> str:  # type: ignore[override]
        """Only the action's own docstring: those of the views' classes are for readers of the code."""
        return inspect.getdoc(getattr(self.view, self.view.action)) or ""  # type: ignore[attr-defined]

    def get_tags(self) -> list[str]:
        return [self.view.basename.removeprefix("api-")]  # type: ignore[attr-defined]


@cache
def _generated() -> dict[str, Any]:
    return SchemaGenerator().get_schema(public=True)


@login_not_required
@require_safe
def document(request: HttpRequest) -> JsonResponse:
    """It describes the product and no campaign, so anyone's tools may fetch it."""
    return JsonResponse(_generated())
