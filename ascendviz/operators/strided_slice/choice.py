"""Choosing how to move the data, question by question."""

from typing import Literal

from ascendviz.core.record import Decision, Template
from ascendviz.core.text import Text, joined
from ascendviz.operators.strided_slice import templates
from ascendviz.operators.strided_slice.fusion import CACHE_LINE_BYTES, UINT32_MAX, Fused

Family = Literal["burst", "nddma", "gather", "flip", "simt"]

TINY_BYTES = 1024
_TINY_ELEMENTS = 1024
_LEAST_BURST_BYTES = 64
_LEAST_GATHER_SPAN = 256
_MOST_GATHER_STEP = 16
_LEAST_USEFUL_BYTES = 64

_FORWARD_ONLY = (*templates.BURSTS, *templates.NDDMAS)
_BACKWARD_ONLY = (templates.FLIP, templates.SIMT_BIG_SHAPE)


class Path:
    """The questions asked so far, and the templates that they leave."""

    def __init__(self) -> None:
        self.decisions: list[Decision] = []
        self.left = {template.name: template for template in templates.TEMPLATES}

    def ask(
        self,
        question: Text,
        working: Text | str,
        answer: bool,
        yes: Text,
        no: Text,
        *,
        picks: tuple[Template, ...],
    ) -> bool:
        """Record a question whose yes leaves only `picks`, and whose no rules them out."""
        names = {template.name for template in picks}
        self.record(question, working, answer, yes if answer else no, [n for n in self.left if (n in names) != answer])
        return answer

    def record(
        self,
        question: Text,
        working: Text | str,
        answer: bool,
        outcome: Text,
        out: list[str],
        otherwise: tuple[str, ...] = (),
    ) -> None:
        self.decisions.append(Decision("template", question, working, outcome, answer, tuple(out), otherwise))
        for name in out:
            del self.left[name]

    @property
    def chosen(self) -> Template:
        (template,) = self.left.values()
        return template


def at_least(number: int, limit: int, unit: str = "") -> str:
    return f"{number:,}{unit} {'≥' if number >= limit else '<'} {limit:,}{unit}"


def at_most(number: int, limit: int, unit: str = "") -> str:
    return f"{number:,}{unit} {'≤' if number <= limit else '>'} {limit:,}{unit}"


def ask_if_empty(path: Path, shape: tuple[int, ...]) -> bool:
    return path.ask(
        Text("Is y empty?", "y 是否为空？"),
        f"y.shape = {list(shape)}",
        0 in shape,
        Text("There is nothing to copy.", "没有需要拷贝的数据。"),
        Text("There is data to copy.", "有数据需要拷贝。"),
        picks=(templates.EMPTY,),
    )


def choose_family(path: Path, fused: Fused) -> Family:
    if _ask_if_forwards(path, fused):
        if _ask_for_bursts(path, fused, templates.BURSTS):
            return "burst"
        if _ask_for_gather(path, fused, forwards=True):
            return "gather"
        return "nddma" if _ask_for_nddma(path, fused) else "simt"
    if not _ask_if_tiny(path, fused):
        if _ask_for_bursts(path, fused, (templates.FLIP,)):
            return "flip"
        if _ask_for_gather(path, fused, forwards=False):
            return "gather"
    path.ask(
        Text("Does x outgrow 32-bit indices?", "x 是否超出 32 位下标？"),
        _size_of_x(fused),
        fused.is_big,
        Text("Threads index in 64 bits.", "线程使用 64 位下标。"),
        Text("Threads index in 32 bits.", "线程使用 32 位下标。"),
        picks=(templates.SIMT_BIG_SHAPE,),
    )
    return "simt"


def ask_about_depth(path: Path, family: Family, rank: int, depth: int) -> None:
    """Tell apart the templates of a family by the number of axes that a tile spans."""
    if family not in ("burst", "nddma"):
        return
    is_within_row = path.ask(
        Text("Does a tile lie within one row?", "分块是否位于一行之内？"),
        Text("axes in a tile", "分块跨越的轴数") + f" = {rank} − ubIndex {rank - depth} = {depth}",
        depth == 1,
        Text("One simple copy moves a tile.", "一次简单的搬运即可完成一个分块。"),
        Text("A tile has whole rows.", "分块由整行组成。"),
        picks=(templates.MOVE_ALIGN_LAST_DIM, templates.NDDMA_LAST_DIM),
    )
    if family == "burst" and not is_within_row:
        path.ask(
            Text("Are there just two fused axes?", "合轴后是否只有两个轴？"),
            Text("fused axes", "合轴后的轴数") + f" = {rank}",
            rank == 2,
            Text("The kernel for matrices will do.", "使用针对矩阵的 kernel。"),
            Text("It takes the general kernel.", "使用通用 kernel。"),
            picks=(templates.MOVE_ALIGN_TWO_DIM,),
        )


def _ask_if_forwards(path: Path, fused: Fused) -> bool:
    steps = [axis.step for axis in fused.axes]
    answer = min(steps) > 0
    outcome = (
        Text("DMA can follow the order of y.", "DMA 可以按 y 的顺序搬运。")
        if answer
        else Text("DMA only runs forwards, so something must reverse the order.", "DMA 只能正向搬运，需要另行倒序。")
    )
    out = [template.name for template in (_BACKWARD_ONLY if answer else _FORWARD_ONLY)]
    working = Text("steps", "步长") + f" = {steps}"
    path.record(Text("Are all steps positive?", "步长是否全为正？"), working, answer, outcome, out)
    return answer


def _ask_if_tiny(path: Path, fused: Fused) -> bool:
    answer = fused.total_bytes <= TINY_BYTES
    outcome = (
        Text("Threads copy it directly.", "由线程直接拷贝。") if answer else Text("UB may pay off.", "值得经过 UB。")
    )
    out = [templates.GATHER.name, templates.FLIP.name] if answer else []
    question = Text("Is y too small to be worth a trip through UB?", "y 是否小到不值得经过 UB？")
    threads = templates.SIMT_BIG_SHAPE if fused.is_big else templates.SIMT
    path.record(question, _size_of_y(fused), answer, outcome, out, () if answer else (threads.name,))
    return answer


def _ask_for_bursts(path: Path, fused: Fused, picks: tuple[Template, ...]) -> bool:
    step = fused.last.step
    working = _LAST_STEP + (f" = {step} ≠ 1" if step != 1 else " = 1\n")
    no = Text("A row has gaps or runs backwards.", "行内元素不是正向连续的。")
    if step == 1:
        length = at_least(fused.row_bytes, _LEAST_BURST_BYTES, " B")
        working += Text("row", "每行") + f" = {fused.last.picks:,} × {fused.element_bytes} B = {length}"
        no = Text("Rows are too short for bursts.", "行太短，不适合连续搬运。")
    return path.ask(
        Text("Is each row one long run?", "每行是否为足够长的连续数据？"),
        working,
        step == 1 and fused.row_bytes >= _LEAST_BURST_BYTES,
        Text("One DMA burst loads a row.", "一次 DMA 连续搬运即可搬入一行。"),
        no,
        picks=picks,
    )


def _ask_for_gather(path: Path, fused: Fused, *, forwards: bool) -> bool:
    step, picks = fused.last.step, fused.last.picks
    span = at_least(fused.span_bytes, _LEAST_GATHER_SPAN, " B")
    tests = [
        (step != 1, _LAST_STEP + " = 1", Text("A row has no gaps to skip.", "行内没有间隔可跳过。")),
        (
            abs(step) <= _MOST_GATHER_STEP,
            "|" + _LAST_STEP + f"| = {at_most(abs(step), _MOST_GATHER_STEP)}",
            Text("The gaps are too wide.", "间隔太大。"),
        ),
        (
            fused.span_bytes >= _LEAST_GATHER_SPAN,
            Text("span of a row", "一行的跨度")
            + f" = ({picks - 1:,} × {abs(step)} + 1) × {fused.element_bytes} B = {span}",
            Text("Rows are too short.", "行太短。"),
        ),
    ]
    if forwards:
        tests.append((fused.total_bytes > TINY_BYTES, _size_of_y(fused), Text("y is too small.", "y 太小。")))
    failed = next((test for test in tests if not test[0]), None)
    yes = Text("Load whole stretches, and gather in UB.", "整段搬入，再在 UB 内 gather。")
    return path.ask(
        Text("Does it pay to load the gaps and pick in UB?", "连同间隔一起搬入、再在 UB 内挑选是否划算？"),
        failed[1] if failed else joined("\n", [working for _, working, _ in tests[1:]]),
        failed is None,
        yes,
        failed[2] if failed else yes,
        picks=(templates.GATHER,),
    )


def _ask_for_nddma(path: Path, fused: Fused) -> bool:
    tests = [
        (
            fused.useful_bytes >= _LEAST_USEFUL_BYTES,
            Text(f"wanted in a {CACHE_LINE_BYTES} B cache line", f"每条 {CACHE_LINE_BYTES} B cache line 中的有效数据")
            + f" = {at_least(fused.useful_bytes, _LEAST_USEFUL_BYTES, ' B')}",
        ),
        (fused.is_big, _size_of_x(fused)),
        (
            fused.elements <= _TINY_ELEMENTS,
            Text("elements of y", "y 的元素数") + f" = {at_most(fused.elements, _TINY_ELEMENTS)}",
        ),
    ]
    passed = next((place for place, (holds, _) in enumerate(tests) if holds), None)
    return path.ask(
        Text("Is the slice dense, x huge, or y tiny?", "切片是否较密，或 x 极大，或 y 很小？"),
        joined("\n", [working for _, working in (tests if passed is None else tests[: passed + 1])]),
        passed is not None,
        Text("The N-dimensional DMA picks single elements.", "由多维 DMA 逐个挑出元素。"),
        Text("It is sparse: one thread for each element.", "切片稀疏：每个元素一个线程。"),
        picks=templates.NDDMAS,
    )


_LAST_STEP = Text("last step", "末轴步长")


def _size_of_x(fused: Fused) -> Text:
    sign = ">" if fused.x_steps[0] > UINT32_MAX else "≤"
    return Text("elements of x", "x 的元素数") + f" = {fused.x_steps[0]:,} {sign} 2³² − 1"


def _size_of_y(fused: Fused) -> Text:
    size = at_most(fused.total_bytes, TINY_BYTES, " B")
    return Text("size of y", "y 的大小") + f" = {fused.elements:,} × {fused.element_bytes} B = {size}"
