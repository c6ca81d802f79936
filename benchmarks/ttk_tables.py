"""Count the rows of CANN's own TTK tables that plan, for the operators of the three frameworks.

python benchmarks/ttk_tables.py CHECKOUT ...
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import ascendviz as av
from ascendviz.files.entries import Entry
from ascendviz.operators.registry import entries


def outcome(row: Entry) -> str:
    if "fuzz" in row.name.lower():
        return "left out as fuzz"
    error = row.error
    if row.case:
        try:
            av.plan(row.case)
        except av.CaseError as refusal:
            error = refusal
    return str(error).partition(";")[0] if error else "plan"


def main(checkouts: list[Path]) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in entries():
        if entry.framework:
            for table in (table for checkout in checkouts for table in (checkout / entry.path).rglob("*.csv")):
                counts[entry.framework].update(["tables", *map(outcome, av.load_cases(table).entries)])
    for framework, outcomes in counts.items():
        print(framework, *(f"{count:7,} {name}" for name, count in outcomes.most_common()), sep="\n")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
