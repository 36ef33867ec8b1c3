from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from corpus.access import Right, requires
from corpus.models import Campaign
from scoring.analysis.views import _file as as_file
from scoring.judgements.results import exhibits_of


@requires(Right.READ)
def task_results(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    tasks = list(campaign.timed_tasks.all())
    task = next((one for one in tasks if one.name == request.GET.get("task")), tasks[-1] if tasks else None)
    exhibits = exhibits_of(task) if task else []
    if "download" not in request.GET:
        choices = {"link": f"?task={task.name}" if task else ""}
        context = {"campaign": campaign, "tasks": tasks, "task": task, "exhibits": exhibits, "choices": choices}
        return render(request, "tasks/results.html", context)
    name, _, kind = request.GET["download"].rpartition(".")
    exhibit = next((one for one in exhibits if one.name == name), None)
    if task is None or exhibit is None:
        raise Http404
    content, content_type = as_file(exhibit, kind)
    disposition = content_disposition_header(True, f"{task.name}-{name}.{kind}")
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})
