from django.apps import AppConfig
from django.db.models.signals import post_save, pre_save


class AnnotatorConfig(AppConfig):
    name = "annotator"

    def ready(self) -> None:
        from annotator.assistance.share import follow_help_share
        from annotator.team.second_thoughts import follow_change

        pre_save.connect(follow_help_share, sender="corpus.Campaign")
        post_save.connect(follow_change, sender="annotator.Change")
