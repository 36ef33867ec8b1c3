import pytest
from django.urls import reverse
from lxml import html

from corpus.models import Summary
from tests import ferry


@pytest.fixture
def page(manager, client_of):
    client = client_of(manager)
    return lambda summary, **query: html.fromstring(client.get(summary.get_absolute_url(), query).text)


def texts(element, path):
    return [" ".join(found.text_content().split()) for found in element.xpath(path)]


def workings(page):
    rows = page.xpath("//*[contains(@class, 'workings')]//tbody/tr")
    return {texts(row, "th")[0].removesuffix(" In use"): texts(row, "td")[:4] for row in rows}


def test_the_page_shows_d_both_sizes_and_both_maxima_under_each_convention(page, annotation):
    assert workings(page(annotation.summary)) == {
        "Modified, nist": ["6", "3", "9", "0.6667"],
        "Modified, ceil": ["6", "3", "9", "0.6667"],
        "Modified, floor": ["6", "2", "7", "0.8571"],
        "Modified, fractional": ["6", "2.75", "8.50", "0.7059"],
        "Original": ["6", "4", "10", "0.6000"],
        "Recall": ["6", "5", "11", "0.5455"],
    }


def test_matched_scus_are_filled_in_and_heavy_missed_ones_are_listed(page, annotation):
    found = page(annotation.summary)
    assert texts(found, "//a[@class='filled']") == ["1", "3"]
    assert texts(found, "//*[@class='drawn-pyramid']/tbody/tr/td[2]") == ["1 of 1", "0 of 1", "1 of 1", "0 of 2"]
    assert texts(found, "//section[h2='Heavy SCUs that it missed']/ul/li/span[2]") == ["Everyone survived"]
    assert found.xpath(f"//a[@href='{annotation.get_absolute_url()}']")


def test_overlapping_matches_keep_the_text_whole(page, pyramid, annotator):
    annotation = ferry.make_annotation(pyramid, annotator, matches=[(1, "A ferry sank"), (3, "sank in a storm")])
    [text] = page(annotation.summary).find_class("marked")
    assert texts(text, "mark") == ["A ferry", "sank", "in a storm"]
    assert "".join(text.xpath(".//text()[not(parent::sup)]")) == annotation.summary.text


def test_the_original_score_comes_with_a_warning_when_no_unmatched_text_was_marked(page, annotation, annotator):
    assert "No unmatched text was marked" not in page(annotation.summary).text_content()
    ferry.act(annotation, annotator, "remove_match", match=4)
    assert "No unmatched text was marked" in page(annotation.summary).text_content()


def test_each_annotators_view_can_be_opened(page, annotation, manager):
    second = ferry.make_annotation(annotation.pyramid, manager, matches=[(1, "A ferry sank")])
    assert workings(page(annotation.summary))["Recall"][0] == "6"
    assert workings(page(annotation.summary, annotation=second.pk))["Recall"][0] == "4"


def test_a_model_is_explained_against_the_other_models(page, pyramid):
    # Without C the weights are 3, 2, 2, 1. Its SCU about the captain is an unmatched unit.
    assert workings(page(ferry.model(pyramid, "C")))["Original"] == ["5", "3", "7", "0.7143"]


def test_one_model_has_no_jackknife_and_the_page_says_why(page, topic, manager):
    topic.summaries.filter(system__in="BCD").delete()
    pyramid = ferry.new_pyramid(topic, manager)
    ferry.act(pyramid, manager, "type_scu", label="The ferry sank")
    ferry.act(pyramid, manager, "finish")
    peer = ferry.make_annotation(pyramid, manager, matches=[(1, "A ferry sank")]).summary
    assert workings(page(peer))["Recall"][3] == "1.0000"
    for summary in peer, ferry.model(pyramid, "A"):
        assert "at least two models" in page(summary).text_content()


def test_a_peer_with_no_score_is_told_why(page, topic, manager):
    peer = topic.summaries.get(system="secret-beta")
    assert "has no pyramid" in page(peer).text_content()
    ferry.new_pyramid(topic, manager)
    assert "has no SCUs" in page(peer).text_content()


def test_an_old_text_and_its_correction_lead_to_each_other(page, annotation):
    new = Summary.put(annotation.topic, "secret-alpha", "Another text.")
    for one, other in (new, annotation.summary), (annotation.summary, new):
        assert page(one).xpath("//p[contains(., 'Out of date')]/a/@href") == [other.get_absolute_url()]


def test_a_blind_annotator_gets_a_live_score_only_when_it_is_turned_on(campaign, annotation, manager, client_of):
    def get(work):
        return client_of(annotation.user).get(reverse("live-score", args=[campaign.pk, work.pk]))

    assert get(annotation).status_code == 403
    campaign.live_score = True
    campaign.save()
    assert get(annotation).json() == {"weight": 6, "modified": 6 / 9, "original": 0.6}
    assert get(ferry.make_annotation(annotation.pyramid, manager)).status_code == 404
