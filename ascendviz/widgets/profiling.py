"""`profile`: a profiler's table as a ranking of layers, in which a click opens the layer."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ascendviz.core.case import Case
from ascendviz.core.errors import UnusableError, quoted
from ascendviz.core.platform import Platform
from ascendviz.core.text import Text, language, speaking
from ascendviz.files.paths import as_path, write_file
from ascendviz.profiles import listing
from ascendviz.profiles.layers import Layer
from ascendviz.profiles.ranking import Ranking
from ascendviz.profiles.reading import header_of, read_profile

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from ascendviz.widgets.explorer import Explorer
    from ascendviz.widgets.profile_outputs import ProfileOutputs

_MOST_LINES = 20
_SUFFIX = Text("Cannot save {name}: use .html or .csv.", "无法保存 {name}：扩展名应为 .html 或 .csv。")
_IS_TABLE = Text(
    "{path} is a profiler's own table, and would be lost; save under another name.",
    "{path} 是 profiler 的原始表，保存会将其覆盖；请换一个名称。",
)


class Profile:
    """The layers of a profile. In a notebook, a click on its chart or its table opens that layer in `explorer`."""

    def __init__(self, ranking: Ranking, lang: str) -> None:
        self._ranking, self._lang = ranking, lang
        self._outputs: ProfileOutputs | None = None

    @property
    def layers(self) -> Sequence[Layer]:
        """The layers that compute, the longest first."""
        return self._ranking.layers

    @property
    def communication(self) -> Sequence[Layer]:
        return self._ranking.communication

    @property
    def cases(self) -> list[Case]:
        """The case of each layer that has a plan."""
        return [layer.case for layer in self.layers if layer.case]

    @property
    def notes(self) -> list[str]:
        """What to know about the table, such as the rows that could not be read."""
        with speaking(self._lang):
            return listing.remarks(self._ranking)

    @property
    def explorer(self) -> "Explorer | None":
        return self._outputs.explorer if self._outputs else None

    def figure(self) -> "Figure":
        """Return the chart as a plotly figure."""
        from plotly.graph_objects import Figure

        from ascendviz.profiles.chart import chart

        with speaking(self._lang):
            return Figure(chart(self._ranking))

    def save(self, path: str | PathLike[str]) -> Path:
        """Write one self-contained .html page, or a .csv with a line for each layer."""
        path = checked_output(path)
        with speaking(self._lang):
            if path.suffix.lower() == ".csv":
                content = listing.as_csv(self._ranking)
            else:
                from ascendviz.profiles import page

                content = f"{page.document(self._ranking)}<script>{page.script()}</script>"
        write_file(path, content.encode())
        return path

    def _ipython_display_(self) -> None:
        from ascendviz.widgets.profile_outputs import ProfileOutputs

        self._outputs = self._outputs or ProfileOutputs(self._ranking, self._lang)
        self._outputs.display(repr(self))

    def __repr__(self) -> str:
        with speaking(self._lang):
            return "\n".join([listing.as_text(self._ranking, _MOST_LINES), *listing.problems(self._ranking)])


def checked_output(given: str | PathLike[str]) -> Path:
    path = as_path(given)
    if path.suffix.lower() not in (".html", ".csv"):
        raise UnusableError("path", _SUFFIX.format(name=quoted(path.name)))
    if path.suffix.lower() == ".csv" and path.is_file() and header_of(path):
        raise UnusableError("path", _IS_TABLE.format(path=str(path)))
    return path


def profile(path: str | PathLike[str], /, *, chip: Any = None, lang: str | None = None) -> Profile:
    """Rank the layers of kernel_details.csv, op_summary_*.csv or a profiling folder by their recorded time.

    No table names its chip, so it is inferred unless `chip` names it. The result has `layers`, `communication`,
    `cases`, `notes`, `figure()`, and `save(path)` for .html or .csv.
    """
    with speaking(lang):
        return Profile(read_profile(as_path(path), None if chip is None else Platform.of(chip)), language())
