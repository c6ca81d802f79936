"""Which templates, keys and situations some plans reach, and small cases for the keys that they miss."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ascendviz.core.case import Case
from ascendviz.core.deferred import made
from ascendviz.core.errors import CaseError
from ascendviz.core.operator import Operator
from ascendviz.core.plan import Plan
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text
from ascendviz.operators.planning import plan_of
from ascendviz.operators.short_form import PLATFORM_KEYWORDS, as_case

Key = tuple[str, int]  # a template and a tiling key, as two templates may share a key

SITUATIONS = {
    "tail": Text("tail", "有尾块"),
    "no_tail": Text("no tail", "无尾块"),
    "idle_cores": Text("idle cores", "有空闲核"),
    "all_cores": Text("all cores", "用满各核"),
    "several_tiles": Text("2+ tiles a core", "单核多块"),
}


def situations_of(plan: Plan) -> list[str]:
    if not plan.schedule.full_tile or not plan.busy_cores:  # nothing is tiled
        return []
    return [
        "tail" if plan.has_tails else "no_tail",
        "idle_cores" if plan.busy_cores < plan.cores else "all_cores",
        *["several_tiles"] * (max(plan.tile_counts) > 1),
    ]


def key_of(plan: Plan) -> Key:
    return plan.template, plan.tiling_key


@dataclass(frozen=True)
class OperatorCoverage:
    """`counts` has the cases of each key under "cases", and under the name of each situation."""

    operator: Operator
    platform: Platform
    counts: dict[Key, Counter[str]]

    @classmethod
    def of(cls, operator: Operator, platform: Platform) -> "OperatorCoverage":
        keys = [(template.name, key) for template in operator.tiling_for(platform).templates for key in template.keys]
        return cls(operator, platform, {key: Counter() for key in keys})

    def add(self, plan: Plan) -> None:
        self.counts.setdefault(key_of(plan), Counter()).update(["cases", *situations_of(plan)])

    @property
    def missing_keys(self) -> list[Key]:
        return [key for key, counts in self.counts.items() if not counts]

    @property
    def missing_templates(self) -> list[str]:
        reached = {template for (template, _), counts in self.counts.items() if counts}
        return [name for name in self.templates if name not in reached]

    @property
    def templates(self) -> list[str]:
        return list(dict.fromkeys(template for template, _ in self.counts))

    @property
    def missing_situations(self) -> list[str]:
        return [name for name in SITUATIONS if not any(counts[name] for counts in self.counts.values())]

    @cached_property
    def examples(self) -> dict[Key, Case]:
        """For each missing key, the smallest of the operator's probes that reaches it on this platform."""
        missing, found = self.missing_keys, {}
        for case in sorted(self._probes(), key=size_of) if missing else ():
            with suppress(CaseError):
                if (key := key_of(plan_of(case))) in missing and key not in found:
                    found[key] = replace(case, name=f"{self.operator.folder}_{key[0]}_{key[1]}")
        return {key: found[key] for key in missing if key in found}

    def _probes(self) -> Iterator[Case]:
        operator = self.operator
        extra = made(operator.tiling_for(self.platform).probes)
        for settings in (*extra, *(preset.settings for preset in operator.presets)):
            own = {name: value for name, value in settings.items() if name not in (*PLATFORM_KEYWORDS, "api")}
            with suppress(CaseError):
                yield as_case(operator.name, **own, platform=self.platform)

    def to_dict(self) -> dict[str, Any]:
        names = ("cases", *SITUATIONS)
        return {
            "keys": [
                {"template": template, "tiling_key": key, **{name: counts[name] for name in names}}
                for (template, key), counts in self.counts.items()
            ],
            "missing_templates": self.missing_templates,
            "missing_keys": [{"template": template, "tiling_key": key} for template, key in self.missing_keys],
            "missing_situations": self.missing_situations,
        }


def size_of(case: Case) -> int:
    return max(tensor.size for tensor in case.inputs.values())
