"""The result of a check, as text and as a box with a picture."""

from dataclasses import dataclass, field
from html import escape
from typing import Any, Literal

from ascendviz.core.text import Text, language, speaking
from ascendviz.render.view import View

_LOOKS = {"passed": ("✓", "#009E73"), "failed": ("✗", "#E0406A"), "waiting": ("✎", "#3B82E6")}


@dataclass(frozen=True, repr=False, kw_only=True)
class Verdict:
    """True if the check passed. `view` is its picture, if it has one."""

    status: Literal["passed", "failed", "waiting"]
    headline: Text
    details: tuple[Text, ...] = ()
    view: View | None = None
    lang: str = field(default_factory=language)

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    def __bool__(self) -> bool:
        return self.passed

    def _lines(self) -> list[str]:
        with speaking(self.lang):
            return [f"{_LOOKS[self.status][0]} {self.headline}", *map(str, self.details)]

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def words_html(self) -> str:
        colour, (headline, *details) = _LOOKS[self.status][1], map(escape, self._lines())
        return (
            f'<div class="av-verdict av-{self.status}" role="status" style="max-width:58em;margin:.3em 0;'
            f'padding:.6em 1em;border-left:4px solid {colour};background:{colour}18;line-height:1.55;font-size:14px">'
            f"<strong>{headline}</strong>{''.join(f'<div>{line}</div>' for line in details)}</div>"
        )

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        picture = self.view._repr_mimebundle_()["text/html"] if self.view else ""
        return {"text/html": f'<div style="width:100%">{self.words_html()}{picture}</div>', "text/plain": repr(self)}
