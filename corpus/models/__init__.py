from corpus.models.campaign import Campaign, Member, Role
from corpus.models.job import Job, Upload, UploadedFile
from corpus.models.summary import Summary
from corpus.models.topic import Document, Topic

__all__ = ["Campaign", "Document", "Job", "Member", "Role", "Summary", "Topic", "Upload", "UploadedFile"]
