from django.urls import path

from scoring.evaluation import views

urlpatterns = [
    path("metrics/", views.evaluate, name="evaluate"),
    path("metrics/remove/", views.remove_scores, name="remove-scores"),
]
