"""Settings of Django REST framework and of the OpenAPI schema."""

REST_FRAMEWORK: dict[str, object] = {}
SPECTACULAR_SETTINGS: dict[str, object] = {}
