from django.urls import path

from tierwise.exporting import views

urlpatterns = [
    path("downloads/", views.downloads, name="exports"),
    path("downloads/<slug:what>/", views.download, name="export"),
]
