"""An installation of Tierwise in a scratch folder, run by its own command line."""

import multiprocessing
import os
import re
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, Self, TypeVar

import requests

T = TypeVar("T")
COMMAND = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]
# Without bytecode, each of the many processes would compile Django anew.
NOT_INHERITED = ("TIERWISE_", "DJANGO_", "DATABASE_", "PYTHONDONTWRITEBYTECODE")


class Site:
    def __init__(self, home: Path, **variables: str) -> None:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(NOT_INHERITED)}
        self.home = home
        self.environment = inherited | {"TIERWISE_HOME": str(home), "OPENBLAS_NUM_THREADS": "1"} | variables
        self.servers: list[Server] = []
        self.inside: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for server in self.servers:
            server.stop()
        if self.inside:
            self.inside.shutdown()

    def launch(self, *arguments: object, **options: Any) -> subprocess.Popen[str]:
        piped = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **options}
        return subprocess.Popen([*COMMAND, *map(str, arguments)], env=self.environment, text=True, **piped)

    def run(self, *arguments: object, status: int = 0) -> str:
        process = self.launch(*arguments)
        output = process.communicate()[0]
        if process.returncode != status:
            raise RuntimeError(f"tierwise {arguments[0]} ended with {process.returncode}:\n{output}")
        return output

    def serve(self, *options: str) -> "Server":
        self.servers.append(server := Server(self, options))
        server.start()
        return server

    def call(self, name: str, *arguments: Any) -> Any:
        """Run a function of `records`, or a "module.function" of this package, on this site's database."""
        if not self.inside:
            spawn = multiprocessing.get_context("spawn")
            self.inside = ProcessPoolExecutor(1, spawn, set_up_django, (self.environment,))
        return self.inside.submit(call_by_name, name, *arguments).result()


def set_up_django(environment: dict[str, str]) -> None:
    import django

    os.environ.clear()
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="tierwise.settings")
    django.setup()


def call_by_name(name: str, *arguments: Any) -> Any:
    from django.db import connection

    module, _, function = name.rpartition(".")
    try:
        return getattr(import_module(f"benchmarks.trials.{module or 'records'}"), function)(*arguments)
    finally:
        connection.close()


class Server:
    def __init__(self, site: Site, options: tuple[str, ...]) -> None:
        self.site, self.options, self.port = site, options, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log: list[str] = []

    def start(self) -> None:
        self.process = self.site.launch("serve", "--port", self.port, *self.options)
        threading.Thread(target=self.keep_log, args=[self.process], daemon=True).start()
        wait_for(self.is_healthy, "the server to start")

    def keep_log(self, process: subprocess.Popen[str]) -> None:
        for line in process.stdout or ():
            self.log.append(line)

    def is_healthy(self) -> bool:
        if self.process.poll() is not None:
            raise RuntimeError(f"The server ended:\n{''.join(self.log)}")
        with suppress(requests.RequestException), direct_session() as http:
            return http.get(f"{self.url}/health/", timeout=10).ok
        return False

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait(60)

    def worker_pid(self) -> int | None:
        found = subprocess.run(["pgrep", "-P", str(self.process.pid), "-f", "spawn_main"], capture_output=True)
        return int(found.stdout.split()[0]) if found.stdout else None

    def processor_seconds(self) -> float:
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def peak_megabytes(self) -> float:
        return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]) / 1024


def direct_session() -> requests.Session:
    session = requests.Session()
    session.trust_env = False  # Nothing goes to a proxy.
    return session


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(look: Callable[[], T | None], what: str, seconds: float = 120, pause: float = 0.1) -> T:
    deadline = time.monotonic() + seconds
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(pause)
    return found
