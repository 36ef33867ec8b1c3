import csv

import pytest
from playwright.sync_api import expect

from tests import ferry
from tests.browser import hands


def paste_summaries(page, texts):
    for system, text in texts.items():
        page.get_by_label("Writer or system").fill(system)
        page.get_by_label("Text").fill(text)
        page.get_by_role("button", name="Add, then another").click()
    page.get_by_role("link", name="Done").click()


def build_pyramid(page):
    for label, wordings in ferry.SCUS.items():
        first, *others = [(part, system) for system, wording in wordings.items() for part in wording.split("…")]
        hands.make_scu(page, *first)
        for other in others:
            hands.add_to_open_scu(page, *other)
        if label != first[0]:
            page.get_by_role("button", name="Label").click()
            page.get_by_role("textbox", name="Label of").fill(label)
            page.get_by_role("button", name="Save").click()
            hands.saved(page, "Relabelled")
    hands.finish_pyramid(page)


def download(page, link):
    with page.expect_download() as started:
        link.click()
    with started.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_from_an_empty_campaign_to_the_csv(outsider, page_of):
    page = page_of(outsider)
    page.goto("/")
    page.get_by_role("link", name="New campaign").click()
    page.get_by_label("Name").fill("Harbour news")
    page.get_by_role("button", name="Create campaign").click()
    page.get_by_role("link", name="New topic").click()
    page.get_by_label("Name").fill("X0001")
    page.get_by_role("button", name="Create topic").click()
    page.get_by_role("link", name="Add a model").click()
    paste_summaries(page, ferry.MODELS)
    page.get_by_role("link", name="Add a peer").click()
    paste_summaries(page, ferry.PEERS)

    page.get_by_role("button", name="Build the pyramid").click()
    build_pyramid(page)
    page.get_by_role("button", name="Go on").click()

    page.get_by_role("row", name="secret-alpha").get_by_role("button", name="Annotate").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Summary 1 of 2")
    labels = dict(enumerate(ferry.SCUS, 1))
    for scu, words in [(4, "Tickets"), *ferry.MATCHES]:
        hands.match(page, words, labels.get(scu))
    page.locator("#notes").get_by_text("It was night").click()
    page.get_by_role("button", name="Remove").click()
    hands.saved(page, "Removed")
    hands.finish_peer(page)
    expect(page.locator("#peer")).to_have_text(ferry.PEERS["secret-beta"])
    hands.finish_unread_peer(page)

    expect(page.get_by_role("row", name="secret-alpha").get_by_role("cell")).to_have_text(
        ["1", "0.667", "0.600", "0.545"]
    )
    page.get_by_role("link", name="Downloads").click()
    alpha, beta = download(page, page.locator("a[href*='/pyramid']").first)
    expected = {"scus": 2, "repetitions": 1, "unmatched": 1, "weight": 6, "x_original": 4, "max_original": 10}
    expected |= {"x_modified": 3, "max_modified": 9, "original": 6 / 10, "modified": 6 / 9, "recall": 6 / 11}
    assert {column: float(alpha[column]) for column in expected} == pytest.approx(expected)
    assert (beta["system"], float(beta["modified"])) == ("secret-beta", 0)
