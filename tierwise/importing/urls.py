from django.urls import path

from tierwise.importing import views

urlpatterns = [
    path("import/", views.upload, name="import"),
    path("import/<int:upload>/", views.report, name="import-report"),
    path("import/samples/<slug:table>.csv", views.sample, name="import-sample"),
]
