"""The exercises whose answer is a tiling."""

from ascendviz.core.arithmetic import ceil_div, extent
from ascendviz.core.boxes import box_text, volume
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text, counted, joined
from ascendviz.learn.answer import Answer
from ascendviz.learn.exercises.kinds import TilingTask
from ascendviz.learn.rules import Rules
from ascendviz.operators.planning import plan


def _too_many_tiles(answer: Answer, chip: Platform, rules: Rules) -> Text | None:
    room = rules.room(chip)
    for core, boxes in enumerate(answer.cores):
        if (count := sum(map(all, boxes))) > (enough := ceil_div(sum(map(volume, boxes)), room)):
            return Text(
                f"Core {core} has {counted(count, 'tile')}, but {enough} would do: "
                f"a tile has room for {room:,} elements.",
                f"核 {core} 用了 {count:,} 个分块，其实 {enough} 个就够：一个分块放得下 {room:,} 个元素。",
            )
    return None


def _unlike_the_guide(answer: Answer, chip: Platform, rules: Rules) -> Text | None:
    schedule = plan("Add", x=answer.shape, dtype=rules.dtype, cores=chip.cores).schedule
    for core, boxes in enumerate([*answer.cores, *[()] * (chip.cores - len(answer.cores))]):
        given, wanted = [box for box in boxes if extent(box[0])], schedule.share(core)
        if given != wanted:
            yours, theirs = (
                joined(", ", [box_text("y", box) for box in side[:3]]) if side else Text("nothing", "0 个元素")
                for side in (given, wanted)
            )
            return Text(
                f"Core {core} gets {yours.en}, but the guide gives it {theirs.en}.",
                f"核 {core} 的份额：你给的是 {yours.zh}，按指南应为 {theirs.zh}。",
            )
    return None


TILINGS = {
    "one_core": TilingTask(
        Rules("float32", buffers=3, aligned=False),
        [Platform(1, ub_bytes) for ub_bytes in (96, 192, 480, 196_608)],
        [*range(1, 50), 80, 81, 107, 400],
        _too_many_tiles,
    ),
    "split": TilingTask(
        Rules("float16", buffers=0, balanced=True),
        [Platform(cores) for cores in (4, 3, 8, 40)],
        [*range(1, 50), 64, 65, 96, 107, 128, 129, 160, 1904, 1999, 2048, 256_064, 258_112],
        _unlike_the_guide,
    ),
    "tiling": TilingTask(
        Rules("float16", buffers=6, balanced=True),
        [Platform(4, 384), Platform(3, 1000), Platform(1, 192), Platform(48, 196_608), Platform(64)],
        [*range(1, 50), 64, 65, 96, 128, 129, 161, 235, 240, 241, 256, 257, 500, 1999, 20_001],
        _too_many_tiles,
    ),
}
