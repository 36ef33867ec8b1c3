from django.urls import path

from annotator.topics import actions, views

urlpatterns = [
    path("", views.topics, name="campaign"),
    path("topics/<int:topic>/", views.topic, name="topic"),
    path("topics/<int:topic>/pyramids/new/", actions.start_pyramid, name="start-pyramid"),
    path("summaries/<int:summary>/annotate/", actions.start_annotation, name="start-annotation"),
    path("pyramids/<int:pyramid>/choose/", actions.choose_pyramid, name="choose-pyramid"),
    path("pyramids/<int:pyramid>/delete/", actions.delete_pyramid, name="delete-pyramid"),
    path("annotations/<int:annotation>/delete/", actions.delete_annotation, name="delete-annotation"),
]
