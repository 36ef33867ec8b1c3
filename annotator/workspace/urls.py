from django.urls import path

from annotator.edits import ANNOTATION, PYRAMID
from annotator.workspace import actions, annotations, onward, panels, pyramids

urlpatterns = [
    path("pyramids/<int:pk>/", pyramids.page, name="pyramid"),
    path("pyramids/<int:pk>/help/", pyramids.selection_help, name="pyramid-help"),
    path("pyramids/<int:pk>/problems/", pyramids.problems, name="pyramid-problems"),
    path("pyramids/<int:pk>/next/", onward.after_pyramid, name="after-pyramid"),
    path("annotations/<int:pk>/", annotations.page, name="annotation"),
    path("annotations/<int:pk>/help/", annotations.selection_help, name="annotation-help"),
    path("annotations/<int:pk>/next/", onward.after_annotation, name="after-annotation"),
    *(
        path(f"{name}s/<int:pk>/{part}/", view, {"kind": kind}, name=f"{name}-{part}")
        for name, kind in {"pyramid": PYRAMID, "annotation": ANNOTATION}.items()
        for part, view in {
            "actions": actions.act,
            "topic": panels.topic,
            "guidelines": panels.guidelines,
            "history": panels.history,
        }.items()
    ),
]
