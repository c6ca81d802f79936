"""`compare`, and the `Comparison` that it returns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from typing import Any

from ascendviz.analysis import compare_scene
from ascendviz.analysis.verdict import Verdict
from ascendviz.core.case import Case
from ascendviz.core.errors import one_of
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text, language, speaking
from ascendviz.core.tiles import Tile
from ascendviz.files.characters import printable
from ascendviz.files.comparing import Inquiry
from ascendviz.operators.planning import plan_of
from ascendviz.operators.running import MAX_BYTES
from ascendviz.operators.short_form import CaseLike, as_case
from ascendviz.render.headline import with_chip_named
from ascendviz.render.view import View, read_options


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """Whether the outputs pass, and which tiles are at fault. Print it for the report; `show` draws it."""

    case: Case
    plan: Plan | None
    _verdicts: tuple[Verdict, ...]
    _notes: tuple[Text, ...]
    _lang: str

    @property
    def passed(self) -> bool:
        return all(verdict.passed for verdict in self._verdicts)

    @property
    def method(self) -> str:
        """The method of the first output; `to_dict` has each output's."""
        return self._verdicts[0].method

    @cached_property
    def tiles(self) -> list[Tile]:
        """The tiles with mismatches, by core and then in order; for a reduction, those that add to a wrong sum."""
        return [self.plan.schedule.tile(*place) for place in self._places] if self.plan else []

    @property
    def cores(self) -> list[int]:
        return sorted({core for verdict in self._verdicts if verdict.blame for core in verdict.blame.cores})

    @property
    def patterns(self) -> list[str]:
        """The names of what holds for every wrong output, such as "tails", "run_ends", "borders" or "one_core"."""
        found = [[pattern.name for pattern in verdict.patterns] for verdict in self._verdicts if verdict.wrong]
        return [name for first in found[:1] for name in first if all(name in others for others in found)]

    @property
    def _places(self) -> list[tuple[int, int]]:
        return sorted({place for verdict in self._verdicts if verdict.blame for place in verdict.blame.counts})

    def show(
        self, output: str | None = None, *, element: int | Sequence[int] | None = None, zoom: str | None = None
    ) -> View:
        """Draw the mismatches of one output, by default the first that fails, over the tiles view."""
        by_name = self._by_output()
        verdict = _worst(self._verdicts) if output is None else _worst(by_name[one_of("output", output, by_name)])
        with speaking(self._lang):
            options = read_options(element=element, zoom=zoom)
            scene = compare_scene.draw(self.plan or plan_of(self.case), verdict, options)
            return View(with_chip_named(replace(scene, title=printable(scene.title)), self.case), _case=self.case)

    def _by_output(self) -> dict[str, list[Verdict]]:
        """An output has a verdict for each build of the kernel."""
        return {first.output: [v for v in self._verdicts if v.output == first.output] for first in self._verdicts}

    def to_dict(self) -> dict[str, Any]:
        """Return the report ready for JSON."""
        with speaking(self._lang):
            outputs = {name: _as_dict(verdicts) for name, verdicts in self._by_output().items()}
            return {"passed": self.passed, "outputs": outputs, "notes": list(map(str, self._notes))}

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        with speaking(self._lang):
            outcome = Text("PASSED", "通过") if self.passed else Text("FAILED", "未通过")
            plan = self.plan
            tiling = plan.labelled(plan.describe_kernel()) if plan else None
            title = " · ".join(filter(None, (str(outcome), self.case.name, self.case.op, tiling)))
            lines = [line for verdict in self._verdicts for line in verdict.lines()]
            return "\n".join(map(printable, [title, *lines, *self._notes]))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        report = f'<pre style="white-space:pre-wrap;word-break:normal">{escape(repr(self))}</pre>'
        picture = self.show()._repr_mimebundle_() if self._places else {}
        return picture | {"text/html": report + picture.get("text/html", ""), "text/plain": repr(self)}


def _worst(verdicts: Sequence[Verdict]) -> Verdict:
    return min(verdicts, key=lambda verdict: (verdict.passed, not verdict.wrong))


def _as_dict(verdicts: Sequence[Verdict]) -> dict[str, Any]:
    verdict, builds = _worst(verdicts), {each.build: each.passed for each in verdicts if each.build}
    counts = sorted(verdict.blame.counts.items()) if verdict.blame else []
    return {
        "passed": verdict.passed,
        "method": verdict.method,
        "rule": str(verdict.working),
        "elements": verdict.size,
        "wrong": verdict.wrong,
        "patterns": {pattern.name: str(pattern) for pattern in verdict.patterns},
        "tiles": [{"core": core, "index": index, "wrong": wrong} for (core, index), wrong in counts],
        "all_tiles_named": verdict.blame.is_complete if verdict.blame else not verdict.wrong,
        **({"builds": builds} if builds else {}),
    }


def compare(
    case: CaseLike,
    /,
    actual: Any,
    inputs: Any = None,
    *,
    golden: Any = None,
    method: str | None = None,
    seed: int = 0,
    max_bytes: int = MAX_BYTES,
    lang: str | None = None,
    **keywords: Any,
) -> Comparison:
    """Check a device's outputs, and name the tiles at fault.

    `actual`, `inputs` and `golden` each hold arrays or paths by name, or are a folder of dumps. The reference is
    `golden`, or else is computed from `inputs`. With neither, both are looked for in the folder `actual`; for arrays,
    the inputs are those of `sample_inputs`. `method` is "stat_rel_err" (the default for floats), "mix_tolerance",
    "close", "cosine" or "binary" (for integers, and the default for copies). For dumps of newest TTK, or with a widened
    golden file, the default is "mix_tolerance", as in TTK. Every build in a folder (dyn, cst, bin) must pass.

    >>> from ascendviz import simulate
    >>> case = as_case("Add", x=(100,), dtype="float32", cores=4, tile_length=8)
    >>> result = compare(case, simulate(case, fault="skipped_tail"))
    >>> result.passed, result.patterns[0], result.cores
    (False, 'tails', [3])
    """
    with speaking(lang):
        inquiry = Inquiry(as_case(case, **keywords))
        verdicts = inquiry.verdicts(actual, inputs, golden, method, seed=seed, max_bytes=max_bytes)
        return Comparison(inquiry.case, inquiry.plan, tuple(verdicts), tuple(inquiry.notes), language())
