from pathlib import Path

import pytest

from benchmarks.perl_rouge import NIST_OPTIONS, relocated
from corpus.errors import InputError
from tests.shared_data import DATA, needs_data
from tierwise.standalone.rouge import main

CONFIG = """<ROUGE-EVAL><EVAL ID="1"><PEER-ROOT>.</PEER-ROOT><MODEL-ROOT>.</MODEL-ROOT><INPUT-FORMAT TYPE="SPL"/>
<PEERS><P ID="mine">peer</P></PEERS><MODELS><M ID="A">model</M></MODELS></EVAL></ROUGE-EVAL>"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(line, **files):
        usual = {"peer": "The ferry sank.", "model": "A ferry sank at night.", "list": "peer model", "config": CONFIG}
        for name, content in (usual | files).items():
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        main(line.split())
        return capsys.readouterr()

    return run


@needs_data
@pytest.mark.parametrize(
    ("options", "folder", "files"),
    [
        (NIST_OPTIONS, "ROUGE", ["rougejk.in", "peers", "models", "rougejk.m.out"]),
        ("-m -a -d -3 HM", "BE", ["simplejk.in", "BEpeers", "BEmodels", "simplejk.m.hm.out"]),
    ],
)
def test_nists_output_is_reproduced(run, options, folder, files):
    *inputs, official = (DATA / "duc2007-update/updateEval" / folder / name for name in files)
    assert run(f"{options} config", config=relocated(*inputs)).out.splitlines() == official.read_text().splitlines()


def test_the_data_folder_is_ignored(run):
    assert run("-e /nowhere -n 1 -x config mine").out.splitlines()[:2] == [
        "-" * 45,
        "mine ROUGE-1 Average_R: 0.40000 (95%-conf.int. 0.40000 - 0.40000)",
    ]


def test_dropped_text_is_reported_and_the_unicode_tokenizer_keeps_it(run):
    russian = {"peer": "Паром затонул", "model": "Паром затонул"}
    classic, unicode = run("-z SPL list", **russian), run("--tokenizer unicode -z SPL list", **russian)
    assert "dropped most of peer" in classic.err and "Average_R: 0.00000" in classic.out
    assert not unicode.err and "Average_R: 1.00000" in unicode.out


def test_a_file_in_another_format_is_reported(run):
    assert "peer has no sentence in the SEE format" in run("-z SEE list").err


@pytest.mark.parametrize(
    "files",
    [
        {"list": "\ufeff# note\r\n\r\n peer\tmodel \r\n"},
        {"peer": "\ufeffThe ferry sank.\r\n\r\n"},
        {"peer": "“The ferry sank.”".encode("cp1252")},
    ],
)
def test_files_saved_on_windows_give_the_same_scores(run, files):
    assert run("-n 2 -z SPL list", **files) == run("-n 2 -z SPL list")


@pytest.mark.parametrize(
    ("line", "files", "message"),
    [
        ("-v -a config", {}, "-v, the Perl script's debugging trace"),
        ("-q -a config", {}, "option -q not recognized"),
        ("-n two -a config", {}, "-n takes a whole number"),
        ("-p nan -a config", {}, "-p takes a number from 0 to 1"),
        ("-f C -a config", {}, "-f takes one of A, B"),
        ("-l 5 -b 5 -a config", {}, "-l and -b"),
        ("-3 HM -l 5 -z SIMPLE list", {}, "-l applies to text"),
        ("-3 HM -a config", {}, "-3 and the SIMPLE format"),
        ("-3 HM -z SIMPLE list", {}, r"peer has the line .* head\|modifier"),
        ("config", {}, "Name the system"),
        ("config yours", {}, "has no system yours. It has mine"),
        ("-a list", {}, "add -z SPL"),
        ("-z SPL config", {}, "cannot be read"),
        ("-a absent", {}, "absent cannot be read"),
        ("-a config", {"config": CONFIG.replace('<M ID="A">model</M>', "")}, "line 1: this <EVAL> has no <M>"),
        ("-a config", {"config": "<other/>"}, "lists no peers"),
        ("-z SPL list", {"list": "peer model\npeer"}, "list, line 2: peer has no model"),
        ("-z SPL list", {"list": "peer gone"}, "gone cannot be read"),
        ("-z SPL list", {"peer": "The ferry".encode("utf-16")}, "peer looks like UTF-16"),
        ("--tokenizer unicode -z SPL list", {"peer": "café".encode("cp1252")}, "peer is not UTF-8"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(run, line, files, message):
    with pytest.raises(InputError, match=message):
        run(line, **files)
