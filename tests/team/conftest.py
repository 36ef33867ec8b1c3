import pytest

from annotator.tasks.questions import set_questions
from corpus.jobs import no_progress
from corpus.models import Role
from corpus.readers.sources import from_paths
from tests import ferry
from tests.shared_data import DATA
from tierwise.importing.run import Options, import_files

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


@pytest.fixture
def ben(campaign):
    return ferry.join(campaign, "ben", Role.ANNOTATOR)


@pytest.fixture
def second(annotation, ben):
    return ferry.make_annotation(annotation.pyramid, ben, matches=[(1, "ferry sank"), (4, "Tickets")])


@pytest.fixture
def d0631(campaign):
    files = sorted((DATA / "duc-irregular").rglob("11[45].D0631.*.pan"))
    import_files(campaign, from_paths(files), Options(), no_progress)
    return files
