"""ROUGE-1.5.5's command line."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from getopt import GetoptError, gnu_getopt
from pathlib import Path
from typing import TypeVar

from corpus.errors import InputError
from scoring.metrics.rouge import measures
from scoring.metrics.rouge.elements import MODES, Elements
from scoring.metrics.rouge.measures import Measure
from scoring.metrics.rouge.script.summaries import FORMATS
from scoring.metrics.rouge.tokens import TOKENIZERS, Preparation

USAGE = """\
usage: tierwise rouge [options] CONFIG [SYSTEM]

Stands in for ROUGE-1.5.5. CONFIG is its XML file or, with -z, a list with a
peer's path and its models' paths on each line.

  -a          score every system in CONFIG, not only SYSTEM
  -n N        ROUGE-1 to ROUGE-N
  -x          no ROUGE-L
  -w WEIGHT   ROUGE-W, usually with 1.2
  -2 GAP      ROUGE-S, with at most GAP words between a pair (-1: any number)
  -u, -U      with -2: ROUGE-SU in its place, or both
  -3 MODE     ROUGE-BE, from SIMPLE files: H, HM, HM1, HMR, HMR1 or HMR2
  -m          stem the words
  -s          drop stop words
  -l N, -b N  use only the first N words, or N bytes, of each summary
  -f A|B      pool the models (default), or take the best
  -p ALPHA    the weight of precision in F, from 0 to 1 (0.5)
  -t 0|1|2    average over summaries (default) or tokens, or print the counts
  -c PERCENT  the confidence of the intervals (95)
  -r N        the number of resamples (1000)
  -d          print each summary's scores too
  -z FORMAT   CONFIG is a list of SPL, SEE, ISI or SIMPLE files
  -e FOLDER   ignored: the word lists are built in
  --tokenizer classic|unicode
              unicode keeps the words of every script, in UTF-8 files

NIST's options: -n 4 -w 1.2 -m -2 4 -u -c 95 -r 1000 -f A -p 0.5 -t 0 -a -d"""

MOST_RESAMPLES = 100_000
Number = TypeVar("Number", int, float)


@dataclass(frozen=True)
class Options:
    config: Path
    system: str | None
    """None for every system."""
    list_format: str | None
    preparation: Preparation
    measures: dict[str, Measure]
    best_model: bool
    alpha: float
    by_token: bool
    only_counts: bool
    confidence: str
    """As it was typed, which is how it is printed."""
    resamples: int
    details: bool


class _Flags(dict[str, str]):
    def number(self, flag: str, kind: Callable[[str], Number], low: float, high: float, default: Number) -> Number:
        try:
            if flag not in self:
                return default
            if low <= (value := kind(self[flag])) <= high:
                return value
        except ValueError:
            pass
        limits = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
        raise InputError(f"{flag} takes a {'whole ' * (kind is int)}number {limits}, not {self[flag]!r}.")

    def choice(self, flag: str, choices: Collection[str], default: str = "") -> str:
        for choice in choices:
            if choice.lower() == self.get(flag, default).lower():
                return choice
        raise InputError(f"{flag} takes one of {', '.join(choices)}, not {self[flag]!r}.")


def parse(arguments: list[str]) -> Options | None:
    """The options, or None where the user asked for help."""
    try:
        given, rest = gnu_getopt(arguments, "ab:c:de:f:hl:mn:p:r:st:uUvw:xz:2:3:", ["help", "tokenizer="])
    except GetoptError as error:
        raise InputError(f"{error}. `tierwise rouge -h` lists the options.") from None
    flags = _Flags(given)
    if not arguments or flags.keys() & {"-h", "--help"}:
        return None
    if "-v" in flags:
        raise InputError("-v, the Perl script's debugging trace, is not supported. -d -t 2 prints the counts.")
    if len(rest) not in (1, 2):
        raise InputError("Give one CONFIG file, and at most one SYSTEM. `tierwise rouge -h` says more.")
    listed = "-z" in flags
    if len(rest) == 1 and not listed and "-a" not in flags:
        raise InputError("Name the system to score after CONFIG, or give -a to score them all.")
    flags.number("-c", float, 0, 100, 95.0)
    unit = flags.choice("-t", "012", "0")
    return Options(
        config=Path(rest[0]),
        system=rest[1] if len(rest) == 2 and (listed or "-a" not in flags) else None,
        list_format=flags.choice("-z", FORMATS) if listed else None,
        preparation=_elements(flags) if "-3" in flags else _preparation(flags),
        measures=_measures(flags),
        best_model=flags.choice("-f", "AB", "A") == "B",
        alpha=flags.number("-p", float, 0, 1, 0.5),
        by_token=unit != "0",
        only_counts=unit == "2",
        confidence=flags.get("-c", "95"),
        resamples=flags.number("-r", int, 1, MOST_RESAMPLES, 1000),
        details="-d" in flags,
    )


def _preparation(flags: _Flags) -> Preparation:
    if "-l" in flags and "-b" in flags:
        raise InputError("-l and -b are two ways to limit length. Give only one.")
    return Preparation(
        tokenizer=flags.choice("--tokenizer", TOKENIZERS, "classic"),
        stem="-m" in flags,
        drop_stop_words="-s" in flags,
        word_limit=flags.number("-l", int, 0, math.inf, 0),
        byte_limit=flags.number("-b", int, 0, math.inf, 0),
    )


def _elements(flags: _Flags) -> Elements:
    for flag in ("-n", "-w", "-2", "-l", "-b", "--tokenizer"):
        if flag in flags:
            raise InputError(f"{flag} applies to text, and -3 scores files of basic elements. Leave one of them out.")
    return Elements(stem="-m" in flags, mode=flags.choice("-3", MODES))


def _measures(flags: _Flags) -> dict[str, Measure]:
    """By their printed names, in the printed order."""
    if "-3" in flags:
        return {f"BE-{flags.choice('-3', MODES)}": measures.ngrams(1)}
    longest = flags.number("-n", int, 0, measures.LONGEST_NGRAM, 0)
    found = {str(n): measures.ngrams(n) for n in range(1, longest + 1)}
    if "-x" not in flags:
        found["L"] = measures.subsequences()
    if "-w" in flags:
        found[f"W-{flags['-w']}"] = measures.subsequences(flags.number("-w", float, 1, measures.HIGHEST_WEIGHT, 1.0))
    if "-2" in flags:
        gap = flags.number("-2", int, -math.inf, math.inf, 0)
        limit, suffix = (None, "*") if gap < 0 else (gap, flags["-2"])
        if "-u" not in flags:
            found[f"S{suffix}"] = measures.skip_pairs(limit, unigrams=False)
        if flags.keys() & {"-u", "-U"}:
            found[f"SU{suffix}"] = measures.skip_pairs(limit, unigrams=True)
    if not found:
        raise InputError("With -x there is nothing to compute. Add -n, -w or -2.")
    return found
