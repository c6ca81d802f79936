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


def frame_of(state: Exploration, *, for_phones: bool = True) -> dict[str, Any]:
    """Return all but the form, which changes only with the operator, and the explanation, which can wait."""
    with speaking(state.lang):
        return {
            "link": links.write(state.case, state.view, state.options, keeps_chip=state.keeps_chip),
            "operator": state.operator.folder,
            "preset": preset_name(state),
            "view": state.view,
            "texts": state.texts,
            "switches": state.switches,
            "edits": state.edits,
            "problem": state.problem and {"control": state.problem.control, "message": str(state.problem.message)},
            "markup": state.markup(for_phones=for_phones),
            "code": state.code,
            "verdict": _verdict(state),
        }


def explanation_of(state: Exploration) -> str:
    return state.explanation if state.operator.tilings else ""


def _verdict(state: Exploration) -> str:
    try:
        plan = plan_of(state.case)
    except CaseError:
        return ""
    facts = (plan.describe_kernel(" · "), f"blockDim {plan.block_dim}")
    return " · ".join(map(str, filter(None, (*facts, chip_warning(state.case.platform)))))


def reply(asked: Mapping[str, Any]) -> dict[str, Any]:
    """Take a link, the edits that are waiting and an action; return the next frame, or only a problem.

    A page asks first for the part "picture", and once that is painted, for "explanation", which takes as long.
    """
    link, lang, part = asked["link"], asked["lang"], asked.get("part")
    if part == "explanation":
        return {"explanation": explanation_of(_latest.get((link, lang)) or _opened(link, lang))}
    with speaking(lang):
        try:
            state = _latest.pop((link, lang), None) or _opened(link, lang)
            state.edits = asked.get("edits", {})
            if action := asked.get("action"):
                _ACTIONS[action](state, *asked["values"])
            else:
                state.problem = None
            frame = frame_of(state, for_phones=asked.get("forPhones", True))
        except CaseError as error:
            return {"problem": {"control": None, "message": str(error)}}
        if part != "picture":
            frame["explanation"] = explanation_of(state)
        if asked.get("operator") != frame["operator"]:
            frame["form"] = form_html(state)
    _latest.clear()
    _latest[frame["link"], lang] = state
    return frame


def _opened(link: str, lang: str) -> Exploration:
    case, view, options, keeps_chip = links.read(link)
    return Exploration(case, view, options, lang, keeps_chip=keeps_chip)


def answer(request: str) -> str:
    """`reply`, in JSON."""
    return json.dumps(reply(json.loads(request)))
