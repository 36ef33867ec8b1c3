from django.contrib.auth import views as auth
from django.urls import path

from corpus.views import campaigns

urlpatterns = [
    path("", campaigns.home, name="home"),
    path("login/", auth.LoginView.as_view(), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("campaigns/new/", campaigns.create, name="new-campaign"),
]
