"""What happens to an action when something goes wrong."""

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from annotator.models import PeerAnnotation
from tests import ferry
from tests.browser import hands


@pytest.fixture
def annotation(pyramid, annotator):
    return ferry.make_annotation(pyramid, annotator, matches=[], finish=False)


@pytest.fixture
def page(annotation, annotator, page_of):
    page = page_of(annotator)
    page.goto(annotation.get_absolute_url())
    return page


def matched(annotation):
    return [part.text for match in annotation.matches.order_by("number") for part in match.parts.all()]


def mark(page, words):
    hands.select(page, words)
    page.keyboard.press("u")


def test_actions_wait_for_a_server_that_is_down_even_over_a_reload(page, annotation):
    page.route("**/actions/", lambda route: route.abort())
    mark(page, "ferry")
    mark(page, "storm")
    expect(page.locator("#saved")).to_have_text("Not saved")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("2 actions are kept")
    assert matched(annotation) == []
    page.unroute("**/actions/")
    hands.saved(page, "“storm”")
    assert matched(annotation) == ["ferry", "storm"]


def test_an_action_waits_for_a_new_login(page, annotation):
    Session.objects.all().delete()
    mark(page, "ferry")
    expect(page.get_by_role("alert")).to_contain_text("Not saved: your login has expired")
    page.get_by_role("link", name="Log in again").click()
    page.get_by_label("Username").fill("anna")
    page.get_by_label("Password").fill(ferry.PASSWORD)
    page.get_by_role("button", name="Log in").click()
    hands.saved(page, "“ferry”")
    assert matched(annotation) == ["ferry"]


def test_the_older_of_two_tabs_is_refused_and_brought_up_to_date(page, annotation):
    older = page.context.new_page()
    older.goto(page.url)
    hands.match(page, "ferry", None)
    mark(older, "storm")
    expect(older.get_by_role("alert")).to_contain_text("changed elsewhere")
    assert matched(annotation) == hands.painted(older) == ["ferry"]
    hands.match(older, "storm", None)
    assert matched(annotation) == ["ferry", "storm"]


def test_a_lost_answer_is_retried_and_saves_once(page, annotation):
    page.route("**/actions/", lambda route: (route.fetch(), route.abort()), times=1)
    mark(page, "ferry")
    hands.saved(page, "“ferry”")
    assert matched(annotation) == ["ferry"]


def test_a_double_click_makes_one_scu(topic, manager, page_of):
    pyramid = ferry.make_pyramid(topic, manager, finish=False)
    page = page_of(manager)
    page.goto(pyramid.get_absolute_url())
    hands.select(page, "a café boat", "B")
    page.get_by_role("button", name="New SCU").dblclick()
    hands.saved(page, "Made SCU 6")
    assert pyramid.scus.count() == 6


def test_a_manager_who_looks_changes_nothing(annotation, manager, page_of):
    before = list(PeerAnnotation.objects.values())
    page = page_of(manager)
    page.goto(annotation.get_absolute_url())
    mark(page, "ferry")
    page.keyboard.press("1")
    expect(page.locator("#note")).to_contain_text("only looking")
    hands.finish_peer(page)
    assert list(PeerAnnotation.objects.values()) == before


def test_a_label_that_looks_like_html_is_text_everywhere(campaign, topic, pyramid, manager, page_of):
    label = "<img src=x onerror=alert(1)>"
    ferry.act(pyramid, manager, "reopen")
    ferry.act(pyramid, manager, "relabel", scu=1, label=label)
    ferry.act(pyramid, manager, "finish")
    annotation = ferry.make_annotation(pyramid, manager)
    page = page_of(manager)
    for url in [
        f"{pyramid.get_absolute_url()}?scu=1",
        f"{pyramid.get_absolute_url()}history/",
        annotation.get_absolute_url(),
        annotation.summary.get_absolute_url(),
        reverse("topic-analysis", args=[campaign.pk, topic.pk]),
    ]:
        page.goto(url)
        expect(page.locator("body")).to_contain_text(label)
        assert page.locator("img[src=x]").count() == 0


def test_a_page_that_shows_an_older_pyramid_says_so(page, pyramid, manager):
    notice = page.get_by_text("The pyramid has been edited")
    hands.match(page, "ferry", None)
    expect(notice).to_be_hidden()
    ferry.act(pyramid, manager, "reopen")
    ferry.act(pyramid, manager, "relabel", scu=3, label="A hurricane")
    ferry.act(pyramid, manager, "finish")
    hands.match(page, "storm", "There was a storm")
    page.get_by_role("link", name="Reload").click()
    expect(page.locator("#notes")).to_contain_text("A hurricane")
    expect(notice).to_be_hidden()
