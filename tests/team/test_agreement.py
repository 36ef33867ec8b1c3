from collections import defaultdict

import krippendorff
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from lxml import etree

from annotator.edits.annotation_store import matches_of
from annotator.models import PeerAnnotation, Rating, State
from annotator.start import new_pyramid
from corpus.jobs import no_progress
from corpus.models import Campaign, Role
from corpus.readers.sources import from_paths
from scoring.agreement.adjudication import cases
from scoring.agreement.table import agreement_table
from scoring.pyramids import finished_annotations
from scoring.table import score_rows
from tests import ferry
from tests.shared_data import DATA, needs_data
from tierwise.importing.run import Options, import_files

BENS = [(1, "ferry sank"), (4, "Tickets")]


@pytest.fixture
def ben(campaign):
    return ferry.join(campaign, "ben", Role.ANNOTATOR)


@pytest.fixture
def second(annotation, ben):
    return ferry.make_annotation(annotation.pyramid, ben, matches=BENS)


@pytest.fixture
def url(campaign, annotation, second):
    return reverse("adjudicate", args=[campaign.pk, annotation.pk, second.pk])


def exported(campaign):
    table = agreement_table(campaign)
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]


def modified(campaign):
    return score_rows(campaign, ["pyramid-modified"])[0].value


def save(client, url, based_on=None, **sides):
    based_on = based_on or client.get(url).context["based_on"]
    return client.post(url, {"based_on": based_on} | {f"scu-{name[1:]}": side for name, side in sides.items()})


def test_peers_are_compared_on_every_scu(campaign, second):
    [row] = exported(campaign)
    expected = krippendorff.alpha([[1, 0, 1, 0, 0], [1, 0, 0, 1, 0]], level_of_measurement="nominal")
    assert list(row.values()) == ["peers", "X0001-A", "anna", "ben", pytest.approx(expected), 5, 3, ""]


def test_unfinished_work_is_not_compared(campaign, second, ben, manager, client_of):
    ferry.act(second, ben, "reopen")
    assert exported(campaign) == []
    assert "Nothing has been done twice" in client_of(manager).get(reverse("agreement", args=[campaign.pk])).text


def test_two_who_tick_nothing_have_no_alpha(campaign, pyramid, annotator, ben, viewer, client_of):
    for user in annotator, ben:
        ferry.make_annotation(pyramid, user, matches=[])
    [row] = exported(campaign)
    assert (row["alpha"], row["note"]) == (None, "undefined: the decisions do not vary")
    assert "Undefined" in client_of(viewer).get(reverse("agreement", args=[campaign.pk])).text


def test_equal_pyramids_agree_fully_and_a_merge_costs_a_little(campaign, topic, pyramid, ben):
    other = ferry.make_pyramid(topic, ben)
    assert [(row["kind"], row["alpha"], row["n"]) for row in exported(campaign)] == [("pyramids", 1, 38)]
    ferry.act(other, ben, "reopen")
    ferry.act(other, ben, "merge_scus", scu=4, into=3)
    ferry.act(other, ben, "finish")
    assert 0.7 < exported(campaign)[0]["alpha"] < 0.9


def test_a_builders_own_versions_and_typed_pyramids_are_not_compared(campaign, topic, pyramid, manager, ben):
    ferry.make_pyramid(topic, manager)
    typed = new_pyramid(topic, ben)
    ferry.act(typed, ben, "type_scu", label="It sank")
    ferry.act(typed, ben, "finish")
    assert exported(campaign) == []


def test_ratings_are_compared_as_ordinal(campaign, topic):
    campaign.scales.create(metric="focus", title="Focus")
    given = {"anna": [1, 2, 4, 5], "ben": [2, 2, 5, 3]}
    for name, values in given.items():
        for system, value in enumerate(values):
            fields = {"annotator": name, "system": str(system), "values": {"focus": value}}
            Rating.objects.create(topic=topic, state=State.FINISHED, **fields)
    [row] = exported(campaign)
    expected = krippendorff.alpha(list(given.values()), level_of_measurement="ordinal")
    assert (row["kind"], row["alpha"]) == ("rating:focus", pytest.approx(expected))


def test_an_adjudication_counts_and_keeps_both_originals(campaign, manager, annotation, second, url, client_of):
    originals, alpha = [matches_of(annotation), matches_of(second)], exported(campaign)
    assert modified(campaign) == pytest.approx((6 + 5) / 2 / 9)
    assert save(client_of(manager), url, s3=0, s4=1, s1=1, s0=0).url == reverse("agreement", args=[campaign.pk])
    result = PeerAnnotation.objects.get(is_adjudication=True)
    assert sorted(match["scu"] or 0 for match in matches_of(result).values()) == [0, 1, 3, 4]
    assert modified(campaign) == pytest.approx(7 / 9)
    assert ([matches_of(annotation), matches_of(second)], exported(campaign)) == (originals, alpha)
    assert result.changes.get().description == "Adjudicated between anna and ben"


def test_an_adjudication_can_be_revised_and_undone(campaign, manager, url, client_of):
    client = client_of(manager)
    save(client, url, s3=0, s4=1, s1=1, s0=0)
    assert {step["difference"].scu: step["side"] for step in client.get(url).context["steps"]} == {
        3: 0,
        4: 1,
        1: 1,
        0: 0,
    }
    save(client, url, s3=1, s4=0, s1=1, s0=1)
    assert modified(campaign) == pytest.approx(4 / 9)
    ferry.act(PeerAnnotation.objects.get(is_adjudication=True), manager, "undo")
    assert modified(campaign) == pytest.approx(7 / 9)


def test_a_changed_pyramid_opens_a_settled_case_again(campaign, manager, pyramid, url, client_of):
    client = client_of(manager)
    save(client, url, s3=0, s4=1, s1=1, s0=0)
    ferry.act(pyramid, manager, "reopen")
    ferry.act(pyramid, manager, "relabel", scu=3, label="There was a gale")
    assert "pyramid is being changed" in save(client, url, s3=1, s4=1, s1=1, s0=0).text
    ferry.act(pyramid, manager, "finish")
    assert cases(campaign)[0].is_open
    save(client, url, s3=1, s4=1, s1=1, s0=0)
    assert not cases(campaign)[0].is_open


def test_checklists_are_adjudicated_with_an_answer_for_every_scu(campaign, manager, url, client_of):
    Campaign.objects.update(mode=Campaign.Mode.CHECKLIST)
    save(client_of(manager), url, s3=1, s4=1, s1=1, s0=1)
    assert PeerAnnotation.objects.get(is_adjudication=True).absent == [2, 3, 5]


def test_every_difference_needs_a_choice(manager, url, client_of):
    assert "Choose a side" in save(client_of(manager), url, s3=0).text
    assert "nothing was saved" in save(client_of(manager), url, s3=7).text
    assert not PeerAnnotation.objects.filter(is_adjudication=True).exists()


def test_choices_about_an_annotation_that_has_changed_are_refused(manager, ben, second, url, client_of):
    client = client_of(manager)
    based_on = client.get(url).context["based_on"]
    ferry.act(second, ben, "add_match", scu=3, parts=[])
    assert "changed while you were deciding" in save(client, url, based_on, s3=0, s4=1, s1=1, s0=0).text
    assert not PeerAnnotation.objects.filter(is_adjudication=True).exists()


def test_a_viewer_looks_but_cannot_save(viewer, url, client_of):
    assert save(client_of(viewer), url, s3=0, s4=1, s1=1, s0=0).status_code == 403


def test_only_annotations_of_one_peer_can_be_compared(campaign, manager, annotator, ben, annotation, url, client_of):
    others = [ferry.make_annotation(annotation.pyramid, user, "secret-beta", []) for user in (annotator, ben)]
    for other in others[0], annotation:
        assert (
            client_of(manager).get(reverse("adjudicate", args=[campaign.pk, annotation.pk, other.pk])).status_code
            == 404
        )


def test_queries_do_not_grow_with_the_annotations(campaign, manager, annotator, ben, second, client_of):
    def queries():
        client = client_of(manager)
        with CaptureQueriesContext(connection) as captured:
            client.get(reverse("agreement", args=[campaign.pk]))
        return len(captured)

    few = queries()
    other = ferry.make_pyramid(ferry.make_topic(campaign, "X2-A"), manager)
    for user in annotator, ben:
        ferry.make_annotation(other, user)
    assert queries() == few


@pytest.fixture
def d0631(campaign):
    files = sorted((DATA / "duc-irregular").rglob("11[45].D0631.*.pan"))
    import_files(campaign, from_paths(files), Options(), no_progress)
    return files


@needs_data
def test_siding_with_one_annotator_throughout_d0631_gives_their_scores(campaign, manager, d0631, client_of):
    client = client_of(manager)
    url = reverse("adjudicate", args=[campaign.pk, *cases(campaign)[0].ids])
    for _ in range(22):
        steps = client.get(url).context["steps"]
        url = save(client, url, **{f"s{step['difference'].scu}": 1 for step in steps}).url
    assert url == reverse("agreement", args=[campaign.pk])
    theirs = {one.system: one.score.original for one in finished_annotations(campaign) if one.annotator == "115"}
    assert {row.system: row.value for row in score_rows(campaign, ["pyramid-original"])} == theirs


@needs_data
def test_d0631_agrees_with_the_krippendorff_package_on_the_files_themselves(campaign, d0631):
    decisions = defaultdict(dict)
    for file in d0631:
        annotator, peer = file.name.split(".", 1)
        for scu in etree.parse(file).iter("peerscu"):
            if scu.get("uid") != "0":
                decisions[annotator][peer, scu.get("uid")] = int(scu.find("contributor") is not None)
    items = sorted(decisions["114"].keys() & decisions["115"].keys())
    table = [[made[item] for item in items] for made in decisions.values()]

    [row] = exported(campaign)
    assert (row["annotator_a"], row["annotator_b"], row["n"]) == ("114", "115", len(items))
    assert row["alpha"] == pytest.approx(krippendorff.alpha(table, level_of_measurement="nominal"))
    assert len(cases(campaign)) == len({peer for peer, _ in items})
