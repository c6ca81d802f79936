"""`plan_tiling`: a user's tiling function as an operator, so that it has a plan and all that follows from one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NoReturn

from ascendviz.core.access import Access
from ascendviz.core.arithmetic import ceil_div
from ascendviz.core.boxes import clip, volume, whole
from ascendviz.core.case import Case, Tensor
from ascendviz.core.dtypes import ELEMENT_BYTES
from ascendviz.core.errors import CaseError, must_be
from ascendviz.core.operator import Operator
from ascendviz.core.plan import Plan
from ascendviz.core.platform import Platform
from ascendviz.core.ports import Port
from ascendviz.core.record import VECTOR_PIPELINE, Buffer, Finding, Template
from ascendviz.core.reference import Reference
from ascendviz.core.settings import DefaultForm, Preset
from ascendviz.core.text import Text
from ascendviz.core.tiling import Choice, Tiling
from ascendviz.core.trace import Trace
from ascendviz.learn import plan_words as words
from ascendviz.learn.answer import Answer, Shape, TilingFunction, ask
from ascendviz.learn.arguments import check_signature, known_shape
from ascendviz.learn.buffers import Need, needs
from ascendviz.learn.calling import Mistake, silenced
from ascendviz.learn.faults import Fault, case_text, faults_of, rounds_text
from ascendviz.learn.listed import deal_of
from ascendviz.learn.pictures.tiling import TITLE
from ascendviz.learn.rules import Buffers, Rules, Unit
from ascendviz.learn.search import most_tiles
from ascendviz.operators.planning import plan
from ascendviz.operators.registry import is_known, lookup, register
from ascendviz.render.view import View
from ascendviz.scenes.catalog import PLAN_VIEWS
from ascendviz.scenes.model import Options

_DTYPES = tuple(ELEMENT_BYTES)
_X, _Y = Port("x", words.X, _DTYPES), Port("y", words.Y, _DTYPES)
_TILES_AS_DATA = replace(PLAN_VIEWS["tiles"], label=PLAN_VIEWS["data"].label)  # what feeds a result is not known
_MISCOVERED = ("overrun", "gap", "overlap")


def plan_tiling(
    function: TilingFunction,
    /,
    shape: int | Sequence[int],
    *,
    dtype: Any = "float16",
    chip: Any = None,
    buffers: Buffers = 1,
    unit: Unit = "vector",
    barrier: bool = True,
    aligned: bool = True,
    padded: bool = False,
) -> Plan:
    """Return the plan of your own tiling for one shape, for `show`, `explore`, `sweep` and `compare`.

    The function and the keywords are those of `check_tiling`, with one `chip`. The tensor is called y, and `compare`
    needs `golden`. Tiles that do not cover y exactly once raise `CaseError`; any other fault is among the findings.

    >>> def halves(shape, chip):
    ...     return [[range(0, 48)], [range(48, shape[0])]]
    >>> plan_tiling(halves, 100, chip="910B3").owner(60).core
    1
    """
    check_signature(function, ("shape", "chip"))
    rules = Rules.read(dtype, buffers, unit, barrier=barrier, aligned=aligned, padded=padded)
    if isinstance(chip, list | tuple):
        raise must_be("chip", chip, words.ONE_CHIP)
    sizes, platform, kernel = known_shape("shape", shape), Platform.of(chip), _Kernel(function, rules)
    kernel.first[sizes, platform, rules.dtype] = kernel.call(sizes, platform, rules)
    operator = register(kernel.operator(_name_for(function), sizes, platform))
    return plan(operator.name, **operator.presets[0].settings)


def draw_sound(function: TilingFunction, answer: Answer, shape: Shape, chip: Platform, rules: Rules) -> View:
    """Draw a sound answer of any size in the tiles view. It needs a plan, but none that can be found by name."""
    kernel, trace = _Kernel(function, rules, {(shape, chip, rules.dtype): _Called(answer, [], None)}), Trace()
    operator = kernel.operator("tiling", shape, chip)
    case = Case(operator.name, {"x": Tensor(shape, rules.dtype)}, platform=chip)
    choice = kernel.tile(case, trace)
    choice.accesses = [Access("y", choice.deal.grid.names)]
    scene = PLAN_VIEWS["tiles"].draw(Plan(case, operator, operator.tilings[0], choice, trace), Options())
    return View(replace(scene, title=str(TITLE), subtitle=f"{rules.dtype} · {rules.describe(chip)}"))


@dataclass(frozen=True)
class _Called:
    """What one call gave."""

    answer: Answer
    faults: list[Fault]
    need: Need | None  # of the tile that needs most


@dataclass(frozen=True)
class _Kernel:
    """`first` keeps the call that was asked for, so that its plan stays the same if the function's globals change."""

    function: TilingFunction
    rules: Rules
    first: dict[tuple[Shape, Platform, str], _Called] = field(default_factory=dict)

    def call(self, shape: Shape, chip: Platform, rules: Rules) -> _Called:
        try:
            answer = ask(self.function, shape, chip, most_tiles(shape, chip))
            faults = faults_of(answer, shape, chip, rules)
            need = max(needs(answer, shape, chip, rules), key=lambda need: need.bytes / need.capacity, default=None)
        except Mistake as mistake:
            raise _no_plan(mistake.message, shape, chip, rules) from None
        for fault in faults:
            if fault.kind in _MISCOVERED:
                raise _no_plan(fault.message + words.SEE_THE_CHECKER, shape, chip, rules)
        return _Called(answer, faults, need)

    @property
    def templates(self) -> dict[str, Template]:
        """A template for each fault that leaves a plan, so that a sweep shows where each begins."""
        pipeline = words.NO_CUBE_PIPELINE if self.rules.unit == "cube" else VECTOR_PIPELINE
        return {
            name: Template(name, (), when, when, pipeline, self.rules.unit, is_faulty=name != "sound")
            for name, when in words.TEMPLATES.items()
        }

    def operator(self, name: str, shape: Shape, chip: Platform) -> Operator:
        form = DefaultForm([_X], []).short_form
        first = replace(form.settings[0], label=words.SHAPE, aliases=("shape", "y"))
        return Operator(
            name=name,
            summary=words.IDEA,
            inputs=(_X,),
            outputs=(_Y,),
            infer=lambda case: {"y": Tensor(case.inputs["x"].shape, case.inputs["x"].dtype)},
            reference=Reference(_no_values),
            tilings=(Tiling(tile=self.tile, templates=tuple(self.templates.values())),),
            presets=(Preset("given", words.PRESET, {"x": shape, "dtype": self.rules.dtype, "platform": chip}),),
            views={"data": _TILES_AS_DATA},
            short_form=form._replace(settings=(first, *form.settings[1:])),
        )

    def tile(self, case: Case, trace: Trace) -> Choice:
        x, chip = case.inputs["x"], case.platform
        shape, rules = known_shape("x", x.shape), replace(self.rules, dtype=x.dtype)
        with silenced():
            called = self.first.get((shape, chip, x.dtype)) or self.call(shape, chip, rules)
        answer, tensor = called.answer, whole(called.answer.shape)
        cores = answer.queued(rules.cores(chip))
        if rules.padded:
            cores = [[part for box in boxes if (part := clip(box, tensor))] for boxes in cores]
        deal = deal_of(answer.shape, cores)
        return Choice(
            template=self.templates[_traced(trace, called, chip, rules)],
            key=0,
            deal=deal,
            accesses=[Access(name, deal.grid.names) for name in (("y",) if rules.unit == "cube" else ("x", "y"))],
            block_dim=len(answer.cores),
            buffers=lambda: _buffers(called.need, rules),
            workspace_bytes=0,
            findings=lambda: _findings(called, chip, rules),
        )


def _traced(trace: Trace, called: _Called, chip: Platform, rules: Rules) -> str:
    """Record the checks up to the first that fails, and return the name of the template that they lead to."""
    answer, need, kinds = called.answer, called.need, {fault.kind for fault in called.faults}
    sizes = [volume(box) for _, _, box in answer.tiles()] or [0]
    trace.note(words.TILES, tiles=answer.count, blocks=len(answer.cores), least=min(sizes), most=max(sizes))
    blocks, cores = len(answer.cores), rules.cores(chip)
    loads = [sum(map(volume, boxes)) for boxes in answer.queued(cores)] or [0]
    trace.note(words.BUSIEST, core=loads.index(max(loads)), load=max(loads), even=ceil_div(sum(loads), cores))
    if trace.ask(words.HANGS, "too_many_cores" in kinds, blocks=blocks, cores=cores, fits=blocks <= cores):
        return "too_many_cores"
    if trace.ask(words.RAGGED, "misaligned" in kinds, is_checked=rules.aligned, block=rules.block):
        return "misaligned"
    return "overflow" if trace.ask(words.OVERFLOWS, bool(need and need.bytes > need.capacity), need=need) else "sound"


def _buffers(need: Need | None, rules: Rules) -> list[Buffer]:
    """The views read double buffering from a buffer's copies, so a bare number is taken as pairs where it can be."""
    if need is None or callable(rules.buffers):
        return need.buffers if need else []
    (tile,) = need.buffers
    copies = 2 if tile.copies >= 4 and tile.copies % 2 == 0 else 1
    numbers = range(1, tile.copies // copies + 1)
    return [replace(tile, name=f"tensor {number}", name_zh=f"张量 {number}", copies=copies) for number in numbers]


def _findings(called: _Called, chip: Platform, rules: Rules) -> Iterator[Finding]:
    yield from (Finding("fault", fault.message) for fault in called.faults)
    if (blocks := len(called.answer.cores)) > rules.cores(chip):
        yield Finding("note", rounds_text(blocks, chip, rules) + words.IN_TURN)


def _name_for(function: TilingFunction) -> str:
    """A cell that is run again replaces its tiling function, but no function replaces a real operator."""
    own = str(getattr(function, "__name__", ""))
    own = own if own.strip("_").isidentifier() else "tiling"
    names = (f"{own}_{number}" if number > 1 else own for number in count(1))
    return next(name for name in names if not is_known(name) or lookup(name).outputs == (_Y,))


def _no_plan(message: Text, shape: Shape, chip: Platform, rules: Rules) -> CaseError:
    return CaseError("function", words.NO_PLAN.format(case=case_text(shape, chip, rules)) + message)


def _no_values(*_: Any) -> NoReturn:
    raise CaseError("golden", words.NO_VALUES)
