from dataclasses import replace
from itertools import combinations
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import summarizer_data, train_coverage
from summarizers.methods.cleaning import read_sentences
from summarizers.methods.ordering import chronological, cohesive
from summarizers.methods.selection.coverage import COEFFICIENTS
from summarizers.methods.selection.integer_program import GAP, best_cover
from summarizers.methods.selection.lexrank import JUMP, centrality
from summarizers.methods.selection.word_tree import build_tree
from summarizers.methods.sentence import Sentence
from summarizers.methods.vectors import Vectors
from tests.shared_data import needs_data
from tests.summarizers.news import FIRE, TOPIC, lines, of_texts


def openings(summary):
    return [" ".join(line.split()[:2]) for line in summary]


def test_lead_takes_each_documents_first_sentence():
    assert openings(lines(TOPIC, "lead", words=42)) == ["A fire", "The old", "Investigators searched"]


def test_latest_lead_reads_the_newest_dated_document():
    documents = (replace(FIRE[0], date=None), *FIRE[1:])
    summary = lines(replace(TOPIC, documents=documents), "latest-lead", words=21)
    assert openings(summary) == ["Investigators searched", "Insurers expect"]


def test_last_takes_each_documents_last_sentence():
    assert openings(lines(TOPIC, "last", words=28)) == ["Tourists buy", "Gulls nest", "A concert"]


def test_random_follows_its_seed():
    assert lines(TOPIC, "random", seed=1) == lines(TOPIC, "random", seed=1) != lines(TOPIC, "random", seed=2)


@pytest.mark.parametrize("method", ["polyu-words", "polyu-hierarchy", "mmr", "lexrank", "coverage"])
def test_a_short_summary_is_about_the_main_subject(method):
    assert "harbour" in lines(TOPIC, method, words=17, focus=False, order="selected")[0]


@pytest.mark.parametrize("method", ["polyu-words", "mmr", "lexrank", "coverage"])
def test_a_rewording_is_left_out(method):
    topic = of_texts("The night ferry sank near the harbour wall.", "Near the harbour wall, the night ferry sank fast.")
    assert len(lines(topic, method, compress=False)) == 1


def test_a_words_parent_is_the_more_frequent_word_with_the_highest_pmi():
    text = "Port ship crew.\nPort ship crew.\nPort ship.\nPort tax.\nPort tax.\nPort gull."
    tree = build_tree(read_sentences(of_texts(text).documents))
    assert tree == {"port": None, "ship": "port", "crew": "ship", "tax": "port"}


def test_the_hierarchy_puts_a_sentence_behind_the_one_whose_words_subsume_its_own():
    ships = "Cargo ships, tankers and trawlers crowd northern docks."
    taxes = "Income taxes, levies and tariffs anger local voters."
    crews = "Ships need crews, as they always did before."
    topic = of_texts(
        *(f"{ships}\n{taxes}\nNote {'z' * size} here." for size in (4, 5, 6)), crews, f"{crews}\nSo be it."
    )
    assert lines(topic, "polyu-hierarchy", words=24) == [ships, crews, taxes]


def test_lexrank_is_the_stationary_distribution_of_the_full_matrix():
    rows = [sentence.stems for sentence in read_sentences(FIRE)]
    vectors, jump_to = Vectors(rows), np.full(len(rows), 1 / len(rows))
    cosines = np.array([vectors.cosines(row) for row in rows]) * (1 - np.eye(len(rows)))
    steps = np.array([row / row.sum() if row.any() else jump_to for row in cosines])
    expected = np.linalg.solve(np.eye(len(rows)) - (1 - JUMP) * steps.T, JUMP * jump_to)
    assert centrality(vectors, jump_to) == pytest.approx(expected, abs=1e-4)


@given(st.lists(st.tuples(st.integers(1, 9), st.sets(st.integers(0, 9))), min_size=1, max_size=7), st.integers(1, 20))
def test_the_integer_program_finds_what_trying_every_subset_finds(specimens, words):
    covers = {Sentence(0, n, " ".join([f"w{n}"] * size)): concepts for n, (size, concepts) in enumerate(specimens)}
    weights = {concept: concept + 1 for concept in range(10)}

    def worth(chosen):
        return sum(weights[concept] for concept in set().union(*(covers[one] for one in chosen)))

    subsets = (subset for size in range(len(covers) + 1) for subset in combinations(covers, size))
    best = max(worth(subset) for subset in subsets if sum(one.length for one in subset) <= words)
    chosen = best_cover(covers, weights, words, lambda _: 0)
    assert sum(one.length for one in chosen) <= words
    assert worth(chosen) >= best * (1 - GAP)


def test_cohesion_keeps_related_sentences_together_where_time_would_part_them():
    fire = Sentence(0, 0, "A fire destroyed the Skerry lighthouse.")
    gulls = Sentence(1, 3, "Gulls nest on the cliffs.")
    tax = Sentence(2, 2, "Taxes rose again.")
    repairs = Sentence(3, 1, "The Skerry lighthouse will be repaired.")
    assert chronological([repairs, tax, gulls, fire]) == [fire, gulls, tax, repairs]
    assert cohesive([repairs, tax, gulls, fire]) == [fire, repairs, gulls, tax]


@needs_data
def test_the_shipped_coefficients_are_what_training_gives():
    learned = train_coverage.fit([train_coverage.examples(case) for case in summarizer_data.tac_2009()])
    assert learned == pytest.approx(COEFFICIENTS, abs=0.05)


@needs_data
def test_coverage_beats_the_lead_baseline_on_a_year_that_it_never_saw():
    cases = [case for case in summarizer_data.duc_2007() if case.set == "A"]
    coverage, lead = (
        fmean(summarizer_data.recalls(["\n".join(lines(case.topic, method)) for case in cases], cases))
        for method in ("coverage", "lead")
    )
    assert coverage > lead + 0.01
