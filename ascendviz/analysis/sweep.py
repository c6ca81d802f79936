"""How a plan changes along one or two parameters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product
from math import prod
from typing import Any, NamedTuple

from ascendviz.core.case import Case
from ascendviz.core.errors import CaseError, must_be, quoted, warn
from ascendviz.core.findings import is_nearly_full
from ascendviz.core.parsing import integers
from ascendviz.core.plan import Plan
from ascendviz.core.platform import CORE
from ascendviz.core.text import Text, joined
from ascendviz.operators.planning import plan_of
from ascendviz.operators.registry import lookup
from ascendviz.operators.short_form import CaseLike, as_case, by_setting_names, settings_of, without_repeats
from ascendviz.scenes.controls import controls_of

MAX_POINTS = 40_000
_CLIFF_PERCENT = 25

Place = tuple[int, ...]  # a position on each parameter's list of values


@dataclass(frozen=True)
class Parameter:
    """A keyword of the short form, or some of its entries, and the values to try."""

    keyword: str
    entries: tuple[int, ...]
    values: tuple[Any, ...]

    @property
    def name(self) -> str:
        return " = ".join(f"{self.keyword}[{entry}]" for entry in self.entries) or self.keyword

    def applied(self, settings: Mapping[str, Any], value: Any) -> dict[str, Any]:
        if self.entries:
            old = settings[self.keyword]
            value = tuple(value if entry in self.entries else kept for entry, kept in enumerate(old))
        return {**settings, self.keyword: value}


class Point(NamedTuple):
    """One case of a sweep. A rejected case has an `error` and no template."""

    values: tuple[Any, ...]
    template: str | None = None
    tiling_key: int | None = None
    busy_cores: int = 0
    cores: int = 0
    error: Text | None = None
    core_noun: Text = CORE
    is_faulty: bool = False  # a user's own tiling fails here, so its busy cores are no merit

    @property
    def is_full(self) -> bool:
        return self.busy_cores == self.cores > 0 and not self.is_faulty

    @property
    def is_nearly_full(self) -> bool:
        return is_nearly_full(self.busy_cores, self.cores) and not self.is_faulty

    @property
    def share(self) -> float:
        return self.cores and self.busy_cores / self.cores


@dataclass(frozen=True)
class Survey:
    op: str
    settings: Mapping[str, Any]
    parameters: tuple[Parameter, ...]
    points: Mapping[Place, Point]
    origin: Place | None  # of the case that was varied, if it is among the points
    axis_names: Mapping[tuple[str, int], str]  # by keyword and entry, where an axis has a meaning
    stand_in: Plan | None  # the first plan whose tiling is not that of its chip

    @cached_property
    def core_noun(self) -> Text:
        """The kind of core that the points count, or each kind if they differ."""
        nouns = dict.fromkeys(point.core_noun for point in self.points.values() if not point.error)
        return joined(Text("s or ", "或 "), nouns)

    def case(self, place: Place) -> Case:
        return _case(self.op, self.settings, self.parameters, self.points[place].values)

    def neighbours(self) -> Iterator[tuple[Place, Place]]:
        for place in self.points:
            for axis in range(len(place)):
                if (after := _moved(place, axis, place[axis] + 1)) in self.points:
                    yield place, after

    @cached_property
    def cliffs(self) -> list[tuple[Place, Place]]:
        """Neighbours with different templates, or between which a quarter of the chip starts or stops working."""
        points = self.points
        return [
            (one, other)
            for one, other in self.neighbours()
            if points[one].template != points[other].template or self.is_drop(one, other)
        ]

    def is_drop(self, one: Place, other: Place) -> bool:
        return 100 * self.drop(one, other) >= _CLIFF_PERCENT

    def drop(self, one: Place, other: Place) -> float:
        """The share of the chip that starts or stops working between two cases that both plan."""
        first, second = self.points[one], self.points[other]
        return 0 if first.error or second.error else abs(first.share - second.share)

    @cached_property
    def full(self) -> set[Place]:
        return {place for place, point in self.points.items() if point.is_full}

    @cached_property
    def nearly_full(self) -> set[Place]:
        return {place for place, point in self.points.items() if point.is_nearly_full}

    def nearest(self, place: Place, among: set[Place]) -> list[Place]:
        """Return the nearest of some points in each direction or, failing those, anywhere."""
        if place in among:
            return [place]
        found: list[Place] = []
        for axis, parameter in enumerate(self.parameters):
            for way in (range(place[axis] - 1, -1, -1), range(place[axis] + 1, len(parameter.values))):
                along = (_moved(place, axis, position) for position in way)
                found += islice((other for other in along if other in among), 1)
        return found or sorted(among, key=lambda to: (sum(abs(a - b) for a, b in zip(place, to, strict=True)), to))[:1]


def survey(case: CaseLike, keywords: Mapping[str, Any]) -> Survey:
    from ascendviz.analysis.progress import with_progress

    operator = lookup(case if isinstance(case, str) else as_case(case).op)
    keywords = by_setting_names(operator, keywords)
    parameters, fixed = _split(keywords, {control.name: control.kind for control in controls_of(operator)})
    varied = {parameter.keyword: None for parameter in parameters}
    if (base := _base(case, fixed, varied)) is None:
        settings, own = fixed, None
    else:
        own = settings_of(base) | {"cores": base.platform.cores, "ub_bytes": base.platform.ub_bytes}
        settings = without_repeats(operator, settings_of(base), prefer=varied | fixed) | fixed
        if "chip" in varied:
            settings = {name: value for name, value in settings.items() if name not in ("cores", "ub_bytes")}
    parameters = [_with_entries_checked(parameter, settings) for parameter in parameters]
    places = list(product(*(range(len(parameter.values)) for parameter in parameters)))
    points, names, stand_in = {}, dict[tuple[str, int], str](), None
    for place in with_progress(places, len(places), Text("Sweeping", "正在扫描")):
        values = tuple(parameter.values[position] for parameter, position in zip(parameters, place, strict=True))
        try:
            plan = plan_of(_case(operator.name, settings, parameters, values))
            key = plan.tiling_key if plan.has_key else None
            points[place] = Point(
                values, plan.template, key, plan.busy_cores, plan.cores, None, plan.core_noun, plan.kernel.is_faulty
            )
            names, stand_in = names or _axis_names(plan), stand_in or (plan if plan.stand_in else None)
        except CaseError as error:
            points[place] = Point(values, error=error.message)
    if all(point.error for point in points.values()):
        plan_of(_case(operator.name, settings, parameters, points[places[0]].values))  # raises the first one's error
    if stand_in and stand_in.chip_notice:
        warn(stand_in.chip_notice.message)
    return Survey(operator.name, settings, tuple(parameters), points, _origin(own, parameters), names, stand_in)


def _base(case: CaseLike, fixed: Mapping[str, Any], varied: Mapping[str, None]) -> Case | None:
    """Return the case that is varied. There is none if the keywords make no case without the varied ones."""
    if isinstance(case, str) and any(isinstance(value, tuple) and None in value for value in fixed.values()):
        return None
    try:
        return as_case(case, **{name: value for name, value in fixed.items() if name not in varied})
    except CaseError as error:
        if isinstance(case, str) and error.field in varied:
            return None
        raise


def _axis_names(plan: Plan) -> dict[tuple[str, int], str]:
    keyword = lookup(plan.case.op).settings[0].name
    names = plan.schedule.axes[plan.operator.inputs[0].name].names or ("",)
    return {(keyword, axis): "" if name == f"d{axis}" else name for axis, name in enumerate(names)}


def _case(op: str, settings: Mapping[str, Any], parameters: Sequence[Parameter], values: Sequence[Any]) -> Case:
    for parameter, value in zip(parameters, values, strict=True):
        settings = parameter.applied(settings, value)
    return as_case(op, **settings)


def _moved(place: Place, axis: int, position: int) -> Place:
    return (*place[:axis], position, *place[axis + 1 :])


def _is_series(value: Any) -> bool:
    return isinstance(value, range | list | tuple) or getattr(value, "ndim", 0) == 1


def _is_list_of_lists(value: Any) -> bool:
    """Tell whole shapes, as in [(8, 100), (16, 200)], from one shape whose entries vary, as in ([8, 16], [1, 2])."""
    if getattr(value, "ndim", 0) == 2:
        return True
    if not isinstance(value, list | tuple) or not value:
        return False
    kinds = (tuple, str, list) if isinstance(value, list) else (tuple, str)
    return all(isinstance(item, kinds) for item in value) and not all(map(_is_number, value))


def _is_number(item: Any) -> bool:
    return isinstance(item, str) and item.strip().isdigit()


def _split(keywords: Mapping[str, Any], kinds: Mapping[str, str]) -> tuple[list[Parameter], dict[str, Any]]:
    """Tell the keywords that vary from those that do not."""
    series: list[tuple[str, tuple[int, ...], Any]] = []
    fixed = {}
    for name, value in keywords.items():
        takes_list = kinds.get(name) in ("shape", "ints")
        if takes_list and isinstance(value, Mapping):
            series += [(name, integers(name, entries), values) for entries, values in value.items()]
        elif takes_list and _is_list_of_lists(value):
            series.append((name, (), [integers(name, item) for item in value]))
        elif takes_list and isinstance(value, list | tuple):
            series += [(name, (entry,), item) for entry, item in enumerate(value) if _is_series(item)]
            fixed[name] = tuple(None if _is_series(item) else item for item in value)
        elif isinstance(value, range) or (_is_series(value) and not takes_list):
            series.append((name, (), value))
        else:
            fixed[name] = value
    # A list of numbers for a setting that takes one is a single value, unless nothing else varies.
    listed = [name for name, value in keywords.items() if kinds.get(name) == "ints" and isinstance(value, list)]
    if not series and len(listed) == 1:
        series.append((listed[0], (), fixed.pop(listed[0])))
    if not 1 <= len(series) <= 2 or not all(_is_series(values) for _, _, values in series):
        example = "x=(32, range(1, 129), 56, 56), x={1: range(1, 129)}, ksize=range(2, 9)"
        message = Text(
            f"A sweep varies one or two things over a range or a list; this has {len(series)}. Examples: {example}.",
            f"扫描须让一到两个量在 range 或列表上变化，此处有 {len(series)} 个。示例：{example}。",
        )
        raise CaseError("sweep", message)
    parameters = [Parameter(name, entries, tuple(values[: MAX_POINTS + 1])) for name, entries, values in series]
    if not 1 <= prod(len(parameter.values) for parameter in parameters) <= MAX_POINTS:
        rule = Text(
            f"from 1 to {MAX_POINTS:,} points; a range can have a step",
            f" 1 到 {MAX_POINTS:,} 个点；可为 range 设置步长",
        )
        raise must_be("sweep", [values for _, _, values in series], rule)
    return parameters, fixed


def _with_entries_checked(parameter: Parameter, settings: Mapping[str, Any]) -> Parameter:
    if not parameter.entries:
        return parameter
    listed = settings.get(parameter.keyword)
    count = len(listed) if isinstance(listed, tuple | list) else 0
    if not all(-count <= entry < count for entry in parameter.entries):
        name, shown = parameter.keyword, quoted(listed)
        message = Text(
            f"There is no {parameter.name}: {name} is {shown}.", f"不存在 {parameter.name}：{name} 为 {shown}。"
        )
        raise CaseError(name, message)
    return Parameter(parameter.keyword, tuple(entry % count for entry in parameter.entries), parameter.values)


def _origin(settings: Mapping[str, Any] | None, parameters: Sequence[Parameter]) -> Place | None:
    place = []
    for parameter in parameters:
        own = None if settings is None else settings.get(parameter.keyword)
        if not parameter.entries and own in parameter.values:
            place.append(parameter.values.index(own))
            continue
        entries = (
            [own[e] for e in parameter.entries or range(len(own)) if e < len(own)]
            if isinstance(own, tuple | list)
            else [own]
        )
        if len(set(entries)) != 1 or entries[0] not in parameter.values:
            return None
        place.append(parameter.values.index(entries[0]))
    return tuple(place)
