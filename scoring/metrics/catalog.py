"""Every automatic metric, by name. A line here puts a metric in the command line, the pages and the API."""

from scoring.metrics import basic_elements, polyu, without_models
from scoring.metrics.metric import Metric
from scoring.metrics.rouge.metrics import rouge

METRICS: dict[str, Metric] = {
    **rouge("rouge-1", "words"),
    **rouge("rouge-2", "two-word runs"),
    **rouge("rouge-3", "three-word runs"),
    **rouge("rouge-4", "four-word runs"),
    **rouge("rouge-l", "words that come in the same order"),
    **rouge("rouge-w", "words, favouring unbroken runs, that come in order"),
    **rouge("rouge-s4", "word pairs, with gaps of up to four words,"),
    **rouge("rouge-su4", "words and word pairs, with gaps of up to four words,"),
    **basic_elements.METRICS,
    "polyu-freq": polyu.FREQUENCY,
    "polyu-exp": polyu.EXPONENTIAL,
    "polyu-coverage": polyu.COVERAGE,
    "polyu-sentence": polyu.SENTENCE,
    "polyu-order": polyu.ORDER,
    "js-divergence": without_models.JS_DIVERGENCE,
    "kl-divergence": without_models.KL_DIVERGENCE,
    "cosine": without_models.COSINE,
    "topic-words": without_models.TOPIC_WORDS,
}
