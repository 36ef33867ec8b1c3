import pytest

from annotator.tasks.questions import set_questions
from tests import ferry

QUESTIONS = [("What sank?", ["ferry", "boat"]), ("What caused it?", ["storm"])]


@pytest.fixture
def task(campaign):
    """Three stories and three conditions."""
    task = campaign.timed_tasks.create(name="facts", title="Find the facts", time_limit=60, systems=["secret-alpha"])
    for number in range(1, 4):
        topic = ferry.make_topic(campaign, f"T{number}-A")
        topic.documents.create(name="wire", headline="Ferry lost", text="The harbour’s ferry sank in a gale.")
        set_questions(task, topic, QUESTIONS)
    return task
