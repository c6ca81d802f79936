"""See what Ascend (CANN) operators do and how they are tiled."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError
from ascendviz.core.plan import Plan
from ascendviz.core.platform import Platform
from ascendviz.core.text import set_language
from ascendviz.core.tiles import Tile
from ascendviz.operators.planning import infer, plan
from ascendviz.operators.registry import register
from ascendviz.operators.short_form import as_case as case

if TYPE_CHECKING:
    from ascendviz import ops
    from ascendviz.analysis.simulate import simulate
    from ascendviz.files.cases import load_cases
    from ascendviz.files.coverage import coverage
    from ascendviz.files.dumping import dump
    from ascendviz.learn.checker import check_tiling
    from ascendviz.learn.planning import plan_tiling
    from ascendviz.operators.running import run, sample_inputs
    from ascendviz.render.comparison import compare
    from ascendviz.render.view import View, diff, show
    from ascendviz.widgets.explorer import explore
    from ascendviz.widgets.profiling import profile
    from ascendviz.widgets.sweeping import sweep

__version__ = "0.1.0"
__all__ = [
    "Case",
    "CaseError",
    "Plan",
    "Platform",
    "Tile",
    "View",
    "case",
    "check_tiling",
    "compare",
    "coverage",
    "diff",
    "dump",
    "explore",
    "infer",
    "load_cases",
    "ops",
    "plan",
    "plan_tiling",
    "profile",
    "register",
    "run",
    "sample_inputs",
    "set_language",
    "show",
    "simulate",
    "sweep",
]

# Imported on first use, so that planning needs nothing beyond the standard library.
_LAZY = {
    "View": "render.view",
    "check_tiling": "learn.checker",
    "compare": "render.comparison",
    "coverage": "files.coverage",
    "diff": "render.view",
    "dump": "files.dumping",
    "explore": "widgets.explorer",
    "load_cases": "files.cases",
    "plan_tiling": "learn.planning",
    "profile": "widgets.profiling",
    "run": "operators.running",
    "sample_inputs": "operators.running",
    "show": "render.view",
    "simulate": "analysis.simulate",
    "sweep": "widgets.sweeping",
}


def __getattr__(name: str) -> Any:
    if name == "ops":
        return import_module("ascendviz.ops")
    if name in _LAZY:
        return getattr(import_module(f"ascendviz.{_LAZY[name]}"), name)
    raise AttributeError(f"module 'ascendviz' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
