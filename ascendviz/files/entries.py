"""The cases of a file, and the rows that gave none."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError, quoted, unknown_name
from ascendviz.core.text import Text, as_text, counted, joined
from ascendviz.files.characters import printable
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
    file: Path | None = None  # if it is one of several

    def changed(self, keywords: Mapping[str, Any]) -> "Entry":
        try:
            return replace(self, case=as_case(self.case, **keywords)) if self.case and keywords else self
        except CaseError as error:
            return replace(self, case=None, error=error)

    @property
    def label(self) -> Text:
        name, where = as_text(printable(self.name)), _where(self.file, [self.line] if self.line else [])
        return name + Text(f" ({where.en})", f"（{where.zh}）") if where.en else name

    @property
    def problem(self) -> Text:
        return self.label + Text(": ", "：") + (self.error.message if self.error else "")


class Names:
    """The names that a file's cases have taken so far."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._repeats: Counter[str] = Counter()

    def unique(self, entry: Entry, op_name: str) -> Entry:
        """Rename a repeat as TTK does, since its dumps carry the new name. A disabled row takes no name."""
        if entry.is_disabled:
            return entry
        name, stem = entry.name, f"{entry.name}_{op_name}_dup"
        while name in self._taken:
            name = f"{stem}{self._repeats[stem]}"
            self._repeats[stem] += 1
        self._taken.add(name)
        if name == entry.name:
            return entry
        note = Text(
            f"The name {quoted(entry.name)} is taken, so this case is {name!r}.",
            f"名称 {quoted(entry.name)} 重复，此用例改名为 {name!r}。",
        )
        return replace(entry, name=name, case=entry.case and replace(entry.case, name=name), notes=(*entry.notes, note))


@dataclass(frozen=True, repr=False)
class CaseFile(Sequence[Case]):
    """The cases that a file gave, by position or by name. `skipped` and `notes` tell the rest."""

    name: str
    entries: tuple[Entry, ...]
    remarks: tuple[Text, ...] = ()  # about the file as a whole
    paths: tuple[Path, ...] = ()  # that were read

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
        places: dict[tuple[Path | None, Text], list[int]] = {}
        for entry in self.entries:
            for note in entry.notes:
                places.setdefault((entry.file, note), []).extend([entry.line] if entry.line else [])
        return [*self.remarks, *(_placed(note, file, lines) for (file, note), lines in places.items())]

    @property
    def headline(self) -> Text:
        words = printable(self.name) + Text(f": {counted(len(self), 'case')}", f"：{len(self):,} 个用例")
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
        entry = self.named(key)[0]
        if entry.error:
            raise CaseError(entry.error.field, entry.problem)
        return entry.case

    def named(self, name: str) -> list[Entry]:
        """Return the entries of this name; a disabled one only if there is no other."""
        if found := [entry for entry in self.entries if entry.name == name]:
            return [entry for entry in found if not entry.is_disabled] or found[:1]
        # A table may have thousands of names, so only the nearest are suggested.
        nearest = get_close_matches(name[:100], {entry.name[:100] for entry in self.entries}, _MOST_NAMED, cutoff=0)
        raise unknown_name("name", Text("case", "用例"), name, map(printable, nearest))

    def __repr__(self) -> str:
        return "\n  ".join(map(printable, [self.headline, *self.details]))

    def _repr_html_(self) -> str:
        if not (details := self.details):
            return f"<div>{escape(str(self.headline))}</div>"
        items = "".join(f"<li>{escape(printable(line))}</li>" for line in details)
        return (
            f"<details{' open' * (len(details) <= _MOST_NAMED)}><summary>{escape(str(self.headline))}</summary>"
            f'<ul style="margin:0;max-height:14em;overflow:auto;line-height:1.5">{items}</ul></details>'
        )


def _placed(note: Text, file: Path | None, lines: Sequence[int]) -> Text:
    where = _where(file, lines)
    return Text(f"{where.en if file else where.en.capitalize()}: ", f"{where.zh}：") + note if where.en else note


def _where(file: Path | None, lines: Sequence[int]) -> Text:
    listed = [*map(str, lines[:_MOST_NAMED]), *["…"] * (len(lines) > _MOST_NAMED)]
    numbers = Text(f"line{'s' * (len(lines) > 1)} {', '.join(listed)}", f"第 {'、'.join(listed)} 行")
    return joined(Text(", ", "，"), [*([printable(file)] if file else []), *([numbers] if lines else [])])
