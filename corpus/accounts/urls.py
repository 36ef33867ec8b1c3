from django.urls import path

from corpus.accounts import views

urlpatterns = [
    path("set-up/<slug:token>/", views.set_up, name="set-up"),
    path("join/<slug:token>/", views.join, name="join"),
    path("reset/<slug:token>/", views.reset_password, name="reset-password"),
    path("password/", views.change_password, name="change-password"),
]
