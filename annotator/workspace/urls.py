from django.urls import path

from annotator.workspace import views

urlpatterns = [
    path("pyramids/<int:pyramid>/", views.pyramid, name="pyramid"),
    path("annotations/<int:annotation>/", views.annotation, name="annotation"),
]
