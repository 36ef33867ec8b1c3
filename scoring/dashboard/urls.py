from django.urls import path

from scoring.dashboard import live, misses, overview, summary

urlpatterns = [
    path("scores/", overview.scores, name="scores"),
    path("missed/system/", misses.system_misses, name="system-misses"),
    path("summaries/<int:summary>/", summary.detail, name="summary"),
    path("annotations/<int:annotation>/score/", live.live_score, name="live-score"),
]
