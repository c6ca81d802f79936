"""Files of cases. One bad case does not stop the rest."""

import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError, UnusableError
from ascendviz.core.text import Text
from ascendviz.operators.short_form import as_case


@dataclass(frozen=True)
class Entry:
    """A case of a file, or why it could not be read."""

    name: str
    line: int | None
    case: Case | None = None
    error: CaseError | None = None


def read_entries(path: str | PathLike[str]) -> list[Entry]:
    """Read a .json file (one case or a list) or a .jsonl file (one case a line)."""
    path = Path(path)
    content = path.read_bytes()
    if path.suffix.lower() == ".jsonl":
        return [_from_line(line, number) for number, line in enumerate(content.splitlines(), 1) if line.strip()]
    try:
        documents = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise UnusableError("file", Text(f"{path} is not JSON: {error}", f"{path} 不是 JSON：{error}")) from error
    listed = documents if isinstance(documents, list) else [documents]
    return [_entry(document, f"case {number}", None) for number, document in enumerate(listed, 1)]


def _from_line(line: bytes, number: int) -> Entry:
    try:
        document = json.loads(line)
    except (ValueError, RecursionError) as error:
        return Entry(
            f"line {number}", number, error=CaseError("file", Text(f"Not JSON: {error}", f"不是 JSON：{error}"))
        )
    return _entry(document, f"line {number}", number)


def _entry(document: Any, fallback: str, line: int | None) -> Entry:
    name = str(document.get("name") or fallback) if isinstance(document, dict) else fallback
    try:
        return Entry(name, line, as_case(Case.from_dict(document)))
    except CaseError as error:
        return Entry(name, line, error=error)
