"""What a picture says about its case, whichever view drew it."""

from dataclasses import replace

from ascendviz.core.case import Case
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text
from ascendviz.operators.registry import lookup
from ascendviz.operators.short_form import settings_of, without_repeats
from ascendviz.scenes.model import Scene

# No real chip has less.
_FEWEST_CORES, _SMALLEST_UB_BYTES = 7, 196_608
_SMALLEST_950 = "Ascend950PR_950z"  # the toy chip of operators that refuse other numbers


def real_chip(platform: Platform) -> Platform:
    """Return the chip that a preset's toy stands in for."""
    return Platform.of(None if platform.chip == _SMALLEST_950 else platform.chip)


def chip_warning(platform: Platform) -> Text | None:
    """Name a chip whose numbers are made up.

    >>> str(chip_warning(Platform(4, 8192))), chip_warning(Platform.of("910B1"))
    ('toy chip: 4 cores, UB 8,192 B', None)
    """
    if not platform.is_altered:
        return None
    is_toy = platform.cores < _FEWEST_CORES or platform.ub_bytes < _SMALLEST_UB_BYTES
    return (Text("toy chip: ", "示例芯片：") if is_toy else Text("custom chip: ", "自定义芯片：")) + platform.describe()


def with_chip_named(scene: Scene, *cases: Case) -> Scene:
    """A key or a blockDim must never be taken for a real chip's."""
    warnings = dict.fromkeys(chip_warning(case.platform) for case in cases if lookup(case.op).tilings)
    return replace(scene, title=" · ".join([scene.title, *(str(warning) for warning in warnings if warning)]))


def with_chip_named_once(scene: Scene, case: Case) -> Scene:
    """Where the title takes the chip's numbers, the subtitle does not repeat them."""
    if (named := with_chip_named(scene, case)).title == scene.title:
        return scene
    chip = case.platform.describe()
    return replace(named, subtitle=scene.subtitle.replace(f" · {chip}", "").removeprefix(f"{chip} · "))


def case_line(case: Case) -> str:
    """List every setting of a case, those at their default too."""
    settings = settings_of(case)
    concise = without_repeats(lookup(case.op), settings, prefer=settings)
    return ", ".join(f"{name}={value}" for name, value in concise.items() if value is not None)
