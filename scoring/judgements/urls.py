from django.urls import path

from scoring.judgements import views

urlpatterns = [path("tasks/", views.task_results, name="task-results")]
