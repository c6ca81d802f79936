"""From an operator's name and a few keywords to a complete case, and back."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from ascendviz.core.case import Case
from ascendviz.core.chips import DEFAULT_CHIP
from ascendviz.core.errors import CaseError, missing, must_be, one_of, unknown_name
from ascendviz.core.operator import Operator
from ascendviz.core.parsing import integers
from ascendviz.core.plan import Plan
from ascendviz.core.platform import Platform
from ascendviz.core.ports import Attribute
from ascendviz.core.settings import Setting, Settings
from ascendviz.core.text import Text
from ascendviz.operators.changing import with_changes
from ascendviz.operators.registry import lookup, name_of

CaseLike = Case | Plan | Mapping[str, Any] | str
PLATFORM_KEYWORDS = ("platform", "chip", "cores", "ub_bytes")
_COMMON_KEYWORDS = (*PLATFORM_KEYWORDS, "api", "name")
_DEFAULT_PLATFORM = Platform.of()


def as_case(case: CaseLike, /, **keywords: Any) -> Case:
    """Return a complete case from a `Case`, its dict, or an operator's name with keywords.

    Keywords beside a `Case` change those settings, and keep the rest. A name alone gives the operator's first preset.
    """
    if isinstance(case, str):
        operator = lookup(case)
        if all(name in _COMMON_KEYWORDS for name in keywords):
            preset = operator.presets[0].settings
            return as_case(from_settings(operator, preset), **keywords)
        return from_settings(operator, keywords)
    if isinstance(case, Plan):
        case = case_of(case)
    if isinstance(case, Mapping):
        case = Case.from_dict(case)
    if not isinstance(case, Case):
        rule = Text("a Case, a dict or an operator's name", " Case、字典或算子名称")
        if callable(case):
            rule += Text(" (av.plan_tiling takes a tiling function)", "（切分函数请传给 av.plan_tiling）")
        raise must_be("case", case, rule)
    complete = _completed(case)
    return _changed(complete, keywords) if keywords else complete


def case_of(plan: Plan) -> Case:
    """Return the case that gives this plan again, even if its operator has been replaced since."""
    name = name_of(plan.operator)
    return plan.case if name == plan.case.op else replace(plan.case, op=name)


def stated_case(case: CaseLike, /, **keywords: Any) -> Case:
    """As `as_case`, for answers that must be about the caller's own shape and never about a preset."""
    return from_settings(lookup(case), keywords) if isinstance(case, str) else as_case(case, **keywords)


def settings_of(case: Case) -> dict[str, Any]:
    """Return the keywords that make this case again, apart from its name and its tensors' values."""
    operator = lookup(case.op)
    settings = operator.form.shorten(case)
    described = case.platform.to_json()
    settings |= {"chip": described} if isinstance(described, str) else described
    return settings | ({"api": case.api} if len(operator.apis) > 1 else {})


def without_repeats(
    declared: Operator | Iterable[Setting], settings: Settings, prefer: Settings | None = None
) -> dict[str, Any]:
    """Where settings say the same in two ways, keep the way that `prefer` uses; by default the longer, exact one."""
    kept = dict(settings)
    every = declared.settings if isinstance(declared, Operator) else declared
    for setting in sorted(every, key=lambda setting: setting.name not in (prefer or ())):
        if setting.name in (prefer or ()):
            for name in setting.replaces:
                kept.pop(name, None)
        elif any(name in kept for name in setting.replaces):
            kept.pop(setting.name, None)
    return kept


def python_line(case: Case, function: str = "plan", **options: Any) -> str:
    """Write the call that gives this case."""
    operator = lookup(case.op)
    defaults = {setting.name: setting.default for setting in operator.settings}
    defaults |= {"chip": DEFAULT_CHIP, "api": "graph"}
    settings = settings_of(case)
    concise = without_repeats(operator, settings, prefer=settings)
    if settings_of(from_settings(operator, concise)) != settings:
        concise = without_repeats(operator, settings)
    kept = {name: value for name, value in concise.items() if value != defaults.get(name)} | options
    return f"av.{function}({', '.join([repr(case.op), *(f'{name}={value!r}' for name, value in kept.items())])})"


def from_settings(operator: Operator, keywords: Settings) -> Case:
    """Make a case from keywords alone. Inputs and attributes that are no settings may be given by their IR names."""
    given = {name: value for name, value in by_setting_names(operator, keywords).items() if value is not None}
    settings = {}
    for setting in operator.settings:
        if setting.name not in given:
            if setting.kind == "shape" and not setting.is_optional:
                raise missing(operator.name, setting.name)
            settings[setting.name] = setting.default
        elif setting.replaces and (clash := next((name for name in setting.replaces if name in given), None)):
            raise given_twice(setting.name, clash)
        else:
            settings[setting.name] = read_with_hint(operator, setting, given[setting.name])
    inputs, attrs = operator.form.build(settings)
    for name in given.keys() - {*settings, *_COMMON_KEYWORDS}:
        if name in inputs:
            inputs = {**inputs, name: replace(inputs[name], shape=integers(name, given[name]))}
        else:
            attrs = {**attrs, name: given[name]}
    _check_complete(operator, inputs, attrs, {})
    api, platform = one_of("api", given.get("api", "graph"), operator.apis), _platform(_DEFAULT_PLATFORM, given)
    case = Case(operator.name, inputs, _typed_attributes(operator, attrs), platform, api, name=given.get("name"))
    return replace(case, outputs=operator.form.declare(settings, case)) if operator.form.declare else case


@cache
def keyword_names(operator: Operator) -> dict[str, str]:
    """Return the setting, input or attribute that each keyword stands for."""
    names = {item.name: item.name for items in (operator.inputs, operator.attributes) for item in items}
    names[operator.inputs[0].name] = operator.settings[0].name
    names |= {name: setting.name for setting in operator.settings for name in (setting.name, *setting.aliases)}
    return names | {name: name for name in _COMMON_KEYWORDS}


def by_setting_names(operator: Operator, keywords: Settings) -> dict[str, Any]:
    """Check the keywords, and call each by its setting's own name."""
    names, renamed = keyword_names(operator), dict[str, Any]()
    for keyword, value in keywords.items():
        if (name := names.get(keyword)) is None:
            kind = Text(f"keyword for {operator.name}:", f" {operator.name} 参数")
            known = [*(setting.name for setting in operator.settings), *_COMMON_KEYWORDS]
            raise unknown_name(keyword, kind, keyword, known, operator.hints.get(keyword))
        if renamed.get(name) is None:
            renamed[name] = value
        elif value is not None:
            raise given_twice(next(other for other in keywords if names[other] == name), keyword)
    return renamed


def _changed(case: Case, keywords: Settings) -> Case:
    operator = lookup(case.op)
    common = {"platform": _platform(case.platform, keywords), "api": case.api, "name": case.name}
    common |= {name: keywords[name] for name in ("api", "name") if name in keywords}
    own = {name: value for name, value in by_setting_names(operator, keywords).items() if name not in _COMMON_KEYWORDS}
    if not own:
        return _completed(replace(case, **common))  # type: ignore[arg-type]
    settings, before = operator.form.shorten(case), None
    after = from_settings(operator, without_repeats(operator, settings, prefer=own) | own | common)
    with suppress(CaseError):
        before = from_settings(operator, without_repeats(operator, settings))
    return with_changes(operator, case, before, after, own)


def _platform(base: Platform, keywords: Settings) -> Platform:
    if keywords.get("platform") is not None and keywords.get("chip") is not None:
        raise given_twice("chip", "platform")
    named = keywords.get("chip") if keywords.get("platform") is None else keywords["platform"]
    platform = base if named is None else Platform.of(named)
    numbers = {name: keywords[name] for name in ("cores", "ub_bytes") if keywords.get(name) is not None}
    if not numbers:
        return platform
    # Numbers of one's own are no longer the default chip; a chip that was asked for keeps its name.
    return replace(platform, **numbers, chip=None if named is None and platform.is_950 else platform.chip)


def _completed(case: Case) -> Case:
    """Check the names, type the attributes and fill in their defaults."""
    operator = lookup(case.op)
    one_of("api", case.api, operator.apis)
    for kind, given, declared in (
        (Text("input", "输入"), case.inputs, operator.inputs),
        (Text("output", "输出"), case.outputs, operator.outputs),
        (Text("attribute", "属性"), case.attrs, operator.attributes),
    ):
        names = [item.name for item in declared]
        for name in given:
            if name not in names:
                raise unknown_name(name, kind, name, names, operator.hints.get(name))
    _check_complete(operator, case.inputs, case.attrs, case.outputs)
    attrs = _typed_attributes(operator, case.attrs)
    return case if (case.op, case.attrs) == (operator.name, attrs) else replace(case, op=operator.name, attrs=attrs)


def _check_complete(operator: Operator, inputs: Settings, attrs: Settings, outputs: Settings) -> None:
    """A framework's rules have an order, in which another fault may come before what is missing."""
    absent = [port.name for port in operator.inputs if port.name not in inputs and not port.is_optional]
    if operator.framework and operator.validate:
        values = {item.name: attrs.get(item.name, item.default) for item in operator.attributes}
        if absent or None in values.values():
            given = {name: value for name, value in values.items() if value is not None}
            operator.validate(Case(operator.name, inputs, given, outputs=outputs))
    if absent:
        raise missing(operator.name, absent[0])


def _typed_attributes(operator: Operator, given: Settings) -> dict[str, Any]:
    attrs = {}
    for attribute in operator.attributes:
        if (value := given.get(attribute.name, attribute.default)) is None:
            raise missing(operator.name, attribute.name)
        attrs[attribute.name] = read_with_hint(operator, attribute, value)
    return attrs


def read_with_hint(operator: Operator, item: Setting | Attribute, value: Any) -> Any:
    """Another framework may give the same name another kind of value, so a refusal carries the name's hint."""
    try:
        return item.read(value)
    except CaseError as error:
        if hint := operator.hints.get(item.name):
            raise CaseError(error.field, error.message + Text(" ", "") + hint) from None
        raise


def given_twice(name: str, other: str) -> CaseError:
    return CaseError(name, Text(f"Give {name} or {other}, not both.", f"{name} 与 {other} 只能给出一个。"))
