"""A frame is all that a page shows of an exploration. The build writes the presets' frames; the worker, the rest."""

import json
from collections.abc import Callable
from typing import Any

from ascendviz.core.errors import CaseError
from ascendviz.core.text import speaking
from ascendviz.operators.planning import plan_of
from ascendviz.operators.registry import lookup
from ascendviz.operators.viewing import views_of
from ascendviz.render.exploration import Exploration
from ascendviz.render.headline import chip_warning
from ascendviz.site.explorer import links
from ascendviz.site.explorer.form import form_html, preset_cases, preset_name


def _rehearse(state: Exploration) -> None:
    """Draw every view once, so that a reader's first look at one does not wait for its imports."""
    for view in state.views:
        state.look(view)


_ACTIONS: dict[str, Callable[..., None]] = {
    "edit": Exploration.edit,
    "flip": Exploration.flip,
    "look": Exploration.look,
    "rehearse": _rehearse,
}
_latest: dict[tuple[str, str], Exploration] = {}  # spares drawing the old picture again before each edit


def case_part(state: Exploration) -> dict[str, Any]:
    with speaking(state.lang):
        return {
            "operator": state.operator.folder,
            "preset": preset_name(state),
            "form": form_html(state),
            "texts": state.texts,
            "switches": state.switches,
            "edits": state.edits,
            "verdict": _verdict(state),
            "explanation": state.explanation if state.operator.tilings else "",
        }


def _verdict(state: Exploration) -> str:
    try:
        plan = plan_of(state.case)
    except CaseError:
        return ""
    warning = chip_warning(state.case.platform)
    return f"{plan.template} · tiling key {plan.tiling_key} · blockDim {plan.block_dim}" + f" · {warning}" * bool(
        warning
    )


def view_part(state: Exploration) -> dict[str, Any]:
    with speaking(state.lang):
        problem = state.problem and {"control": state.problem.control, "message": str(state.problem.message)}
    link = links.write(state.case, state.view, state.options)
    return {"view": state.view, "markup": state.markup, "code": state.code, "link": link, "problem": problem}


def preset_frames(op: str, name: str, lang: str) -> dict[str, Any]:
    """Return a preset in each of its views. A view that refuses the case has its reason instead."""
    preset = next(preset for preset in lookup(op).presets if preset.name == name)
    state = Exploration(preset_cases(op)[name], lang=lang)
    shared, views = case_part(state) | {"preset": name}, {state.view: view_part(state)}
    for view in views_of(state.operator):
        if view not in views:
            state.look(view)
            views[view] = view_part(state) if state.view == view else {"problem": view_part(state)["problem"]}
    return {
        "shared": shared,
        "views": views,
        "opens": preset.view if "markup" in views.get(preset.view, ()) else "data",
    }


def answer(request: str) -> str:
    """Take a link, the edits that are waiting and an action, as JSON; return the next frame, or only a problem."""
    asked = json.loads(request)
    link, lang = asked["link"], asked["lang"]
    with speaking(lang):
        try:
            state = _latest.pop((link, lang), None) or Exploration(*links.read(link), lang=lang)
            state.edits = asked.get("edits", {})
            if action := asked.get("action"):
                _ACTIONS[action](state, *asked["values"])
            frame = case_part(state) | view_part(state)
        except CaseError as error:
            return json.dumps({"problem": {"control": None, "message": str(error)}})
    _latest.clear()
    _latest[frame["link"], lang] = state
    return json.dumps(frame)
