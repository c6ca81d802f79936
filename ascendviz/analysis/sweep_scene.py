"""A sweep as a map of templates and busy cores, with the cliffs marked."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from math import ceil
from typing import Any

from ascendviz.analysis.sweep import Parameter, Place, Point, Survey
from ascendviz.core.platform import CORE, DEFAULT_CHIP
from ascendviz.core.text import Text, joined
from ascendviz.operators.registry import lookup
from ascendviz.operators.short_form import PLATFORM_KEYWORDS
from ascendviz.scenes.kinds import with_notice
from ascendviz.scenes.lettering import first_that_fits, text_width
from ascendviz.scenes.model import MAX_PANEL_WIDTH, Area, Scene, on_owner, owner
from ascendviz.scenes.outlines import overlap, visible
from ascendviz.scenes.sheet import Sheet, only

_MOST_CLIFF_STEPS, _MOST_ARROWS = 12, 300
_REJECTED = Text("rejected", "被拒绝")
# The least share of the chip that each shade stands for.
_SHADES = (
    (1.0, "shade4", Text("all", "全部")),
    (0.75, "shade3", Text("≥ 3/4", "≥ 3/4")),
    (0.5, "shade2", Text("≥ 1/2", "≥ 1/2")),
    (0.25, "shade1", Text("≥ 1/4", "≥ 1/4")),
    (0.0, "shade0", Text("fewer", "更少")),
)


def draw(survey: Survey) -> Scene:
    sheet = Sheet()
    chart = _Bars(sheet, survey) if len(survey.parameters) == 1 else _Maps(sheet, survey)
    chart.draw()
    for place, point in survey.points.items():
        first, *others = chart.areas(place)
        sheet.spot(first, _line(survey, point), opens=None if point.error else {"place": place}, twins=tuple(others))
    for area, cliff in chart.cliff_areas():
        sheet.spot(area, _cliff_line(survey, cliff), opens=_opening(survey, cliff))

    def emptiness(place: Place) -> tuple[bool, float]:
        return bool(survey.points[place].error), survey.points[place].share

    steepest = sorted(survey.cliffs, key=lambda cliff: -survey.drop(*cliff))
    centre = survey.origin or min(steepest[0] if steepest else survey.points, key=emptiness)
    count = len(survey.cliffs)
    cliffs = Text(
        f"{count:,} cliff{'s' * (count != 1)} in {len(survey.points):,} cases. ",
        f"{len(survey.points):,} 个用例中有 {count:,} 处突变。",
    )
    _step(sheet, chart, [centre], cliffs + _line(survey, survey.points[centre]), _advice(survey, centre))
    for cliff in sorted(steepest[:_MOST_CLIFF_STEPS]):
        _step(sheet, chart, cliff, _cliff_line(survey, cliff), _advice(survey, min(cliff, key=emptiness)))
    names = joined(Text(" and ", " 与 "), (parameter.name for parameter in survey.parameters))
    title = Text(f"{survey.op} along {names.en}", f"{survey.op} 随 {names.zh} 的变化")
    scene = sheet.scene(title, _fixed(survey) + Text(" · busy cores say nothing about time", " · 工作核数不代表耗时"))
    return with_notice(scene, survey.stand_in) if survey.stand_in else scene


def _opening(survey: Survey, cliff: Sequence[Place]) -> dict[str, Any] | None:
    """A cliff opens the comparison of its two cases or, if one is rejected, the other."""
    accepted = [place for place in cliff if not survey.points[place].error]
    return {"cliff": accepted} if len(accepted) == 2 else {"place": accepted[0]} if accepted else None


def _busy(survey: Survey) -> Text:
    noun = survey.core_noun
    return Text(f"Busy {noun.en}s", "工作核数" if noun == CORE else f"工作的 {noun.zh}数")


def _fixed(survey: Survey) -> str:
    """List all that does not vary, at its default or not."""
    settings = {setting.name: setting.default for setting in lookup(survey.op).settings} | dict(survey.settings)
    if {*settings, *(parameter.keyword for parameter in survey.parameters)}.isdisjoint(PLATFORM_KEYWORDS):
        settings["chip"] = DEFAULT_CHIP
    for parameter in survey.parameters:
        settings = parameter.applied(settings, "·")
    return ", ".join(
        f"{name}={value}".replace("'", "") for name, value in settings.items() if value not in ("·", 0, None)
    )


def _where(survey: Survey, point: Point) -> str:
    return ", ".join(f"{p.name} = {value}" for p, value in zip(survey.parameters, point.values, strict=True))


def _line(survey: Survey, point: Point) -> Text:
    where = _where(survey, point)
    if point.error:
        return Text(f"{where}: {point.error.en}", f"{where}：{point.error.zh}")
    key = Text("", "") if point.tiling_key is None else Text(", ", "，") + f"key {point.tiling_key}"
    return Text(
        f"{where}: {point.template}{key.en}, {point.busy_cores} of {point.cores} {point.core_noun.en}s",
        f"{where}：{point.template}{key.zh}，{point.cores} {point.core_noun.zh}中 {point.busy_cores} 个工作",
    )


def _cliff_line(survey: Survey, cliff: Sequence[Place]) -> Text:
    return joined(" → ", (_line(survey, survey.points[place]) for place in cliff))


def _advice(survey: Survey, place: Place) -> Text:
    if place in survey.full:
        return Text("It fills the chip.", "它用满了所有核。")
    nearest = survey.nearest(place, survey.full if place in survey.nearly_full else survey.nearly_full)
    if survey.points[place].is_faulty:
        return Text("The tiling has a fault here.", "这里的切分有错误。")
    if not nearest and any(point.is_faulty for point in survey.points.values()):
        return Text(
            "No case of this sweep fills the chip without a fault.", "本次扫描中没有既用满所有核又无错误的用例。"
        )
    if not nearest:
        return Text("No case of this sweep fills the chip.", "本次扫描中没有用例能用满所有核。")
    points = (survey.points[other] for other in nearest)
    sizes = (f"{_where(survey, point)} ({point.busy_cores}/{point.cores})" for point in points)
    return Text("Nearest that use the chip better: ", "最近的更能用满芯片的取值：") + joined(Text("; ", "；"), sizes)


def _step(sheet: Sheet, chart: "_Chart", places: Sequence[Place], caption: Text, formula: Text) -> None:
    step = sheet.step(caption, formula)
    for area in (visible(area).grown(1) for place in places for area in chart.areas(place)):
        sheet.rect(area, stroke="paper", weight=4, steps=only(step))
        sheet.rect(area, stroke="ink", weight=2, steps=only(step), role="point")


class _Chart:
    def __init__(self, sheet: Sheet, survey: Survey) -> None:
        self.sheet, self.survey = sheet, survey
        self.templates = list(dict.fromkeys(point.template for point in survey.points.values() if point.template))
        self.across = survey.parameters[0]

    def areas(self, place: Place) -> list[Area]:
        raise NotImplementedError

    def cliff_areas(self) -> list[tuple[Area, Sequence[Place]]]:
        """Return the room around each mark of a cliff, with that cliff."""
        raise NotImplementedError

    def axis_name(self, parameter: Parameter) -> str:
        names = [self.survey.axis_names.get((parameter.keyword, entry), "") for entry in parameter.entries]
        return f"{parameter.name} ({', '.join(names)})" if any(names) else parameter.name

    def colour(self, point: Point) -> str:
        return "hatch" if point.template is None else owner(self.templates.index(point.template))

    def template_legend(self) -> list[tuple[str, str, Text | str]]:
        """Colour, letter and name: the letter tells templates apart without colour."""
        entries: list[tuple[str, str, Text | str]] = [(owner(i), _letter(i), t) for i, t in enumerate(self.templates)]
        return entries + [("hatch", "", _REJECTED)] * any(point.error for point in self.survey.points.values())

    def name_template(self, area: Area, template: str | None) -> None:
        if template is not None and area.height >= 9:
            index = self.templates.index(template)
            text = first_that_fits([template, _letter(index)], area.width - 1, 10)
            self.sheet.label(area.at(), text, size=10, colour=on_owner(index))

    def legend(self, plot: Area, entries: Sequence[tuple[str, str, Text | str]]) -> float:
        """Number the bottom edge, write the legend under it, and return the height that the panel needs."""
        values = self.across.values
        for position in _ticks(values, plot.width, lambda value: text_width(str(value), 10) + 10):
            place = plot.at((position + 0.5) / len(values), 1).moved(down=10)
            self.sheet.label(place, str(values[position]), size=10, colour="muted")
        self.sheet.label(plot.at(0.5, 1).moved(down=25), f"{self.axis_name(self.across)} →", size=11)
        x, y = 0.0, plot.y + plot.height + 40
        for index, (colour, letter, name) in enumerate(entries):
            width = 32 + text_width(str(name), 11)
            if x and x + width > plot.x + plot.width:
                x, y = 0, y + 19
            swatch = Area(plot.panel, x, y, 14, 14)
            self.sheet.rect(swatch, colour, "muted", weight=0.6)
            self.sheet.label(swatch.at(), letter, size=9, colour=on_owner(index))
            self.sheet.label(swatch.at(1).moved(5), name, size=11, anchor="start")
            x += width
        return y + 16


class _Bars(_Chart):
    def __init__(self, sheet: Sheet, survey: Survey) -> None:
        super().__init__(sheet, survey)
        self.plot = Area("bars", 40, 34, min(MAX_PANEL_WIDTH - 56, 110 * len(survey.points)), 190)

    def areas(self, place: Place) -> list[Area]:
        width = self.plot.width / len(self.survey.points)
        return [self.plot._replace(x=self.plot.x + place[0] * width, width=width)]

    def cliff_areas(self) -> list[tuple[Area, Sequence[Place]]]:
        reach = min(7, max(2, self.plot.width / len(self.survey.points) / 2))
        edges = ((self.areas(cliff[1])[0], cliff) for cliff in self.survey.cliffs[:_MOST_ARROWS])
        return [(Area(edge.panel, edge.x - reach, edge.y - 17, 2 * reach, 16), cliff) for edge, cliff in edges]

    def draw(self) -> None:
        sheet, plot, points = self.sheet, self.plot, list(self.survey.points.values())
        most = max(point.cores for point in points)
        for level in sorted({most * quarter // 4 for quarter in range(5)}):
            sheet.line(plot.at(0, 1 - level / most), plot.at(1, 1 - level / most), stroke="grid", weight=0.6)
            sheet.label(plot.at(0, 1 - level / most).moved(-5), str(level), size=10, colour="muted", anchor="end")
        gap = 0.5 * (plot.width / len(points) >= 4)
        for point, run in _runs(points, (lambda p: p.values) if gap else lambda p: (p.template, p.busy_cores), plot):
            height = plot.height if point.error else plot.height * point.busy_cores / most
            bar = Area(plot.panel, run.x + gap, plot.y + plot.height - height, run.width - 2 * gap, height)
            sheet.rect(bar, self.colour(point))
        for point, run in _runs(points, lambda point: point.template, plot._replace(y=0, height=17)):
            sheet.rect(run, self.colour(point))
            self.name_template(run, point.template)
        for area, _ in self.cliff_areas():
            sheet.line(area.at(0.5, 0).moved(down=2), area.at(0.5, 1).moved(down=-2), arrow=True, role="cliff")
        note = Text(
            "arrows: cliffs, where the template or a quarter of the cores change",
            "箭头：突变处，模板改变或工作核数变化达四分之一",
        )
        height = self.legend(plot, self.template_legend())
        sheet.panel(
            plot.panel,
            Text("Template and busy {noun}s", "模板与{busy}").format(
                noun=self.survey.core_noun, busy=_busy(self.survey)
            ),
            plot.x + plot.width + 14,
            height,
            note,
        )


class _Maps(_Chart):
    def __init__(self, sheet: Sheet, survey: Survey) -> None:
        super().__init__(sheet, survey)
        self.down = survey.parameters[1]
        self.columns, self.rows = len(self.across.values), len(self.down.values)
        gutter = 8 + max(text_width(str(value), 10) for value in self.down.values)
        size = min(410 - gutter, 90 * self.columns), min(330, 30 * self.rows)
        self.plots = [Area(panel, gutter, 20, *size) for panel in ("templates", "cores")]

    def areas(self, place: Place) -> list[Area]:
        _, x, y, width, height = self.plots[0]
        width, height = width / self.columns, height / self.rows
        return [
            Area(p.panel, x + place[0] * width, y + (self.rows - 1 - place[1]) * height, width, height)
            for p in self.plots
        ]

    def cliff_areas(self) -> list[tuple[Area, Sequence[Place]]]:
        """A strip along each line, if the cells are large enough to be told from it."""
        cell = self.areas((0, 0))[0]
        strips: list[tuple[Area, Sequence[Place]]] = []
        for one, other in self.survey.cliffs[:_MOST_ARROWS] if min(cell.width, cell.height) >= 9 else ():
            for area in self.areas(other):
                left, under = area._replace(x=area.x - 2, width=4), area._replace(y=area.y + area.height - 2, height=4)
                strips.append((left if one[0] != other[0] else under, [one, other]))
        return strips

    def draw(self) -> None:
        sheet, survey = self.sheet, self.survey
        by_template: dict[str | None, list[Area]] = {}
        for row in range(self.rows):
            points = [survey.points[column, row] for column in range(self.columns)]
            left, right = (area._replace(width=self.plots[0].width) for area in self.areas((0, row)))
            for point, run in _runs(points, self.colour, left):
                sheet.rect(run, self.colour(point))
                by_template.setdefault(point.template, []).append(run)
            for point, run in _runs(points, _shade, right):
                sheet.rect(run, _shade(point))
        self._draw_counts()
        self._draw_cliffs()
        self._letter_templates(by_template)
        chips = {point.cores for point in survey.points.values() if not point.error}
        shades = [
            (colour, "", f"≥ {ceil(least * min(chips))}" if len(chips) == 1 and 0 < least < 1 else name)
            for least, colour, name in _SHADES
        ]
        for plot, title, note, entries in (
            (
                self.plots[0],
                Text("Template", "模板"),
                Text("lines: the template changes", "线：模板改变处"),
                self.template_legend(),
            ),
            (
                self.plots[1],
                _busy(survey),
                Text("lines: a quarter of the cores start or stop", "线：工作核数变化达四分之一"),
                shades,
            ),
        ):
            sheet.rect(plot, stroke="grid")
            sheet.label(plot.at(0, 0).moved(-plot.x, -11), f"↑ {self.axis_name(self.down)}", size=11, anchor="start")
            for row in _ticks(self.down.values, plot.height, lambda _: 16):
                place = plot.at(0, 1 - (row + 0.5) / self.rows).moved(-4)
                sheet.label(place, str(self.down.values[row]), size=10, colour="muted", anchor="end")
            sheet.panel(plot.panel, title, plot.x + plot.width + 10, self.legend(plot, entries), note)

    def _letter_templates(self, runs_of: dict[str | None, list[Area]]) -> None:
        """Put each template's letter on a badge, since its region may be a thin stripe."""
        plot, taken = self.plots[0], list[Area]()
        for index, template in enumerate(self.templates):
            runs = runs_of[template]
            widest = max(run.width for run in runs)
            wide = [run for run in runs if run.width >= 0.3 * widest]
            run = wide[len(wide) // 2]
            top = min(max(run.at().y - 7, plot.y), plot.y + plot.height - 14)
            badges = (Area(run.panel, max(plot.x, run.at(share).x - 7), top, 14, 14) for share in (0.5, 0.25, 0.75))
            if badge := next((b for b in badges if not any(overlap(b, other) for other in taken)), None):
                taken.append(badge)
                self.sheet.rect(badge, owner(index), "black", weight=0.6)
                self.sheet.label(badge.at(), _letter(index), size=9, colour=on_owner(index))

    def _draw_counts(self) -> None:
        cell = self.areas((0, 0))[1]
        for place, point in self.survey.points.items() if cell.width >= 15 and cell.height >= 11 else ():
            colour = "paper" if point.share >= 0.75 else "ink"
            self.sheet.label(
                self.areas(place)[1].at(), "" if point.error else str(point.busy_cores), size=9, colour=colour
            )

    def _draw_cliffs(self) -> None:
        survey = self.survey
        weight = 1.3 if len(survey.cliffs) < 1000 else 0.3  # or they would hide the map
        for one, other in survey.cliffs:
            changes = survey.points[one].template != survey.points[other].template, survey.is_drop(one, other)
            for area, changed, stroke in zip(self.areas(other), changes, ("ink", "bad"), strict=True):
                if changed:
                    end = area.at(0, 0) if one[0] != other[0] else area.at(1, 1)
                    self.sheet.line(area.at(0, 1), end, stroke=stroke, weight=weight, role="cliff")


def _letter(index: int) -> str:
    return chr(ord("A") + index)


def _shade(point: Point) -> str:
    return "hatch" if point.error else next(colour for least, colour, _ in _SHADES if point.share >= least)


def _runs(points: Sequence[Point], key: Callable[[Point], Any], row: Area) -> Iterator[tuple[Point, Area]]:
    """Merge neighbours that look the same."""
    start, pitch = 0, row.width / len(points)
    for _, group in groupby(points, key):
        length = len(list(group))
        yield points[start], row._replace(x=row.x + start * pitch, width=length * pitch)
        start += length


def _ticks(values: Sequence[Any], length: float, room_for: Callable[[Any], float]) -> range:
    """Pick evenly spaced positions, at round numbers where the values allow."""
    needed = max(map(room_for, values)) * len(values) / length
    every = next(
        step
        for step in (1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 4096, len(values) + 1)
        if step >= min(needed, len(values))
    )
    is_round = (isinstance(value, int) and value % every == 0 for value in values[:every])
    return range(next((position for position, found in enumerate(is_round) if found), 0), len(values), every)
