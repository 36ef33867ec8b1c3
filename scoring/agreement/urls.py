from django.urls import path

from scoring.agreement import side_by_side, views

urlpatterns = [
    path("agreement/", views.agreement, name="agreement"),
    path("agreement/<int:first>/<int:second>/", side_by_side.adjudicate, name="adjudicate"),
]
