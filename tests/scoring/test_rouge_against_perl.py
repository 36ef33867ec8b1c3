"""`tierwise rouge` and ROUGE-1.5.5 must print the same bytes."""

import random
import subprocess

import pytest

from benchmarks import perl_rouge
from tests.shared_data import DATA, needs_data
from tierwise.standalone.rouge import main

pytestmark = pytest.mark.skipif(not perl_rouge.is_installed(), reason="needs rouge-metric and Perl's XML::Parser")

OPTIONS = [
    "-n 5 -w 1.2 -2 4 -U -m",
    "-n 2 -w 2 -2 -1 -u -s -c 90",
    "-n 2 -w 1.5 -2 0 -m -s -f B -p 0.2 -c 99",
    "-n 2 -w 1.2 -2 2 -m -l 12 -p 1",
    "-n 2 -w 1.2 -2 2 -u -b 75 -p 0",
    "-n 2 -w 1.2 -2 3 -u -m -t 1 -c 80.5",
    "-n 2 -w 1.20 -2 3 -U -t 2 -f B -b 40",
    "-n 1 -x",
]
WORDS = (  # noqa: SIM905
    "a the The of ferry ferries sank sink sinking were went geese U.S. don't e-mail - $5 3.5 1,000 . , (storm) "
    "café naïve Паром statement statements professional Jan a_b x"
).split()
LAYOUTS = {
    "SPL": "{text}",
    "SEE": '<a name="{number}">[{number}]</a> <a href="#{number}" id={number}>{text}</a>',
    "ISI": '<S SNTNO="{number}">{text}</S>',
}


@pytest.fixture(scope="module")
def perl(tmp_path_factory):
    return perl_rouge.perl_command(tmp_path_factory.mktemp("rouge"))


@pytest.fixture
def compare(perl, capsys):
    def compare(options, *rest):
        arguments = ["-d", "-r", "53", *options.split(), *map(str, rest)]
        expected = subprocess.run([*perl, *arguments], capture_output=True, text=True)
        assert expected.returncode == 0, expected.stderr
        main(arguments)
        assert capsys.readouterr().out.splitlines() == expected.stdout.splitlines()

    return compare


def generated_text(rng, layout):
    words = rng.sample(WORDS, rng.choice([3, 8, len(WORDS)]))
    lines = [
        "".join(rng.choice(words) + rng.choice([" ", " ", " ", "  ", "\t"]) for _ in range(rng.randrange(14)))
        for _ in range(rng.randrange(5))
    ]
    # The script divides by zero if a model has no words.
    lines.insert(0, rng.choice(["ferry", "storms sank"]))
    texts = [rng.choice(["", "", " "]) + rng.choice([line, line.rstrip()]) for line in lines]
    return rng.choice(["\n", "\r\n"]).join(layout.format(number=n, text=text) for n, text in enumerate(texts, 1))


def write_list(folder, write, lines=25):
    rng = random.Random(1)
    rows = [[folder / f"{line}-{place}" for place in range(rng.randint(2, 4))] for line in range(lines)]
    for row in rows:
        for path in row:
            path.write_bytes(write(rng).encode())
    rows[0][0].write_text("")
    (folder / "list").write_text("# peer, models\n\n" + "".join("\t".join(map(str, row)) + "\n" for row in rows))
    return folder / "list"


@pytest.mark.parametrize("options", OPTIONS)
def test_generated_texts_agree(compare, tmp_path, options):
    compare(options, "-z", "SPL", write_list(tmp_path, lambda rng: generated_text(rng, LAYOUTS["SPL"])))


@pytest.mark.parametrize("name", ["SEE", "ISI"])
def test_marked_up_formats_agree(compare, tmp_path, name):
    listed = write_list(tmp_path, lambda rng: f"<html>\n{generated_text(rng, LAYOUTS[name])}\n</html>\n")
    compare("-n 2 -l 20", "-z", name, listed, "mine")


@pytest.mark.parametrize("options", ["H", "HM -m", "HM1 -m -f B", "HMR -m -s", "HMR1 -t 1", "HMR2 -m -t 2"])
def test_basic_elements_agree(compare, tmp_path, options):
    def elements(rng):
        words = ["ferries", "Ferry", "was", "it was", "it be", "nil", "NIL", "U.S."]
        lines = (f"{rng.choice(words)}|{rng.choice(words)}|{rng.choice(['nil', 'during', 'dure'])}" for _ in range(30))
        return "\n".join(lines) + "\n"

    compare(f"-3 {options}", "-z", "SIMPLE", write_list(tmp_path, elements))


@pytest.mark.parametrize("chosen", ["-a", "10"])
def test_xml_input_is_printed_in_the_same_order(compare, tmp_path, chosen):
    write_list(tmp_path, lambda rng: generated_text(rng, LAYOUTS["SPL"]))
    evaluations = "".join(
        f'<EVAL ID="{name}"><PEER-ROOT> {tmp_path} </PEER-ROOT><MODEL-ROOT>{tmp_path}</MODEL-ROOT>'
        f'<INPUT-FORMAT TYPE="SPL"/><PEERS><P ID="9">{n}-0</P><P ID="10">{n + 9}-0</P><P ID="b">{n + 1}-1</P></PEERS>'
        f'<MODELS><M ID="A">{n}-1</M><M ID="B">{n + 9}-1</M></MODELS></EVAL>'
        for n, name in enumerate(["10", "9", "100x", "D2", "D10", "a"])
    )
    (tmp_path / "config").write_text(f"<ROUGE-EVAL>{evaluations}</ROUGE-EVAL>")
    compare("-n 1", *sorted([str(tmp_path / "config"), chosen]))


@needs_data
@pytest.mark.parametrize("options", OPTIONS)
def test_real_summaries_agree(compare, tmp_path, options):
    folder = DATA / "duc2007-update/updateEval/ROUGE"
    peers = random.Random(options).sample(sorted(folder.glob("peers/*")), 4)
    lines = (" ".join(map(str, [peer, *sorted(folder.glob(f"models/{peer.stem}.*"))])) for peer in peers)
    (tmp_path / "list").write_text("\n".join(lines))
    compare(options, "-z", "SPL", tmp_path / "list")
