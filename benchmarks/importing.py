"""How long `tierwise score` and `tierwise import` take as whole processes, and how the import scales.

python -m benchmarks.importing
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from tests.shared_data import DATA

PANS = DATA / "duc2007-update" / "updateEval" / "Pyramid" / "allpans"
TAC = DATA / "tac2009"
ROUNDS = 3
COPIES = 10


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    processor_seconds: float
    megabytes: float


def run(home: Path, *arguments: str | Path) -> Cost:
    environment = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-c", "from tierwise.cli import main; main()", *arguments],
        env=environment | {"TIERWISE_HOME": str(home)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"tierwise {' '.join(map(str, arguments))} failed")
    unit = 1024 * 1024 if sys.platform == "darwin" else 1024
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def parse_only() -> Cost:
    start, processor_start = time.perf_counter(), time.process_time()
    for path in PANS.glob("*.pan"):
        etree.parse(path)
    return Cost(time.perf_counter() - start, time.process_time() - processor_start, 0)


def import_cost(scratch: Path, folder: Path) -> Cost:
    """Into a database that is set up and otherwise empty, so that migrations do not flatter a ratio."""
    home = Path(tempfile.mkdtemp(dir=scratch))
    run(home, "import", "none", next(PANS.iterdir()), "--dry-run")
    return run(home, "import", "benchmark", folder)


def multiply_tac(folder: Path) -> None:
    """Copies whose topics and documents have other names, so that every row is new."""
    for copy in range(COPIES):
        for path in (path for path in TAC.rglob("*") if path.is_file()):
            target = folder / str(copy) / renamed(str(path.relative_to(TAC)).encode(), copy).decode()
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(renamed(path.read_bytes(), copy))


def renamed(content: bytes, copy: int) -> bytes:
    return re.sub(rb"\bD09(?=[0-9]{2})", b"D%d9" % copy, content).replace(b"_ENG_", b"_ENG%d_" % copy)


def show(what: str, cost: Cost, baseline: Cost, bar: str) -> None:
    in_cpu_time = cost.processor_seconds / baseline.processor_seconds
    ratios = f"{cost.seconds / baseline.seconds:.1f}×, {in_cpu_time:.1f}× in CPU time"
    print(f"{what:28}{cost.seconds:7.2f} s {cost.megabytes:5.0f} MB  {ratios}  {bar}", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        baseline = min(parse_only() for _ in range(ROUNDS))
        print(f"{'lxml parses 720 .pan files':28}{baseline.seconds:7.2f} s")
        show(
            "tierwise score", min(run(scratch, "score", PANS) for _ in range(ROUNDS)), baseline, "(at most 8×, 300 MB)"
        )
        show(
            "tierwise import", min(import_cost(scratch, PANS) for _ in range(ROUNDS)), baseline, "(at most 50×, 300 MB)"
        )
        once = min(import_cost(scratch, TAC) for _ in range(ROUNDS))
        show("import of TAC 2009", once, once, "")
        multiply_tac(scratch / "copies")
        show(f"import of {COPIES} × TAC 2009", import_cost(scratch, scratch / "copies"), once, "(at most 12×, 1 GB)")


if __name__ == "__main__":
    main()
