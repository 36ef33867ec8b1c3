from pathlib import Path

import pytest

import tierwise

PAN = next(Path(__file__).parents[1].rglob("X0001-A.M.100.A.1.pan"))


def test_a_pan_file_and_its_plain_weights_give_the_same_scores():
    score = tierwise.pan_score(PAN)
    assert (score.weight, score.original, round(score.modified, 4)) == (6, 0.6, 0.6667)
    assert score == tierwise.pyramid_score([4, 3, 2, 1, 1], [0, 2, 0], models=4, unmatched=1)


def test_scus_can_have_names_and_the_signature_has_the_convention():
    weights = {"sank": 4, "saved": 3, "storm": 2, "night": 1, "captain": 1}
    score = tierwise.pyramid_score(weights, ["sank", "storm"], models=4, convention="floor")
    assert round(score.modified, 4) == 0.8571
    assert "convention:floor" in score.signature


@pytest.mark.parametrize(
    ("weights", "matches", "message"),
    [([], [], "no SCUs"), ([2, 1], [2], "no SCU 2"), ([2, -1], [0], "at least 0"), ([1.5], [0], "whole numbers")],
)
def test_bad_weights_are_refused_with_the_reason(weights, matches, message):
    with pytest.raises(tierwise.InputError, match=message):
        tierwise.pyramid_score(weights, matches, models=2)


def test_a_yes_or_no_for_each_scu_is_not_read_as_indices():
    with pytest.raises(tierwise.InputError, match="by index or key"):
        tierwise.pyramid_score([2, 1], [True, False], models=2)
