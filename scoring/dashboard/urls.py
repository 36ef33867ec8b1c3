from django.urls import path

from scoring.dashboard import live, overview, summary

urlpatterns = [
    path("scores/", overview.scores, name="scores"),
    path("summaries/<int:summary>/", summary.detail, name="summary"),
    path("annotations/<int:annotation>/score/", live.live_score, name="live-score"),
]
