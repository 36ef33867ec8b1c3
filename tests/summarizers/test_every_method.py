import os
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.errors import InputError
from summarizers.methods.inputs import Document, Topic
from summarizers.methods.ordering import ORDERS
from summarizers.methods.pipeline import summarize
from summarizers.methods.table import METHODS, settings_for
from tests.summarizers.news import FIRE, REBUILDING, TOPIC, lines, of_texts

every_method = pytest.mark.parametrize("method", METHODS)
focused_methods = pytest.mark.parametrize("method", [name for name in METHODS if not METHODS[name].is_baseline])


@every_method
def test_datelines_and_credits_are_dropped(method):
    text = " ".join(lines(TOPIC, method, words=500))
    assert "lighthouse" in text
    assert not any(clutter in text for clutter in ("PORT ALDER", "(AP)", "Xinhua", "http", "On the Net"))


@every_method
def test_an_empty_document_adds_nothing(method):
    with_empty = replace(TOPIC, documents=(*FIRE, Document("blank", " \n", REBUILDING[0].date)))
    assert lines(with_empty, method, words=40) == lines(TOPIC, method, words=40)
    assert lines(of_texts("", "."), method) == []


@every_method
def test_a_sentence_longer_than_the_limit_is_cut_to_it(method):
    topic = of_texts("OSLO (AP) -- The harbour council met for nine hours and agreed on nothing at all.")
    assert lines(topic, method, words=4) == ["The harbour council met"]


@every_method
def test_a_long_transcript_without_full_stops_gives_its_opening(method):
    transcript = "so the ferry sank, see www.ferry.example " * 5000
    assert lines(of_texts(transcript), method, words=4) == ["so the ferry sank,"]


@every_method
def test_duplicate_documents_count_once(method):
    copies = tuple(replace(FIRE[1], name=f"x-copy-{number}", text=FIRE[1].text + "\n") for number in range(5))
    assert lines(replace(TOPIC, documents=FIRE + copies), method, words=40) == lines(TOPIC, method, words=40)


@every_method
def test_a_sentence_in_two_documents_is_said_once(method):
    shared = "The ferry sank near the harbour wall."
    summary = lines(of_texts(f"{shared} Divers reached the wreck before dawn broke.", shared), method)
    assert summary.count(shared) == 1


@every_method
def test_documents_need_no_dates(method):
    undated = tuple(replace(document, date=None) for document in FIRE)
    assert lines(replace(TOPIC, documents=undated), method) == lines(TOPIC, method)
    assert lines(replace(TOPIC, documents=(undated[0], *FIRE[1:])), method)


@every_method
@pytest.mark.parametrize(
    "sentences",
    [
        ["Паром затонул у входа в гавань во время шторма.", "Спасатели подняли всех пассажиров парома на борт."],
        ["渡轮在港口附近沉没。", "所有乘客都获救了。"],
        ["غرقت العبارة قرب الميناء أثناء العاصفة.", "أنقذ خفر السواحل جميع ركاب العبارة أمس."],
        ["Die Fähre sank während eines Sturms vor dem Hafen.", "Alle Fahrgäste wurden noch am Abend gerettet."],
    ],
)
def test_other_languages_come_through_unchanged(method, sentences):
    summary = lines(of_texts("\n".join(sentences)), method, compress=True, references=True)
    assert summary
    assert set(summary) <= set(sentences)


@every_method
def test_the_order_of_the_input_does_not_matter(method):
    assert lines(replace(TOPIC, documents=FIRE[::-1]), method, words=40) == lines(TOPIC, method, words=40)


def test_another_process_writes_the_same_summaries():
    script = (
        "import django; django.setup(); from tests.summarizers.news import *; from summarizers.methods.table import *;"
        "print([lines(TOPIC, method, words=45) for method in METHODS])"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7", "DJANGO_SETTINGS_MODULE": "tests.settings"}
    other = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    assert other.stdout.strip() == str([lines(TOPIC, method, words=45) for method in METHODS])


@focused_methods
def test_focus_follows_the_query(method):
    topic = of_texts(
        "Gulls nest on the northern cliffs every spring.\nInsurers expect the repairs to cost millions soon.",
        "Insurers expect the repairs to cost far more.\nGulls nest on the northern cliffs in thousands.",
    )
    assert "Gulls" in lines(replace(topic, title="Gulls on the cliffs"), method, words=9)[0]
    assert "Insurers" in lines(replace(topic, title="Cost of repairs"), method, words=9)[0]
    assert lines(replace(topic, title="Gulls"), method, focus=False) == lines(topic, method)


@focused_methods
def test_update_mode_avoids_what_the_earlier_set_said(method):
    topic = Topic(REBUILDING, earlier=FIRE)
    assert "fire destroyed" in lines(topic, method, words=13, update=False)[0]
    assert "steel tower" in lines(topic, method, words=13)[0]


TOKENS = 'Varga|Mayor Ines Varga|the ferry|sank|said|on Tuesday|,|, which|, a pilot,|But|When|(|)|"|--|.|.\n|not|é|船|7'
texts = st.lists(st.sampled_from(TOKENS.split("|")), max_size=40).map(
    lambda tokens: " ".join(tokens).replace(" ,", ",").replace(" .", ".")
)


@every_method
@given(st.lists(texts, min_size=1, max_size=3), st.integers(1, 40), st.sampled_from(list(ORDERS)))
def test_any_text_gives_a_summary_within_the_limit_that_its_pieces_spell(method, documents, words, order):
    settings = settings_for(method, words=words, order=order, compress=True, references=True)
    extract = summarize(of_texts(*documents), settings)
    assert len(extract.text.split()) <= words
    for line in extract.lines:
        assert "".join(text for kind, text in line.pieces if kind != "cut") == line.text
        source = "".join(text for kind, text in line.pieces if kind != "added")
        assert source.lower() in " ".join(documents[int(line.document[-1]) - 1].lower().split())


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("best", {}, "no method 'best'"),
        ("mmr", {"order": "upwards"}, "no order 'upwards'"),
        ("mmr", {"words": 0}, "from 1 to 1000 words"),
        ("lead", {"focus": True}, "is a baseline"),
    ],
)
def test_impossible_settings_are_refused(method, options, message):
    with pytest.raises(InputError, match=message):
        settings_for(method, **options)
