"""A frame is all that a page shows of an exploration. The build writes a few frames; the worker, the rest."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from ascendviz.core.errors import CaseError
from ascendviz.core.text import speaking
from ascendviz.operators.planning import plan_of
from ascendviz.render.exploration import Exploration
from ascendviz.render.headline import chip_warning
from ascendviz.site.explorer import links
from ascendviz.site.explorer.form import form_html, preset_name

_ACTIONS: dict[str, Callable[..., None]] = {
    "edit": Exploration.edit,
    "flip": Exploration.flip,
    "look": Exploration.look,
}
_latest: dict[tuple[str, str], Exploration] = {}  # spares drawing the old picture again before each edit


def frame_of(state: Exploration) -> dict[str, Any]:
    """Return all but the form, which changes only with the operator."""
    with speaking(state.lang):
        return {
            "link": links.write(state.case, state.view, state.options),
            "operator": state.operator.folder,
            "preset": preset_name(state),
            "view": state.view,
            "texts": state.texts,
            "switches": state.switches,
            "edits": state.edits,
            "problem": state.problem and {"control": state.problem.control, "message": str(state.problem.message)},
            "markup": state.markup,
            "code": state.code,
            "verdict": _verdict(state),
            "explanation": state.explanation if state.operator.tile else "",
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


def reply(asked: Mapping[str, Any]) -> dict[str, Any]:
    """Take a link, the edits that are waiting and an action; return the next frame, or only a problem."""
    link, lang = asked["link"], asked["lang"]
    with speaking(lang):
        try:
            state = _latest.pop((link, lang), None) or Exploration(*links.read(link), lang=lang)
            state.edits = asked.get("edits", {})
            if action := asked.get("action"):
                _ACTIONS[action](state, *asked["values"])
            else:
                state.problem = None
            frame = frame_of(state)
        except CaseError as error:
            return {"problem": {"control": None, "message": str(error)}}
        if asked.get("operator") != frame["operator"]:
            frame["form"] = form_html(state)
    _latest.clear()
    _latest[frame["link"], lang] = state
    return frame


def answer(request: str) -> str:
    """`reply`, in JSON."""
    return json.dumps(reply(json.loads(request)))
