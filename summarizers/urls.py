from django.urls import path

from summarizers import views

urlpatterns = [
    path("summarizers/", views.choose, name="summarizers"),
    path("summarizers/<int:run>/", views.show, name="summarizer-run"),
    path("summarizers/<int:run>/delete/", views.delete, name="delete-summarizer-run"),
]
