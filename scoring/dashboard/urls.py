from django.urls import path

from scoring.dashboard import overview, summary

urlpatterns = [
    path("scores/", overview.scores, name="scores"),
    path("summaries/<int:summary>/", summary.detail, name="summary"),
]
