from django.urls import path

from corpus.members import views

urlpatterns = [
    path("members/", views.members, name="members"),
    path("members/<int:member>/role/", views.change_role, name="change-role"),
    path("members/<int:member>/remove/", views.remove_member, name="remove-member"),
    path("members/<int:member>/reset/", views.issue_reset, name="issue-reset"),
    path("invitations/<int:link>/withdraw/", views.withdraw_invitation, name="withdraw-invitation"),
]
