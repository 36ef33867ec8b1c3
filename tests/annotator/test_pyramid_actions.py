import pytest
from django.db import IntegrityError, transaction

from annotator.edits.pyramid_store import scus_of
from annotator.models import Contributor, Part
from corpus.errors import InputError
from corpus.models import Summary
from tests import ferry
from tests.ferry import MODELS, act, model, parts


@pytest.fixture
def pyramid(topic, manager):
    return ferry.make_pyramid(topic, manager, finish=False)


def wordings(pyramid, scu):
    rows = Contributor.objects.filter(scu__pyramid=pyramid, scu__number=scu)
    return sorted((row.summary.system, "…".join(part.text for part in row.parts.all())) for row in rows)


def test_a_new_scu_is_labelled_with_its_trimmed_text(pyramid, manager):
    act(pyramid, manager, "add_scu", model=model(pyramid, "B").pk, parts=parts(MODELS["B"], " a café boat"))
    assert scus_of(pyramid)[6]["label"] == "a café boat"
    assert wordings(pyramid, 6) == [("B", "a café boat")]


def test_a_models_second_text_is_a_part_and_adds_no_weight(pyramid, manager):
    act(pyramid, manager, "add_contributor", scu=4, model=model(pyramid, "A").pk, parts=parts(MODELS["A"], "storm"))
    assert wordings(pyramid, 4) == [("A", "storm…It was night")]


def test_a_label_follows_the_one_contributor_that_it_quotes_until_it_is_rewritten(pyramid, manager):
    ferry_words, boat, sank = parts(MODELS["B"], "The ferry…a café boat…sank")
    place = {"scu": 6, "model": model(pyramid, "B").pk}
    act(pyramid, manager, "add_scu", model=place["model"], parts=[ferry_words])
    for action, arguments, label in [
        ("add_contributor", {**place, "parts": [sank]}, "The ferry … sank"),
        ("resize_part", {**place, "old": sank, "new": boat}, "The ferry … a café boat"),
        ("remove_part", {**place, "part": ferry_words}, "a café boat"),
        ("undo", {}, "The ferry … a café boat"),
        ("relabel", {"scu": 6, "label": "It had a café"}, "It had a café"),
        ("remove_part", {**place, "part": ferry_words}, "It had a café"),
    ]:
        act(pyramid, manager, action, **arguments)
        assert scus_of(pyramid)[6]["label"] == label


def test_removing_the_last_contributor_says_that_the_scu_is_gone(pyramid, manager):
    change = act(pyramid, manager, "remove_contributor", scu=5, model=model(pyramid, "C").pk)
    assert change.description == "Removed “The captain resigned” from SCU 5, and with it the SCU"
    assert 5 not in scus_of(pyramid)


def test_merging_counts_each_model_once(pyramid, manager):
    act(pyramid, manager, "merge_scus", scu=4, into=3)
    assert 4 not in scus_of(pyramid)
    assert wordings(pyramid, 3) == [("A", "A storm caused it…It was night"), ("B", "There was a storm")]


def test_splitting_gives_some_contributors_their_own_scu(pyramid, manager):
    act(pyramid, manager, "split_scu", scu=2, models=[model(pyramid, "C").pk])
    assert [system for system, _ in wordings(pyramid, 2)] == ["A", "B"]
    assert scus_of(pyramid)[6]["label"] == "Nobody died"


def test_moving_the_last_contributor_removes_its_scu(pyramid, manager):
    act(pyramid, manager, "move_contributor", scu=5, model=model(pyramid, "C").pk, to=3)
    assert 5 not in scus_of(pyramid)
    assert ("C", "The captain resigned") in wordings(pyramid, 3)


def test_resizing_changes_one_part(pyramid, manager):
    (old,), (new,) = parts(MODELS["B"], "sank"), parts(MODELS["B"], "boat, sank")
    act(pyramid, manager, "resize_part", scu=1, model=model(pyramid, "B").pk, old=old, new=new)
    assert ("B", "The ferry…boat, sank") in wordings(pyramid, 1)


def test_a_later_model_can_be_taken_in_and_out_again(pyramid, manager):
    Summary.put(pyramid.topic, "E", "It sank.", Summary.Kind.MODEL)
    act(pyramid, manager, "add_models")
    assert pyramid.model_summaries.count() == 5
    act(pyramid, manager, "undo")
    assert pyramid.model_summaries.count() == 4


@pytest.mark.parametrize(
    ("action", "arguments", "message"),
    [
        ("add_scu", {"parts": [[0, 999]]}, "not inside the text"),
        ("add_scu", {"parts": [[5, 2]]}, "not inside the text"),
        ("add_scu", {"parts": [[3, 4]]}, "no words"),
        ("add_scu", {"parts": []}, "Select some text"),
        ("add_scu", {"parts": "all"}, "not valid at 'parts'"),
        ("add_contributor", {"scu": 99, "parts": [[0, 3]]}, "no SCU 99"),
        ("remove_contributor", {"scu": 5}, "does not contribute"),
        ("move_contributor", {"scu": 1, "to": 1}, "another SCU"),
        ("explode", {}, "no action 'explode'"),
    ],
)
def test_a_refused_action_changes_nothing(pyramid, manager, action, arguments, message):
    before, revision = scus_of(pyramid), pyramid.revision
    with pytest.raises(InputError, match=message):
        act(pyramid, manager, action, model=model(pyramid, "D").pk, **arguments)
    pyramid.refresh_from_db()
    assert (scus_of(pyramid), pyramid.revision) == (before, revision)


def test_a_peer_cannot_contribute(pyramid, manager):
    with pytest.raises(InputError, match="not one of this pyramid's models"):
        act(pyramid, manager, "add_scu", model=model(pyramid, "secret-beta").pk, parts=[[0, 8]])


def test_a_frozen_pyramid_takes_comments_but_no_edits(pyramid, manager):
    act(pyramid, manager, "finish")
    act(pyramid, manager, "comment_on_scu", scu=1, comment="Any word for the boat\0 will do")
    assert scus_of(pyramid)[1]["comment"] == "Any word for the boat\ufffd will do"
    with pytest.raises(InputError, match="frozen"):
        act(pyramid, manager, "delete_scu", scu=1)


@pytest.mark.parametrize(("start", "end", "text"), [(3, 3, ""), (0, 999, "too short")])
def test_the_database_refuses_a_span_out_of_bounds(pyramid, start, end, text):
    with pytest.raises(IntegrityError), transaction.atomic():
        Part.objects.create(contributor=Contributor.objects.first(), start=start, end=end, text=text)
