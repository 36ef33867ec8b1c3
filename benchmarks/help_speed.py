"""A peer's page on D0631 with help and without: `python -m benchmarks.help_speed`.

One annotator opens the peers in turn and finishes each, so every page is a text that was not seen before and has a
newly finished peer to learn from. The times are the server's CPU time, through all the middleware.
"""

import os
import tempfile
import time
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from statistics import median

import django
from django.core.management import call_command

from tests.shared_data import DATA


def measure() -> list[tuple[float, float]]:
    """For each peer, the seconds without help and with it."""
    from django.contrib.auth.models import User
    from django.test import Client

    from annotator.models import PeerAnnotation, State

    with redirect_stderr(StringIO()), redirect_stdout(StringIO()):
        call_command("import", "D0631", *DATA.glob("duc-irregular/allpans/114.D0631*"), verbosity=0)
    owner, client = User.objects.create_superuser("owner"), Client(SERVER_NAME="localhost")
    client.force_login(owner)
    PeerAnnotation.objects.update(user=owner, state=State.STARTED)

    def page(annotation: PeerAnnotation, *, assisted: bool) -> float:
        PeerAnnotation.objects.filter(pk=annotation.pk).update(assisted=assisted)
        url, started = annotation.get_absolute_url(), time.process_time()
        response = client.get(url)
        seconds = time.process_time() - started
        if response.status_code != 200 or (b'"probability"' in response.content) != assisted:
            raise RuntimeError(f"{url} answered {response.status_code}, or without the expected help.")
        return seconds

    page(PeerAnnotation.objects.earliest("pk"), assisted=False)
    times = []
    for annotation in PeerAnnotation.objects.order_by("pk"):
        times.append((page(annotation, assisted=False), page(annotation, assisted=True)))
        PeerAnnotation.objects.filter(pk=annotation.pk).update(state=State.FINISHED)
    return times


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TIERWISE_HOME=home, DJANGO_SETTINGS_MODULE="tierwise.settings")
        os.environ.pop("DATABASE_URL", None)
        django.setup()
        first, *later = measure()
    without, helped = map(median, zip(*later, strict=True))
    print(
        f"Median of {len(later)} peers: {1000 * without:.1f} ms without help, {1000 * helped:.1f} ms with it, ", end=""
    )
    print(f"{helped / without:.2f}×")
    print(f"The pyramid's first page, which prepares it: {1000 * first[1]:.0f} ms")


if __name__ == "__main__":
    main()
