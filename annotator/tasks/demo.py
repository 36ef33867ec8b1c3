"""The demo's timed task. It comes with no results, since those would have to be made up."""

from annotator.models import TimedTask
from annotator.tasks.questions import set_questions
from corpus.models import Campaign

QUESTIONS = {
    "Bridge-A": [
        ("What did the ship lose just before the collision?", ["power", "engine", "electricity"]),
        ("How many people were injured?", ["two", "2"]),
        ("How do people reach the island now?", ["ferry", "boat"]),
    ],
    "Astrolabe-A": [
        ("What was stolen?", ["astrolabe"]),
        ("How did the thieves get in?", ["skylight", "roof"]),
        ("What did they leave in its place?", ["replica", "copy", "fake"]),
    ],
    "Whale": [
        ("What kind of whale was it?", ["humpback"]),
        ("What was it tangled in?", ["rope", "fishing gear"]),
        ("What lured it out of the harbour?", ["recording", "sound", "call"]),
    ],
}


def add_demo_task(campaign: Campaign) -> TimedTask:
    task = campaign.timed_tasks.create(
        name="facts",
        title="Find the facts",
        instructions="Answer in a word or two. If the text does not say, leave the box empty.",
        time_limit=60,
        systems=["heron-small"],
    )
    for topic in campaign.topics.filter(name__in=QUESTIONS):
        set_questions(task, topic, QUESTIONS[topic.name])
    return task
