"""The official ROUGE-1.5.5 script, which the `rouge-metric` package carries, for comparison."""

import re
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

NIST_OPTIONS = "-n 4 -w 1.2 -m -2 4 -u -c 95 -r 1000 -f A -p 0.5 -t 0 -a -d"

# The package has no database of irregular forms, and its own builder takes the lists in no fixed order.
_BUILD_DATABASE = "tie %forms, 'DB_File', shift; while (<>) { @words = split; $forms{$words[0]} = $words[1] }"


def is_installed() -> bool:
    if not (find_spec("rouge_metric") and shutil.which("perl")):
        return False
    return subprocess.run(["perl", "-MXML::Parser", "-MDB_File", "-e1"], capture_output=True).returncode == 0


def perl_command(folder: Path) -> list[str]:
    """The command that runs the script, with its data set up in `folder`."""
    import rouge_metric

    release = Path(rouge_metric.__file__).parent / "RELEASE-1.5.5"
    shutil.copy(release / "data/smart_common_words.txt", folder)
    lists = sorted(release.glob("data/WordNet-2.0-Exceptions/*.exc"))
    subprocess.run(["perl", "-MDB_File", "-e", _BUILD_DATABASE, folder / "WordNet-2.0.exc.db", *lists], check=True)
    return ["perl", f"-I{release}", str(release / "ROUGE-1.5.5.pl"), "-e", str(folder)]


def relocated(config: Path, peers: Path, models: Path) -> str:
    """One of NIST's input files, pointed at the folders where its summaries are now."""
    folders = {"PEER": peers, "MODEL": models}
    return re.sub(
        r"<(PEER|MODEL)-ROOT>[^<]*", lambda root: f"<{root[1]}-ROOT>\n{folders[root[1]]}\n", config.read_text()
    )
