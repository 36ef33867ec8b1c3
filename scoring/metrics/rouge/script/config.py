"""ROUGE-1.5.5's input: which peer is scored against which models."""

from pathlib import Path
from typing import NamedTuple

from lxml import etree

from corpus.errors import InputError
from scoring.metrics.rouge.script.summaries import FORMATS, read_text


class Instance(NamedTuple):
    evaluation: str
    system: str
    file_format: str
    peer: str
    models: list[str]

    @property
    def name(self) -> str:
        return f"{self.evaluation}.{self.system}"


def read_list(path: Path, file_format: str, system: str) -> list[Instance]:
    instances: list[Instance] = []
    for number, line in enumerate(read_text(str(path)).splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        peer, *models = line.split()
        if not models:
            raise InputError(f"{path}, line {number}: {peer} has no model. List a peer's path, then its models' paths.")
        instances.append(Instance(str(len(instances) + 1), system, file_format, peer, models))
    return instances


def read_xml(path: Path) -> list[Instance]:
    try:
        root = etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False, no_network=True))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path} is not well-formed XML: {error.msg}. If it is a list of paths, add -z SPL.") from None
    instances = [instance for element in _named(root, "EVAL") for instance in _instances(path, element)]
    # As in the script, the last of two entries with the same IDs counts.
    return list({(instance.evaluation, instance.system): instance for instance in instances}.values())


def _named(parent: etree._Element, tag: str) -> list[etree._Element]:
    return list(parent.iter(tag, tag.lower(), tag.title()))


def _instances(path: Path, evaluation: etree._Element) -> list[Instance]:
    def required(tag: str) -> list[etree._Element]:
        if elements := _named(evaluation, tag):
            return elements
        raise InputError(f"{path}, line {evaluation.sourceline}: this <EVAL> has no <{tag}>. Add one.")

    def attribute(element: etree._Element, name: str) -> str:
        if value := element.get(name) or element.get(name.lower()):
            return value
        raise InputError(f"{path}, line {element.sourceline}: <{element.tag}> has no {name}. Add one.")

    def text(element: etree._Element) -> str:
        return (element.text or "").strip()

    file_format = attribute(declaration := required("INPUT-FORMAT")[0], "TYPE").upper()
    if file_format not in FORMATS:
        raise InputError(f"{path}, line {declaration.sourceline}: TYPE is {file_format}. Use {', '.join(FORMATS)}.")
    name, peer_root, model_root = (
        attribute(evaluation, "ID"),
        *(text(required(f"{r}-ROOT")[0]) for r in ("PEER", "MODEL")),
    )
    models = [f"{model_root}/{text(model)}" for model in required("M")]
    return [
        Instance(name, attribute(peer, "ID"), file_format, f"{peer_root}/{text(peer)}", models)
        for peer in _named(evaluation, "P")
    ]
