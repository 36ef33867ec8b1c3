"""`tierwise rouge`: a stand-in for ROUGE-1.5.5, which needs no database."""

import sys
from functools import cache

from corpus.errors import InputError
from scoring.metrics.rouge.elements import Elements
from scoring.metrics.rouge.scores import Case, Scorer, Text
from scoring.metrics.rouge.script.config import Instance, read_list, read_xml
from scoring.metrics.rouge.script.options import USAGE, Options, parse
from scoring.metrics.rouge.script.report import report
from scoring.metrics.rouge.script.summaries import read_summary, read_text
from scoring.metrics.rouge.tokens import is_mostly_dropped


def main(arguments: list[str]) -> None:
    options = parse(arguments)
    if options is None:
        print(USAGE)
        return
    instances = _instances(options)

    @cache
    def read(path: str, file_format: str) -> Text:
        return _checked_summary(path, file_format, options)

    cases = [Case(read(i.peer, i.file_format), [read(model, i.file_format) for model in i.models]) for i in instances]
    scorer = Scorer(cases, options.preparation, options.best_model, options.alpha)
    print("\n".join(report(instances, scorer, options)))


def _instances(options: Options) -> list[Instance]:
    if options.list_format:
        instances = read_list(options.config, options.list_format, options.system or "X")
    else:
        instances = read_xml(options.config)
    if not instances:
        raise InputError(f"{options.config} lists no peers. `tierwise rouge -h` says what it should hold.")
    chosen = [instance for instance in instances if options.system in (None, instance.system)]
    if not chosen:
        systems = ", ".join(sorted({instance.system for instance in instances}))
        raise InputError(f"{options.config} has no system {options.system}. It has {systems}.")
    return chosen


def _checked_summary(path: str, file_format: str, options: Options) -> Text:
    if isinstance(options.preparation, Elements) != (file_format == "SIMPLE"):
        raise InputError(f"{options.config} lists {file_format} files. -3 and the SIMPLE format only work together.")
    summary = read_summary(path, file_format)
    text = " ".join(summary)
    if not summary and file_format != "SIMPLE" and read_text(path).strip():
        _warn(f"{path} has no sentence in the {file_format} format, so it counts as empty.")
    if options.preparation.tokenizer == "unicode":
        if text.encode(errors="replace").decode() != text:
            raise InputError(f"{path} is not UTF-8, which the Unicode tokenizer needs. Save it as UTF-8.")
    elif file_format != "SIMPLE" and is_mostly_dropped(text):
        _warn(f"ROUGE's classic tokenizer dropped most of {path}. Add --tokenizer unicode to keep it.")
    return summary


def _warn(message: str) -> None:
    print(f"tierwise rouge: warning: {message}", file=sys.stderr)
