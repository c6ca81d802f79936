"""What a view is: a name for its tab, and a function that draws it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from ascendviz.core.case import Case
from ascendviz.core.plan import Plan
from ascendviz.core.text import Text
from ascendviz.scenes.model import Options, Scene


@dataclass(frozen=True)
class CaseView:
    """A view of what an operator does. It validates the case, but needs no tiling."""

    label: Text
    draw: Callable[[Case, Options], Scene]


@dataclass(frozen=True)
class PlanView:
    label: Text
    draw: Callable[[Plan, Options], Scene]


Views = Mapping[str, CaseView | PlanView]


def with_notice(scene: Scene, plan: Plan) -> Scene:
    """Say first, in any picture of a plan, that its tiling is another family's."""
    if (notice := plan.chip_notice) is None:
        return scene
    return replace(scene, title=plan.labelled(scene.title), subtitle=f"{notice.message} · {scene.subtitle}")
