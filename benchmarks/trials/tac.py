"""TAC 2009's summaries as a table to import, in as many copies as a trial needs."""

import json
from functools import cache

from benchmarks.trials.people import Visitor
from benchmarks.trials.site import wait_for
from tests.shared_data import DATA

DUC_PYRAMIDS = DATA / "duc2007-update" / "updateEval" / "Pyramid"
METRICS = ["rouge-1", "rouge-2"]


@cache
def summaries(topics: int = 88) -> list[dict[str, str]]:
    folder = DATA / "tac2009"
    rows = [json.loads(line) | {"kind": "peer"} for line in (folder / "peers.jsonl").read_bytes().splitlines()]
    for path in sorted((folder / "models").iterdir()):
        topic, *_, writer = path.name.split(".")
        rows.append({"topic": topic, "system": writer, "text": path.read_text("latin-1"), "kind": "model"})
    chosen = sorted({row["topic"] for row in rows})[:topics]
    return [row for row in rows if row["topic"] in chosen]


def table(copy: str, topics: int = 88) -> bytes:
    return "\n".join(json.dumps(row | {"topic": f"{copy}.{row['topic']}"}) for row in summaries(topics)).encode()


class Manager(Visitor):
    """Starts jobs through the API."""

    def __init__(self, url: str, session: str, campaign: int) -> None:
        super().__init__(url, session)
        self.api = f"/api/v1/campaigns/{campaign}"

    def start_import(self, name: str, content: bytes) -> int:
        response = self.post(f"{self.api}/imports/", files={"files": (name, content)})
        response.raise_for_status()
        return response.json()["id"]

    def start_evaluation(self) -> int:
        response = self.post(f"{self.api}/evaluations/", json={"metrics": METRICS})
        response.raise_for_status()
        return response.json()["id"]

    def job(self, pk: int) -> dict[str, str]:
        return self.get(f"{self.api}/jobs/{pk}/").json()

    def outcome(self, pk: int) -> dict[str, str]:
        return wait_for(lambda: None if (job := self.job(pk))["is_active"] else job, f"job {pk}", 600, pause=0.3)
