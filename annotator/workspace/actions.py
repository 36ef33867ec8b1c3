from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.http import require_POST

from annotator.edits import Command, Kind, StaleWrite, perform
from annotator.models import PeerAnnotation
from annotator.workspace.state import state_of, steps
from corpus.access import Right, requires, user_of
from corpus.errors import InputError
from corpus.models import Campaign


@requires(Right.VISIT)
@require_POST
def act(request: HttpRequest, campaign: Campaign, pk: int, kind: Kind) -> JsonResponse:
    """Answers with what changed. The page retries whatever gets no answer in JSON."""
    try:
        work, change = perform(kind, campaign, pk, user_of(request), Command.parse(request.body))
    except StaleWrite as error:
        return JsonResponse({"error": str(error), "work": state_of(kind.rows.get(pk=pk), campaign)}, status=409)
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=400)
    except PermissionDenied as error:
        return JsonResponse({"error": str(error)}, status=403)
    except Http404:
        return JsonResponse({"error": "This work has been deleted, or given to someone else."}, status=404)
    # After a retry the work may have moved on, and the page's next action must then be found stale.
    saved = steps(work) | {"revision": change.revision}
    if isinstance(work, PeerAnnotation):
        saved["pyramid_revision"] = work.pyramid_revision  # type: ignore[attr-defined]  # loaded with the row
    delta = {key: value for key, value in change.after.items() if key in ("fields", "scus", "matches", "models")}
    return JsonResponse({**saved, "description": change.description, "delta": delta})
