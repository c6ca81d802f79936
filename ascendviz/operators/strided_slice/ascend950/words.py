"""The questions that fuse the axes and choose a template."""

from collections.abc import Sequence
from typing import Any

from ascendviz.core.record import Template
from ascendviz.core.text import Text, joined
from ascendviz.core.trace import Question
from ascendviz.operators.strided_slice.ascend950 import templates
from ascendviz.operators.strided_slice.ascend950.fusion import Axis


def _names(*some: Template) -> tuple[str, ...]:
    return tuple(template.name for template in some)


def _axes_text(axes: Sequence[Axis]) -> str:
    """Write the axes as NumPy would: x.reshape(4, 6)[:, 1:3]."""

    def index(axis: Axis) -> str:
        step = "" if axis.step == 1 else f":{axis.step}"
        bounds = ":" if axis.picks == axis.size else f"{axis.begin or ''}:{axis.end if axis.end >= 0 else ''}"
        return bounds + step if axis.fetched is None else "?"

    return f"x.reshape({', '.join(str(axis.size) for axis in axes)})[{', '.join(map(index, axes))}]"


def _fusion(text: Text, outcome: Text) -> Question:
    shorter_step = Text("An axis with a single pick needs no long step.", "只取一个下标的轴不需要大步长。")
    return Question(
        "shape",
        text,
        lambda facts: f"{_axes_text(facts.before)}\n≡ {_axes_text(facts.after)}",
        lambda facts: outcome if len(facts.after) != len(facts.before) else shorter_step,
    )


def _fused_outcome(counts: Sequence[int]) -> Text:
    return Text(
        "{rank} fused {is_one:axis|axes}, picking {counts}. A row is the last axis.",
        "合轴后有 {rank} 个轴，共取 {counts} 个元素。“行”指最后一个轴。",
    ).format(rank=len(counts), is_one=len(counts) == 1, counts=" × ".join(f"{count:,}" for count in counts))


def _formulas(formulas: Sequence[Text], facts: Any) -> list[Text]:
    """Fill in one formula for each of the facts' `tests`."""
    return [formula.format(test=test, **vars(facts)) for formula, test in zip(formulas, facts.tests, strict=False)]


def _all_of(text: Text, yes: Text, picks: tuple[str, ...], *tests: tuple[Text, Text]) -> Question:
    """Each test has a formula, and a sentence for when it fails. A no shows only the first that fails."""

    def failed(facts: Any) -> int:
        return [*map(bool, facts.tests)].index(False)

    def working(facts: Any) -> Text:
        formulas = _formulas([formula for formula, _ in tests], facts)
        return joined("\n", formulas) if all(facts.tests) else formulas[failed(facts)]

    return Question("template", text, working, yes=yes, no=lambda facts: tests[failed(facts)][1], picks=picks)


SLICE = Question(
    "shape",
    Text("Which slice is asked for?", "要取的是哪个切片？"),
    "y = x{selection.text}",
    Text("y has shape {shape}.", "y 的形状为 {shape}。"),
)
FUSIONS = {
    "unfold": _fusion(
        Text("Unfold the last step", "展开末轴步长"),
        Text(
            "The step divides the axis, so the picks are one column of a matrix.",
            "步长能整除轴长，所取元素正好是一个矩阵的一列。",
        ),
    ),
    "forward": _fusion(
        Text("Merge forward runs", "合并正向连续的轴"),
        Text(
            "An axis taken whole joins the one before it, if that has step 1.", "整轴取用的轴并入前一个步长为 1 的轴。"
        ),
    ),
    "backward": _fusion(
        Text("Merge backward runs", "合并反向连续的轴"),
        Text(
            "Axes of size 1 go, and a wholly reversed axis joins the one before it, if that has step -1.",
            "去掉大小为 1 的轴；整轴反向的轴并入前一个步长为 -1 的轴。",
        ),
    ),
}
FUSED_AXES = Question(
    "shape",
    Text("Which axes does the tiling work on?", "切分在哪些轴上进行？"),
    lambda facts: _axes_text(facts.fused.axes),
    lambda facts: _fused_outcome(facts.fused.counts),
)

_LAST_STEP = Text("last step = {test}", "末轴步长 = {test}")
_SIZE_OF_X = Text("elements of x = {test}", "x 的元素数 = {test}")
_SIZE_OF_Y = Text(
    "size of y = {fused.elements} × {fused.element_bytes} B = {test: B}",
    "y 的大小 = {fused.elements} × {fused.element_bytes} B = {test: B}",
)
_NDDMA_TESTS = (
    Text("wanted in a 256 B cache line = {test: B}", "每条 256 B cache line 中的有效数据 = {test: B}"),
    _SIZE_OF_X,
    Text("elements of y = {test}", "y 的元素数 = {test}"),
)

IS_EMPTY = Question(
    "template",
    Text("Is y empty?", "y 是否为空？"),
    "y.shape = {shape}",
    yes=Text("There is nothing to copy.", "没有需要拷贝的数据。"),
    no=Text("There is data to copy.", "有数据需要拷贝。"),
    picks=_names(templates.EMPTY),
)
FORWARDS = Question(
    "template",
    Text("Are all steps positive?", "步长是否全为正？"),
    Text("steps = {steps}", "步长 = {steps}"),
    yes=Text("DMA can follow the order of y.", "DMA 可以按 y 的顺序搬运。"),
    no=Text("DMA only runs forwards, so something must reverse the order.", "DMA 只能正向搬运，需要另行倒序。"),
    forces=_names(*templates.BURSTS, *templates.NDDMAS, templates.GATHER, templates.SIMT),
    needs=_names(*templates.BURSTS, *templates.NDDMAS),
)
TOO_SMALL_FOR_UB = Question(
    "template",
    Text("Is y too small to be worth a trip through UB?", "y 是否小到不值得经过 UB？"),
    _SIZE_OF_Y,
    yes=Text("Threads copy it directly.", "由线程直接拷贝。"),
    no=Text("UB may pay off.", "值得经过 UB。"),
    forces=_names(*templates.SIMTS),
)
BURSTS = _all_of(
    Text("Is each row one long run?", "每行是否为足够长的连续数据？"),
    Text("One DMA burst loads a row.", "一次 DMA 连续搬运即可搬入一行。"),
    _names(*templates.BURSTS, templates.FLIP),
    (_LAST_STEP, Text("A row has gaps or runs backwards.", "行内元素不是正向连续的。")),
    (
        Text(
            "row = {fused.last.picks} × {fused.element_bytes} B = {test: B}",
            "每行 = {fused.last.picks} × {fused.element_bytes} B = {test: B}",
        ),
        Text("Rows are too short for bursts.", "行太短，不适合连续搬运。"),
    ),
)
GATHER = _all_of(
    Text("Does it pay to load the gaps and pick in UB?", "连同间隔一起搬入、再在 UB 内挑选是否划算？"),
    Text("Load whole stretches, and gather in UB.", "整段搬入，再在 UB 内 gather。"),
    _names(templates.GATHER),
    (_LAST_STEP, Text("A row has no gaps to skip.", "行内没有间隔可跳过。")),
    (Text("|last step| = {test}", "|末轴步长| = {test}"), Text("The gaps are too wide.", "间隔太大。")),
    (
        Text(
            "row span = ({fused.last.gaps} × {fused.row_step} + 1) × {fused.element_bytes} B = {test: B}",
            "一行的跨度 = ({fused.last.gaps} × {fused.row_step} + 1) × {fused.element_bytes} B = {test: B}",
        ),
        Text("Rows are too short.", "行太短。"),
    ),
    (_SIZE_OF_Y, Text("y is too small.", "y 太小。")),
)
NDDMA = Question(
    "template",
    Text("Is the slice dense, x huge, or y tiny?", "切片是否较密，或 x 极大，或 y 很小？"),
    # The tests up to the first that holds.
    lambda facts: joined("\n", _formulas(_NDDMA_TESTS, facts)[: [*map(bool, facts.tests), True].index(True) + 1]),
    yes=Text("The N-dimensional DMA picks single elements.", "由多维 DMA 逐个挑出元素。"),
    no=Text("It is sparse: one thread for each element.", "切片稀疏：每个元素一个线程。"),
    picks=_names(*templates.NDDMAS),
)
BIG_X = Question(
    "template",
    Text("Does x outgrow 32-bit indices?", "x 是否超出 32 位下标？"),
    _SIZE_OF_X,
    yes=Text("Threads index in 64 bits.", "线程使用 64 位下标。"),
    no=Text("Threads index in 32 bits.", "线程使用 32 位下标。"),
    picks=_names(templates.SIMT_BIG_SHAPE),
)
WITHIN_A_ROW = Question(
    "template",
    Text("Does a tile lie within one row?", "分块是否位于一行之内？"),
    Text("axes in a tile = {rank} − ubIndex {axis} = {depth}", "分块跨越的轴数 = {rank} − ubIndex {axis} = {depth}"),
    yes=Text("One simple copy moves a tile.", "一次简单的搬运即可完成一个分块。"),
    no=Text("A tile has whole rows.", "分块由整行组成。"),
    picks=_names(templates.MOVE_ALIGN_LAST_DIM, templates.NDDMA_LAST_DIM),
)
TWO_AXES = Question(
    "template",
    Text("Are there just two fused axes?", "合轴后是否只有两个轴？"),
    Text("fused axes = {rank}", "合轴后的轴数 = {rank}"),
    yes=Text("The kernel for matrices will do.", "使用针对矩阵的 kernel。"),
    no=Text("It takes the general kernel.", "使用通用 kernel。"),
    picks=_names(templates.MOVE_ALIGN_TWO_DIM),
)
