"""The choices that a preview offers: what a table's columns mean, and whether to cut long peers."""

from pathlib import PurePosixPath
from typing import Any

from django import forms
from django.forms import BoundField

from corpus.readers import limits
from corpus.readers.tables.guessing import guess_names
from corpus.readers.tables.kinds import COLUMNS, KINDS, REFERENCE, SOURCE, ColumnMap

_OURS = list(dict.fromkeys([*KINDS["summaries"].columns, REFERENCE, SOURCE, *sorted(COLUMNS)]))
_MOST_COLUMNS = 50


class LimitForm(forms.Form):
    word_limit = forms.IntegerField(
        required=False, min_value=1, max_value=limits.SUMMARY_CHARACTERS, label="The campaign’s word limit, if any"
    )
    cut = forms.BooleanField(required=False, label="Cut longer peers to the limit")

    def clean(self) -> None:
        if self.cleaned_data["cut"] and not self.cleaned_data.get("word_limit"):
            self.add_error("word_limit", "Give the limit to cut them to.")


class ColumnsForm(forms.Form):
    """For the tables that share a header. `chosen` is None until the person has answered the first proposal."""

    use = forms.BooleanField(required=False, label="Include this table in the import")
    system = forms.CharField(required=False, max_length=100, label="System, if no column names it")

    def __init__(self, tables: list[dict[str, Any]], chosen: dict[str, Any] | None, data: Any, prefix: str) -> None:
        self.tables = [table["name"] for table in tables]
        self.header: list[str] = tables[0]["header"][:_MOST_COLUMNS]
        self.example: list[str] = tables[0]["example"]
        earlier = (chosen or {}).get(self.tables[0])
        columns = ColumnMap(**earlier) if earlier else ColumnMap(guess_names(self.header), _stem(self.tables[0]))
        initial: dict[str, Any] = {f"column{at}": ours for ours, at in columns.positions(self.header).items()}
        initial |= {"use": bool(earlier or (chosen is None and columns.kind(self.header))), "system": columns.system}
        super().__init__(data, prefix=prefix, initial=initial)
        if len(tables) > 1:
            del self.fields["system"]
        choices = [("", "Leave out"), *((ours, ours) for ours in _OURS)]
        for at, name in enumerate(self.header):
            self.fields[f"column{at}"] = forms.ChoiceField(choices=choices, required=False, label=name or "(no name)")

    def columns(self) -> list[tuple[BoundField, str]]:
        return [(self[f"column{at}"], "".join(self.example[at : at + 1])) for at in range(len(self.header))]

    def clean(self) -> None:
        # Whoever chooses columns for a table that was left out means to import it.
        self.cleaned_data["use"] |= bool(self.changed_data) and not self.initial["use"]
        if self.cleaned_data["use"]:
            meanings = [ours for at in range(len(self.header)) if (ours := self.cleaned_data.get(f"column{at}"))]
            if len(set(meanings)) < len(meanings):
                raise forms.ValidationError("Two columns are read as the same thing. Leave one of them out.")
            if not ColumnMap(**self.maps()[self.tables[0]]).kind(self.header):
                raise forms.ValidationError("These columns make no known table. Summaries need topic and text.")

    def maps(self) -> dict[str, dict[str, Any]]:
        given = self.cleaned_data
        names = {ours: name for at, name in enumerate(self.header) if (ours := given.get(f"column{at}"))}
        tables = self.tables if given["use"] else []
        return {
            table: {"names": names, "system": given.get("system") or _stem(table), "complete": True} for table in tables
        }


def columns_forms(tables: list[dict[str, Any]], chosen: dict[str, Any] | None, data: Any) -> list[ColumnsForm]:
    by_header: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    for table in tables:
        by_header.setdefault(tuple(table["header"]), []).append(table)
    return [ColumnsForm(group, chosen, data, f"table{at}") for at, group in enumerate(by_header.values())]


def _stem(table: str) -> str:
    return PurePosixPath(table).stem[:100]
