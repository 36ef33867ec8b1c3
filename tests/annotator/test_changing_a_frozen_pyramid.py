import pytest

from annotator.edits.annotation_store import matches_of
from annotator.start import own_annotation
from corpus.errors import InputError
from tests import ferry
from tests.ferry import act, model


@pytest.fixture
def other(pyramid, annotator):
    return ferry.make_annotation(pyramid, annotator, "secret-beta", [(2, "Everyone was rescued")])


def change(pyramid, manager, *steps):
    for action, arguments in [("reopen", {}), *steps, ("finish", {})]:
        act(pyramid, manager, action, **arguments)


def review(annotation):
    annotation.refresh_from_db()
    return annotation.review


def matched(annotation):
    return [match["scu"] for match in matches_of(annotation).values()]


def test_peers_wait_for_a_frozen_pyramid(campaign, topic, manager):
    pyramid = ferry.make_pyramid(topic, manager, finish=False)
    with pytest.raises(InputError, match="not finished"):
        own_annotation(campaign, model(pyramid, "secret-beta"), manager)


def test_a_changed_scu_flags_only_those_who_matched_it(pyramid, manager, annotation, other):
    change(pyramid, manager, ("relabel", {"scu": 3, "label": "A hurricane"}))
    assert (review(annotation), review(other)) == ([3], [])
    assert matched(annotation) == [1, 3, 1, None]


def test_a_new_scu_flags_everyone(pyramid, manager, annotation, other):
    change(pyramid, manager, ("type_scu", {"label": "Tickets"}))
    assert (review(annotation), review(other)) == ([6], [6])


def test_matches_follow_a_merge(pyramid, manager, annotation):
    change(pyramid, manager, ("merge_scus", {"scu": 3, "into": 4}))
    assert matched(annotation) == [1, 4, 1, None]
    assert review(annotation) == [3, 4]


def test_a_deleted_scus_matches_become_unmatched_units(pyramid, manager, annotation):
    change(pyramid, manager, ("delete_scu", {"scu": 1}))
    assert matched(annotation) == [None, 3, None, None]
    assert review(annotation) == [1]


def test_an_undone_change_or_a_comment_flags_nobody(pyramid, manager, annotation):
    change(pyramid, manager, ("delete_scu", {"scu": 1}), ("undo", {}), ("comment_on_scu", {"scu": 1, "comment": "ok"}))
    assert review(annotation) == []
    assert matched(annotation) == [1, 3, 1, None]


def test_finishing_again_clears_the_flag(pyramid, manager, annotation, annotator):
    change(pyramid, manager, ("type_scu", {"label": "Tickets"}))
    act(annotation, annotator, "finish")
    assert not annotation.needs_review
