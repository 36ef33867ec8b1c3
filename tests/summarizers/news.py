"""Fictional news about a lighthouse, in two sets."""

from datetime import date

from corpus.models import Topic as TopicRow
from summarizers.methods.inputs import Document, Topic
from summarizers.methods.pipeline import summarize
from summarizers.methods.table import settings_for

FIRE = (
    Document(
        "wire-1",
        "PORT ALDER (AP) -- A fire destroyed the old Skerry lighthouse on Tuesday, leaving the harbour without a light."
        "\n\nHarbour Commissioner Ines Varga said the fire began in the lamp room. She would not guess at the cause."
        "\n\nFishing boats stayed in port for the whole night. Tourists buy postcards at a kiosk near the pier."
        "\n\nOn the Net: http://harbour.example",
        date(2021, 3, 2),
        "Fire destroys Skerry lighthouse",
    ),
    Document(
        "wire-2",
        "PORT ALDER, March 3 (Xinhua) -- The old Skerry lighthouse was a ruin after the fire in the harbour."
        "\n\nVarga closed the harbour to large ships. The lighthouse, which was built in 1871, had a wooden stair."
        '\n\n"It is a sad day. The whole town loved that building. We will miss it," a baker said.'
        "\n\nGulls nest on the northern cliffs every spring.",
        date(2021, 3, 3),
    ),
    Document(
        "wire-3",
        "PORT ALDER _ Investigators searched the old Skerry lighthouse for the cause of the fire."
        "\n\nInsurers expect the repairs to cost four million crowns. The harbour stayed closed to large ships."
        "\n\nA concert for the fund is planned in the town hall.",
        date(2021, 3, 5),
    ),
)
REBUILDING = (
    Document(
        "wire-4",
        "A fire destroyed the old Skerry lighthouse, leaving the harbour without a light."
        "\n\nThe council voted to build a steel tower with solar lamps.",
        date(2021, 6, 1),
    ),
    Document(
        "wire-5",
        "A fire destroyed the old Skerry lighthouse in the harbour this spring."
        "\n\nBuilders will start on the steel tower with solar lamps in August.",
        date(2021, 6, 2),
    ),
)
TOPIC = Topic(FIRE, "Skerry lighthouse fire", "Describe the fire and its effect on the harbour.")


def of_texts(*texts):
    return Topic(tuple(Document(f"doc-{number}", text) for number, text in enumerate(texts, 1)))


def lines(topic, method, **options):
    return [line.text for line in summarize(topic, settings_for(method, **options)).lines]


def store(campaign, name="L01-A", documents=FIRE):
    group, _, letter = name.partition("-")
    topic = TopicRow.objects.create(
        campaign=campaign, name=name, title=TOPIC.title, narrative=TOPIC.narrative, group=group, set=letter
    )
    for one in documents:
        topic.documents.create(name=one.name, text=one.text, date=one.date, headline=one.headline)
    return topic
