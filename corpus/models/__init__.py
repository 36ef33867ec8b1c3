from corpus.models.campaign import Campaign, Member, Role
from corpus.models.summary import Summary
from corpus.models.topic import Document, Topic

__all__ = ["Campaign", "Document", "Member", "Role", "Summary", "Topic"]
