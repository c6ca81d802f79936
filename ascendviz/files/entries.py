"""The cases of a file, and the rows that gave none."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from html import escape
from typing import Any

from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError, unknown_name
from ascendviz.core.text import Text, counted, joined
from ascendviz.operators.short_form import as_case

_MOST_NAMED = 8


@dataclass(frozen=True)
class Entry:
    """A case of a file, or why there is none."""

    name: str
    line: int | None
    case: Case | None = None
    error: CaseError | None = None
    is_disabled: bool = False  # the file itself switches it off, so `error` is no fault
    notes: tuple[Text, ...] = ()

    def changed(self, keywords: Mapping[str, Any]) -> "Entry":
        try:
            return replace(self, case=as_case(self.case, **keywords)) if self.case and keywords else self
        except CaseError as error:
            return replace(self, case=None, error=error)

    @property
    def label(self) -> Text:
        if self.line is None:
            return Text(self.name, self.name)
        return Text(f"{self.name} (line {self.line})", f"{self.name}（第 {self.line} 行）")

    @property
    def problem(self) -> Text:
        return self.label + Text(": ", "：") + (self.error.message if self.error else "")


@dataclass(frozen=True, repr=False)
class CaseFile(Sequence[Case]):
    """The cases that a file gave, by position or by name. `skipped` and `notes` tell the rest."""

    name: str
    entries: tuple[Entry, ...]
    remarks: tuple[Text, ...] = ()  # about the file as a whole

    @cached_property
    def _cases(self) -> list[Case]:
        return [entry.case for entry in self.entries if entry.case]

    @property
    def skipped(self) -> list[Entry]:
        """The rows that are disabled, malformed or of an unknown operator, each with `name`, `line` and `error`."""
        return [entry for entry in self.entries if entry.case is None]

    @property
    def notes(self) -> list[Text]:
        """What was ignored or read in another way than written; each note once, with its lines."""
        places: dict[Text, list[str]] = {}
        for entry in self.entries:
            for note in entry.notes:
                places.setdefault(note, []).append(str(entry.line))
        return [*self.remarks, *(_lines(lines) + note for note, lines in places.items())]

    @property
    def headline(self) -> Text:
        words = Text(f"{self.name}: {counted(len(self), 'case')}", f"{self.name}：{len(self):,} 个用例")
        if skipped := len(self.skipped):
            words += Text(f", {counted(skipped, 'row')} skipped", f"，跳过 {skipped:,} 行")
        if notes := len(self.notes):
            words += Text(f", {counted(notes, 'note')}", f"，{notes:,} 条说明")
        return words

    @property
    def details(self) -> list[Text]:
        return [*(Text("Skipped ", "已跳过 ") + entry.problem for entry in self.skipped), *self.notes]

    def __len__(self) -> int:
        return len(self._cases)

    def __iter__(self) -> Iterator[Case]:
        return iter(self._cases)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return self._cases[key]
        for entry in self.entries:
            if entry.name == key:
                if entry.error:
                    raise CaseError(entry.error.field, entry.problem)
                return entry.case
        raise unknown_case(key, self.entries)

    def __repr__(self) -> str:
        return str(joined("\n  ", [self.headline, *self.details]))

    def _repr_html_(self) -> str:
        if not (details := self.details):
            return f"<div>{escape(str(self.headline))}</div>"
        items = "".join(f"<li>{escape(str(line))}</li>" for line in details)
        return (
            f"<details{' open' * (len(details) <= _MOST_NAMED)}><summary>{escape(str(self.headline))}</summary>"
            f'<ul style="margin:0;max-height:14em;overflow:auto;line-height:1.5">{items}</ul></details>'
        )


def unknown_case(name: str, entries: Sequence[Entry]) -> CaseError:
    """Suggest the nearest few names, as a table may have thousands."""
    nearest = get_close_matches(name[:100], [entry.name[:100] for entry in entries], _MOST_NAMED, cutoff=0)
    return unknown_name("name", Text("case", "用例"), name, nearest)


def _lines(numbers: list[str]) -> Text:
    listed = [*numbers[:_MOST_NAMED], *["…"] * (len(numbers) > _MOST_NAMED)]
    return Text(f"Line{'s' * (len(numbers) > 1)} {', '.join(listed)}: ", f"第 {'、'.join(listed)} 行：")
