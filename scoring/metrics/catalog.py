"""Every automatic metric, by name. A line here puts a metric in the command line, the pages and the API."""

from scoring.metrics import basic_elements, polyu, without_models
from scoring.metrics.metric import Metric
from scoring.metrics.rouge.metrics import rouge

METRICS: dict[str, Metric] = {
    **rouge("rouge-1", "words"),
    **rouge("rouge-2", "word pairs (bigrams)"),
    **rouge("rouge-3", "runs of three words"),
    **rouge("rouge-4", "runs of four words"),
    **rouge("rouge-l", "words, in the same order within a sentence,"),
    **rouge("rouge-w", "words in order, with unbroken runs counting more,"),
    **rouge("rouge-s4", "pairs of words with up to four between them"),
    **rouge("rouge-su4", "words, and pairs with up to four words between them,"),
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
