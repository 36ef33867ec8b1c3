from django.urls import path

from scoring.estimates import views

urlpatterns = [
    path("estimates/", views.estimates, name="estimates"),
    path("estimates/compute/", views.estimate, name="estimate"),
    path("estimates/sample/", views.hand_out_sample, name="hand-out-sample"),
    path("help-effect/", views.effect_of_help, name="help-effect"),
]
