from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.http import require_POST

from annotator.edits import Command, Kind, StaleWrite, perform
from annotator.edits.pyramid_store import ReopeningWarning
from annotator.edits.store import Seen
from annotator.models import PeerAnnotation
from annotator.workspace.state import pyramid_state, state_of, steps
from corpus.access import Right, requires, user_of
from corpus.errors import InputError
from corpus.models import Campaign


class PageCommand(Command):
    seen: Seen | None = None


@requires(Right.VISIT)
@require_POST
def act(request: HttpRequest, campaign: Campaign, pk: int, kind: Kind) -> JsonResponse:
    """Answers with what changed. The page retries whatever gets no answer in JSON."""
    try:
        command = PageCommand.parse(request.body)
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=400)
    try:
        work, change = perform(kind, campaign, pk, user_of(request), command, command.seen)
    except StaleWrite as error:
        work = kind.rows.get(pk=pk)
        # Another tab may have sent some of the actions that wait on this page.
        since = work.changes.filter(revision__gt=command.revision).values_list("request_id", flat=True)
        return JsonResponse({"error": str(error), "work": state_of(work, campaign), "saved": list(since)}, status=409)
    except ReopeningWarning as warning:
        return JsonResponse({"warning": str(warning)}, status=400)
    except InputError as error:
        return JsonResponse({"error": str(error), **news(kind.rows.get(pk=pk), campaign, command)}, status=400)
    except PermissionDenied as error:
        return JsonResponse({"error": str(error)}, status=403)
    except Http404:
        return JsonResponse({"error": "This work has been deleted, or given to someone else."}, status=404)
    # After a retry the work may have moved on, and the page's next action must then be found stale.
    saved = steps(work) | {"revision": change.revision}
    delta = {key: value for key, value in change.after.items() if key in ("fields", "scus", "matches", "models")}
    return JsonResponse({**saved, "description": change.description, "delta": delta, **news(work, campaign, command)})


def news(work: Any, campaign: Campaign, command: PageCommand) -> dict[str, Any]:
    """The pyramid, for a peer's page that shows an older one."""
    seen = command.seen and command.seen.pyramid_revision
    if not isinstance(work, PeerAnnotation) or seen in (None, work.pyramid_revision):  # type: ignore[attr-defined]
        return {}
    return {"pyramid": pyramid_state(work.pyramid, campaign)}
