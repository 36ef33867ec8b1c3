"""The dashboards against a bare logged-in page, on a campaign of TAC 2009's size: 55 systems × 88 topics × 12 metrics.

Times are the processor's, for a whole request through Django's middleware, on SQLite.
"""

from statistics import median

import numpy as np
from django.urls import reverse

from benchmarks.page_timer import Timer, page_timer

SYSTEMS, TOPICS, METRICS = 55, 88, 12
PAGES = ("leaderboard", "compare", "all-pairs", "correlations", "aesop", "scatter", "stability")
REPEATS = 30


def make_campaign() -> int:
    from corpus.models import Campaign, Summary
    from scoring.models import Score

    rng = np.random.default_rng(0)
    campaign = Campaign.objects.create(name="Benchmark")
    topics = [campaign.topics.create(name=f"T{number}", set="AB"[number % 2]) for number in range(TOPICS)]
    Summary.objects.bulk_create(
        Summary.build("word " * 100, topic=topic, system=str(system)) for topic in topics for system in range(SYSTEMS)
    )
    scores = rng.random((SYSTEMS, 1)) + rng.random((METRICS, SYSTEMS, TOPICS))
    Score.objects.bulk_create(
        Score(topic=topics[topic], system=str(system), metric=f"metric-{metric}", value=value, is_imported=True)
        for (metric, system, topic), value in np.ndenumerate(scores)
    )
    return campaign.pk


def measure(seconds: Timer) -> None:
    campaign = make_campaign()
    # The list of campaigns, which has one entry: the least that a logged-in page does.
    bare = 1000 * median(seconds(reverse("home") + "?all") for _ in range(REPEATS))
    print(f"A bare page takes {bare:.1f} ms. The first dashboard also loads the scores and the libraries.")
    print("page          first time  shown before  ratio")
    for page in PAGES:
        url = reverse(page, args=[campaign])
        first = 1000 * seconds(url)
        again = 1000 * median(seconds(url) for _ in range(REPEATS))
        print(f"{page:13} {first:7.0f} ms {again:10.1f} ms {again / bare:5.1f}×")


if __name__ == "__main__":
    with page_timer() as timer:
        measure(timer)
