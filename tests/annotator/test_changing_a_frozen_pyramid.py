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


def test_a_new_scu_does_not_pass_for_the_deleted_last_one(pyramid, manager, annotation):
    change(pyramid, manager, ("delete_scu", {"scu": 5}), ("type_scu", {"label": "Tickets"}))
    assert review(annotation) == [6]


def test_an_emptied_pyramid_can_be_drafted_with_new_numbers(pyramid, manager):
    change(pyramid, manager, *(("delete_scu", {"scu": scu}) for scu in range(1, 6)), ("draft", {}))
    assert min(pyramid.scus.values_list("number", flat=True)) == 6


def test_undoing_a_deletion_keeps_a_decision_made_since(pyramid, manager, annotation, annotator):
    act(pyramid, manager, "reopen")
    act(pyramid, manager, "delete_scu", scu=1)
    act(annotation, annotator, "rematch", match=3, scu=4)
    act(pyramid, manager, "undo")
    assert matched(annotation) == [1, 3, 4, None]
    assert review(annotation) == [1]


def test_undoing_a_deletion_reaches_an_annotation_finished_since(pyramid, manager, annotation, annotator):
    act(pyramid, manager, "reopen")
    act(pyramid, manager, "delete_scu", scu=1)
    act(annotation, annotator, "finish")
    act(pyramid, manager, "undo")
    assert matched(annotation) == [1, 3, 1, None]


def test_undoing_a_deletion_keeps_an_earlier_flag(pyramid, manager, annotation):
    change(pyramid, manager, ("relabel", {"scu": 3, "label": "A hurricane"}))
    change(pyramid, manager, ("delete_scu", {"scu": 3}), ("undo", {}))
    assert review(annotation) == [3]


def test_an_annotators_undo_cannot_wipe_the_flag(pyramid, manager, annotation, annotator):
    change(pyramid, manager, ("relabel", {"scu": 3, "label": "A hurricane"}))
    with pytest.raises(InputError, match="nothing to undo"):
        act(annotation, annotator, "undo")
    assert review(annotation) == [3]


@pytest.fixture
def checklist(campaign, pyramid, annotator):
    campaign.mode = campaign.Mode.CHECKLIST
    campaign.save()
    checklist = ferry.make_annotation(pyramid, annotator, matches=[], finish=False)
    for scu in range(1, 6):
        act(checklist, annotator, "answer", scu=scu, present=scu <= 3)
    act(checklist, annotator, "finish")
    return checklist


def test_a_changed_scu_flags_those_who_answered_no(pyramid, manager, checklist):
    change(pyramid, manager, ("relabel", {"scu": 4, "label": "It was dark"}))
    assert review(checklist) == [4]


def test_a_new_scu_must_be_answered_in_the_review(pyramid, manager, checklist, annotator):
    change(pyramid, manager, ("type_scu", {"label": "Tickets"}))
    with pytest.raises(InputError, match="1 left"):
        act(checklist, annotator, "finish")


def test_a_reviewed_checklist_has_one_match_for_each_yes(pyramid, manager, checklist, annotator):
    change(pyramid, manager, ("merge_scus", {"scu": 2, "into": 1}), ("delete_scu", {"scu": 3}))
    act(checklist, annotator, "finish")
    assert matched(checklist) == [1]


@pytest.mark.parametrize(
    ("steps", "flagged"),
    [
        ([("relabel", {"scu": 3, "label": "A hurricane"}), ("finish", {})], [3]),
        ([("merge_scus", {"scu": 4, "into": 3}), ("finish", {})], [3]),
        ([("type_scu", {"label": "Tickets"}), ("finish", {})], [6]),
        ([("relabel", {"scu": 4, "label": "It was dark"}), ("finish", {})], []),
        ([("relabel", {"scu": 3, "label": "A hurricane"}), ("undo", {}), ("finish", {})], []),
        ([("relabel", {"scu": 3, "label": "A hurricane"})], []),
        ([("relabel", {"scu": 3, "label": "A hurricane"}), ("finish", {}), ("reopen", {})], [3]),
    ],
)
def test_a_match_on_an_older_page_is_flagged_as_an_earlier_one_would_be(
    pyramid, manager, annotator, client_of, steps, flagged
):
    annotation = ferry.make_annotation(pyramid, annotator, matches=[], finish=False)
    body = {"action": "add_match", "arguments": {"scu": 3, "parts": []}, "revision": 0}
    body["seen"] = {"pyramid_revision": pyramid.revision}
    for action, arguments in [("reopen", {}), *steps]:
        act(pyramid, manager, action, **arguments)
    answer = client_of(annotator).post(f"{annotation.get_absolute_url()}actions/", body, "application/json").json()
    assert (review(annotation), matched(annotation)) == (flagged, [3])
    assert answer["pyramid"]["pyramid_revision"] == pyramid.revision
