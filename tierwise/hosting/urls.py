from django.urls import path

from tierwise.hosting import views

urlpatterns = [path("health/", views.health, name="health")]
