"""Keys that are pressed before the server has answered the ones before them."""

from contextlib import contextmanager

from playwright.sync_api import expect

from annotator.edits.annotation_store import matches_of
from annotator.edits.pyramid_store import scus_of
from annotator.start import new_pyramid
from corpus.models import Campaign
from tests import ferry
from tests.browser import hands
from tests.browser.test_annotating_a_peer import open_peer


@contextmanager
def no_answers(page):
    held = []
    page.route("**/actions/", lambda route: held.append(route), times=1)
    yield
    expect(page.locator("#saved")).to_have_text("Saving…")
    held[0].continue_()


def test_a_new_scu_can_be_labelled_and_added_to_at_once(page_of, pyramid, manager):
    ferry.act(pyramid, manager, "reopen")
    page = page_of(manager)
    page.goto(f"{pyramid.get_absolute_url()}?scu=5")
    with no_answers(page):
        page.keyboard.press("Delete")
        hands.select(page, "a café boat", "B")
        page.keyboard.type("neIt had a cafe\n")
        hands.select(page, "captain", "C")
        page.keyboard.press("p")
        expect(hands.row(page, "It had a cafe").locator(".weight")).to_have_text("2")
    hands.saved(page, "Added “captain” to SCU 6")
    assert [(scu["label"], len(scu["contributors"])) for scu in scus_of(pyramid).values()][3:] == [
        ("It was night", 1),
        ("It had a cafe", 2),
    ]


def test_every_press_of_plus_counts(page_of, topic, manager):
    Campaign.objects.update(mode=Campaign.Mode.CHECKLIST)
    pyramid = new_pyramid(topic, manager)
    page = page_of(manager)
    page.goto(pyramid.get_absolute_url())
    with no_answers(page):
        page.keyboard.type("The ferry sank\n")
        page.keyboard.press("Escape")
        page.keyboard.type("++")
    hands.saved(page, "Gave SCU 1 weight 3")


def test_keys_act_on_the_match_just_made(page_of, pyramid, annotator):
    page, annotation = open_peer(page_of, pyramid, annotator)
    hands.match(page, "A ferry sank", "The ferry sank")
    with no_answers(page):
        page.keyboard.type("uu/night\nx")
        expect(page.locator("#tally")).to_contain_text("1 SCU · 0 repetitions · 2 unmatched")
    hands.saved(page, "Removed a match with SCU 4")
    assert [match["scu"] for match in matches_of(annotation).values()] == [1, None, None]


def test_keys_after_finishing_do_not_reach_the_finished_peer(page_of, pyramid, annotator):
    page, annotation = open_peer(page_of, pyramid, annotator, matches=ferry.MATCHES[:1])
    with page.expect_navigation(), no_answers(page):
        page.keyboard.type("fuf")
    assert list(annotation.changes.order_by("revision").values_list("action", flat=True)) == ["add_match", "finish"]


def test_finishing_an_unread_peer_asks_first(page_of, pyramid, annotator):
    page, annotation = open_peer(page_of, pyramid, annotator)
    page.keyboard.press("f")
    page.get_by_role("button", name="Keep working").click()
    assert not annotation.changes.exists()
    page.keyboard.type("\n\n")
    hands.finish_peer(page)
    assert annotation.changes.get().action == "finish"
